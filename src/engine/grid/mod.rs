//! Bounded grids, run on the same engine and kernels as the unbounded plane.
//!
//! There are two ways to advance a grid, and both are exact for every rule and topology:
//!
//! - [`jumper`] lays copies of the grid around it ([`unfold`]), lets Hashlife advance that plane,
//!   and crops the result. Walls, and copies that a rule can tell are mirrored, are handled by a
//!   kernel that wraps the rule's own ([`seams`]). Its cost follows the cells, not the area.
//! - [`dense`] steps an array that holds the whole grid. It is the faster on chaos.
//!
//! They take turns, and [`race`] gives most of the work to whichever is doing better. Both watch
//! for the grid to repeat itself ([`cycle`]), after which any count is a remainder.

mod cycle;
mod dense;
mod jumper;
mod race;
mod seams;
mod sheet;
mod stepper;
mod stripes;
#[cfg(test)]
mod tests;
mod unfold;

use super::kernel::Kernel;
use crate::tree::Tree;
use crate::{CancelToken, Error, Grid, Rect, Result, Rule, Topology};
use cycle::Cycle;
use dense::Dense;
use jumper::Jumper;
use num_bigint::BigUint;
use race::{Effort, Method, Race, Turn};
use std::sync::Arc;

/// A rule on a grid.
#[derive(Clone)]
struct Setting {
    grid: Grid,
    kernel: Arc<dyn Kernel>,
    /// The bit planes that hold a cell's state.
    depth: usize,
    /// Whether odd generations follow other transitions than even ones.
    alternates: bool,
    /// Whether the rule can tell the cells across some edge from an ordinary continuation.
    has_seams: bool,
}

impl Setting {
    fn new(rule: &Rule, grid: &Grid, kernel: Arc<dyn Kernel>) -> Setting {
        Setting {
            grid: grid.clone(),
            kernel,
            depth: (rule.states() - 1).ilog2() as usize + 1,
            alternates: rule.alternates(),
            has_seams: match grid.topology() {
                Topology::Plane => true,
                Topology::Torus => false,
                _ => !rule.is_isotropic(),
            },
        }
    }

    fn is_odd(&self, generation: &BigUint) -> bool {
        self.alternates && generation.bit(0)
    }
}

/// A pattern's cells on a grid, with everything learned from running them.
pub(crate) struct GridEngine {
    setting: Setting,
    /// The most bytes to hold.
    limit: usize,
    generation: BigUint,
    /// The cells, unless only `dense` has them.
    tree: Option<Arc<Tree>>,
    /// Made on its first turn, and filled again on any that follows the jumper's.
    dense: Option<Dense>,
    jumper: Jumper,
    race: Race,
    cycle: Option<Cycle>,
    effort: Effort,
}

impl GridEngine {
    /// An engine with no cells. The kernel is the rule's for the unbounded plane.
    pub fn new(
        rule: &Rule,
        grid: &Grid,
        kernel: Arc<dyn Kernel>,
        limit: usize,
        threads: usize,
    ) -> GridEngine {
        let setting = Setting::new(rule, grid, kernel);
        // The array comes first, since a grid that fits in it can never run out of memory.
        let array = Dense::bytes_for(&setting).filter(|&bytes| bytes <= limit / 2);
        GridEngine {
            jumper: Jumper::new(setting.clone(), limit - array.unwrap_or(0), threads),
            race: Race::new(array.map(|bytes| bytes as Effort * dense::SETUP_PER_BYTE)),
            setting,
            limit,
            generation: BigUint::ZERO,
            tree: Some(Arc::default()),
            dense: None,
            cycle: None,
            effort: 0,
        }
    }

    /// Lets this token cut short the upkeep of large tables.
    pub fn watch(&mut self, token: &CancelToken) {
        self.jumper.engine.watch(token);
    }

