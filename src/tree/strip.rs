//! Strips: rows of nodes of one level, which trees are built from and scanned as.
//!
//! Equal neighbours in a strip are held once, so a line of 10^12 cells costs a few pieces at each
//! level.

use super::node::{EMPTY, Id};

/// One node, repeated from column `start` up to but not including column `end` of its level.
pub(super) struct Piece<C> {
    pub(super) start: C,
    pub(super) end: C,
    pub(super) id: Id,
}

/// The nodes of one row, from left to right, in columns of type `C`. Empty space is left out.
#[derive(Default)]
pub(super) struct Strip<C> {
    pub(super) pieces: Vec<Piece<C>>,
}

impl<C: PartialEq> Strip<C> {
    /// Adds a node, repeated over these columns, to the right of all others.
    pub(super) fn push(&mut self, start: C, end: C, id: Id) {
        match self.pieces.last_mut() {
            _ if id == EMPTY => {}
            Some(last) if last.id == id && last.end == start => last.end = end,
            _ => self.pieces.push(Piece { start, end, id }),
        }
    }
}
