//! Splits the bodies that a pattern ends as into objects, and counts each kind.

use super::cycle::{Cycle, check};
use super::fingerprint::fingerprint;
use super::lab::{Attempt, Lab};
use super::object::{Label, symmetries};
use super::orbit::Orbit;
use super::separation::Separation;
use super::shape::{Cell, Sets, differing, list, normalized, pattern_of};
use crate::Pattern;
use crate::tree::HashMap;
use num_bigint::BigUint;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

/// One kind of object in a census, whatever its place, phase and orientation.
///
/// An object is a set of cells that touch, diagonals too, when all its phases are laid over each
/// other, so a traffic light is four blinkers. Pieces that do not evolve alone as they do in
/// place are merged with their neighbours until they do, so a pulsar is one object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Its canonical apgcode, as in [`Object::apgcode`](super::Object::apgcode).
    pub apgcode: Option<String>,
    /// Its common name, if it is one of the usual objects.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: BigUint,
    /// One of them, near cell (0, 0).
    pub example: Pattern,
    /// How the example repeats.
    pub cycle: Cycle,
}

/// The objects in a separated pattern, the commonest first.
pub(super) fn census(lab: &mut Lab, separation: &Separation) -> Attempt<Vec<Tally>> {
    let like = &separation.pattern;
    let mut orbits: BTreeMap<&[Cell], (Rc<Orbit>, u64)> = BTreeMap::new();
    for body in separation.bodies() {
        let entry = orbits.entry(&body.orbit.phases[0]);
        entry.or_insert((body.orbit.clone(), 0)).1 += 1;
    }
    let mut shapes: BTreeMap<Vec<Cell>, (i64, u64)> = BTreeMap::new();
    for (orbit, count) in orbits.into_values() {
        for object in Pieces::new(lab, &orbit)?.objects(lab, like)? {
            shapes
                .entry(normalized(&object).0)
                .or_insert((orbit.period(), 0))
                .1 += count;
        }
    }
    let mut tallies: BTreeMap<(Option<String>, u64), Tally> = BTreeMap::new();
    for (shape, (period, count)) in shapes {
        let example = pattern_of(&shape, like);
        let period = BigUint::from(period.unsigned_abs());
        // An object evolves alone as it does in its body, so it has that period or a divisor.
        let least = check(lab, &example, &period)?.map(|(cycle, _)| cycle);
        let cycle = least.unwrap_or(Cycle::new(period, (0, 0)));
        let Label { apgcode, name } = Label::of(lab, &example, &cycle)?;
        let key = match apgcode {
            Some(_) => (apgcode.clone(), 0),
            None => (None, least_fingerprint(lab, &example, &cycle)?),
        };
        let first = Tally {
            apgcode,
            name,
            count: BigUint::ZERO,
            example,
            cycle,
        };
        tallies.entry(key).or_insert(first).count += count;
    }
    let mut tallies: Vec<Tally> = tallies.into_values().collect();
    tallies.sort_by_key(|tally| Reverse(tally.count.clone()));
    Ok(tallies)
}

/// What stands in for an apgcode, to tell kinds of object apart, where there is none.
fn least_fingerprint(lab: &mut Lab, object: &Pattern, cycle: &Cycle) -> Attempt<u64> {
    let (symmetries, mut least) = (symmetries(object.rule()), u64::MAX);
    lab.each_phase(object, cycle, |lab, phase| {
        lab.charge_tree(phase, 32)?;
        let turned = symmetries
            .iter()
            .map(|&by| fingerprint(&phase.transform(by)));
        least = turned.fold(least, u64::min);
        Ok(())
    })?;
    Ok(least)
}

/// The cells of every phase of a body, in sets that are known to be of one object.
struct Pieces<'a> {
    orbit: &'a Orbit,
    /// The number, in `sets`, of each phase's first cell.
    firsts: Vec<usize>,
    sets: Sets,
}

fn around(cell: &Cell) -> impl Iterator<Item = (i64, i64)> {
    (0..9).map(|index| (cell.x + index % 3 - 1, cell.y + index / 3 - 1))
}

impl<'a> Pieces<'a> {
    /// Joins the cells that touch, in phases less than a period apart.
    fn new(lab: &mut Lab, orbit: &'a Orbit) -> Attempt<Pieces<'a>> {
        let mut firsts = vec![0];
        for phase in &orbit.phases {
            firsts.push(firsts[firsts.len() - 1] + phase.len());
        }
        let total = firsts[orbit.phases.len()];
        lab.charge(4 * total as u64)?;
        let mut sets = Sets::new(total);
        let mut last_seen: HashMap<(i64, i64), (i64, usize)> = HashMap::default();
        for time in 0..2 * orbit.period() {
            let first = firsts[(time % orbit.period()) as usize];
            for (member, cell) in (first..).zip(orbit.cells_at(time)) {
                for &(then, other) in around(&cell).filter_map(|place| last_seen.get(&place)) {
                    if time - then < orbit.period().max(2) {
                        sets.join(member, other);
                    }
                }
                last_seen.insert(cell.place(), (time, member));
            }
        }
        Ok(Pieces {
            orbit,
            firsts,
            sets,
        })
    }

    /// The pieces at a time from 0 to one period, each with its name.
    fn at(&mut self, time: i64) -> Vec<(usize, Vec<Cell>)> {
        let first = self.firsts[(time % self.orbit.period()) as usize];
        self.sets.split((first..).zip(self.orbit.cells_at(time)))
    }

    /// Merges pieces until each evolves alone as it does in place, and gives them at time 0.
    fn objects(mut self, lab: &mut Lab, like: &Pattern) -> Attempt<Vec<Vec<Cell>>> {
        loop {
            let mut needs = Vec::new();
            if self.at(0).len() > 1 {
                for time in 0..self.orbit.period() {
                    let generation = like.generation() + time.unsigned_abs();
                    needs.extend(self.needs(
                        lab,
                        time,
                        &like.clone().with_generation(generation),
                    )?);
                }
            }
            if needs.is_empty() {
                return Ok(self.at(0).into_iter().map(|(_, cells)| cells).collect());
            }
            // All at once, so that the result does not depend on phase or orientation.
            needs.into_iter().for_each(|(a, b)| self.sets.join(a, b));
        }
    }

    /// Pairs each piece whose next generation alone is wrong with the pieces around the fault.
    fn needs(&mut self, lab: &mut Lab, time: i64, like: &Pattern) -> Attempt<Vec<(usize, usize)>> {
        let pieces = self.at(time);
        let next: HashMap<usize, Vec<Cell>> = self.at(time + 1).into_iter().collect();
        let owned = pieces
            .iter()
            .flat_map(|(name, cells)| cells.iter().map(|c| (c.place(), *name)));
        let owners: HashMap<(i64, i64), usize> = owned.collect();
        let mut needs = Vec::new();
        for (name, cells) in &pieces {
            let alone = lab.advance(&pattern_of(cells, like), 1u32)?;
            let alone = list(lab, &alone)?.unwrap_or_default();
            let faults = differing(&alone, next.get(name).map_or(&[], Vec::as_slice));
            let neighbours = faults
                .flat_map(around)
                .filter_map(|place| owners.get(&place));
            needs.extend(
                neighbours
                    .filter(|&other| other != name)
                    .map(|&other| (*name, other)),
            );
        }
        Ok(needs)
    }
}
