//! Finds the turn, reflection and shift that make one pattern another.

use super::answer::Transformation;
use crate::geometry::{Point, Symmetry};
use crate::pattern::Pattern;
use num_bigint::BigUint;

/// The first of these symmetries that, with a shift, makes one pattern the other.
pub(super) fn placement(
    from: &Pattern,
    to: &Pattern,
    symmetries: &[Symmetry],
) -> Option<Transformation> {
    if from.population() != to.population() {
        return None;
    }
    let corner = |pattern: &Pattern| {
        pattern
            .bounds()
            .map(|b| (b.left, b.top))
            .unwrap_or_default()
    };
    let (left, top) = corner(to);
    symmetries.iter().find_map(|&symmetry| {
        let turned = from.transform(symmetry);
        let (x, y) = corner(&turned);
        let shift = Point::new(&left - x, &top - y);
        (turned.shift(&shift) == *to).then_some(Transformation {
            reversed: false,
            generations: BigUint::ZERO,
            symmetry,
            shift,
        })
    })
}
