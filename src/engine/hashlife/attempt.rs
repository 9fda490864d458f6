//! One attempt at a jump: the stretch between two pauses, during which the threads run.
//!
//! An attempt ends when the jump is done, when a table is full, or after a set amount of work.
//! Every thread then leaves the recursion, so the tables can grow or be collected with no
//! locking, and callers can look at the pattern. The next attempt finds its way back through
//! the memo.

use super::batch::Squares;
use super::plan::Plan;
use super::state::Engine;
use super::worker::{Shared, Worker};
use crate::engine::store::hash::pack;
use crate::engine::threads::pool::Paused;
use crate::engine::threads::timer::PauseTimer;
use crate::tree::{EMPTY, Id, LEAF_LEVEL, padded, unpadded};

/// The effort that the first thread spends on a jump before it starts the others. It takes a few
/// milliseconds, beside which starting a thread (about 0.1 ms) is cheap.
const EFFORT_ALONE: u64 = 1 << 14;

/// An attempt is allowed at least this much effort for each level of its jump. Finding the way back
/// costs about a batch at every level, which must not be all that a very deep attempt does.
const EFFORT_PER_LEVEL: u64 = 256;

pub(super) enum Outcome {
    /// The new root's level and id.
    Done(u32, Id),
    Paused,
    TableFull,
}

impl Engine {
    /// Works on a jump whose top square has this level, and which has had `spent` effort so far.
    pub(super) fn attempt(&mut self, plan: &Plan, level: u32, spent: u64) -> Outcome {
        let threads = self.scratch.threads;
        if threads > 1 {
            self.store.prepare(threads);
        }
        let shared = Shared {
            store: &self.store,
            kernel: &*self.kernel,
            plan,
            pool: &self.pool,
            collector: &self.collector,
            width: self.scratch.width,
        };
        let (root_level, root) = self.root();
        let (own, others) = self.locals.split_at_mut(1);
        // Under a small limit a jump is cut short early, so its threads must start sooner.
        let alone = EFFORT_ALONE.min(self.limit as u64 >> 12);
        let least = u64::from(level) * EFFORT_PER_LEVEL;
        let result = std::thread::scope(|scope| {
            let mut helpers = (1..threads).zip(others);
            let mut start = || {
                for (thread, local) in helpers.by_ref() {
                    let serve = move || {
                        Worker::new(shared, thread, local, PauseTimer::new(least, None)).serve();
                    };
                    // If the system refuses a thread, its mailbox stays closed and gets no work.
                    let _ = std::thread::Builder::new().spawn_scoped(scope, serve);
                }
            };
            let timer = PauseTimer::new(least, Some((alone.saturating_sub(spent), &mut start)));
            Worker::new(shared, 0, &mut own[0], timer).advance_root(root_level, root, level)
        });
        self.pool.resume();
        self.roots.pinned.clear();
        let mut table_full = false;
        for local in &mut self.locals {
            self.roots.pinned.append(&mut local.pinned);
            table_full |= std::mem::take(&mut local.table_full);
        }
        match result {
            Ok((level, root)) => Outcome::Done(level, root),
            Err(Paused) if table_full => Outcome::TableFull,
            Err(Paused) => Outcome::Paused,
        }
    }
}

impl Worker<'_> {
    /// The result of a root, once empty space has made it up to `level`, as a smallest root.
    fn advance_root(&mut self, root_level: u32, root: Id, level: u32) -> Result<(u32, Id), Paused> {
        let mut square = self.shared.store.at(root_level).children(root);
        for level in root_level..level {
            let quads = padded(square);
            for (child, quad) in square.iter_mut().zip(quads) {
                *child = self.node(level, quad)?;
            }
        }
        let result = self.with_frame(level + 1, |this, frame| {
            let batch = &mut frame.nine;
            batch.fill(&[square], |&square, top: &mut Squares<'_, 1>| {
                top.ask(0, pack(square))
            });
            this.results(level, this.shared.plan.stride(level), batch)?;
            Ok(batch.results()[0])
        })?;
        self.trim(level - 1, result)
    }

    /// The smallest root that has the same cells as this one, and its level.
    fn trim(&mut self, mut level: u32, root: Id) -> Result<(u32, Id), Paused> {
        if root == EMPTY {
            return Ok((LEAF_LEVEL + 1, EMPTY));
        }
        let mut children = self.shared.store.at(level).children(root);
        while level > LEAF_LEVEL + 1 {
            let quads = children.map(|id| self.shared.store.at(level - 1).children(id));
            let Some(centre) = unpadded(quads) else {
                break;
            };
            (level, children) = (level - 1, centre);
        }
        Ok((level, self.node(level, children)?))
    }
}
