//! How threads share the work of a jump.
//!
//! A thread with nothing to do says so at its own seat. A busy thread glances at a few seats
//! before each batch, and hands half of the batch to one that is idle. Nothing is joined: results
//! go to the memo, where whoever needs them waits.
//!
//! A thread that waits for a result of level k takes tasks of level k and below. It holds claims
//! only above k, and a task needs only results below its own level, so every chain of waiting
//! threads descends, and ends.

use super::plan::Stride;
use super::sync::{AtomicU32, spin_loop, yield_now};
use super::table::Full;
use crate::tree::Id;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Keeps a value that threads write off the cache lines that they only read.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Padded<T>(pub T);

/// A node whose result a thread has claimed.
pub(super) type Job = Id;

/// Jobs on their way from one thread to another.
#[derive(Default)]
pub(super) struct Task {
    pub level: u32,
    pub stride: Stride,
    pub jobs: Vec<Job>,
}

/// Every thread must leave the recursion, keeping what it has finished.
#[derive(Clone, Copy, Debug)]
pub(super) struct Halt;

/// A seat's state is one of these, or the highest level of task that its idle thread will take.
const BUSY: u32 = 0;
const FILLING: u32 = u32::MAX - 1;
const FILLED: u32 = u32::MAX;
/// The highest level that a thread with no work of its own will take.
pub(super) const ANY_LEVEL: u32 = FILLING - 1;

#[derive(Default)]
struct Seat {
    state: AtomicU32,
    /// Never contended: the state says whose turn it is.
    task: Mutex<Task>,
}

pub(super) struct Crew {
    seats: Vec<Padded<Seat>>,
    halted: AtomicBool,
    full: AtomicBool,
}

impl Crew {
    pub fn new(threads: usize) -> Crew {
        Crew {
            seats: (0..threads).map(|_| Padded::default()).collect(),
            halted: AtomicBool::new(false),
            full: AtomicBool::new(false),
        }
    }

    pub fn size(&self) -> usize {
        self.seats.len()
    }

    pub fn halt(&self) -> Halt {
        self.halted.store(true, Relaxed);
        Halt
    }

    /// Halts because a table is full.
    pub fn out_of_room(&self, _: Full) -> Halt {
        self.full.store(true, Relaxed);
        self.halt()
    }

    #[inline]
    pub fn check(&self) -> Result<(), Halt> {
        if self.halted.load(Relaxed) {
            Err(Halt)
        } else {
            Ok(())
        }
    }

    /// Readies the crew for the next attempt, and says whether a full table ended the last.
    pub fn reset(&mut self) -> bool {
        *self.halted.get_mut() = false;
        std::mem::take(self.full.get_mut())
    }

    fn task(&self, seat: usize) -> MutexGuard<'_, Task> {
        self.seats[seat]
            .0
            .task
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands jobs to the thread at this seat, if it is idle and can take their level.
    #[inline]
    pub fn offer(&self, seat: usize, level: u32, stride: Stride, jobs: &[Job]) -> bool {
        let state = &self.seats[seat].0.state;
        let wanted = state.load(Relaxed);
        if !(level..=ANY_LEVEL).contains(&wanted)
            || state
                .compare_exchange(wanted, FILLING, Relaxed, Relaxed)
                .is_err()
        {
            return false;
        }
        let mut task = self.task(seat);
        (task.level, task.stride) = (level, stride);
        task.jobs.clear();
        task.jobs.extend_from_slice(jobs);
        drop(task);
        // Release: pairs with the Acquire in `idle`.
        state.store(FILLED, Release);
        true
    }

    /// Waits until `done`, or until a task of at most this level is swapped into `task`, and says
    /// whether one was. A task that was handed over is always taken, so its claims are not lost.
    pub fn idle(&self, seat: usize, level: u32, task: &mut Task, done: impl Fn() -> bool) -> bool {
        let state = &self.seats[seat].0.state;
        state.store(level, Relaxed);
        let mut patience = Patience::default();
        while state.load(Acquire) != FILLED {
            if done()
                && state
                    .compare_exchange(level, BUSY, Relaxed, Relaxed)
                    .is_ok()
            {
                return false;
            }
            patience.wait();
        }
        std::mem::swap(task, &mut self.task(seat));
        state.store(BUSY, Relaxed);
        true
    }
}

/// Spins at first, then lets other threads have the core.
#[derive(Default)]
pub(super) struct Patience(u32);

impl Patience {
    #[cold]
    pub fn wait(&mut self) {
        self.0 = self.0.saturating_add(1);
        match self.0 {
            ..200 => spin_loop(),
            200..4000 => yield_now(),
            _ => std::thread::sleep(std::time::Duration::from_micros(50)),
        }
    }
}

/// Asked now and then during long upkeep of the tables: whether the caller has lost interest.
pub(super) type Stop<'a> = &'a (dyn Fn() -> bool + Sync);
pub(super) const NEVER: Stop<'static> = &|| false;

/// Runs `work` on pieces that make up a range, on several threads if the range is long. It
/// leaves pieces out once `stop` says so.
pub(super) fn in_parallel(
    threads: usize,
    range: Range<usize>,
    piece: usize,
    stop: Stop<'_>,
    work: impl Fn(Range<usize>) + Sync,
) {
    let next = AtomicUsize::new(range.start);
    let run = || {
        loop {
            let start = next.fetch_add(piece, Relaxed);
            if start >= range.end || stop() {
                break;
            }
            work(start..range.end.min(start + piece));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(range.len() / piece) {
            // If the system refuses a thread, the others do its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, run);
        }
        run();
    });
}