    /// Replaces the cells, which must all be on the grid. After an error, they are as they were.
    pub fn load(&mut self, tree: &Arc<Tree>, generation: &BigUint) -> Result<()> {
        let grid = &self.setting.grid;
        if let Some(bounds) = tree
            .bounds()
            .filter(|bounds| grid.overlap(bounds).as_ref() != Some(bounds))
        {
            return Err(off_the_grid(grid, &bounds));
        }
        if tree.bytes() > self.limit / 2 {
            return Err(self.out_of_memory());
        }
        self.generation.clone_from(generation);
        (self.tree, self.cycle) = (Some(tree.clone()), None);
        self.race.restart(jumper::copying(tree));
        self.jumper.restart();
        if let Some(dense) = &mut self.dense {
            dense.restart();
        }
        Ok(())
    }

    /// The cells at the last complete generation.
    pub fn export(&self) -> Arc<Tree> {
        let from_array = || Arc::new(self.dense.as_ref().map(Dense::export).unwrap_or_default());
        self.tree.clone().unwrap_or_else(from_array)
    }

    /// Works for a short while, and returns how many of `left` generations that completed.
    pub fn proceed(&mut self, left: &BigUint) -> Result<BigUint> {
        if self.tree.as_ref().is_some_and(|tree| tree.is_empty()) {
            self.generation += left;
            return Ok(left.clone());
        }
        if let Some(cycle) = self.cycle.as_ref().filter(|cycle| cycle.period <= *left) {
            let laps = left / &cycle.period;
            if cycle.moves() {
                self.tree = Some(Arc::new(cycle.apply(
                    &self.setting.grid,
                    &self.export(),
                    &laps,
                )));
            }
            let skipped = laps * &cycle.period;
            self.generation += &skipped;
            self.jumper.abandon();
            return Ok(skipped);
        }
        let method = if self.jumper.is_busy() {
            Method::Jumper
        } else {
            self.race.next()
        };
        let turn = match method {
            Method::Dense => self.step_array(left),
            Method::Jumper => self.jump(left)?,
        };
        self.race.record(method, &turn);
        self.effort += turn.effort;
        self.generation += &turn.generations;
        let cycles = [self.cycle.take(), turn.cycle].into_iter().flatten();
        self.cycle = cycles.min_by(|a, b| a.period.cmp(&b.period));
        Ok(turn.generations)
    }

    fn step_array(&mut self, left: &BigUint) -> Turn {
        let dense = self
            .dense
            .get_or_insert_with(|| Dense::new(self.setting.clone()));
        if let Some(tree) = self.tree.take() {
            dense.load(&tree);
        }
        dense.proceed(&self.generation, left, self.race.turn_length())
    }

    fn jump(&mut self, left: &BigUint) -> Result<Turn> {
        let cells = self.export();
        let cells = self.tree.insert(cells);
        match self.jumper.proceed(cells, &self.generation, left)? {
            Some(turn) => Ok(turn),
            None if self.race.retire_jumper() => Ok(Turn::default()),
            None => Err(self.out_of_memory()),
        }
    }

    /// The memory in use.
    pub fn bytes(&self) -> usize {
        let array = self
            .dense
            .as_ref()
            .and_then(|_| Dense::bytes_for(&self.setting));
        let tree = self.tree.as_ref().map_or(0, |tree| tree.bytes());
        tree + array.unwrap_or(0) + self.jumper.bytes()
    }

    /// The work done so far, as the squares that Hashlife would compute with the same effort.
    pub fn squares(&self) -> u64 {
        self.effort / jumper::SQUARE
    }

    fn out_of_memory(&self) -> Error {
        let limit = self.limit as f64 / f64::from(1 << 20);
        Error::memory(format!(
            "out of memory: the grid's cells do not fit in {limit:.1} MiB"
        ))
    }
}

fn off_the_grid(grid: &Grid, bounds: &Rect) -> Error {
    let spans = grid.edges().map(|edges| edges.span());
    let ranges = ["x", "y"].iter().zip(spans).filter_map(|(axis, span)| {
        span.map(|span| format!("{axis} runs from {} to {}", span.start, span.end - 1))
    });
    Error::input(format!(
        "the pattern reaches from ({}, {}) to ({}, {}), which is off the grid {grid}, where {}; \
         shift or crop it",
        bounds.left,
        bounds.top,
        bounds.right(),
        bounds.bottom(),
        ranges.collect::<Vec<_>>().join(" and "),
    ))
}
