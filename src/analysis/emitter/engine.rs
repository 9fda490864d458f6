//! Finds the engine of a gun or a puffer, and its true period.
//!
//! The period of the population only suggests that of the engine. A symmetric engine takes twice
//! as long, and an oscillator in the debris can make the population's period the longer one. So
//! the pattern is run far ahead, until the engine has left everything else behind, and the period
//! is read from the cells around the engine.

use super::bystanders::bystanders;
use super::motion::{Motion, crop, small_bounds};
use super::neighbourhoods::Neighbourhoods;
use super::population::PopulationPeriod;
use crate::analysis::cells::clusters::clusters;
use crate::analysis::cells::distance::{interaction_distance, speed_of_light};
use crate::analysis::cells::list::{Cell, list, to_pattern};
use crate::analysis::period::cycle::Cycle;
use crate::analysis::runner::{Budgeted, Runner};
use crate::pattern::Pattern;
use crate::small_rect::SmallRect;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

// These are chosen bounds, not measured ones. Each says what it trades.

/// The pattern is run for this many generations for each cell of its size. Two parts whose speeds
/// differ by c/100 are then ten times that size apart. Doubling it costs about one more jump.
const GENERATIONS_PER_CELL: i64 = 1 << 10;
/// The engine's period is sought among this many multiples of the population's. Each costs a search
/// for the displacement, and an engine that needs more is undecided.
const MAX_MULTIPLE: i64 = 12;
/// The most places at which the engine is cut from its output, in search of a cut that passes
/// between two objects. Each costs a run of one period.
const MAX_CUTS: i64 = 12;
/// The cells added around the first bounds of the engine, for phases in which it is wider.
const CORE_MARGIN: i64 = 8;
/// The cells added around the engine's output, so that even a small, fast engine has some of its
/// stream to be cut through.
const OUTPUT_MARGIN: i64 = 64;
/// The cells that fail to repeat may be this many times as numerous far ahead as they are now,
/// since the two patterns can be in different phases. A stream that does not repeat has grown by
/// far more, about [`GENERATIONS_PER_CELL`] times.
const MISMATCH_TOLERANCE: u32 = 3;

/// A gun or a puffer: an engine that makes the same output over and over.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// The least period at which the engine and its output both repeat, and how far the engine
    /// moves in it.
    pub cycle: Cycle,
    /// The mean number of cells added in a period.
    pub growth: f64,
}

/// What the cells at one end of a stream do when they are cut off from the rest.
enum Role {
    /// They make the stream. The pattern is those cells, with the start of the stream.
    Source(Pattern),
    /// They only follow it, or use it up.
    Passive,
    /// They cannot be cut off, since the stream is an unbroken wick.
    Wick,
    Unknown,
}

/// An emitter, with the motion under which it was seen to repeat. That can be a multiple of its
/// cycle, where the debris has a period of its own.
pub(crate) struct FoundEmitter {
    pub(crate) emitter: Emitter,
    pub(crate) motion: Motion,
}

/// A pattern that has begun to grow steadily, and the same pattern far ahead.
pub(crate) struct EngineSearch<'a> {
    near: &'a Pattern,
    far: Pattern,
    /// The generations between the two.
    span: i64,
    /// The bounds of the near pattern, which hold its engine.
    near_bounds: SmallRect,
}

