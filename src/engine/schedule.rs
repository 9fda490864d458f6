//! How a long run is cut into jumps.
//!
//! One jump is fastest, but has no complete generation inside it to report or save. Shorter jumps
//! compute the same full-stride squares, and add only a walk over the top of the tree for each.
//! So a run first tries the whole count, and if that takes long, goes on in steps that are as
//! short as they can be while those walks stay a small share of the work.

use super::pace::PAUSE;
use super::worker::Work;
use super::{Engine, Jump, Status};
use crate::Result;
use num_bigint::BigUint;
use num_traits::Zero;

/// The effort in a step of a good length: a few tenths of a second.
const TARGET: u64 = PAUSE * 8;
/// The least effort to spend on the whole count before settling for steps.
const FIRST_TRY: u64 = PAUSE * 2;
/// Jumps of 2 to this power cost no more memory than shorter ones.
const SHORTEST: u64 = 4;

/// Past 2 to this power, a jump's memory follows its exponent. One that needs much less is so
/// much shorter that the run would never end.
const VAST: u32 = 128;

/// A count of generations, part of the way through.
pub(crate) struct Run {
    left: BigUint,
    /// Whether the next generation is odd, under a rule that tells odd from even.
    odd: bool,
    /// The length of a step, as a power of two. `None` tries all that is left.
    step: Option<u64>,
    /// How many steps in a row have cost next to nothing.
    trivial: u32,
    /// The effort after which the jump in hand is given up for a shorter one.
    patience: u64,
    /// The steps to take before trying a longer one, after one did not fit in memory.
    wary: u32,
    jump: Option<Jump>,
}

impl Run {
    pub fn new(count: BigUint, odd: bool) -> Run {
        Run {
            left: count,
            odd,
            step: None,
            trivial: 0,
            patience: FIRST_TRY,
            wary: 0,
            jump: None,
        }
    }

    pub fn is_done(&self) -> bool {
        self.left.is_zero()
    }

    /// Works for a short while, and returns the generations that this completed, if any.
    pub fn proceed(&mut self, engine: &mut Engine) -> Result<BigUint> {
        let mut jump = self
            .jump
            .take()
            .unwrap_or_else(|| Jump::new(self.next_count(), self.odd));
        let length = jump.count.bits() - 1;
        let can_shorten = jump.count > (1u32 << SHORTEST).into();
        match engine.resume(&mut jump)? {
            Status::Done => {
                self.left -= &jump.count;
                if !std::mem::take(&mut self.odd) {
                    self.follow(length, jump.work);
                }
                return Ok(jump.count);
            }
            Status::Cramped if !can_shorten || engine.reached() >= Some(VAST) => {
                return Err(engine.out_of_memory());
            }
            Status::Cramped => {
                self.shorten(length, engine);
                self.wary = 16;
            }
            Status::Paused if can_shorten && self.is_overdue(engine, jump.work) => {
                self.shorten(length, engine);
                self.patience = self.patience.saturating_mul(4);
            }
            Status::Paused => self.jump = Some(jump),
        }
        Ok(BigUint::ZERO)
    }

    /// Leaves the next piece of work to another schedule, which says how much of what is left it
    /// completed.
    pub fn delegate(&mut self, work: impl FnOnce(&BigUint) -> Result<BigUint>) -> Result<BigUint> {
        let completed = work(&self.left)?;
        self.left -= &completed;
        Ok(completed)
    }

    fn next_count(&self) -> BigUint {
        match self.step {
            _ if self.odd => 1u32.into(),
            // A short last step would cost a whole walk, so the one before takes it in.
            Some(step) if self.left.bits() > step + u64::from(self.wary == 0) => {
                BigUint::from(1u32) << step
            }
            _ => self.left.clone(),
        }
    }

    /// Whether a jump has gone on for long, and shorter ones would not be mostly walks.
    fn is_overdue(&self, engine: &Engine, work: Work) -> bool {
        work.effort > self.patience.max(engine.loaded as u64 * 32)
            && work.partial * 16 < work.squares
    }

    /// Falls back to the longest stretch that the abandoned jump got through, whose results are
    /// in the memo.
    fn shorten(&mut self, length: u64, engine: &Engine) {
        let reached = engine.reached().map_or(SHORTEST, u64::from);
        self.step = Some(reached.min(length.saturating_sub(1)).max(SHORTEST));
        self.trivial = 0;
    }

    /// Chooses the step that follows a finished one.
    fn follow(&mut self, length: u64, work: Work) {
        self.wary = self.wary.saturating_sub(1);
        self.trivial = if work.effort < TARGET / 8 {
            self.trivial + 1
        } else {
            0
        };
        self.patience = work.effort.max(TARGET).saturating_mul(4);
        self.step = Some(
            if work.effort > TARGET * 4 && work.partial * 256 < work.squares {
                length.saturating_sub(1).max(SHORTEST)
            } else if self.wary > 0 || work.effort > TARGET && work.partial * 64 < work.squares {
                length
            } else if work.effort > TARGET / 32 && work.partial * 2 > work.squares {
                // The step was mostly a walk over a large pattern.
                length + 3
            } else {
                // A pattern that has become regular costs the same for each doubling, and a count can
                // have thousands of them, so a run of trivial steps takes ever more at once.
                length + (1 << self.trivial.saturating_sub(4).min(16))
            },
        );
    }
}
