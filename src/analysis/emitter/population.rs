//! Finds the period with which a pattern's population grows.

use crate::analysis::cells::trace::Trace;
use crate::analysis::runner::{Budgeted, Runner};
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// A period must hold at this many generations in a row, at least, to be worth testing. This is a
/// chosen bound: fewer lets chance start a costly test, and more needs longer traces. It is half of
/// the shortest trace, which can then show periods up to 8.
pub(super) const MIN_EVIDENCE: usize = 16;
/// Where only a few generations are looked at, the population of the output is taken to have a
/// period that divides this. That covers periods 1, 2, 3, 4 and 6, and so Life's usual debris.
pub(super) const OUTPUT_PERIOD: usize = 12;

/// A number of generations in which the population rises by the same amount every time.
pub(crate) struct PopulationPeriod {
    pub(crate) length: u64,
    /// The mean rise in one generation.
    pub(crate) rate: f64,
}

impl PopulationPeriod {
    /// The shortest period in the populations of consecutive generations, if they rise over it.
    pub(crate) fn find(populations: &[BigUint]) -> Option<PopulationPeriod> {
        let counts: Vec<i128> = populations
            .iter()
            .map(|count| count.to_i64().map(i128::from))
            .collect::<Option<_>>()?;
        let rise = |time: usize, length: usize| counts[time + length] - counts[time];
        let steady = |&length: &usize| {
            (0..counts.len() - 2 * length)
                .all(|time| rise(time, length) == rise(time + length, length))
        };
        let length = (1..=counts.len().saturating_sub(MIN_EVIDENCE) / 2).find(steady)?;
        let total: i128 = (0..length).map(|time| rise(time, length)).sum();
        (0..length)
            .all(|time| rise(time, length) > 0)
            .then(|| PopulationPeriod {
                length: length as u64,
                rate: total as f64 / (length as f64).powi(2),
            })
    }

    /// The population's period if the engine has this one, provided that the population rises.
    pub(crate) fn assuming(
        runner: &mut Runner,
        start: &Pattern,
        period: u64,
    ) -> Budgeted<Option<PopulationPeriod>> {
        let length = period.lcm(&(OUTPUT_PERIOD as u64));
        let later = runner.advance(start, length)?;
        let mut total = |from: &Pattern| {
            let populations =
                Trace::record(runner, from, OUTPUT_PERIOD as u64 - 1, false)?.populations;
            Budgeted::Ok(BigInt::from(populations.into_iter().sum::<BigUint>()))
        };
        let rise = (total(&later)? - total(start)?)
            .to_f64()
            .filter(|&rise| rise > 0.0);
        let rate = |rise: f64| rise / OUTPUT_PERIOD as f64 / length as f64;
        Ok(rise.map(rate).map(|rate| PopulationPeriod { length, rate }))
    }
}
