//! Chooses the frames and the camera of an animation, so that a periodic pattern loops.

use crate::analysis::{Analyzer, Cycle};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::render::Camera;
use crate::universe::UniverseBuilder;
use num_bigint::BigUint;
use num_integer::Integer;

/// The most frames in a loop that nobody asked for: two minutes at the usual 60 ms a frame.
const MAX_LOOP_FRAMES: u32 = 2000;
/// The frames of an animation that does not loop: about seven seconds.
const DEFAULT_FRAMES: u32 = 120;
/// The longest period that is looked for. The search has no limit on work, so this chosen bound
/// is what keeps it short for a pattern that never recurs.
const MAX_PERIOD: u32 = 100_000;

/// How to animate a pattern. By default, an oscillator or a spaceship loops over its period
/// without a seam. Anything else, or a loop of more than 2,000 frames, gets 120 frames.
///
/// ```
/// use hashlife::Pattern;
/// use hashlife::playback::AnimationOptions;
/// use hashlife::render::{Animation, Picture};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// let plan = AnimationOptions::new().plan(&glider)?;
/// assert_eq!((plan.frames, plan.loops), (4, true));
///
/// let mut gif = Vec::new();
/// Animation::new(Picture::new(), plan.frames)
///     .camera(plan.camera)
///     .write_gif(|frame| glider.advance(&plan.step * frame), &mut gif)?;
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AnimationOptions {
    frames: Option<u32>,
    step: Option<Count>,
    follow: bool,
    engine: UniverseBuilder,
}

/// The frames and the camera that [`AnimationOptions::plan`] chose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimationPlan {
    /// The number of frames.
    pub frames: u32,
    /// The generations from one frame to the next.
    pub step: BigUint,
    /// How the view moves.
    pub camera: Camera,
    /// Whether the frames were chosen to make a loop. They were not if their number was given, or
    /// if no loop was short enough.
    pub loops: bool,
}

impl AnimationOptions {
    /// One generation a frame, for one period if there is a short one.
    pub fn new() -> AnimationOptions {
        AnimationOptions::default()
    }

    /// Makes exactly this many frames. The view then stays still, unless it is told to
    /// [`follow`](Self::follow).
    #[must_use]
    pub fn frames(mut self, frames: u32) -> AnimationOptions {
        self.frames = Some(frames);
        self
    }

    /// Sets the generations from one frame to the next, which must be at least 1.
    #[must_use]
    pub fn step(mut self, generations: impl TryInto<BigUint>) -> AnimationOptions {
        self.step = Some(Count::new(generations));
        self
    }

    /// Moves the view at a spaceship's speed, or with the middle of any other pattern's bounds.
    #[must_use]
    pub fn follow(self, follow: bool) -> AnimationOptions {
        AnimationOptions { follow, ..self }
    }

    /// Sets the memory, threads and cancellation of the search for a period.
    #[must_use]
    pub fn engine(self, engine: UniverseBuilder) -> AnimationOptions {
        AnimationOptions { engine, ..self }
    }

    /// Plans an animation that starts at this pattern, which it runs to look for a period.
    ///
    /// # Errors
    /// If the step is less than 1, or as for [`Analyzer::cycle`].
    pub fn plan(&self, first: &Pattern) -> Result<AnimationPlan> {
        let step = match &self.step {
            Some(step) => step.generations()?.clone(),
            None => 1u32.into(),
        };
        if step == BigUint::ZERO {
            return Err(Error::input("the step must be at least 1"));
        }
        let cycle = self.cycle(first, &step)?;
        let frames_in_loop = |cycle: &Cycle| u32::try_from(&cycle.period / cycle.period.gcd(&step));
        let looping = cycle
            .as_ref()
            .and_then(|cycle| frames_in_loop(cycle).ok())
            .filter(|&frames| self.frames.is_none() && frames <= MAX_LOOP_FRAMES);
        let camera = match cycle {
            Some(Cycle {
                displacement,
                period,
            }) => Camera::Moving {
                displacement,
                period,
            },
            None if self.follow => Camera::Centred,
            None => Camera::Fixed,
        };
        Ok(AnimationPlan {
            frames: self.frames.or(looping).unwrap_or(DEFAULT_FRAMES),
            step,
            camera,
            loops: looping.is_some(),
        })
    }

    /// How the pattern repeats, if that matters to the animation and is quick to find.
    fn cycle(&self, first: &Pattern, step: &BigUint) -> Result<Option<Cycle>> {
        if self.frames.is_some() && !self.follow {
            return Ok(None);
        }
        // Past the longest loop, the search goes no further than the animation would anyway.
        let span = step * self.frames.unwrap_or(DEFAULT_FRAMES);
        let longest = span.clamp(MAX_LOOP_FRAMES.into(), MAX_PERIOD.into());
        let analyzer = Analyzer::new().engine(self.engine.clone());
        analyzer.max_generations(longest).cycle(first)
    }
}
