//! Logarithms of numbers that are too large for floating point.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The base-2 logarithm of a number of any size.
pub(super) fn log2(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    (number >> dropped).to_f64().map_or(0.0, f64::log2) + dropped as f64
}
