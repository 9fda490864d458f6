//! Which generation is on show, and which comes next.

use super::runner::{Report, Runner, Snapshot};
use crate::process::failure::Result;
use hashlife::{BigUint, Pattern};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// The time from one step to the next while playing, at speed 0 or more.
const FRAME: Duration = Duration::from_millis(60);
/// Above 0, each speed doubles the step. Below, each doubles the time between steps.
const SPEEDS: RangeInclusive<i32> = -4..=1000;
/// A jump that takes longer than this is announced.
const SLOW: Duration = Duration::from_millis(300);

pub struct Player {
    start: Snapshot,
    pub shown: Snapshot,
    pub playing: bool,
    speed: i32,
    runner: Runner,
    /// The generation that the runner is heading for.
    target: Option<BigUint>,
    /// When the last jump began, and how long it has run, once that is worth saying.
    began: Instant,
    waited: Option<u64>,
}

impl Player {
    pub fn new(start: Pattern, runner: Runner) -> Player {
        let start = Snapshot::of(start);
        Player {
            shown: start.clone(),
            start,
            playing: false,
            speed: 0,
            runner,
            target: None,
            began: Instant::now(),
            waited: None,
        }
    }

    pub fn generation(&self) -> &BigUint {
        self.shown.pattern.generation()
    }

    /// The generation that the file is at, before which there is nothing.
    pub fn first_generation(&self) -> &BigUint {
        self.start.pattern.generation()
    }

    /// The generations in one step.
    pub fn step(&self) -> BigUint {
        BigUint::from(1u32) << self.speed.max(0)
    }

    /// How many times slower than usual the steps come.
    pub fn slowdown(&self) -> u32 {
        1 << -self.speed.min(0)
    }

    /// The target of a slow jump, and the seconds that it has taken.
    pub fn slow_jump(&self) -> Option<(&BigUint, u64)> {
        self.target.as_ref().zip(self.waited)
    }

    /// Doubles the speed so many times, or halves it if that is negative.
    pub fn change_speed(&mut self, doublings: i32) {
        self.speed = (self.speed + doublings).clamp(*SPEEDS.start(), *SPEEDS.end());
        // A step that was too long need not be waited for.
        if self.playing && self.waited.is_some() {
            self.cancel();
        }
    }

    /// Plays if all is still, and otherwise stops.
    pub fn toggle(&mut self) {
        let is_still = !self.playing && self.slow_jump().is_none();
        if is_still {
            self.playing = true;
        } else {
            self.pause();
        }
    }

    /// Stays at the generation on show.
    pub fn pause(&mut self) {
        self.playing = false;
        self.cancel();
    }

    /// Steps count from the target, so that none is lost when they come faster than they are run.
    pub fn step_forward(&mut self) {
        self.go_to(self.heading() + self.step());
    }

    pub fn step_back(&mut self) {
        self.go_to(self.heading() - self.step().min(self.heading().clone()));
    }

    /// Pauses, and goes to a generation, or to the first if it is before that.
    pub fn go_to(&mut self, generation: BigUint) {
        self.pause();
        if generation <= *self.first_generation() {
            self.shown = self.start.clone();
        } else {
            self.jump(generation);
        }
    }

    /// Takes the next step if one is due, and says whether the screen is out of date.
    pub fn tick(&mut self, now: Instant) -> bool {
        let elapsed = now.saturating_duration_since(self.began);
        if self.target.is_some() {
            let waited = (elapsed >= SLOW).then_some(elapsed.as_secs());
            return std::mem::replace(&mut self.waited, waited) != waited;
        }
        if self.playing && elapsed >= FRAME * self.slowdown() {
            self.jump(self.generation() + self.step());
        }
        false
    }

    /// Shows the generation that a report brings, unless its job was cancelled.
    pub fn take_report(&mut self, report: Report) -> Result<()> {
        if !self.runner.wants(&report) {
            return Ok(());
        }
        self.shown = report.reached;
        let Some(outcome) = report.outcome else {
            return Ok(());
        };
        self.cancel();
        self.playing &= outcome.is_ok();
        outcome
    }

    fn heading(&self) -> &BigUint {
        self.target.as_ref().unwrap_or(self.generation())
    }

    fn jump(&mut self, to: BigUint) {
        let from = if to < *self.generation() {
            &self.start
        } else {
            &self.shown
        };
        self.runner.run(from.pattern.clone(), to.clone());
        (self.target, self.began) = (Some(to), Instant::now());
    }

    fn cancel(&mut self) {
        self.runner.cancel();
        (self.target, self.waited) = (None, None);
    }
}
