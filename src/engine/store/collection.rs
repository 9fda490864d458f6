//! Collection: choosing the results that are worth keeping, and closing the gaps between them.

use super::capacity::LEAST_CAPACITY;
use super::entry::{Node, PENDING, Stamp, UNKNOWN, tagged_key, tagged_node};
use super::marks::{Marks, Record, below};
use super::nodes::NODE_BYTES;
use super::tables::{Counts, LEAVES, Store, TABLES, table_of};
use crate::engine::threads::parallel::Parallel;
use crate::error::{Error, Result};
use crate::tree::{EMPTY, Id};

/// The stamp of a result that a paused jump needs. No other stamp is as high.
const PINNED: Stamp = 255;
/// The clock ticks this many times while nodes fill the whole memory limit. Stamps restart at half
/// of this after a collection, so they stay below `PINNED`.
const TICKS: usize = 128;
/// How many nodes a pass reads before it asks whether to stop: under a millisecond's worth.
const NODES_PER_CHECK: u32 = 1 << 15;

/// The nodes that are held from outside the store, each with its level. A collection keeps them,
/// and gives them their new ids.
#[derive(Default)]
pub struct Roots {
    /// The nodes that hold the pattern's cells.
    pub cells: Vec<(u32, Id)>,
    /// The nodes that a paused jump was using. Without their results, it would not get back to the
    /// same place.
    pub pinned: Vec<(u32, Id)>,
}

/// Frees a store's stale results. It tells them from recent ones by a clock that counts the nodes
/// added.
pub struct Collector {
    start: Stamp,
    /// How many nodes there were at `start`.
    nodes: usize,
    nodes_per_tick: usize,
}

impl Collector {
    /// The collector for a store that may hold `limit` bytes.
    pub fn new(limit: usize) -> Collector {
        Collector {
            start: 0,
            // Stamping costs time, so the clock stays at 0 until a collection is in sight.
            nodes: limit / NODE_BYTES / 8,
            nodes_per_tick: limit / NODE_BYTES / TICKS + 1,
        }
    }

    /// The stamp for a result that is used now.
    pub fn now(&self, store: &Store) -> Stamp {
        let ticks = store.node_count().saturating_sub(self.nodes) / self.nodes_per_tick;
        (self.start as usize + ticks).min(PINNED as usize - 1) as Stamp
    }

    /// Drops stale results and whatever only they reach, then sizes the tables to fill `budget`.
    /// Says whether that leaves enough free to go on with the same jump: a fifth of the budget,
    /// since with less, most of the time would go to further collections.
    pub fn collect(
        &mut self,
        store: &mut Store,
        roots: &mut Roots,
        budget: usize,
        parallel: Parallel<'_>,
    ) -> Result<bool> {
        let filled = store.lens();
        let budget = budget.min(store.bytes_for(filled.map(|len| len * 2 + 4 * LEAST_CAPACITY)));
        let marks = choose_survivors(store, roots, budget, parallel);
        if parallel.is_stopped() {
            return Err(Error::cancelled());
        }
        self.compact(store, roots, &marks);
        // A table is expected to fill as fast as it did, which is in proportion to what was freed.
        let held = store.lens();
        let weights = std::array::from_fn(|i| filled[i].saturating_sub(held[i]) + held[i] / 8);
        store.resize(store.share_out(budget, held, weights), parallel)?;
        let capacities = store.capacities();
        Ok(store.bytes_for(held) <= budget - budget / 5
            && (0..TABLES).all(|i| capacities[i] > held[i] + held[i] / 64))
    }

    /// Drops every node outside the pattern's cells, and gives back their memory.
    pub fn clear(&mut self, store: &mut Store, roots: &mut Roots, threads: usize) -> Result<()> {
        roots.pinned.clear();
        self.compact(store, roots, &Marks::under(&roots.cells, store));
        let capacities = store.lens().map(|len| len + LEAST_CAPACITY);
        store.resize(capacities, Parallel::unstoppable(threads))
    }

    /// Keeps only what is marked, under new ids. A node loses its result if that is not marked.
    fn compact(&mut self, store: &mut Store, roots: &mut Roots, marks: &Marks) {
        let renumber = marks.renumbering();
        let now = self.now(store);
        // Stamps restart low, so that the clock can run until the next collection.
        let restart = now.saturating_sub(TICKS as Stamp / 2);
        store.leaves.compact(marks.numbers(LEAVES));
        for (table, nodes) in store.nodes.iter_mut().enumerate() {
            let lower = |id: Id| renumber(below(table, id));
            nodes.compact(marks.numbers(table), |node| Node {
                children: match tagged_node(node.children) {
                    Some(id) => tagged_key(renumber((table, id)), node.children[2]),
                    None => node.children.map(lower),
                },
                result: match node.result {
                    result if result < PENDING && marks.has(below(table, result)) => lower(result),
                    _ => UNKNOWN,
                },
                stamp: node.stamp.min(now).saturating_sub(restart),
            });
        }
        (self.start, self.nodes) = (now - restart + 1, store.node_count());
        roots
            .pinned
            .retain(|&(level, id)| marks.has((table_of(level), id)));
        for (level, id) in roots.cells.iter_mut().chain(&mut roots.pinned) {
            *id = renumber((table_of(*level), *id));
        }
    }
}

impl Store {
    /// How many records of each table these nodes reach, themselves included.
    pub fn count_under(&self, roots: &[(u32, Id)]) -> Counts {
        Marks::under(roots, self).counts()
    }
}

/// Marks the pattern, the pinned results, and the newest results that fit in half a budget.
fn choose_survivors(store: &Store, roots: &Roots, budget: usize, parallel: Parallel<'_>) -> Marks {
    let mut marks = Marks::under(&roots.cells, store);
    for &(level, id) in &roots.pinned {
        store.at(level).get(id).touch(PINNED);
    }
    let mut by_stamp = [0usize; PINNED as usize + 1];
    for_each_finished(store, parallel, |_, node| {
        by_stamp[node.stamp as usize] += 1;
    });
    let bytes_per_result = store.bytes_for(store.lens()) / store.node_count();
    // What a result keeps alive is known only once it is marked, so the stamps are taken in rounds.
    let (mut oldest, mut newest) = (PINNED, PINNED);
    loop {
        for_each_finished(store, parallel, |record, node| {
            if (oldest..=newest).contains(&node.stamp) {
                marks.mark(record);
                marks.mark(below(record.0, node.result));
            }
        });
        marks.spread(store);
        let free = (budget / 2).saturating_sub(store.bytes_for(marks.counts()));
        let mut affordable = free / bytes_per_result;
        if oldest == 0 || free < budget / 8 || by_stamp[oldest as usize - 1] > affordable {
            return marks;
        }
        newest = oldest - 1;
        while oldest > 0 && by_stamp[oldest as usize - 1] <= affordable {
            oldest -= 1;
            affordable -= by_stamp[oldest as usize];
        }
    }
}

/// Shows `visit` every node that has a result, or fewer if told to stop.
#[inline(always)]
fn for_each_finished(store: &Store, parallel: Parallel<'_>, mut visit: impl FnMut(Record, Node)) {
    for (table, nodes) in store.nodes.iter().enumerate() {
        let (ids, nodes) = (1..nodes.table.len() as u32, nodes.view());
        for id in ids.take_while(|id| id % NODES_PER_CHECK != 0 || !parallel.is_stopped()) {
            let node = nodes.get(id).read();
            if node.result < PENDING && node.children != [EMPTY; 4] {
                visit((table, id), node);
            }
        }
    }
}
