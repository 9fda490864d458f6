//! Writing a pattern.
//!
//! `options` chooses the format and opens the output. `plan` checks, before any byte is written,
//! that the format can hold the pattern, and then runs that format's writer. `display` draws a
//! pattern as a string.

mod display;
mod options;
mod plan;

pub use options::WriteOptions;
