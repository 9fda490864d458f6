//! Making room when a table is full: growing it, or collecting, within the memory limit.
//!
//! All of this happens between attempts, when no thread is in the recursion.

use super::Engine;
use super::crew::{NEVER, Stop};
use super::marks::Marks;
use super::scratch::Scratch;
use super::store::{Counts, TABLES};
use super::table::MAX_RECORDS;
use super::worker::Desk;
use crate::{Error, Result};

/// The least room in any table.
const LEAST: usize = 32;

impl Engine {
    /// Makes room for a jump's recursion. Shorter jumps would not help one that is too deep: the
    /// run would need too many of them ever to end.
    pub(super) fn set_aside(&mut self, scratch: Scratch) -> Result<()> {
        if scratch.bytes > self.limit / 4 * 3 {
            return Err(self.out_of_memory());
        }
        if scratch.width < self.scratch.width || scratch.threads < self.scratch.threads {
            self.desks.iter_mut().for_each(Desk::drop_frames);
        }
        self.scratch = scratch;
        if self.bytes() > self.limit - scratch.bytes / 2 {
            self.collect(self.budget(), NEVER)?;
        }
        Ok(())
    }

    /// The memory that the tables may take.
    pub(super) fn budget(&self) -> usize {
        self.limit - self.scratch.bytes
    }

    /// The memory that the tables hold.
    pub fn bytes(&self) -> usize {
        self.store.bytes_for(self.store.capacities())
    }

    pub fn out_of_memory(&self) -> Error {
        let lens = self.store.lens();
        Error::memory(if lens.iter().any(|&len| len > MAX_RECORDS / 2) {
            format!("out of node ids: a run can hold {MAX_RECORDS} nodes of a size")
        } else {
            let limit = self.limit as f64 / f64::from(1 << 20);
            format!("out of memory: the run does not fit in the {limit:.1} MiB that it is allowed")
        })
    }

    /// Grows the tables that are full, if the budget allows enough to be worth it.
    pub(super) fn grow(&mut self, budget: usize, stop: Stop<'_>) -> Result<bool> {
        let (lens, capacities) = (self.store.lens(), self.store.capacities());
        let grown = |table: usize| match capacities[table] {
            capacity if lens[table] < capacity => capacity,
            // Powers of two fill whole huge pages.
            capacity @ ..0x2_0000 => 4 << capacity.max(LEAST).ilog2(),
            capacity => (capacity + capacity / 2).next_power_of_two(),
        };
        let wanted: Counts = std::array::from_fn(grown);
        if self.store.bytes_for(wanted) <= budget
            && wanted.iter().all(|&count| count <= MAX_RECORDS)
        {
            self.resize(wanted, stop)?;
            return Ok(true);
        }
        let shared = self.share_out(budget, [0; TABLES], lens);
        let worthwhile = (0..TABLES).all(|table| shared[table] > lens[table] + lens[table] / 6);
        if worthwhile {
            self.resize(shared, stop)?;
        }
        Ok(worthwhile)
    }

    /// Capacities that fill a budget: `held`, and the rest in proportion to `weights`.
    fn share_out(&self, budget: usize, held: Counts, weights: Counts) -> Counts {
        let weights = weights.map(|weight| weight + LEAST);
        let spare = budget.saturating_sub(self.store.bytes_for(held));
        let scale = spare as f64 / self.store.bytes_for(weights) as f64;
        std::array::from_fn(|i| (held[i] + (weights[i] as f64 * scale) as usize).min(MAX_RECORDS))
    }

    pub(super) fn resize(&mut self, wanted: Counts, stop: Stop<'_>) -> Result<()> {
        self.store.resize(wanted, self.crew.size(), stop)
    }

    /// Drops stale results and whatever only they reach, then sizes the tables to fill `budget`.
    /// Says whether that leaves enough room to go on with the same jump.
    pub(super) fn collect(&mut self, budget: usize, stop: Stop<'_>) -> Result<bool> {
        let filled = self.store.lens();
        let budget = budget.min(self.store.bytes_for(filled.map(|len| len * 2 + 4 * LEAST)));
        let marks = self.choose_survivors(budget, stop);
        if stop() {
            return Err(Error::cancelled());
        }
        self.compact(marks);
        let held = self.store.lens();
        let weights = std::array::from_fn(|i| filled[i].saturating_sub(held[i]) + held[i] / 8);
        self.resize(self.share_out(budget, held, weights), stop)?;
        let capacities = self.store.capacities();
        Ok(self.store.bytes_for(held) <= budget - budget / 5
            && (0..TABLES).all(|i| capacities[i] > held[i] + held[i] / 64))
    }

    /// Forgets every result, and every node outside the pattern.
    pub(super) fn forget(&mut self) -> Result<()> {
        self.desks.iter_mut().for_each(|desk| desk.pins.clear());
        self.compact(Marks::under(self.level, self.root, &self.store));
        self.tags = Default::default();
        self.resize(self.store.lens().map(|len| len + LEAST), NEVER)
    }
}
