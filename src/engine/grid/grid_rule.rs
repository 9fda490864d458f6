//! What both ways of advancing a grid need to know of its rule.

use crate::engine::kernel::Kernel;
use crate::rule::{Grid, Rule, Topology};
use num_bigint::BigUint;
use std::sync::Arc;

/// A rule on a grid.
#[derive(Clone)]
pub(super) struct GridRule {
    pub grid: Grid,
    pub kernel: Arc<dyn Kernel>,
    /// The bit planes that hold a cell's state.
    pub depth: usize,
    /// Whether odd generations follow other transitions than even ones.
    pub alternates: bool,
    /// Whether the rule can tell the cells across some edge from an ordinary continuation.
    pub has_seams: bool,
}

impl GridRule {
    pub fn new(rule: &Rule, grid: &Grid, kernel: Arc<dyn Kernel>) -> GridRule {
        GridRule {
            grid: grid.clone(),
            kernel,
            depth: (rule.states() - 1).ilog2() as usize + 1,
            alternates: rule.alternates(),
            has_seams: match grid.topology() {
                Topology::Plane => true,
                Topology::Torus => false,
                _ => !rule.is_isotropic(),
            },
        }
    }

    pub fn is_odd(&self, generation: &BigUint) -> bool {
        self.alternates && generation.bit(0)
    }
}
