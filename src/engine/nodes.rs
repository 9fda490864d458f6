//! Canonical nodes: each four children are stored once, and known by an id.
//!
//! Every square that the recursion meets is a node, with its result beside its children, so this
//! table is the [`memo`](super::memo) too.

use super::crew::Stop;
use super::hash::{Key, hash, pack, unpack};
use super::index::{Index, Probe};
use super::memo::{Stamp, UNKNOWN};
use super::region::{Entry, Prefetch, Region};
use super::table::{Full, INDEX_BYTES, Numbers, Table};
use crate::Result;
use crate::tree::{EMPTY, Id, Quad};
use std::sync::atomic::Ordering::Relaxed;

/// The memory that one node takes, with its share of the index.
pub(super) const NODE_BYTES: usize = size_of::<Entry>() + INDEX_BYTES;

/// A node to look up by its children, and where in a batch the answer goes.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Query {
    pub key: Key,
    pub place: u32,
    /// What `guess` made of it, until that is found to be wrong.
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
    pub entries: Region<Entry>,
    pub table: Table,
}

/// The nodes, as threads share them. A loop holds this in registers, where it would reload the
/// table's fields after every atomic.
#[derive(Clone, Copy)]
pub(super) struct Nodes<'a> {
    entries: &'a [Entry],
    index: Index<'a>,
    table: &'a Table,
}

impl Entry {
    #[inline(always)]
    pub fn key(&self) -> Key {
        // Relaxed: whoever knows an id acquired it after the node was written.
        [self.key[0].load(Relaxed), self.key[1].load(Relaxed)]
    }

    #[inline(always)]
    pub fn has_key(&self, key: Key) -> bool {
        let [north, south] = self.key();
        (north ^ key[0]) | (south ^ key[1]) == 0
    }

    pub fn read(&self) -> Node {
        Node {
            children: unpack(self.key()),
            result: self.result(),
            stamp: self.stamp.load(Relaxed),
        }
    }

    #[inline(always)]
    fn write(&self, key: Key, result: Id, stamp: Stamp) {
        self.key[0].store(key[0], Relaxed);
        self.key[1].store(key[1], Relaxed);
        self.result.store(result, Relaxed);
        self.stamp.store(stamp, Relaxed);
    }
}

impl<'a> Nodes<'a> {
    #[inline(always)]
    pub fn get(self, id: Id) -> &'a Entry {
        &self.entries[id as usize]
    }

    #[inline(always)]
    pub fn children(self, id: Id) -> Quad {
        unpack(self.get(id).key())
    }

    /// Starts fetching a square's children.
    #[inline(always)]
    pub fn prefetch(self, square: Quad) {
        for id in square {
            self.entries.prefetch(id as usize);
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
            self.entries.prefetch(query.guess as usize);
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
        let (fresh, key) = (self.table.fresh(own)?, query.key);
        let write = || self.get(fresh).write(key, result, stamp);
        let is_it = |id: Id| self.get(id).has_key(key);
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
            made.push(if self.get(query.guess).has_key(query.key) {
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

impl NodeTable {
    #[inline(always)]
    pub fn view(&self) -> Nodes<'_> {
        Nodes {
            entries: &self.entries,
            index: self.table.index(),
            table: &self.table,
        }
    }

    /// Makes room for `capacity` nodes, and no fewer than are in use. Ids stay as they are. After
    /// an error, the nodes can be read but not looked up.
    pub fn resize(&mut self, capacity: usize, threads: usize, stop: Stop<'_>) -> Result<()> {
        let capacity = capacity.max(self.table.len());
        self.entries.resize(capacity)?;
        let entries: &[Entry] = &self.entries;
        self.table.reindex(capacity, threads, stop, |id| {
            let key = entries[id as usize].key();
            (key != [0; 2]).then(|| (id, hash(&key)))
        })
    }

    /// Keeps what `edit` makes of the listed nodes, in rising order, and numbers them from 1.
    /// Nothing can be looked up until the next `resize`.
    pub fn compact(&mut self, kept: impl Iterator<Item = Id>, edit: impl Fn(Node) -> Node) {
        let (nodes, mut len) = (self.view(), 1);
        for node in kept.map(|id| edit(nodes.get(id).read())) {
            nodes
                .get(len)
                .write(pack(node.children), node.result, node.stamp);
            len += 1;
        }
        // Failing to shrink only leaves more to clear.
        let _ = self.entries.resize(len as usize);
        for spare in &self.entries[len as usize..] {
            spare.write([0; 2], EMPTY, 0);
        }
        self.table.truncate(len as usize);
    }
}
