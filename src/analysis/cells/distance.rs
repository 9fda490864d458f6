//! How far cells can affect each other. Every such distance in the searches comes from here.

use crate::rule::Rule;

/// The most cells along either axis that any change travels in one generation.
pub(crate) fn speed_of_light(rule: &Rule) -> i64 {
    rule.range().into()
}

/// Two cells that are farther apart than this along either axis share no neighbour, so the next
/// generation of each is what it would be without the other.
pub(crate) fn interaction_distance(rule: &Rule) -> i64 {
    2 * speed_of_light(rule)
}

/// The places at most `distance` from this one along both axes, itself included.
pub(crate) fn places_around((x, y): (i64, i64), distance: i64) -> impl Iterator<Item = (i64, i64)> {
    (y - distance..=y + distance)
        .flat_map(move |y| (x - distance..=x + distance).map(move |x| (x, y)))
}
