//! What a pattern is, or what becomes of it. [`search`] looks for a finding, and [`classify`]
//! turns that into an [`answer`].

pub(super) mod answer;
pub(super) mod classify;
pub(super) mod search;
