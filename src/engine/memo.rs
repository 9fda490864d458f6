//! The results of squares, each kept in the square's node.
//!
//! A thread that finds no result claims the node at once, as [`PENDING`], so that nobody else
//! computes the same square. It then publishes the result, or gives up the claim.

use super::nodes::{Nodes, Query};
use super::region::Entry;
use crate::tree::{EMPTY, Id, Quad};
use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// In place of a result: some thread is computing it. Every id is below this.
pub(super) const PENDING: Id = Id::MAX - 1;
/// In place of a result: nobody is computing it.
pub(super) const UNKNOWN: Id = Id::MAX;

/// How recently a result was used. Collection keeps the highest.
pub(super) type Stamp = u32;

/// A node's own result is for its full stride. A result for less is kept in a stand-in with these
/// children: the node, and the tag of the count. No node looks like it, since `UNKNOWN` is no id.
pub(super) fn stand_in(node: Id, tag: u32) -> Quad {
    [node, EMPTY, tag, UNKNOWN]
}

/// The node that these children stand in for, if they are a stand-in's.
#[inline(always)]
pub(super) fn stands_in_for(children: Quad) -> Option<Id> {
    (children[3] == UNKNOWN).then_some(children[0])
}

/// How many queries are looked up at a time. More overlap no better.
pub(super) const GLANCE: usize = 128;

impl Entry {
    /// The node's result, `PENDING` or `UNKNOWN`.
    #[inline(always)]
    pub fn result(&self) -> Id {
        // Acquire: pairs with `publish`, so that a result comes with its node.
        self.result.load(Acquire)
    }

    /// Claims the node, unless it has a result or another claim on it stands.
    #[inline(always)]
    pub fn claim(&self) -> bool {
        let claim = || {
            self.result
                .compare_exchange(UNKNOWN, PENDING, Relaxed, Relaxed)
        };
        self.result.load(Relaxed) == UNKNOWN && claim().is_ok()
    }

    /// Ends a claim, with a result or as `UNKNOWN`. Results are written nowhere else.
    #[inline(always)]
    pub fn publish(&self, result: Id) {
        self.result.store(result, Release);
    }

    /// Notes that the node's result is in use at this time.
    #[inline(always)]
    pub fn touch(&self, now: Stamp) {
        if self.stamp.load(Relaxed) < now {
            self.stamp.store(now, Relaxed);
        }
    }
}

impl Nodes<'_> {
    /// Notes that these nodes' results are in use at this time. At time 0 there is nothing to note.
    #[inline(always)]
    pub fn touch(self, ids: impl Iterator<Item = Id>, now: Stamp) {
        if now != 0 {
            ids.for_each(|id| self.get(id).touch(now));
        }
    }

    /// Answers those of at most `GLANCE` queries whose nodes are guessed right and have their
    /// results, which is most of them, with no branch to mispredict. Returns the rest, by number.
    #[inline(never)]
    pub fn glance<'a>(
        self,
        queries: &mut [Query],
        results: &mut [Id],
        unanswered: &'a mut [u8; GLANCE],
    ) -> &'a [u8] {
        self.guess(queries);
        let mut count = 0;
        for (at, query) in queries.iter().enumerate() {
            let node = self.get(query.guess);
            let result = select_unpredictable(node.has_key(query.key), node.result(), UNKNOWN);
            results[query.place as usize] = result;
            unanswered[count % GLANCE] = at as u8;
            count += usize::from(result >= PENDING);
        }
        &unanswered[..count]
    }
}
