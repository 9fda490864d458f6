//! JSON: an array of rows of booleans or of 0 and 1, alone or inside an object.
//!
//! `serde_json` holds the grammar. The matrix is drawn as it is parsed, and never held whole.

mod read;
mod visitor;
mod write;

pub(super) use read::{evidence, read};
pub(super) use write::write;
