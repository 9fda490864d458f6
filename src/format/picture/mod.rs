//! Pictures with a character for each cell: `-` and `X`, `.cells`, and their relatives.

mod marks;
mod read;
mod write;

pub(super) use marks::{evidence, resembles_row};
pub(super) use read::read;
pub(super) use write::{Style, TEXT, draw, write};
