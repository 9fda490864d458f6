//! Finds steady growth in a pattern's population.

use super::lab::{Attempt, Lab};
use super::timeline::Stretch;
use crate::Pattern;
use crate::tree::HashMap;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// A beat must hold at this many generations in a row, at least, to be worth testing.
const LEAST_EVIDENCE: usize = 16;
/// Where a beat is not seen in full, the period of the output's own population is taken to
/// divide this.
const PHASES: usize = 12;

/// A number of generations in which the population rises by the same amount every time.
pub(super) struct Beat {
    pub(super) length: u64,
    /// The mean rise in one generation.
    pub(super) rate: f64,
}

impl Beat {
    /// The shortest beat in the populations of consecutive generations.
    pub(super) fn find(populations: &[BigUint]) -> Option<Beat> {
        let counts: Vec<i128> = populations
            .iter()
            .map(|count| count.to_i64().map(i128::from))
            .collect::<Option<_>>()?;
        let rise = |time: usize, length: usize| counts[time + length] - counts[time];
        let steady = |&length: &usize| {
            (0..counts.len() - 2 * length)
                .all(|time| rise(time, length) == rise(time + length, length))
        };
        let length = (1..=counts.len().saturating_sub(LEAST_EVIDENCE) / 2).find(steady)?;
        let total: i128 = (0..length).map(|time| rise(time, length)).sum();
        (0..length)
            .all(|time| rise(time, length) > 0)
            .then(|| Beat {
                length: length as u64,
                rate: total as f64 / (length as f64).powi(2),
            })
    }

    /// The beat that a supposed period would give, if the population rises over it.
    pub(super) fn supposing(lab: &mut Lab, start: &Pattern, period: u64) -> Attempt<Option<Beat>> {
        let length = period.lcm(&(PHASES as u64));
        let later = lab.advance(start, length)?;
        let mut total = |from: &Pattern| {
            let populations = Stretch::watch(lab, from, PHASES as u64 - 1, false)?.populations;
            Attempt::Ok(BigInt::from(populations.into_iter().sum::<BigUint>()))
        };
        let rise = (total(&later)? - total(start)?)
            .to_f64()
            .filter(|&rise| rise > 0.0);
        let rate = |rise: f64| rise / PHASES as f64 / length as f64;
        Ok(rise.map(rate).map(|rate| Beat { length, rate }))
    }
}

/// Suggests periods far longer than a stretch of known populations. It jumps ahead by the length
/// of that stretch, and listens for a few generations that sound like some part of it.
pub(super) struct Echoes {
    /// When each tune was heard, or `None` if it was heard twice.
    tunes: HashMap<Vec<BigInt>, Option<u64>>,
    stride: u64,
    /// The last time jumped to, with its pattern, and the last time to jump to.
    at: (u64, Pattern),
    last: u64,
}

/// How the population changes, less the flicker of the output.
fn tune(populations: &[BigUint]) -> Vec<BigInt> {
    let change =
        |span: &[BigUint]| BigInt::from(span[PHASES].clone()) - BigInt::from(span[0].clone());
    populations.windows(PHASES + 1).map(change).collect()
}

impl Echoes {
    /// The generations that are listened to at a time.
    const LENGTH: usize = PHASES + LEAST_EVIDENCE;

    /// Looks up to `longest` generations ahead, and listens to no more than are already known.
    pub(super) fn new(start: &Pattern, populations: &[BigUint], longest: u64) -> Echoes {
        let mut tunes = HashMap::default();
        let stride = 1u64
            << populations
                .len()
                .saturating_sub(Echoes::LENGTH)
                .max(1)
                .ilog2();
        for (time, heard) in (0..stride).zip(populations.windows(Echoes::LENGTH)) {
            tunes
                .entry(tune(heard))
                .and_modify(|time| *time = None)
                .or_insert(Some(time));
        }
        Echoes {
            tunes,
            stride,
            at: (0, start.clone()),
            last: longest.min(stride * (populations.len() / Echoes::LENGTH) as u64),
        }
    }

    pub(super) fn next_period(&mut self, lab: &mut Lab) -> Attempt<Option<u64>> {
        while self.at.0 + self.stride <= self.last {
            self.at = (
                self.at.0 + self.stride,
                lab.advance(&self.at.1, self.stride)?,
            );
            let heard = Stretch::watch(lab, &self.at.1, Echoes::LENGTH as u64 - 1, false)?;
            if let Some(Some(time)) = self.tunes.get(&tune(&heard.populations)) {
                return Ok(Some(self.at.0 - time));
            }
        }
        Ok(None)
    }
}
