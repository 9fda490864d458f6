//! How large to make each table, within a budget of bytes.

use super::table::MAX_RECORDS;
use super::tables::{Counts, Store, TABLES};
use crate::engine::threads::parallel::Parallel;
use crate::error::Result;

/// The least capacity of any table. It is small so that a memory limit can be, too.
pub const LEAST_CAPACITY: usize = 32;

/// A table of fewer records than this, which is 4 MiB of nodes, grows fourfold. Each growth
/// rebuilds the index, and at this size the memory that goes unused does not matter.
const FAST_GROWTH_RECORDS: usize = 1 << 17;

/// Growth by less than one part in this many would not repay rebuilding the index.
const LEAST_GROWTH: usize = 6;

impl Store {
    /// The memory that the tables hold.
    pub fn bytes(&self) -> usize {
        self.bytes_for(self.capacities())
    }

    /// Grows the tables that are full, if the budget allows enough to be worth it. Says if it did.
    pub fn grow(&mut self, budget: usize, parallel: Parallel<'_>) -> Result<bool> {
        let (lens, capacities) = (self.lens(), self.capacities());
        let grown = |table: usize| match capacities[table] {
            capacity if lens[table] < capacity => capacity,
            // Powers of two fill whole huge pages.
            capacity @ ..FAST_GROWTH_RECORDS => 4 << capacity.max(LEAST_CAPACITY).ilog2(),
            capacity => (capacity + capacity / 2).next_power_of_two(),
        };
        let wanted: Counts = std::array::from_fn(grown);
        if self.bytes_for(wanted) <= budget && wanted.iter().all(|&count| count <= MAX_RECORDS) {
            self.resize(wanted, parallel)?;
            return Ok(true);
        }
        let shared = self.share_out(budget, [0; TABLES], lens);
        let worthwhile = (0..TABLES).all(|i| shared[i] > lens[i] + lens[i] / LEAST_GROWTH);
        if worthwhile {
            self.resize(shared, parallel)?;
        }
        Ok(worthwhile)
    }

    /// Capacities that fill a budget: `held`, and the rest in proportion to `weights`.
    pub(super) fn share_out(&self, budget: usize, held: Counts, weights: Counts) -> Counts {
        let weights = weights.map(|weight| weight + LEAST_CAPACITY);
        let spare = budget.saturating_sub(self.bytes_for(held));
        let scale = spare as f64 / self.bytes_for(weights) as f64;
        std::array::from_fn(|i| (held[i] + (weights[i] as f64 * scale) as usize).min(MAX_RECORDS))
    }
}
