//! Lists a tree's cells in reading order, as runs, in time that follows the number of runs.

use super::budget::Budget;
use super::leaf::{self, Plane, SIDE};
use super::node::{Id, LEAF_LEVEL, corner};
use super::quadtree::Tree;
use super::strip::{Piece, Strip};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use num_bigint::{BigInt, BigUint};
use num_traits::{NumRef, ToPrimitive};
use std::fmt::Display;
use std::ops::Shl;

/// A distance within a tree: `u64` where that is enough, and otherwise a big integer.
pub(crate) trait Distance:
    NumRef + Ord + Clone + Display + ToPrimitive + From<u32> + Into<BigInt> + Shl<u32, Output = Self>
{
}

impl Distance for u64 {}
impl Distance for BigUint {}

/// Receives cells in reading order, starting at the top-left of their bounds.
pub(crate) trait RunSink {
    /// After `gap` cells in state 0 come `length` cells in another state.
    fn run<D: Distance>(&mut self, gap: D, length: D, state: u8) -> Result<()>;
    /// The next run is this many rows further down, and its gap starts at the left bound.
    fn down<D: Distance>(&mut self, rows: D) -> Result<()>;
}

/// Joins the runs in one row's leaves, so that a run which crosses leaves reaches the sink whole.
struct Joiner<D> {
    /// The column at which the last run that went to the sink ended.
    written: D,
    /// The run that may still be extended. Its state is 0 until the row has a run.
    start: D,
    end: D,
    state: u8,
}

impl<D: Distance> Joiner<D> {
    #[inline(always)]
    fn add(&mut self, start: D, end: D, state: u8, sink: &mut impl RunSink) -> Result<()> {
        if state != self.state || start != self.end {
            self.flush(sink)?;
            (self.start, self.state) = (start, state);
        }
        self.end = end;
        Ok(())
    }

    #[inline(always)]
    fn flush(&mut self, sink: &mut impl RunSink) -> Result<()> {
        if self.state != 0 {
            let gap = self.start.clone() - &self.written;
            sink.run(gap, self.end.clone() - &self.start, self.state)?;
            self.written = self.end.clone();
        }
        Ok(())
    }
}

/// The first run among these cells of a leaf's row: its column, length and state.
#[inline(always)]
fn first_run(planes: &[Plane], y: usize, cells: u32) -> (u32, u32, u8) {
    let x = cells.trailing_zeros();
    let (mut alike, mut state) = (cells, 1);
    if planes.len() > 1 {
        state = leaf::get(planes, x as usize, y);
        for (bit, plane) in planes.iter().enumerate() {
            alike &= if state >> bit & 1 == 1 {
                plane[y]
            } else {
                !plane[y]
            };
        }
    }
    (x, (alike >> x).trailing_ones(), state)
}

impl Tree {
    /// Sends every run to the sink. `bounds` are the tree's own.
    pub(crate) fn scan(
        &self,
        bounds: &Rect,
        budget: Budget,
        sink: &mut impl RunSink,
    ) -> Result<()> {
        let corner = corner(self.level());
        let left = (&bounds.left - corner.x).into_parts().1;
        let top = (&bounds.top - corner.y).into_parts().1;
        match left.to_u64().zip(top.to_u64()) {
            Some((left, top)) if self.level() < u64::BITS => {
                self.scan_from(left, top, budget, sink)
            }
            _ => self.scan_from(left, top, budget, sink),
        }
    }

