//! The Hashlife engine: advances a [`Tree`](crate::tree::Tree)'s cells on the unbounded plane.
//!
//! `recursion` is the algorithm, and the place to start reading. It knows no rule, which is a
//! [`Kernel`], and no file. Results never depend on the thread count, the memory limit or how a
//! count is cut into jumps.

mod attempt;
mod batch;
mod collection;
mod crew;
mod driver;
mod grid;
mod hash;
mod index;
pub(crate) mod kernel;
mod leaves;
mod marks;
mod memo;
#[cfg(all(test, model_check))]
mod model;
mod nodes;
mod pace;
mod plan;
mod recursion;
mod region;
mod room;
mod schedule;
mod scratch;
mod store;
mod sync;
mod table;
mod transfer;
mod worker;

pub(crate) use driver::Driver;
pub(crate) use schedule::Run;

use crate::tree::{EMPTY, Id, LEAF_LEVEL, MAX_LEVEL};
use crate::{CancelToken, Error, Result};
use attempt::Outcome;
use collection::Clock;
use crew::{Crew, NEVER, Stop};
use kernel::Kernel;
use num_bigint::BigUint;
use plan::{Plan, Tags};
use scratch::Scratch;
use std::sync::Arc;
use store::Store;
use worker::{Desk, Work};

/// With more distinct counts than this in the memo, it is emptied so that their tags can go.
const MAX_TAGS: usize = 1 << 17;

/// A jump that needs more collections than this is losing the results that it needs.
const MAX_COLLECTIONS: u32 = 64;

/// A pattern's cells, with everything learned from running them.
pub(crate) struct Engine {
    kernel: Arc<dyn Kernel>,
    store: Store,
    /// The pattern: a smallest root in a tree's frame, and its level.
    root: Id,
    level: u32,
    /// About the effort of one walk over the pattern as it was loaded.
    loaded: usize,
    /// The squares computed so far.
    squares: u64,
    /// The most bytes to hold.
    limit: usize,
    scratch: Scratch,
    clock: Clock,
    tags: Tags,
    crew: Crew,
    /// One for each thread.
    desks: Vec<Desk>,
    /// Cuts short the upkeep of large tables, at the cost of some results.
    cancel: CancelToken,
}

/// One advance with no complete generation inside it.
pub(crate) struct Jump {
    count: BigUint,
    odd: bool,
    frame: Option<u32>,
    work: Work,
    collections: u32,
}

impl Jump {
    /// A jump by any count. `odd` starts it at an odd generation of a rule whose background
    /// alternates, and then the count must be 1.
    pub fn new(count: BigUint, odd: bool) -> Jump {
        Jump {
            count,
            odd,
            frame: None,
            work: Work::default(),
            collections: 0,
        }
    }

    /// Computes and keeps only the centre of the root of this level, which is at least 7 and no
    /// lower than the pattern's. The count must be below 2^(level − 2).
    pub fn within(self, level: u32) -> Jump {
        Jump {
            frame: Some(level),
            ..self
        }
    }
}

/// Where a jump stands. Unless it is done, the engine's cells are as they were before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Done,
    /// There is more to do: resume it, or drop it.
    Paused,
    /// It does not fit in the memory limit. A shorter jump may.
    Cramped,
}

impl Engine {
    /// An engine with no cells. `limit` is in bytes.
    pub fn new(kernel: Arc<dyn Kernel>, limit: usize, threads: usize) -> Engine {
        Engine {
            store: Store::new(kernel.words()),
            kernel,
            root: EMPTY,
            level: LEAF_LEVEL + 1,
            loaded: 0,
            squares: 0,
            limit,
            scratch: Scratch::new(limit, threads, LEAF_LEVEL),
            clock: Clock::new(limit),
            tags: Tags::default(),
            cancel: CancelToken::new(),
            crew: Crew::new(threads),
            desks: (0..threads).map(|_| Desk::new()).collect(),
        }
    }

    /// Lets this token end `resume` with an error, where it would be slow to return.
    pub fn watch(&mut self, token: &CancelToken) {
        self.cancel.clone_from(token);
    }

    /// Works on a jump for some tens of milliseconds at most.
    pub fn resume(&mut self, jump: &mut Jump) -> Result<Status> {
        if self.root == EMPTY {
            return Ok(Status::Done);
        }
        if u64::from(self.level).max(jump.count.bits()) + 3 > u64::from(MAX_LEVEL) {
            return Err(Error::limit(format!(
                "the pattern would be more than 2^{MAX_LEVEL} cells across"
            )));
        }
        if self.tags.len() > MAX_TAGS {
            self.forget()?;
        }
        // Mends the tables if the last change to them was cancelled, or refused by the system.
        self.resize(self.store.capacities(), NEVER)?;
        // Light must not get from the pattern to the edge of the top square's centre.
        let level = jump
            .frame
            .unwrap_or((self.level + 2).max(jump.count.bits() as u32 + 3));
        self.set_aside(Scratch::new(self.limit, self.crew.size(), level))?;
        let plan = Plan::new(&jump.count, jump.odd, &mut self.tags);
        let outcome = self.attempt(jump, &plan, level);
        for desk in &mut self.desks {
            let work = std::mem::take(&mut desk.work);
            self.squares += work.squares;
            jump.work.squares += work.squares;
            jump.work.partial += work.partial;
            jump.work.effort += work.effort;
        }
        let cancel = self.cancel.clone();
        let stop: Stop<'_> = &|| cancel.is_cancelled();
        Ok(match outcome {
            Outcome::Done(level, root) => {
                (self.level, self.root) = (level, root);
                Status::Done
            }
            Outcome::Paused => Status::Paused,
            Outcome::Full if self.grow(self.budget(), stop)? => Status::Paused,
            Outcome::Full
                if jump.collections < MAX_COLLECTIONS && self.collect(self.budget(), stop)? =>
            {
                jump.collections += 1;
                Status::Paused
            }
            Outcome::Full => {
                self.forget()?;
                Status::Cramped
            }
        })
    }

    /// The squares computed so far.
    pub fn squares(&self) -> u64 {
        self.squares
    }

    /// The longest stretch that the last attempt had finished somewhere, as a power of two.
    fn reached(&self) -> Option<u32> {
        self.desks.iter().filter_map(|desk| desk.reached).max()
    }
}
