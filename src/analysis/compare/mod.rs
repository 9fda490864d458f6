//! Whether two patterns are the same, and by what transformation.

pub(super) mod answer;
pub(super) mod fate;
pub(super) mod phase;
pub(super) mod placement;
pub(super) mod question;