    fn scan_from<D: Distance>(
        &self,
        left: D,
        mut last_row: D,
        budget: Budget,
        sink: &mut impl RunSink,
    ) -> Result<()> {
        self.bands(budget, |band: D, pieces| {
            let leaves: Vec<&[Plane]> = pieces.iter().map(|piece| self.leaf(piece.id)).collect();
            for y in 0..SIDE {
                let mut joiner = Joiner {
                    written: left.clone(),
                    start: D::zero(),
                    end: D::zero(),
                    state: 0,
                };
                for (piece, &planes) in pieces.iter().zip(&leaves) {
                    let cells = planes.iter().fold(0, |all, plane| all | plane[y]);
                    if cells == 0 {
                        continue;
                    }
                    if joiner.state == 0 {
                        let row = (band.clone() << LEAF_LEVEL) + D::from(y as u32);
                        if row != last_row {
                            sink.down(row.clone() - &last_row)?;
                        }
                        last_row = row;
                    }
                    let mut x = piece.start.clone() << LEAF_LEVEL;
                    let end = piece.end.clone() << LEAF_LEVEL;
                    if cells == u32::MAX
                        && let (_, u32::BITS, state) = first_run(planes, y, cells)
                    {
                        joiner.add(x, end, state, sink)?;
                        continue;
                    }
                    while x < end {
                        let mut cells = cells;
                        while cells != 0 {
                            let (offset, length, state) = first_run(planes, y, cells);
                            cells &= (u64::MAX << (offset + length)) as u32;
                            let start = x.clone() + D::from(offset);
                            joiner.add(start.clone(), start + D::from(length), state, sink)?;
                        }
                        x = x + D::from(SIDE as u32);
                    }
                }
                joiner.flush(sink)?;
            }
            Ok(())
        })
    }

    /// Visits every place where there is a leaf, in reading order, with its top-left cell.
    pub(crate) fn scan_leaves(
        &self,
        budget: Budget,
        mut visit: impl FnMut(Point, &[Plane]) -> Result<()>,
    ) -> Result<()> {
        let corner = corner(self.level());
        self.bands(budget, |band: BigUint, pieces| {
            let y = BigInt::from(band << LEAF_LEVEL) + &corner.y;
            for piece in pieces {
                let mut column = piece.start.clone();
                while column < piece.end {
                    let x = BigInt::from(&column << LEAF_LEVEL) + &corner.x;
                    visit(Point::new(x, y.clone()), self.leaf(piece.id))?;
                    column += 1u32;
                }
            }
            Ok(())
        })
    }

    /// Visits each row of leaves that is not empty, from the top down.
    fn bands<D: Distance>(
        &self,
        budget: Budget,
        mut visit: impl FnMut(D, &[Piece<D>]) -> Result<()>,
    ) -> Result<()> {
        let (start, end, id) = (D::zero(), D::one(), self.root());
        let mut pending = vec![(self.level(), D::zero(), vec![Piece { start, end, id }])];
        // A piece has two column numbers, each of up to `level` bits.
        let piece_bytes = size_of::<Piece<D>>() + self.level() as usize / 4;
        let mut held_pieces = 1;
        while let Some((level, row, pieces)) = pending.pop() {
            if level == LEAF_LEVEL {
                visit(row, &pieces)?;
            } else {
                for half in [1, 0] {
                    let fits = |count: usize| budget.check((held_pieces + count) * piece_bytes);
                    let below = self.half_of(level, &pieces, half, fits)?;
                    held_pieces += below.len();
                    if !below.is_empty() {
                        pending.push((level - 1, (row.clone() << 1) + D::from(half), below));
                    }
                }
            }
            held_pieces -= pieces.len();
        }
        Ok(())
    }

    /// The northern (0) or southern (1) children of a row of nodes. `fits` is asked whether there
    /// is memory for so many pieces.
    fn half_of<D: Distance>(
        &self,
        level: u32,
        pieces: &[Piece<D>],
        half: u32,
        fits: impl Fn(usize) -> Result<()>,
    ) -> Result<Vec<Piece<D>>> {
        let mut below = Strip { pieces: Vec::new() };
        let mut push = |start: D, end: D, id: Id| {
            below.push(start, end, id);
            fits(below.pieces.len())
        };
        for piece in pieces {
            let children = self.children(level, piece.id);
            let (west, east) = (children[half as usize * 2], children[half as usize * 2 + 1]);
            let (mut column, end) = (piece.start.clone() << 1, piece.end.clone() << 1);
            if west == east {
                push(column, end, west)?;
                continue;
            }
            while column < end {
                for id in [west, east] {
                    push(column.clone(), column.clone() + D::one(), id)?;
                    column = column + D::one();
                }
            }
        }
        Ok(below.pieces)
    }
}
