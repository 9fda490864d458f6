//! What the letters of a body mean, which depends on its rule.
//!
//! A body is read before its rule is known, since the rule's definition can follow it. Capitals
//! are first taken as states. Under a rule of two states they may prove to be `b` and `o` in
//! capitals, or another letter for live cells.

use super::runs::{CAPITALS, Dialect};
use crate::error::Result;
use crate::format::common::info::FileInfo;
use crate::io::source::Place;
use crate::tree::{Plane, Tree, leaf};

/// The one-letter tags that a body uses, as a set of ASCII codes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Letters(u128);

impl Letters {
    fn of(letters: &[u8]) -> Letters {
        Letters(letters.iter().fold(0, |all, letter| all | 1 << letter))
    }

    pub(super) fn insert(&mut self, letter: u8) {
        self.0 |= 1 << letter;
    }

    /// Whether any of these letters is used.
    pub(super) fn any(self, letters: &[u8]) -> bool {
        self.0 & Letters::of(letters).0 != 0
    }

    /// Whether no letters but these are used.
    pub(super) fn only(self, letters: &[u8]) -> bool {
        self.0 & !Letters::of(letters).0 == 0
    }

    /// Records a tag. One letter that no dialect defines is taken for live cells; a second shows
    /// that this is not a body at all.
    pub(crate) fn note(&mut self, tag: u8, place: Place, info: &mut FileInfo) -> Result<()> {
        const UNDEFINED: &[u8] = b"acdefghijklmnYZ";
        let letter = char::from(tag);
        if UNDEFINED.contains(&tag) && !self.any(&[tag]) {
            if self.any(UNDEFINED) {
                let expected = Dialect::Rle.expected();
                return Err(place.error(format!("found '{letter}', expected {expected}")));
            }
            info.warn(place, format!("read the letter '{letter}' as a live cell"));
        }
        self.insert(tag);
        Ok(())
    }

    /// The cells as a rule of two states means them, if the capitals in the body are not states.
    pub(crate) fn two_state_reading(self, tree: &Tree, info: &mut FileInfo) -> Option<Tree> {
        let (highest, place) = info.highest?;
        // `B`, `O` and `X` may be two-state tags in capitals. The others are usually states.
        let has_states = self.any(b"CDEFGHIJKLMNPQRSTUVW");
        // A body that is really multi-state spells its dead cells `.`, and not `b` or `B`.
        let dead_is_small = self.any(b"b") && !self.any(b".B");
        let dead_is_capital = !self.any(b".A") && self.any(b"oOX");
        if highest > CAPITALS || has_states && !dead_is_small || self.any(b"B") && !dead_is_capital
        {
            return None;
        }
        if has_states {
            info.warn(
                place,
                "the rule has two states, so capitals were read as live cells",
            );
        }
        // `B` was read as state 2, and is dead. Every other state but 0 is alive.
        Some(tree.map_leaves(|planes, out| {
            let (any, second) = (leaf::occupied(planes), leaf::plane(planes, 1));
            let others = planes.iter().enumerate().filter(|&(bit, _)| bit != 1);
            let not_b = |y: usize| others.clone().fold(!second[y], |all, (_, p)| all | p[y]);
            let live: Plane = std::array::from_fn(|y| any[y] & not_b(y));
            out.push(live);
        }))
    }
}
