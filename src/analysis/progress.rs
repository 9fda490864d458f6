//! What a search tells its caller while it runs.

use num_bigint::BigUint;
use std::ops::ControlFlow;

/// A search part of the way through, as [`Analyzer::identify_with`] and its kin report it.
///
/// [`Analyzer::identify_with`]: crate::analysis::Analyzer::identify_with
#[derive(Debug)]
pub struct SearchProgress<'a> {
    pub(super) work: u64,
    pub(super) generation: &'a BigUint,
}

impl SearchProgress<'_> {
    /// The work done so far, which only rises. Its unit can change from one release to the next.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The farthest generation that the search has run anything to, as the pattern counts them.
    /// A search goes back and forth, so it has not looked at every generation before this.
    pub fn generation(&self) -> &BigUint {
        self.generation
    }
}

/// The caller's function, which cancels the search by returning [`ControlFlow::Break`].
pub(super) type Callback<'a> = &'a mut dyn FnMut(&SearchProgress<'_>) -> ControlFlow<()>;
