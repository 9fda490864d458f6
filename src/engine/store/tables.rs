//! The store: all the tables of nodes and leaves.
//!
//! The levels take turns among a few tables of nodes, each with ids of its own, so that 32 bits
//! go a long way. An id means something only with its level, but for 0, which is empty space. It
//! is valid until the next collection, which needs `&mut`.

use super::entry::Entry;
use super::leaves::Leaves;
use super::nodes::{NODE_BYTES, NodeTable, Nodes};
use super::region::HUGE_PAGE;
use super::table::{Numbers, Table};
use crate::engine::threads::parallel::Parallel;
use crate::error::Result;
use crate::tree::EMPTY;
use std::sync::atomic::Ordering::Relaxed;

/// How many tables of nodes there are, and so the number of the table of leaves, which follows
/// them. Four tables of 2^31 nodes take 256 GiB.
pub const LEAVES: usize = 4;
pub const TABLES: usize = LEAVES + 1;

/// A count for each table.
pub type Counts = [usize; TABLES];

/// The unused numbers that one thread owns in each table.
pub type Ids = [Numbers; TABLES];

/// The table that holds the nodes of this level.
#[inline(always)]
pub fn table_of(level: u32) -> usize {
    level as usize % LEAVES
}

pub struct Store {
    pub nodes: [NodeTable; LEAVES],
    pub leaves: Leaves,
}

impl Store {
    pub fn new(leaf_words: usize) -> Store {
        Store {
            nodes: Default::default(),
            leaves: Leaves::new(leaf_words),
        }
    }

    /// The nodes of this level, among others.
    #[inline(always)]
    pub fn at(&self, level: u32) -> Nodes<'_> {
        self.nodes[table_of(level)].view()
    }

    pub fn table(&self, table: usize) -> &Table {
        let nodes = self.nodes.get(table);
        nodes.map_or(&self.leaves.table, |nodes| &nodes.table)
    }

    /// The records in use.
    pub fn lens(&self) -> Counts {
        std::array::from_fn(|table| self.table(table).len())
    }

    /// The nodes in use, at all levels.
    pub fn node_count(&self) -> usize {
        self.nodes.iter().map(|nodes| nodes.table.len()).sum()
    }

    /// The records that each table can hold.
    pub fn capacities(&self) -> Counts {
        std::array::from_fn(|table| self.table(table).capacity())
    }

    /// The memory that this many records take.
    pub fn bytes_for(&self, [nodes @ .., leaves]: Counts) -> usize {
        let leaves = leaves.saturating_mul(self.leaves.leaf_bytes());
        let nodes = nodes.map(|count| count.saturating_mul(NODE_BYTES));
        nodes.into_iter().fold(leaves, usize::saturating_add)
    }

    /// Brings in the pages that the next attempt is likely to fill. A fresh page can take
    /// milliseconds, and in the recursion, every thread would soon wait for the one that met it.
    pub fn prepare(&mut self, threads: usize) {
        let (most, leaf_bytes) = (threads * 2 * HUGE_PAGE, self.leaves.width() * 8);
        let mut pages: Vec<(usize, usize)> = Vec::new();
        for table in 0..TABLES {
            let next = match self.nodes.get_mut(table) {
                Some(nodes) => nodes.table.next_pages(size_of::<Entry>(), most),
                None => self.leaves.table.next_pages(leaf_bytes, most),
            };
            pages.extend(next.map(|page| (table, page)));
        }
        Parallel::unstoppable(threads).for_each(0..pages.len(), 1, |one| {
            let (table, page) = pages[one.start];
            // This writes zero over zero, past the records in use. Asking the system for the page
            // instead would take a lock that keeps the other threads from starting.
            match self.nodes.get(table) {
                Some(nodes) => {
                    let entry = nodes.entries.first_in(page);
                    entry.inspect(|entry| entry.write([0; 2], EMPTY, 0));
                }
                None => {
                    let word = self.leaves.words.first_in(page);
                    word.inspect(|word| word.store(0, Relaxed));
                }
            }
        });
    }

    /// Gives each table this capacity, shrinking any before growing others. It also mends any
    /// that the last change left without an index.
    pub fn resize(&mut self, wanted: Counts, parallel: Parallel<'_>) -> Result<()> {
        let capacities = self.capacities();
        let mut tables: [usize; TABLES] = std::array::from_fn(|table| table);
        tables.sort_by_key(|&table| wanted[table] > capacities[table]);
        for table in tables {
            if wanted[table] != capacities[table] || !self.table(table).is_indexed() {
                match self.nodes.get_mut(table) {
                    Some(nodes) => nodes.resize(wanted[table], parallel)?,
                    None => self.leaves.resize(wanted[table], parallel)?,
                }
            }
        }
        Ok(())
    }
}
