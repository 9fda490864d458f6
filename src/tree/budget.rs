//! The limits that building or scanning a tree must keep to: memory, and the size of coordinates.

use crate::count::MAX_BITS;
use crate::error::{Error, Result};
use num_bigint::BigInt;

/// The most memory that reading or writing a pattern may hold, in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget(pub(crate) u64);

impl Default for Budget {
    /// No limit.
    fn default() -> Budget {
        Budget(u64::MAX)
    }
}

impl Budget {
    /// Fails if this many bytes are more than the budget.
    pub(crate) fn check(self, bytes: usize) -> Result<()> {
        if bytes as u64 <= self.0 {
            return Ok(());
        }
        Err(Error::memory(format!(
            "the pattern does not fit in the {:.1} MiB left for it",
            self.0 as f64 / f64::from(1 << 20)
        )))
    }
}

pub(super) fn check_coordinate(coordinate: &BigInt) -> Result<()> {
    if coordinate.bits() <= MAX_BITS {
        return Ok(());
    }
    Err(Error::limit(format!(
        "a cell is too far away: coordinates are limited to 2^{MAX_BITS}"
    )))
}
