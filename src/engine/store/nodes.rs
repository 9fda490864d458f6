//! Canonical nodes: each four children are stored once, and known by an id.

use super::entry::{Entry, Node, PENDING, Stamp, UNKNOWN};
use super::hash::{Key, hash, pack, unpack};
use super::index::{Index, Probe};
use super::prefetch::Prefetch;
use super::region::Region;
use super::table::{Full, INDEX_BYTES, Numbers, Table};
use crate::engine::threads::parallel::Parallel;
use crate::error::Result;
use crate::tree::{EMPTY, Id, Quad};
use std::hint::select_unpredictable;

/// The memory that one node takes, with its share of the index.
pub const NODE_BYTES: usize = size_of::<Entry>() + INDEX_BYTES;

/// How many queries are looked up at a time. Their cache misses overlap, and the lines that they
/// fetch (up to three each, 24 KiB) must still be in the first-level cache when they are read.
pub const LOOKUPS: usize = 128;

/// A node to look up by its children, and where in a batch the answer goes.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Query {
    pub key: Key,
    pub place: u32,
    /// The id that the node most likely has, once `guess` has seen the query.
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

/// Node 0 is empty space, and is its own result. A node that is not in use has no children.
#[derive(Default)]
pub struct NodeTable {
    pub entries: Region<Entry>,
    pub table: Table,
}

/// The nodes, as threads share them. A loop holds this in registers, where it would reload the
/// table's fields after every atomic.
#[derive(Clone, Copy)]
pub struct Nodes<'a> {
    entries: &'a [Entry],
    index: Index<'a>,
    table: &'a Table,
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
            query.probe = self.index.probe(hash(&query.key));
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

    /// Notes that these nodes' results are in use at this time. At time 0 there is nothing to note.
    #[inline(always)]
    pub fn touch(self, ids: impl Iterator<Item = Id>, now: Stamp) {
        if now != 0 {
            ids.for_each(|id| self.get(id).touch(now));
        }
    }

    /// Answers those of at most `LOOKUPS` queries whose nodes are guessed right and have their
    /// results, which is most of them, with no branch to mispredict. Returns the rest, by number.
    #[inline(never)]
    pub fn answer_known<'b>(
        self,
        queries: &mut [Query],
        results: &mut [Id],
        unanswered: &'b mut [u8; LOOKUPS],
    ) -> &'b [u8] {
        self.guess(queries);
        let mut count = 0;
        for (at, query) in queries.iter().enumerate() {
            let node = self.get(query.guess);
            let result = select_unpredictable(node.has_key(query.key), node.result(), UNKNOWN);
            results[query.place as usize] = result;
            unanswered[count % LOOKUPS] = at as u8;
            count += usize::from(result >= PENDING);
        }
        &unanswered[..count]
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

    /// Sets the capacity, to no fewer nodes than are in use. Ids stay as they are. After
    /// an error, the nodes can be read but not looked up.
    pub fn resize(&mut self, capacity: usize, parallel: Parallel<'_>) -> Result<()> {
        let capacity = capacity.max(self.table.len());
        self.entries.resize(capacity)?;
        let entries: &[Entry] = &self.entries;
        self.table.reindex(capacity, parallel, |id| {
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
