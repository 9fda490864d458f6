//! Whether a pattern recurs, after how long, and how far away.
//!
//! There are two ways to find a cycle here, because they serve opposite needs. [`recurrence`] skips
//! most generations, so it finds long periods, but it takes a fingerprint of each one that it
//! visits and must confirm a match by running again. [`stepper`] is for callers that have to see
//! every generation anyway, or that try thousands of tiny patterns. It remembers one pattern and
//! needs no confirmation.

pub(super) mod claim;
pub(super) mod cycle;
pub(super) mod factor;
pub(super) mod fingerprint;
pub(super) mod recurrence;
pub(super) mod shift;
pub(super) mod stepper;
