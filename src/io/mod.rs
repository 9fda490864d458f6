//! Bytes and the machine. Nothing here knows what a pattern is.
//!
//! Input is a `stream`, which may come out of `gzip` or a `zip`, is decoded as `text`, and is read
//! through a `source` that knows its line and column. Output collects in a `sink`, and goes to an
//! `output` file that is replaced whole. `machine` has the limits on memory and cores.

pub(crate) mod gzip;
pub(crate) mod machine;
pub(crate) mod output;
pub(crate) mod sink;
pub(crate) mod source;
pub(crate) mod stream;
pub(crate) mod text;
pub(crate) mod zip;
