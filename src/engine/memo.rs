//! The results of squares, each kept in the square's node.
//!
//! A thread that finds no result claims the node at once, as [`PENDING`], so that nobody else
//! computes the same square. It then publishes the result, or gives up the claim.

use super::nodes::{Nodes, Query};
use crate::tree::{EMPTY, Id, Quad};
use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// In place of a result: some thread is computing it. Every id is below this.
pub(super) const PENDING: Id = Id::MAX - 1;
/// In place of a result: nobody is computing it.
pub(super) const UNKNOWN: Id = Id::MAX;

/// How recently a result was used. Collection keeps the highest.
pub(super) type Stamp = u8;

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

impl Nodes<'_> {
    /// A node's result, `PENDING` or `UNKNOWN`.
    #[inline(always)]
    pub fn result(self, id: Id) -> Id {
        let (line, way) = self.locate(id);
        // Acquire: pairs with `publish`, so that a result comes with its node.
        line.results[way].load(Acquire)
    }

    /// A node's `result`, with a note that it is in use at this time.
    #[inline(always)]
    pub fn recall(self, id: Id, now: Stamp) -> Id {
        if now != 0 {
            self.touch(id, now);
        }
        self.result(id)
    }

    /// Claims a node, unless it has a result or another claim on it stands.
    #[inline(always)]
    pub fn claim(self, id: Id) -> bool {
        let (line, way) = self.locate(id);
        let result = &line.results[way];
        result.load(Relaxed) == UNKNOWN
            && result
                .compare_exchange(UNKNOWN, PENDING, Relaxed, Relaxed)
                .is_ok()
    }

    /// Ends a claim, with a result or as `UNKNOWN`. Results are written nowhere else.
    #[inline(always)]
    pub fn publish(self, id: Id, result: Id) {
        let (line, way) = self.locate(id);
        line.results[way].store(result, Release);
    }

    /// Notes that a node's result is in use at this time.
    #[inline(always)]
    pub fn touch(self, id: Id, now: Stamp) {
        let (line, way) = self.locate(id);
        if line.stamps[way].load(Relaxed) < now {
            line.stamps[way].store(now, Relaxed);
        }
    }

    /// Answers the queries whose nodes are guessed right and have their results, which is most of
    /// them, with no branch to mispredict. Lists the rest in `unanswered`, and returns how many.
    #[inline(never)]
    pub fn glance<const TOUCH: bool>(
        self,
        queries: &mut [Query],
        results: &mut [Id],
        unanswered: &mut [u32],
        now: Stamp,
    ) -> usize {
        self.guess(queries);
        let mut count = 0;
        for (at, query) in queries.iter().enumerate() {
            let right = self.has_key(query.guess, query.key);
            let result = select_unpredictable(right, self.result(query.guess), UNKNOWN);
            if TOUCH {
                self.touch(query.guess, select_unpredictable(right, now, 0));
            }
            results[query.place as usize] = result;
            unanswered[count] = at as u32;
            count += usize::from(result >= PENDING);
        }
        count
    }
}
