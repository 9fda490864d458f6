//! Population and bounds over time, and the power of time that the population follows.

use super::spacing::{Spacing, log10};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::universe::{Progress, Universe};
use num_bigint::BigUint;
use num_traits::Zero;
use std::ops::ControlFlow;

/// The fit leaves out this share of a logarithmic time axis, where the start still shows.
/// It is a chosen balance: a shorter fit follows the final growth better, but is noisier.
const UNFITTED_SHARE: f64 = 2.0 / 3.0;

/// A pattern's size at one generation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The generation, as the pattern counts it.
    pub generation: BigUint,
    /// The number of cells that are not in state 0.
    pub population: BigUint,
    /// The smallest rectangle that holds them, if there are any.
    pub bounds: Option<Rect>,
}

impl Sample {
    /// The size of what a universe holds now.
    pub fn of(universe: &Universe) -> Sample {
        Sample::of_pattern(&universe.pattern())
    }

    pub(crate) fn of_pattern(pattern: &Pattern) -> Sample {
        Sample {
            generation: pattern.generation().clone(),
            population: pattern.population(),
            bounds: pattern.bounds(),
        }
    }
}

/// The line log₁₀ population = `intercept` + `exponent` × log₁₀ generation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The slope: 0 for something that settles, 1 for a gun, 2 for a breeder.
    pub exponent: f64,
    /// The line's height at generation 1.
    pub intercept: f64,
    /// The first generation that the line is fitted to.
    pub from: BigUint,
}

/// A pattern's size at a series of generations.
///
/// ```
/// use hashlife::analysis::{Growth, Spacing};
/// use hashlife::{Pattern, Universe};
///
/// let gun: Pattern = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
///     2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!".parse()?;
/// let mut universe = Universe::new(&gun)?;
/// let growth = Growth::measure(&mut universe, 1u64 << 60, 50, Spacing::Logarithmic)?;
/// assert_eq!(growth.samples()[49].population, 192153584101141204u64.into());
/// assert!(growth.fit().is_some_and(|fit| (fit.exponent - 1.0).abs() < 0.001));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Growth {
    samples: Vec<Sample>,
}

impl Growth {
    /// Advances a universe, and samples it on the way at [`Spacing::generations`].
    pub fn measure(
        universe: &mut Universe,
        generations: impl TryInto<BigUint>,
        points: usize,
        spacing: Spacing,
    ) -> Result<Growth> {
        Growth::measure_with(universe, generations, points, spacing, |_| {
            ControlFlow::Continue(())
        })
    }

    /// As [`measure`](Growth::measure), and reports progress after each sample and many times a
    /// second between samples. The callback cancels the run by returning [`ControlFlow::Break`].
    /// It sees every sample, so it can keep those that were taken before an error.
    ///
    /// ```
    /// use hashlife::analysis::{Growth, Spacing};
    /// use hashlife::Universe;
    /// use std::ops::ControlFlow;
    ///
    /// let mut universe = Universe::new(&"b2o$2o$bo!".parse()?)?;
    /// let mut seen = Vec::new();
    /// Growth::measure_with(&mut universe, 2, 3, Spacing::Linear, |progress| {
    ///     seen.extend(progress.sample().map(|sample| sample.population.to_string()));
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(seen, ["5", "6", "7"]);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn measure_with(
        universe: &mut Universe,
        generations: impl TryInto<BigUint>,
        points: usize,
        spacing: Spacing,
        mut report: impl FnMut(&GrowthProgress<'_>) -> ControlFlow<()>,
    ) -> Result<Growth> {
        let times = spacing.generations(Count::new(generations).generations()?, points)?;
        let mut done = BigUint::ZERO;
        let sample = |time: BigUint| {
            universe.advance_with(&time - &done, |run| {
                report(&GrowthProgress {
                    run: Some(run),
                    sample: None,
                })
            })?;
            done = time;
            let sample = Sample::of(universe);
            match report(&GrowthProgress {
                run: None,
                sample: Some(&sample),
            }) {
                ControlFlow::Continue(()) => Ok(sample),
                ControlFlow::Break(()) => Err(Error::cancelled()),
            }
        };
        times.into_iter().map(sample).collect()
    }

    /// The samples, in order of generation.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The least-squares line through the last third of a log-log plot, or through the last two
    /// samples if that has fewer. It is `None` if the pattern dies or there is no such line.
    pub fn fit(&self) -> Option<Fit> {
        let last = self.samples.last()?;
        let early =
            |sample: &Sample| log10(&sample.generation) < log10(&last.generation) * UNFITTED_SHARE;
        let first = self.samples.partition_point(early);
        let fitted = &self.samples[first.min(self.samples.len().checked_sub(2)?)..];
        if fitted
            .iter()
            .any(|s| s.generation.is_zero() || s.population.is_zero())
        {
            return None;
        }
        // Heights are taken from the last, so that a constant population has a slope of exactly 0.
        let top = log10(&last.population);
        let point = |s: &Sample| (log10(&s.generation), log10(&s.population) - top);
        let points: Vec<(f64, f64)> = fitted.iter().map(point).collect();
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / points.len() as f64
        };
        let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
        let spread = mean(&|x, _| (x - mean_x).powi(2));
        let exponent = mean(&|x, y| (x - mean_x) * (y - mean_y)) / spread;
        (spread > 1e-20).then(|| Fit {
            exponent: exponent + 0.0,
            intercept: top + mean_y - exponent * mean_x,
            from: fitted[0].generation.clone(),
        })
    }
}

/// A measurement part of the way through, as [`Growth::measure_with`] reports it.
#[derive(Debug)]
pub struct GrowthProgress<'a> {
    run: Option<&'a Progress<'a>>,
    sample: Option<&'a Sample>,
}

impl GrowthProgress<'_> {
    /// The sample that has just been taken, if this report is for one.
    pub fn sample(&self) -> Option<&Sample> {
        self.sample
    }

    /// The run towards the next sample, if this report comes between two.
    pub fn run(&self) -> Option<&Progress<'_>> {
        self.run
    }
}

impl FromIterator<Sample> for Growth {
    fn from_iter<I: IntoIterator<Item = Sample>>(samples: I) -> Growth {
        let mut samples: Vec<Sample> = samples.into_iter().collect();
        samples.sort_by(|a, b| a.generation.cmp(&b.generation));
        Growth { samples }
    }
}
