//! The thread that runs the pattern, so that a long jump never holds up the screen.

use super::events::{Event, spawn};
use crate::process::failure::{Failure, Result};
use hashlife::{BigUint, Pattern, Rect, Universe, UniverseBuilder};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

/// The least time between the generations that a long jump shows on its way.
const SHOW_EVERY: Duration = Duration::from_millis(250);

/// One generation, with the figures that are too costly to find at each redraw.
#[derive(Clone)]
pub struct Snapshot {
    pub pattern: Pattern,
    pub population: BigUint,
    pub bounds: Option<Rect>,
}

impl Snapshot {
    pub fn of(pattern: Pattern) -> Snapshot {
        Snapshot {
            population: pattern.population(),
            bounds: pattern.bounds(),
            pattern,
        }
    }
}

/// How a job is going.
pub struct Report {
    job: u64,
    /// The last complete generation.
    pub reached: Snapshot,
    /// How the job ended, if it has.
    pub outcome: Option<Result<()>>,
}

struct Job {
    number: u64,
    from: Pattern,
    to: BigUint,
}

/// The handle on the thread. Each job replaces the one before.
pub struct Runner {
    jobs: Sender<Job>,
    /// The number of the only job that is still wanted.
    wanted: Arc<AtomicU64>,
}

impl Runner {
    pub fn start(engine: UniverseBuilder, events: Sender<Event>) -> Result<Runner> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let wanted = Arc::new(AtomicU64::new(0));
        let mut worker = Worker {
            engine,
            universe: None,
            events,
            wanted: wanted.clone(),
        };
        spawn(move || queue.iter().for_each(|job| worker.perform(&job)))?;
        Ok(Runner { jobs, wanted })
    }

    /// Starts taking a pattern to a generation that is not before its own.
    pub fn run(&self, from: Pattern, to: BigUint) {
        self.cancel();
        let number = self.wanted.load(Relaxed);
        // The thread ends only with the process.
        let _ = self.jobs.send(Job { number, from, to });
    }

    pub fn cancel(&self) {
        self.wanted.fetch_add(1, Relaxed);
    }

    /// Whether a report is about the job that is still wanted.
    pub fn wants(&self, report: &Report) -> bool {
        report.job == self.wanted.load(Relaxed)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.cancel();
    }
}

struct Worker {
    engine: UniverseBuilder,
    /// Built for the first job, and kept for its memo.
    universe: Option<Universe>,
    events: Sender<Event>,
    wanted: Arc<AtomicU64>,
}

impl Worker {
    fn perform(&mut self, job: &Job) {
        let is_wanted = || self.wanted.load(Relaxed) == job.number;
        let report = |pattern: Pattern, outcome: Option<hashlife::Result<()>>| {
            let _ = self.events.send(Event::Ran(Box::new(Report {
                job: job.number,
                reached: Snapshot::of(pattern),
                outcome: outcome.map(|outcome| outcome.map_err(Failure::from)),
            })));
        };
        if !is_wanted() {
            return;
        }
        // Every job is on one pattern's timeline, so a generation's number settles its cells.
        let ready = match self.universe.take() {
            Some(universe)
                if (job.from.generation()..=&job.to).contains(&universe.generation()) =>
            {
                Ok(universe)
            }
            Some(mut universe) => universe.set_pattern(&job.from).map(|()| universe),
            None => self.engine.build(&job.from),
        };
        let universe = match ready {
            Ok(universe) => self.universe.insert(universe),
            Err(error) => return report(job.from.clone(), Some(Err(error))),
        };
        let (mut due, mut shown) = (Instant::now() + SHOW_EVERY, job.from.generation().clone());
        let outcome = universe.advance_with(&job.to - universe.generation(), |progress| {
            if !is_wanted() {
                return ControlFlow::Break(());
            }
            let now = Instant::now();
            if now >= due && *progress.generation() != shown {
                shown.clone_from(progress.generation());
                report(progress.pattern(), None);
                // A large pattern is shown less often, so that this takes a tenth of the time.
                due = Instant::now() + SHOW_EVERY.max(now.elapsed() * 10);
            }
            ControlFlow::Continue(())
        });
        if is_wanted() {
            report(universe.pattern(), Some(outcome));
        }
    }
}
