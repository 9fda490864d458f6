//! One attempt at a jump: the stretch between two pauses, during which the threads run.
//!
//! An attempt ends when the jump is done, when a table is full, or after a set amount of work.
//! Every thread then leaves the recursion, so the tables can grow or be collected with no
//! locking, and callers can look at the pattern. The next attempt finds its way back through
//! the memo.

use super::batch::Squares;
use super::crew::Halt;
use super::hash::pack;
use super::pace::Pace;
use super::plan::Plan;
use super::scratch::Scratch;
use super::store::table_of;
use super::worker::{Shared, Worker};
use super::{Engine, Jump};
use crate::tree::{EMPTY, Id, LEAF_LEVEL, Quad, padded, unpadded};

/// The effort that the first thread spends alone, so that small jobs start no threads.
const SOLO: u64 = 1 << 14;

pub(super) enum Outcome {
    /// The new root's level and id.
    Done(u32, Id),
    Paused,
    Full,
}

impl Engine {
    /// Works on a jump whose top square has this level.
    pub(super) fn attempt(&mut self, jump: &Jump, plan: &Plan, level: u32) -> Outcome {
        for desk in &mut self.desks {
            desk.pins.clear();
            desk.reached = None;
        }
        if self.scratch.threads > 1 {
            self.store.prepare(self.scratch.threads);
        }
        let (store, crew, clock, kernel) = (&self.store, &self.crew, &self.clock, &*self.kernel);
        let Scratch { threads, width, .. } = self.scratch;
        let (own, others) = self.desks.split_at_mut(1);
        let (root_level, root) = (self.level, self.root);
        // A small limit ends every attempt early, so its threads must start sooner.
        let solo = SOLO
            .min(self.limit as u64 >> 12)
            .saturating_sub(jump.work.effort);
        let shared = Shared {
            store,
            kernel,
            plan,
            crew,
            clock,
            width,
        };
        let result = std::thread::scope(|scope| {
            let mut waiting = (1..threads).zip(others);
            let mut summon = || {
                for (seat, desk) in waiting.by_ref() {
                    // If the system refuses a thread, its seat is never idle and gets no work.
                    let serve =
                        move || Worker::new(shared, seat, desk, Pace::new(level, None)).serve();
                    let _ = std::thread::Builder::new().spawn_scoped(scope, serve);
                }
            };
            let pace = Pace::new(level, Some((solo, &mut summon)));
            Worker::new(shared, 0, &mut own[0], pace).advance_root(root_level, root, level)
        });
        match (result, self.crew.reset()) {
            (Ok((level, root)), _) => Outcome::Done(level, root),
            (Err(Halt), true) => Outcome::Full,
            (Err(Halt), false) => Outcome::Paused,
        }
    }
}

impl Worker<'_> {
    /// The result of a root, once empty space has made it up to `level`, as a smallest root.
    fn advance_root(&mut self, root_level: u32, root: Id, level: u32) -> Result<(u32, Id), Halt> {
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

    fn trim(&mut self, mut level: u32, root: Id) -> Result<(u32, Id), Halt> {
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

    fn node(&mut self, level: u32, children: Quad) -> Result<Id, Halt> {
        let own = &mut self.desk.ids[table_of(level)];
        self.shared
            .store
            .at(level)
            .node(children, own)
            .map_err(|full| self.shared.crew.out_of_room(full))
    }
}
