//! How the view moves from one frame of an animation to the next.

use super::framing::Framing;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

/// How the view moves during an [`Animation`](crate::render::Animation). A window moves with it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Camera {
    /// It stays still.
    #[default]
    Fixed,
    /// It moves as the middle of the pattern's bounds does.
    Centred,
    /// It glides at a steady speed. At that of a spaceship, a whole period loops without a seam.
    Moving {
        /// How far it goes in one period.
        displacement: Point,
        /// The number of generations in a period.
        period: BigUint,
    },
}

impl Camera {
    /// How far the view has moved since the first frame, in units of 1/`steps` of a cell.
    pub(super) fn travel(&self, first: &Pattern, now: &Pattern, steps: u32) -> [BigInt; 2] {
        match self {
            Camera::Fixed => Default::default(),
            Camera::Centred => {
                let doubled_middle =
                    |rect: Rect| [rect.right() + &rect.left, rect.bottom() + rect.top];
                let ends = first
                    .bounds()
                    .map(doubled_middle)
                    .zip(now.bounds().map(doubled_middle));
                ends.map_or_else(Default::default, |(from, to)| {
                    [0, 1].map(|axis| ((&to[axis] - &from[axis]) * steps) >> 1)
                })
            }
            Camera::Moving {
                displacement,
                period,
            } => {
                let [then, now] =
                    [first, now].map(|frame| BigInt::from(frame.generation().clone()));
                let elapsed = (now - then) * steps;
                [&displacement.x, &displacement.y]
                    .map(|far| (far * &elapsed).div_floor(&period.clone().into()))
            }
        }
    }

    /// The first frame's framing, moved to where the camera is by now.
    pub(super) fn framing(&self, opening: &Framing, first: &Pattern, now: &Pattern) -> Framing {
        let mut viewport = opening.viewport.clone();
        viewport.move_by(self.travel(first, now, viewport.pixels_per_cell()));
        let window = opening.window.as_ref().map(|(window, area)| {
            let [right, down] = self.travel(first, now, 1);
            (moved(window, right, down), *area)
        });
        Framing { viewport, window }
    }
}

pub(super) fn moved(rect: &Rect, right: BigInt, down: BigInt) -> Rect {
    Rect {
        left: &rect.left + right,
        top: &rect.top + down,
        ..rect.clone()
    }
}
