//! What a pattern ends as: the proof that it has come apart into periodic groups of cells, and the
//! count of the objects in them.

pub(super) mod bounded;
pub(super) mod orbit;
pub(super) mod pieces;
pub(super) mod separation;
pub(super) mod tally;
