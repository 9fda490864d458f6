//! Counts that callers pass as any integer type, as the crate's documentation describes.

use crate::error::{Error, Result};
use num_bigint::BigUint;

/// A count as the caller gave it, which may have been negative. A builder's method has no way to
/// fail, so it keeps one of these for the call that does the work to refuse.
#[derive(Clone, Debug)]
pub(crate) struct Count(Option<BigUint>);

impl Count {
    pub(crate) fn new(count: impl TryInto<BigUint>) -> Count {
        Count(count.try_into().ok())
    }

    /// The count, unless it was negative. The error then starts with `what`, such as "a period".
    pub(crate) fn get(&self, what: &str) -> Result<&BigUint> {
        let negative = || Error::input(format!("{what} cannot be negative"));
        self.0.as_ref().ok_or_else(negative)
    }

    /// The count as a number of generations, unless it was negative.
    pub(crate) fn generations(&self) -> Result<&BigUint> {
        self.get("a count of generations")
    }
}
