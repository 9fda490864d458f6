//! Noticing that a grid has come back to an earlier state, and skipping the periods that follow.

use super::unfold::{place, slanted_axis};
use crate::geometry::Point;
use crate::rule::{Grid, Topology};
use crate::tree::{SetOp, Tree};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

/// From here on, the cells are the same after each period, but moved by `shift`.
pub(super) struct Cycle {
    pub period: BigUint,
    shift: Point,
}

impl Cycle {
    pub fn moves(&self) -> bool {
        self.shift != Point::default()
    }

    /// The cells after so many periods.
    pub fn apply(&self, grid: &Grid, cells: &Tree, periods: &BigUint) -> Tree {
        let (edges, periods) = (grid.edges(), BigInt::from(periods.clone()));
        let shift = [&self.shift.x * &periods, &self.shift.y * &periods];
        // Along a finite axis, some cells cross the edge once more than the rest do.
        let crossings = |distance: &BigInt, axis: usize| match BigInt::from(edges[axis].length) {
            length if length == BigInt::ZERO => vec![(length, distance.clone())],
            length => {
                let (crossings, rest) = distance.div_mod_floor(&length);
                vec![(&crossings + 1, &rest - length), (crossings, rest)]
            }
        };
        let (first, second) = (slanted_axis(grid), 1 - slanted_axis(grid));
        let mut moved = Tree::default();
        for (crossed, along) in crossings(&shift[first], first) {
            for (_, across) in crossings(&(&shift[second] + crossed * edges[second].shift), second)
            {
                let part = grid.clip(&cells.shifted(&place(first, along.clone(), across)));
                moved = moved.combined(&part, SetOp::Union);
            }
        }
        moved
    }
}

/// Brent's search for a cycle: one state is saved, and replaced after ever more samples.
///
/// The analyses search for periods differently, because they need the least one, choose which
/// generations to visit, and may spend memory on it. Here any multiple of the period will do, the
/// samples come at whatever generations the run reaches, and one state is all that may be kept.
pub(super) struct CycleFinder<T> {
    saved: Option<(T, BigUint)>,
    samples: u64,
    /// Whether a period must be even.
    alternates: bool,
}

impl<T: Clone> CycleFinder<T> {
    pub fn new(alternates: bool) -> CycleFinder<T> {
        CycleFinder {
            saved: None,
            samples: 0,
            alternates,
        }
    }

    pub fn saved(&self) -> Option<&T> {
        self.saved.as_ref().map(|(state, _)| state)
    }

    /// Takes a sample. `shift_from` says how an earlier state must move to become this one.
    pub fn sample(
        &mut self,
        state: &T,
        generation: &BigUint,
        shift_from: impl FnOnce(&T) -> Option<Point>,
    ) -> Option<Cycle> {
        let comparable =
            |(_, then): &&(T, BigUint)| !self.alternates || then.bit(0) == generation.bit(0);
        let cycle = self
            .saved
            .as_ref()
            .filter(comparable)
            .and_then(|(earlier, then)| {
                shift_from(earlier).map(|shift| Cycle {
                    period: generation - then,
                    shift,
                })
            });
        self.samples += 1;
        if self.samples.is_power_of_two() {
            self.saved = None;
            self.saved = Some((state.clone(), generation.clone()));
        }
        cycle
    }
}

/// The move that takes one tree to another, if the grid looks the same after such a move.
pub(super) fn shift_between(grid: &Grid, earlier: &Tree, later: &Tree) -> Option<Point> {
    let (from, to) = (earlier.bounds()?, later.bounds()?);
    let shift = Point::new(to.left - from.left, to.top - from.top);
    let allowed = |distance: &BigInt, length: Option<u32>| {
        grid.topology() == Topology::Torus || length.is_none() || *distance == BigInt::ZERO
    };
    let same = (from.width, from.height) == (to.width, to.height)
        && allowed(&shift.x, grid.width())
        && allowed(&shift.y, grid.height())
        && earlier.population() == later.population()
        && earlier.shifted(&shift) == *later;
    same.then_some(shift)
}
