//! A thread's part in the crew: handing jobs out, waiting for results, and helping meanwhile.

use super::Worker;
use crate::engine::batch::Batch;
use crate::engine::crew::{ANY_LEVEL, Halt, Job};
use crate::engine::memo::{PENDING, UNKNOWN};
use crate::engine::plan::Stride;

/// The fewest squares that are worth handing to another thread, which costs about a microsecond.
const LEAST_TASK: u64 = 8;

/// One new node is in four squares, which need the same results. Two threads would only wait for
/// each other there.
const LEAST_JOBS: usize = 6;

/// A base case takes about as long as this many squares of a higher level.
const BASE_CASE_EFFORT: u64 = 3;

/// The squares between two looks at the collector's clock, which reads counters that all share.
const CLOCK_EVERY: u64 = 256;

impl Worker<'_> {
    /// Computes jobs a batch at a time, handing some to any thread that is idle.
    pub fn work_through(
        &mut self,
        level: u32,
        stride: Stride,
        mut jobs: &[Job],
    ) -> Result<(), Halt> {
        while !jobs.is_empty() {
            jobs = self.share(level, stride, jobs);
            let (batch, rest) = jobs.split_at(jobs.len().min(self.shared.width));
            let before = self.desk.work.squares;
            let computed = self
                .account(level, stride, batch.len() as u64)
                .and_then(|()| self.compute(level, stride, batch));
            computed.inspect_err(|_| self.abandon(level, jobs))?;
            if let Some(cost) = self.desk.costs.get_mut(level as usize) {
                *cost = *cost - *cost / 16 + (self.desk.work.squares - before) / batch.len() as u64;
            }
            jobs = rest;
        }
        Ok(())
    }

    fn account(&mut self, level: u32, stride: Stride, squares: u64) -> Result<(), Halt> {
        if self.desk.work.squares % CLOCK_EVERY + squares >= CLOCK_EVERY {
            self.now = self.shared.clock.now(self.shared.store);
        }
        self.desk.work.squares += squares;
        self.desk.work.partial += if stride == Stride::Full { 0 } else { squares };
        let weight = if level == self.base_level {
            BASE_CASE_EFFORT
        } else {
            1
        };
        if self.pace.spend(squares * weight) {
            self.shared.crew.check()
        } else {
            Err(self.shared.crew.halt())
        }
    }

    /// The jobs that are left after offering half of them to each of a few other threads.
    fn share<'j>(&mut self, level: u32, stride: Stride, mut jobs: &'j [Job]) -> &'j [Job] {
        let others = self.shared.crew.size() - 1;
        let cost = self
            .desk
            .costs
            .get(level as usize)
            .copied()
            .unwrap_or(u64::MAX);
        for _ in 0..others.min(3) {
            if jobs.len() < LEAST_JOBS
                || cost.saturating_mul(jobs.len() as u64 / 2) < LEAST_TASK * 16
            {
                break;
            }
            let desk = &mut *self.desk;
            desk.neighbour = if desk.neighbour + 1 >= others {
                0
            } else {
                desk.neighbour + 1
            };
            let seat = desk.neighbour + usize::from(desk.neighbour >= self.seat);
            let (kept, given) = jobs.split_at(jobs.len().div_ceil(2));
            if self.shared.crew.offer(seat, level, stride, given) {
                jobs = kept;
            }
        }
        jobs
    }

    /// Reads the pending results, helping other threads while any is unfinished.
    pub fn await_pending(&mut self, level: u32, batch: &mut Batch) -> Result<(), Halt> {
        let nodes = self.shared.store.at(level);
        let (_, results, misses) = batch.parts();
        for &(place, id) in misses.pending() {
            results[place as usize] = loop {
                match nodes.get(id).result() {
                    PENDING => self.help(level, || nodes.get(id).result() != PENDING)?,
                    // Whoever had claimed it has halted.
                    UNKNOWN => return Err(self.shared.crew.halt()),
                    result => break result,
                }
            };
        }
        Ok(())
    }

    /// Waits until `done`, or does one task of at most this level.
    #[cold]
    fn help(&mut self, level: u32, done: impl Fn() -> bool) -> Result<(), Halt> {
        let crew = self.shared.crew;
        let mut task = self.desk.tasks.pop().unwrap_or_default();
        let outcome = if crew.idle(self.seat, level, &mut task, || {
            done() || crew.check().is_err()
        }) {
            self.work_through(task.level, task.stride, &task.jobs)
        } else {
            crew.check()
        };
        self.desk.tasks.push(task);
        outcome
    }

    /// Does other threads' tasks until the crew halts.
    pub fn serve(&mut self) {
        while self.help(ANY_LEVEL, || false).is_ok() {}
    }
}
