//! Which method takes the next turn at a grid. The choice cannot change a result.

use super::cycle::Cycle;
use crate::engine::dense::effort::Effort;
use num_bigint::BigUint;

/// Generations for each unit of effort, as a power of two, so that any count fits.
pub(super) type Speed = f64;

/// The faster method works this many times as long as the other, so trying the other slows a run
/// by a twelfth at most.
const LEADER_SHARE: Effort = 12;
/// The bounds on a turn of the array: 0.1 ms, which outweighs changing turns, and 20 ms, which is
/// soon enough to see a cancellation.
const TURN_EFFORT: [Effort; 2] = [100_000, 20_000_000];
/// The least gain in speed that counts, which is 11%. The estimates of effort are no better.
pub(super) const LEAST_GAIN: Speed = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Array,
    Jumper,
}

/// What came of a short spell of work.
#[derive(Default)]
pub(super) struct Turn {
    pub generations: BigUint,
    pub effort: Effort,
    /// How the method is doing, if this turn could tell.
    pub speed: Option<Speed>,
    pub cycle: Option<Cycle>,
}

/// Runs the faster method, and now and then tries the other, since patterns change.
pub(super) struct Chooser {
    /// The effort of moving the cells into the array, if one fits in memory.
    entry: Option<Effort>,
    jumper_fits: bool,
    leader: Method,
    /// The latest speed of the leader, and of the other.
    speeds: [Speed; 2],
    /// The effort that the other method may spend, and whether it is doing so.
    credit: i64,
    on_trial: bool,
    spent: Effort,
}

impl Chooser {
    pub fn new(entry: Option<Effort>) -> Chooser {
        Chooser {
            entry,
            jumper_fits: true,
            leader: Method::Jumper,
            speeds: [Speed::NEG_INFINITY; 2],
            credit: 0,
            on_trial: false,
            spent: 0,
        }
    }

    /// Starts afresh, on cells for which the least jump takes this effort.
    pub fn restart(&mut self, jump: Effort) {
        *self = Chooser::new(self.entry);
        if self.entry.is_some_and(|entry| entry < 4 * jump) {
            self.leader = Method::Array;
        }
    }

    pub fn next(&self) -> Method {
        match (self.leader, self.on_trial) {
            _ if self.entry.is_none() => Method::Jumper,
            _ if !self.jumper_fits => Method::Array,
            (Method::Array, false) | (Method::Jumper, true) => Method::Array,
            _ => Method::Jumper,
        }
    }

    /// The effort that the array's next turn should take.
    pub fn turn_length(&self) -> Effort {
        (self.spent / (4 * LEADER_SHARE)).clamp(TURN_EFFORT[0], TURN_EFFORT[1])
    }

    pub fn record(&mut self, method: Method, turn: &Turn) {
        let Some(entry) = self.entry else { return };
        let trailing = method != self.leader;
        self.spent += turn.effort;
        if trailing {
            self.credit -= turn.effort as i64;
            self.on_trial = self.credit > 0;
        } else {
            self.credit += (turn.effort / LEADER_SHARE) as i64;
            self.on_trial = self.credit > entry as i64;
        }
        if let Some(speed) = turn.speed {
            self.speeds[usize::from(trailing)] = speed;
            if trailing && speed > self.speeds[0] + LEAST_GAIN {
                self.speeds.reverse();
                (self.leader, self.credit, self.on_trial) = (method, 0, false);
            }
        }
    }

    /// Leaves all the work to the array, or says that there is none.
    pub fn retire_jumper(&mut self) -> bool {
        self.jumper_fits = false;
        self.entry.is_some()
    }
}
