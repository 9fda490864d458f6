//! Bounded grids: their extent, how their edges join, and their spellings.

mod definition;
mod notation;

pub use definition::{Grid, Topology};
