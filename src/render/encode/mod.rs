//! Pixels and shapes as files, with a module for each format. Nothing here knows what a cell is.

pub(super) mod gif;
pub(super) mod png;
pub(super) mod svg;
