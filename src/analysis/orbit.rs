//! Every phase of a small periodic group of cells, and when two such groups come near each other.

use super::cycle::displacement;
use super::lab::{Attempt, Lab};
use super::shape::{Cell, list, normalized, pattern_of};
use crate::Pattern;
use crate::tree::HashMap;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// The phases of a periodic shape, whose first cell is at (0, 0) at time 0.
pub(super) struct Orbit {
    pub(super) phases: Vec<Vec<Cell>>,
    /// How far it moves in a period.
    pub(super) moved: [i64; 2],
    /// For each axis, the ends of a box that moves at a steady speed and always holds it.
    extent: [[i64; 2]; 2],
}

impl Orbit {
    /// Runs a shape alone, for at most `limit` generations, until it recurs.
    fn find(lab: &mut Lab, start: &Pattern, limit: u64) -> Attempt<Option<Orbit>> {
        let mut now = start.clone();
        for period in 1..=limit {
            now = lab.advance(&now, 1u32)?;
            if now.is_empty() {
                break;
            }
            if let Some(moved) = displacement(start, &now) {
                let moved = [moved.x, moved.y].map(|by| by.to_i64().unwrap_or_default());
                return Orbit::record(lab, start, period, moved);
            }
        }
        Ok(None)
    }

    fn record(
        lab: &mut Lab,
        start: &Pattern,
        period: u64,
        moved: [i64; 2],
    ) -> Attempt<Option<Orbit>> {
        let mut orbit = Orbit {
            phases: Vec::new(),
            moved,
            extent: [[0; 2]; 2],
        };
        let (mut now, mut room, period) =
            (start.clone(), 2 * lab.most_cells as usize, period as i64);
        for time in 0..period {
            let Some(cells) = list(lab, &now)?.filter(|cells| cells.len() <= room) else {
                return Ok(None);
            };
            for cell in &cells {
                for (axis, at) in [cell.x, cell.y].into_iter().enumerate() {
                    let drift = Integer::div_floor(&(moved[axis] * time), &period);
                    let [low, high] = &mut orbit.extent[axis];
                    *low = (at - drift - moved[axis].abs().min(1)).min(*low);
                    *high = (at - drift).max(*high);
                }
            }
            room -= cells.len();
            orbit.phases.push(cells);
            now = lab.advance(&now, 1u32)?;
        }
        Ok(Some(orbit))
    }

    pub(super) fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    /// The cells at any time, before 0 too.
    pub(super) fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        let (laps, phase) = time.div_mod_floor(&self.period());
        let by = (laps * self.moved[0], laps * self.moved[1]);
        self.phases[phase as usize]
            .iter()
            .map(move |cell| cell.moved(by))
    }
}

/// An orbit at a place.
pub(super) struct Body {
    pub(super) orbit: Rc<Orbit>,
    origin: (i64, i64),
}

impl Body {
    pub(super) fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.orbit
            .cells_at(time)
            .map(|cell| cell.moved(self.origin))
    }

    /// Cells along x, cells along y and generations, in lowest terms.
    pub(super) fn velocity(&self) -> [i64; 3] {
        let ([x, y], period) = (self.orbit.moved, self.orbit.period());
        let common = x.gcd(&y).gcd(&period);
        [x, y, period].map(|term| term / common)
    }

    /// A span of time that includes whenever two bodies, each going on as it would alone, have
    /// cells at most `reach` apart.
    pub(super) fn meeting(&self, other: &Body, reach: i64) -> Option<RangeInclusive<i128>> {
        let (mut first, mut last) = (i128::MIN, i128::MAX);
        for (a, b) in [(self, other), (other, self)] {
            let periods = [a, b].map(|body| i128::from(body.orbit.period()));
            let apart = [b.origin.0 - a.origin.0, b.origin.1 - a.origin.1];
            for (axis, apart) in apart.into_iter().enumerate() {
                // The low end of `a` is within reach of the high end of `b` while
                // speed × time ≤ slack. Both sides are multiplied by both periods.
                let speed = i128::from(a.orbit.moved[axis]) * periods[1]
                    - i128::from(b.orbit.moved[axis]) * periods[0];
                let terms = [
                    apart,
                    b.orbit.extent[axis][1],
                    -a.orbit.extent[axis][0],
                    reach,
                ];
                let slack = terms.map(i128::from).iter().sum::<i128>() * periods[0] * periods[1];
                match speed {
                    0 if slack < 0 => return None,
                    0 => {}
                    1.. => last = last.min(Integer::div_floor(&slack, &speed)),
                    _ => first = first.max(Integer::div_ceil(&slack, &speed)),
                }
            }
        }
        (first <= last).then_some(first..=last)
    }
}

/// Finds the orbits of groups of cells from one generation of a pattern, running each shape once.
pub(super) struct Orbits {
    /// The rule and generation of every group.
    like: Pattern,
    known: HashMap<Vec<Cell>, Rc<Orbit>>,
}

impl Orbits {
    pub(super) fn new(like: &Pattern) -> Orbits {
        Orbits {
            like: like.clone(),
            known: HashMap::default(),
        }
    }

    /// The body that these cells are, if alone they recur within `limit` generations.
    pub(super) fn body(
        &mut self,
        lab: &mut Lab,
        cells: &[Cell],
        limit: u64,
    ) -> Attempt<Option<Body>> {
        let (shape, origin) = normalized(cells);
        if let Some(orbit) = self.known.get(&shape).cloned() {
            return Ok(Some(Body { orbit, origin }));
        }
        let orbit = Orbit::find(lab, &pattern_of(&shape, &self.like), limit)?;
        Ok(orbit.map(Rc::new).map(|orbit| {
            self.known.insert(shape, orbit.clone());
            Body { orbit, origin }
        }))
    }
}