impl EngineSearch<'_> {
    /// Tests whether a pattern whose population has this period is the work of one engine.
    pub(crate) fn run(
        runner: &mut Runner,
        near: &Pattern,
        period: &PopulationPeriod,
    ) -> Budgeted<Option<FoundEmitter>> {
        let Some(search) = EngineSearch::new(runner, near, period.length as i64)? else {
            return Ok(None);
        };
        let Some((motion, engine)) = search.engine(runner, period.length as i64)? else {
            return Ok(None);
        };
        let cycle = search.least_cycle(runner, motion, engine)?;
        let growth = period.rate * cycle.period.to_f64().unwrap_or_default();
        let growth = (growth * 1e6).round() / 1e6;
        let emitter = Emitter { cycle, growth };
        Ok(Some(FoundEmitter { emitter, motion }))
    }

    /// Runs far ahead, for as long as the population keeps rising equally in each `step`.
    fn new<'a>(
        runner: &mut Runner,
        near: &'a Pattern,
        step: i64,
    ) -> Budgeted<Option<EngineSearch<'a>>> {
        let Some(near_bounds) = small_bounds(near) else {
            return Ok(None);
        };
        let population = |pattern: &Pattern| BigInt::from(pattern.population());
        let (mut far, mut span) = (runner.advance(near, step.unsigned_abs())?, step);
        let rise = population(&far) - population(near);
        while span < GENERATIONS_PER_CELL * (near_bounds.longer_side() + step) {
            let jump = (span.unsigned_abs() + 1).next_power_of_two();
            let jump = jump.next_multiple_of(step.unsigned_abs());
            (far, span) = (runner.advance(&far, jump)?, span + jump as i64);
            if population(&far) != population(near) + &rise * (span / step) {
                return Ok(None);
            }
        }
        Ok(Some(EngineSearch {
            near,
            far,
            span,
            near_bounds,
        }))
    }

    /// Where the far pattern has an engine of this motion, whatever its phase.
    fn core(&self, motion: Motion) -> SmallRect {
        let travel =
            |by: i64| (i128::from(by) * i128::from(self.span) / i128::from(motion.period)) as i64;
        let drift = motion.by.0.abs().max(motion.by.1.abs());
        let by = (travel(motion.by.0), travel(motion.by.1));
        self.near_bounds.moved(by).padded(drift + CORE_MARGIN)
    }

    /// The engine with more than a period of its output on every side.
    fn surroundings(&self, motion: Motion) -> SmallRect {
        let margin = self.near_bounds.longer_side() / 2
            + self.two_periods_at_light_speed(motion)
            + OUTPUT_MARGIN;
        self.core(motion).padded(margin)
    }

    fn two_periods_at_light_speed(&self, motion: Motion) -> i64 {
        2 * motion.period * speed_of_light(self.near.rule())
    }

    /// The motion of the one engine, and its cells if they can be cut from the output. `step` is
    /// the period of the population.
    fn engine(
        &self,
        runner: &mut Runner,
        step: i64,
    ) -> Budgeted<Option<(Motion, Option<Pattern>)>> {
        let mut wickstretcher = None;
        let (mut near, mut far) = (self.near.clone(), self.far.clone());
        let mut neighbourhoods = None;
        for period in (1..=MAX_MULTIPLE).map(|multiple| multiple * step) {
            near = runner.advance(&near, step.unsigned_abs())?;
            far = runner.advance(&far, step.unsigned_abs())?;
            let at_rest = Motion { period, by: (0, 0) };
            if let Role::Source(engine) = self.role(runner, at_rest, &near, &far)? {
                return Ok(Some((at_rest, Some(engine))));
            }
            let before = match &mut neighbourhoods {
                Some(neighbourhoods) => neighbourhoods,
                None => neighbourhoods.insert(Neighbourhoods::of(runner, self.near)?),
            };
            let farthest = period * speed_of_light(near.rule());
            for by in before.displacements(&Neighbourhoods::of(runner, &near)?, farthest) {
                let motion = Motion { period, by };
                match self.role(runner, motion, &near, &far)? {
                    Role::Source(engine) => return Ok(Some((motion, Some(engine)))),
                    Role::Wick
                        if wickstretcher.is_none()
                            && self.streams_repeat(runner, at_rest, &near, &far)? =>
                    {
                        wickstretcher = Some(motion);
                    }
                    _ => {}
                }
            }
        }
        // Nothing tells one end of a wick from the other, but people call the moving end its
        // engine.
        Ok(wickstretcher.map(|motion| (motion, None)))
    }

    /// Whether every stream in the pattern repeats with this motion, as it does if it starts at
    /// an engine that has it. Then only the ends of the streams fail to repeat, and those are no
    /// larger far ahead than they are now. `near` and `far` are the two patterns a period later.
    fn streams_repeat(
        &self,
        runner: &mut Runner,
        motion: Motion,
        near: &Pattern,
        far: &Pattern,
    ) -> Budgeted<bool> {
        let now = motion.mismatch(runner, self.near, near)?.population();
        Ok(motion.mismatch(runner, &self.far, far)?.population() <= MISMATCH_TOLERANCE * now)
    }

    /// The role of whatever has this motion, given both patterns a period later.
    fn role(
        &self,
        runner: &mut Runner,
        motion: Motion,
        near: &Pattern,
        far: &Pattern,
    ) -> Budgeted<Role> {
        let (core, around) = (self.core(motion), self.surroundings(motion));
        if !motion.repeats_in(runner, around, &self.far, far)?
            || !self.streams_repeat(runner, motion, near, far)?
        {
            return Ok(Role::Unknown);
        }
        let Some(cells) = list(runner, &crop(&self.far, around))? else {
            return Ok(Role::Unknown);
        };
        let reach = interaction_distance(far.rule());
        let (mut role, margin) = (
            Role::Unknown,
            (around.longer_side() - core.longer_side()) / 2 - 2 * reach,
        );
        // Cuts go between clusters that cannot interact or, failing that, that do not touch.
        for gap in [reach, 1] {
            let clusters = clusters(&cells, gap);
            let inside = |rect: SmallRect, cluster: &[Cell]| {
                cluster.iter().all(|c| rect.contains(c.place()))
            };
            for cut in
                (0..MAX_CUTS).map(|index| core.padded(margin - margin * index / (2 * MAX_CUTS)))
            {
                runner.charge(cells.len() as u64)?;
                let (kept, dropped): (Vec<_>, Vec<_>) =
                    clusters.iter().partition(|c| inside(cut, c));
                if dropped
                    .into_iter()
                    .flatten()
                    .any(|cell| core.contains(cell.place()))
                {
                    role = Role::Wick;
                    break;
                }
                let kept: Vec<Cell> = kept.into_iter().flatten().copied().collect();
                let piece = to_pattern(&kept, &self.far);
                let alone = runner.advance(&piece, motion.period.unsigned_abs())?;
                // A cut through anything active makes cells that the real pattern lacks.
                let moved = around
                    .moved(motion.by)
                    .padded(self.two_periods_at_light_speed(motion));
                let clean = alone.difference(&crop(far, moved)).is_empty();
                if clean && motion.repeats_in(runner, core, &piece, &alone)? {
                    let grew = alone.population() > piece.population();
                    return Ok(if grew {
                        Role::Source(piece)
                    } else {
                        Role::Passive
                    });
                }
            }
        }
        Ok(role)
    }

    /// The least cycle that divides this motion, and with which the engine's surroundings repeat.
    fn least_cycle(
        &self,
        runner: &mut Runner,
        motion: Motion,
        engine: Option<Pattern>,
    ) -> Budgeted<Cycle> {
        let mut far = self.far.clone();
        if let Some(engine) = engine.filter(|_| motion.by == (0, 0)) {
            far = far.difference(&bystanders(runner, &engine, motion.period.unsigned_abs())?);
        }
        let around = self.surroundings(motion);
        let holds = |shorter: &Cycle| match Motion::of(shorter) {
            Some(shorter) => {
                let later = runner.advance(&far, shorter.period.unsigned_abs())?;
                shorter.repeats_in(runner, around, &far, &later)
            }
            None => Ok(false),
        };
        Ok(Cycle::new(motion.period.unsigned_abs(), motion.by)
            .reduced(holds)?
            .0)
    }
}
