//! Parts of a large pattern that repeat while they move: finding them, and testing them.

use super::cycle::Cycle;
use super::lab::{Attempt, Lab};
use super::shape::{Cell, each_near_pair, list};
use crate::tree::HashMap;
use crate::{Pattern, Rect};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::cmp::Reverse;

/// The farthest from cell (0, 0) that a region starts, which leaves room to move it far.
const FARTHEST: u64 = 1 << 40;
/// The most displacements suggested for one period.
const MOST_MOTIONS: usize = 6;

/// A rectangle, by its first and last column and row.
#[derive(Clone, Copy)]
pub(super) struct Region {
    first: (i64, i64),
    last: (i64, i64),
}

impl Region {
    pub(super) fn point(at: (i64, i64)) -> Region {
        Region {
            first: at,
            last: at,
        }
    }

    /// A pattern's bounds, unless it is empty or reaches very far.
    pub(super) fn around(pattern: &Pattern) -> Option<Region> {
        let bounds = pattern.bounds()?;
        let near = |at: &BigInt| at.to_i64().filter(|at| at.unsigned_abs() <= FARTHEST);
        Some(Region {
            first: (near(&bounds.left)?, near(&bounds.top)?),
            last: (near(&bounds.right())?, near(&bounds.bottom())?),
        })
    }

    /// The longer side.
    pub(super) fn size(self) -> i64 {
        (self.last.0 - self.first.0).max(self.last.1 - self.first.1) + 1
    }

    pub(super) fn centre(self) -> (i64, i64) {
        (
            self.first.0.midpoint(self.last.0),
            self.first.1.midpoint(self.last.1),
        )
    }

    pub(super) fn holds(self, cell: &Cell) -> bool {
        (self.first.0..=self.last.0).contains(&cell.x)
            && (self.first.1..=self.last.1).contains(&cell.y)
    }

    pub(super) fn moved(self, (x, y): (i64, i64)) -> Region {
        Region {
            first: (self.first.0 + x, self.first.1 + y),
            last: (self.last.0 + x, self.last.1 + y),
        }
    }

    pub(super) fn padded(self, by: i64) -> Region {
        self.moved((-by, -by)).hull(self.moved((by, by)))
    }

    /// The smallest region that holds both.
    pub(super) fn hull(self, other: Region) -> Region {
        Region {
            first: (
                self.first.0.min(other.first.0),
                self.first.1.min(other.first.1),
            ),
            last: (self.last.0.max(other.last.0), self.last.1.max(other.last.1)),
        }
    }

    /// The part of a pattern that is inside.
    pub(super) fn of(self, pattern: &Pattern) -> Pattern {
        let (width, height) = (
            self.last.0.abs_diff(self.first.0),
            self.last.1.abs_diff(self.first.1),
        );
        pattern.window(&Rect::new(
            self.first.0,
            self.first.1,
            width + 1,
            height + 1,
        ))
    }
}

/// A period, not always the least, and a displacement.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub(super) period: i64,
    pub(super) by: (i64, i64),
}

impl Motion {
    pub(super) fn of(cycle: &Cycle) -> Option<Motion> {
        let by = cycle
            .displacement
            .x
            .to_i64()
            .zip(cycle.displacement.y.to_i64())?;
        cycle.period.to_i64().map(|period| Motion { period, by })
    }

    /// The places that are live in just one of a pattern carried along for a period, and the
    /// pattern a period later.
    pub(super) fn mismatch(
        self,
        lab: &mut Lab,
        now: &Pattern,
        later: &Pattern,
    ) -> Attempt<Pattern> {
        lab.charge_tree(later, 8)?;
        Ok(now.shift(self.by).xor(later))
    }

    /// Whether the cells in a region are found, moved, a period later.
    pub(super) fn carries(
        self,
        lab: &mut Lab,
        region: Region,
        now: &Pattern,
        later: &Pattern,
    ) -> Attempt<bool> {
        lab.charge_tree(later, 2)?;
        Ok(region.of(now).shift(self.by) == region.moved(self.by).of(later))
    }
}

/// For each arrangement of the cells around a live cell, how many times it occurs, and the sums
/// of the x and the y of those cells.
pub(super) struct Patches(HashMap<u64, [i64; 3]>);

impl Patches {
    const RADIUS: i64 = 3;

    pub(super) fn of(lab: &mut Lab, pattern: &Pattern) -> Attempt<Patches> {
        let cells = list(lab, pattern)?.unwrap_or_default();
        lab.charge(2 * cells.len() as u64)?;
        let mut patches: Vec<u64> = cells.iter().map(|c| u64::from(c.state) << 56).collect();
        each_near_pair(&cells, Patches::RADIUS, |a, b| {
            let (x, y) = (cells[b].x - cells[a].x, cells[b].y - cells[a].y);
            let (side, offset) = (2 * Patches::RADIUS + 1, y * (2 * Patches::RADIUS + 1) + x);
            patches[a] |= 1 << (side * side / 2 + offset);
            patches[b] |= 1 << (side * side / 2 - offset);
        });
        let mut sums: HashMap<u64, [i64; 3]> = HashMap::default();
        for (patch, cell) in patches.into_iter().zip(&cells) {
            let [count, x, y] = sums.entry(patch).or_default();
            (*count, *x, *y) = (*count + 1, *x + cell.x, *y + cell.y);
        }
        Ok(Patches(sums))
    }

    /// The likeliest displacements of an engine. Patches of its output multiply, but its own
    /// only move.
    pub(super) fn displacements(&self, later: &Patches, period: i64) -> Vec<(i64, i64)> {
        let mut votes: HashMap<(i64, i64), i64> = HashMap::default();
        for (patch, &[count, x, y]) in &self.0 {
            let Some(&[_, later_x, later_y]) = later.0.get(patch).filter(|sums| sums[0] == count)
            else {
                continue;
            };
            let (x, y) = (later_x - x, later_y - y);
            if x % count == 0
                && y % count == 0
                && (1..=period * count).contains(&x.abs().max(y.abs()))
            {
                *votes.entry((x / count, y / count)).or_default() += count;
            }
        }
        let mut votes: Vec<((i64, i64), i64)> = votes.into_iter().collect();
        votes.sort_by_key(|&(by, count)| (Reverse(count), by));
        votes
            .into_iter()
            .take(MOST_MOTIONS)
            .map(|(by, _)| by)
            .collect()
    }
}
