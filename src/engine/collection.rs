//! Collection: choosing the results that are worth keeping, and closing the gaps between them.

use super::Engine;
use super::crew::Stop;
use super::marks::{Marks, Record, below};
use super::memo::{PENDING, Stamp, UNKNOWN, stand_in, stands_in_for};
use super::nodes::{NODE_BYTES, Node};
use super::store::{Ids, LEAVES, Store, table_of};
use crate::tree::{EMPTY, Id};

/// The stamp of a result that the interrupted jump needs.
const PINNED: Stamp = 255;
/// The clock ticks this many times while the nodes fill the whole memory limit.
const TICKS: usize = 128;
/// How many nodes a pass over them reads before it asks whether to stop.
const CHECK: u32 = 1 << 15;

/// Measures time in nodes added, to tell recent results from stale ones.
#[derive(Default)]
pub(super) struct Clock {
    start: Stamp,
    /// How many nodes there were at `start`.
    nodes: usize,
    nodes_per_tick: usize,
}

impl Clock {
    pub fn new(limit: usize) -> Clock {
        Clock {
            nodes_per_tick: limit / NODE_BYTES / TICKS + 1,
            // Stamping costs time, so it waits until a collection is in sight.
            nodes: limit / NODE_BYTES / 8,
            ..Clock::default()
        }
    }

    pub fn now(&self, store: &Store) -> Stamp {
        let ticks = store.node_count().saturating_sub(self.nodes) / self.nodes_per_tick;
        (self.start as usize + ticks).min(PINNED as usize - 1) as Stamp
    }
}

/// Shows `visit` every node that has a result, or fewer if told to stop.
#[inline(always)]
fn for_each_finished(store: &Store, stop: Stop<'_>, mut visit: impl FnMut(Record, Node)) {
    for (table, nodes) in store.nodes.iter().enumerate() {
        let (ids, nodes) = (1..nodes.table.len() as u32, nodes.view());
        for id in ids.take_while(|id| id % CHECK != 0 || !stop()) {
            let node = nodes.get(id).read();
            if node.result < PENDING && node.children != [EMPTY; 4] {
                visit((table, id), node);
            }
        }
    }
}

impl Engine {
    /// Marks the pattern, the pinned results, and the newest results that fit in half a budget.
    pub(super) fn choose_survivors(&mut self, budget: usize, stop: Stop<'_>) -> Marks {
        let store = &self.store;
        let mut marks = Marks::new(store);
        marks.mark((table_of(self.level), self.root));
        for &(level, id) in self.desks.iter().flat_map(|desk| &desk.pins) {
            store.at(level).get(id).touch(PINNED);
        }
        let mut census = [0usize; PINNED as usize + 1];
        for_each_finished(store, stop, |_, node| census[node.stamp as usize] += 1);
        let bytes_per_result = store.bytes_for(store.lens()) / store.node_count();
        let (mut oldest, mut newest) = (PINNED, PINNED);
        loop {
            for_each_finished(store, stop, |record, node| {
                if (oldest..=newest).contains(&node.stamp) {
                    marks.mark(record);
                    marks.mark(below(record.0, node.result));
                }
            });
            marks.spread(store);
            let room = (budget / 2).saturating_sub(store.bytes_for(marks.counts()));
            let mut affordable = room / bytes_per_result;
            if oldest == 0 || room < budget / 8 || census[oldest as usize - 1] > affordable {
                return marks;
            }
            newest = oldest - 1;
            while oldest > 0 && census[oldest as usize - 1] <= affordable {
                oldest -= 1;
                affordable -= census[oldest as usize];
            }
        }
    }

    /// Keeps only what is marked, under new ids. A node loses its result if that is not marked.
    pub(super) fn compact(&mut self, marks: Marks) {
        let renumber = marks.renumbering();
        let now = self.clock.now(&self.store);
        // Stamps restart low, so that the clock has room to run until the next collection.
        let restart = now.saturating_sub(TICKS as Stamp / 2);
        self.store.leaves.compact(marks.numbers(LEAVES));
        for (table, nodes) in self.store.nodes.iter_mut().enumerate() {
            let lower = |id: Id| renumber(below(table, id));
            nodes.compact(marks.numbers(table), |node| Node {
                children: match stands_in_for(node.children) {
                    Some(id) => stand_in(renumber((table, id)), node.children[2]),
                    None => node.children.map(lower),
                },
                result: match node.result {
                    result if result < PENDING && marks.has(below(table, result)) => lower(result),
                    _ => UNKNOWN,
                },
                stamp: node.stamp.min(now).saturating_sub(restart),
            });
        }
        (self.clock.start, self.clock.nodes) = (now - restart + 1, self.store.node_count());
        self.root = renumber((table_of(self.level), self.root));
        for desk in &mut self.desks {
            desk.ids = Ids::default();
            desk.pins
                .retain(|&(level, id)| marks.has((table_of(level), id)));
            for (level, id) in &mut desk.pins {
                *id = renumber((table_of(*level), *id));
            }
        }
    }
}
