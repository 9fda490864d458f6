//! Bytes and the machine: files that are replaced whole, and the limits on memory and cores.
//! Nothing here knows what a pattern is.

pub(crate) mod machine;
pub(crate) mod output;
