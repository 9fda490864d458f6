//! One thread's side of the recursion: its state, and the batched operations that it calls.

use super::batch::Batch;
use super::collection::Clock;
use super::crew::{Crew, Halt, Job, Task};
use super::index::Probe;
use super::kernel::Kernel;
use super::memo::Stamp;
use super::nodes::Query;
use super::pace::Pace;
use super::plan::{Plan, Stride};
use super::store::{Ids, Store, table_of};
use crate::tree::{Id, Quad, descend};

mod base;
mod lookup;
mod sharing;

/// What computing some squares took.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Work {
    pub squares: u64,
    /// Those that did not advance by their full stride, which one larger jump would have spared.
    pub partial: u64,
    /// As [`Pace`] counts it.
    pub effort: u64,
}

/// What one level of the recursion works in.
#[derive(Default)]
pub(super) struct Frame {
    pub squares: Vec<Quad>,
    pub nine: Batch,
    pub four: Batch,
}

/// What a thread keeps from one attempt to the next.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Desk {
    pub ids: Ids,
    pub work: Work,
    /// The nodes that the last attempt was using when it halted, with their levels. Their results
    /// must outlive a collection, or the next attempt would not get back to the same place.
    pub pins: Vec<(u32, Id)>,
    /// The longest first half that the last attempt finished, as a power of two.
    pub reached: Option<u32>,
    /// The nodes or leaves that `join` or `run_kernel` has just made.
    pub made: Vec<Id>,
    /// By level, about how many squares a job comes to, with all below it, in sixteenths.
    costs: Vec<u64>,
    /// The seat to offer work to next.
    neighbour: usize,
    /// Boxed, so that lending one moves a pointer and a level's stack frame stays small.
    #[expect(clippy::vec_box)]
    frames: Vec<Box<Frame>>,
    tasks: Vec<Task>,
    joining: Vec<Query>,
    probes: Vec<Probe>,
    words: Vec<u64>,
}

/// What the threads of one attempt have in common.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub store: &'a Store,
    pub kernel: &'a dyn Kernel,
    pub plan: &'a Plan,
    pub crew: &'a Crew,
    pub clock: &'a Clock,
    /// The most jobs to compute as one batch.
    pub width: usize,
}

pub(super) struct Worker<'a> {
    pub shared: Shared<'a>,
    pub desk: &'a mut Desk,
    /// The level of a square of four leaves.
    pub base_level: u32,
    /// The collector's clock, as last read.
    pub now: Stamp,
    seat: usize,
    /// The frames that are lent.
    depth: u32,
    pace: Pace<'a>,
}

/// However a thread leaves, the attempt ends, so that none waits for ever on one that is gone.
impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.shared.crew.halt();
        self.desk.work.effort += self.pace.spent();
    }
}

impl<'a> Worker<'a> {
    pub fn new(shared: Shared<'a>, seat: usize, desk: &'a mut Desk, pace: Pace<'a>) -> Worker<'a> {
        Worker {
            shared,
            desk,
            base_level: shared.kernel.leaf_level() + 1,
            now: shared.clock.now(shared.store),
            seat,
            depth: 0,
            pace,
        }
    }

    /// Lists the square that each job is to advance.
    #[inline(always)]
    pub fn list_squares(&self, level: u32, stride: Stride, jobs: &[Job], squares: &mut Vec<Quad>) {
        let nodes = self.shared.store.at(level);
        squares.extend(jobs.iter().map(|&job| nodes.children(job)));
        if stride != Stride::Full {
            for stand_in in squares {
                *stand_in = nodes.children(stand_in[0]);
            }
        }
    }

    /// Lends a frame for squares of this level. If the work halts, what it had found is pinned.
    #[inline(always)]
    pub fn with_frame<T>(
        &mut self,
        level: u32,
        work: impl FnOnce(&mut Self, &mut Frame) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let mut frame = self.desk.frames.pop().unwrap_or_default();
        frame.squares.clear();
        frame.nine.clear();
        frame.four.clear();
        // A thread takes on tasks while it waits, so its depth does not follow the level.
        self.depth += 1;
        let outcome = descend(self.depth, || work(self, &mut frame));
        self.depth -= 1;
        if outcome.is_err() && level > self.base_level {
            self.pin(level - 1, &frame);
        }
        self.desk.frames.push(frame);
        outcome
    }

    #[cold]
    fn pin(&mut self, level: u32, frame: &Frame) {
        let children = frame.squares.as_flattened().iter().copied();
        let found = children.chain(frame.nine.found()).chain(frame.four.found());
        self.desk.pins.extend(found.map(|id| (level, id)));
    }

    #[cold]
    pub fn note_first_half(&mut self, level: u32, stride: Stride) {
        if stride == Stride::Full {
            self.desk.reached = self.desk.reached.max(Some(level - 3));
        }
    }

    /// Makes the node of this level that has each quad as its children.
    #[inline(always)]
    pub fn join(&mut self, level: u32, quads: impl Iterator<Item = Quad>) -> Result<(), Halt> {
        let Desk {
            ids, joining, made, ..
        } = self.desk;
        joining.clear();
        joining.extend(quads.map(Query::new));
        self.shared
            .store
            .at(level)
            .join(joining, &mut ids[table_of(level)], made)
            .map_err(|full| self.shared.crew.out_of_room(full))
    }

    /// Publishes what was just made as the jobs' results.
    #[inline]
    pub fn publish(&self, level: u32, jobs: &[Job]) {
        let nodes = self.shared.store.at(level);
        for (&job, &result) in jobs.iter().zip(&self.desk.made) {
            nodes.get(job).publish(result);
        }
    }
}

impl Desk {
    /// Gives back the memory of batches that were wider than the next ones will be.
    pub fn drop_frames(&mut self) {
        self.frames = Vec::new();
    }

    pub fn new() -> Desk {
        Desk {
            costs: vec![16; 64],
            ..Desk::default()
        }
    }
}
