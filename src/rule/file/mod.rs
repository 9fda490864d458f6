//! Golly's rule files, which define a rule over a cell and at most its eight neighbours.
//!
//! `definition` finds a file's sections. A `@TABLE` is read by `table`, under its `header`, into a
//! `matcher`, and a `@TREE` is read by `tree`.

mod definition;
mod header;
mod lines;
mod matcher;
mod table;
mod tree;

pub(crate) use definition::FileRule;
pub use definition::RuleFile;
