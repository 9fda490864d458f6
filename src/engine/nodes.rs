//! Canonical nodes: each four children are stored once, and known by an id.
//!
//! Every square that the recursion meets is a node, with its result beside its children, so this
//! table is the [`memo`](super::memo) too. Three nodes share a cache line. An id is its line's
//! number times four, plus its place there, and the ids that this leaves over are the leaves'.

use super::crew::Stop;
use super::hash::{hash, pack, unpack};
use super::index::{Index, Probe};
use super::memo::{Stamp, UNKNOWN};
use super::region::{Line, Prefetch, Region};
use super::table::{Full, INDEX_BYTES, Numbers, Table};
use crate::Result;
use crate::tree::{EMPTY, Id, Quad};
use std::sync::atomic::Ordering::Relaxed;

/// The memory that one node takes, with its share of the index.
pub(super) const NODE_BYTES: usize = size_of::<Line>().div_ceil(3) + INDEX_BYTES;

/// The id of the node with this number.
#[inline(always)]
pub(super) fn node_id(number: u32) -> Id {
    number + number / 3
}

/// A node to look up by its children, and where in a batch the answer goes.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Query {
    pub key: [u64; 2],
    pub place: u32,
    /// What `guess` made of it.
    pub guess: Id,
    probe: Probe,
}

impl Query {
    #[inline(always)]
    pub fn new(square: Quad) -> Query {
        Query {
            key: pack(square),
            ..Query::default()
        }
    }

    pub fn square(&self) -> Quad {
        unpack(self.key)
    }
}

/// All that is kept of a node.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub children: Quad,
    pub result: Id,
    pub stamp: Stamp,
}

/// Node 0 is empty space, and is its own result. A node that is not in use has no children.
#[derive(Default)]
pub(super) struct NodeTable {
    lines: Region<Line>,
    pub table: Table,
}

/// The nodes, as threads share them. A loop holds this in registers, where it would reload the
/// table's fields after every atomic.
#[derive(Clone, Copy)]
pub(super) struct Nodes<'a> {
    lines: &'a [Line],
    index: Index<'a>,
    table: &'a Table,
}

impl<'a> Nodes<'a> {
    /// A node's line, and its place there.
    #[inline(always)]
    pub fn locate(self, id: Id) -> (&'a Line, usize) {
        (&self.lines[id as usize / 4], id as usize % 4)
    }

    #[inline(always)]
    pub fn has_key(self, id: Id, key: [u64; 2]) -> bool {
        let [north, south] = self.lines[id as usize / 4].key(id);
        (north ^ key[0]) | (south ^ key[1]) == 0
    }

    #[inline(always)]
    pub fn children(self, id: Id) -> Quad {
        unpack(self.lines[id as usize / 4].key(id))
    }

    pub fn read(self, id: Id) -> Node {
        let (line, way) = self.locate(id);
        Node {
            children: self.children(id),
            result: self.result(id),
            stamp: line.stamps[way].load(Relaxed),
        }
    }

    #[inline(always)]
    fn write(self, id: Id, key: [u64; 2], result: Id, stamp: Stamp) {
        let (line, way) = self.locate(id);
        line.keys[way][0].store(key[0], Relaxed);
        line.keys[way][1].store(key[1], Relaxed);
        line.results[way].store(result, Relaxed);
        line.stamps[way].store(stamp, Relaxed);
    }

    /// Starts fetching each square's children.
    #[inline(always)]
    pub fn prefetch(self, squares: impl Iterator<Item = Quad>) {
        for square in squares {
            for id in square {
                self.lines.prefetch(id as usize / 4);
            }
        }
    }

    /// Guesses each query's node and starts fetching it, with all the cache misses overlapping.
    #[inline(always)]
    pub fn guess(self, queries: &mut [Query]) {
        for query in queries.iter_mut() {
            query.probe = self.index.aim(hash(&query.key));
        }
        for query in queries {
            query.guess = self.index.guess(query.probe);
            self.lines.prefetch(query.guess as usize / 4);
        }
    }

    /// The node for a query that has been through `guess` and is not empty, and whether it is new.
    /// A new one starts with this result and stamp.
    #[inline(always)]
    pub fn intern(
        self,
        query: &Query,
        (result, stamp): (Id, Stamp),
        own: &mut Numbers,
    ) -> Result<(Id, bool), Full> {
        let (fresh, key) = (node_id(self.table.fresh(own)?), query.key);
        let write = || {
            self.write(fresh, key, result, stamp);
            self.lines.prefetch(fresh as usize / 4 + 8);
        };
        let is_it = |id: Id| self.has_key(id, key);
        let id = self.index.intern(query.probe, is_it, fresh, write);
        own.start += u32::from(id == fresh);
        Ok((id, id == fresh))
    }

    /// Fills `made` with each query's node.
    pub fn join(
        self,
        queries: &mut [Query],
        own: &mut Numbers,
        made: &mut Vec<Id>,
    ) -> Result<(), Full> {
        self.guess(queries);
        made.clear();
        for query in queries {
            made.push(if self.has_key(query.guess, query.key) {
                query.guess
            } else if query.key == [0; 2] {
                EMPTY
            } else {
                self.intern(query, (UNKNOWN, 0), own)?.0
            });
        }
        Ok(())
    }

    /// The node with these children.
    pub fn node(self, children: Quad, own: &mut Numbers) -> Result<Id, Full> {
        if children == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        let mut queries = [Query::new(children)];
        self.guess(&mut queries);
        Ok(self.intern(&queries[0], (UNKNOWN, 0), own)?.0)
    }
}

impl Line {
    #[inline(always)]
    fn key(&self, id: Id) -> [u64; 2] {
        let [north, south] = &self.keys[id as usize % 4];
        // Relaxed: whoever knows an id acquired it after the node was written.
        [north.load(Relaxed), south.load(Relaxed)]
    }
}

impl NodeTable {
    #[inline(always)]
    pub fn view(&self) -> Nodes<'_> {
        Nodes {
            lines: &self.lines,
            index: self.table.index(),
            table: &self.table,
        }
    }

    /// Makes room for `capacity` nodes, and no fewer than are in use. Ids stay as they are. After
    /// an error, the nodes can be read but not looked up.
    pub fn resize(&mut self, capacity: usize, threads: usize, stop: Stop<'_>) -> Result<()> {
        let capacity = capacity.max(self.table.len());
        self.lines.resize(capacity.div_ceil(3))?;
        let lines: &[Line] = &self.lines;
        self.table.reindex(capacity, threads, stop, |number| {
            let id = node_id(number);
            let key = lines[id as usize / 4].key(id);
            (key != [0; 2]).then(|| (id, hash(&key)))
        })
    }

    /// Keeps what `edit` makes of the listed nodes, in rising order, and numbers them from 1.
    /// Nothing can be looked up until the next `resize`.
    pub fn compact(&mut self, kept: impl Iterator<Item = Id>, edit: impl Fn(Node) -> Node) {
        let (nodes, mut len) = (self.view(), 1);
        for node in kept.map(|id| edit(nodes.read(id))) {
            nodes.write(node_id(len), pack(node.children), node.result, node.stamp);
            len += 1;
        }
        // Failing to shrink only leaves more to clear.
        let _ = self.lines.resize(len.div_ceil(3) as usize);
        for spare in len..(self.lines.len() * 3).min(self.table.len()) as u32 {
            self.view().write(node_id(spare), [0; 2], EMPTY, 0);
        }
        self.table.truncate(len as usize);
    }
}
