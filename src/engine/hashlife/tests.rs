//! What cannot be seen through the public interface.

use super::{Engine, Run};
use crate::engine::kernel::{Isa, Kernel, for_rule};
use crate::rule::Rule;
use crate::tree::Tree;
use std::sync::Arc;

/// A rule of range 2, whose generation is two generations of another rule.
struct Twice(Arc<dyn Kernel>);

impl Kernel for Twice {
    fn advance(&self, leaves: &[u64], generations: u32, odd: bool, centre: &mut [u64]) {
        assert!(generations * 2 <= 16, "light would leave the square");
        self.0.advance(leaves, generations * 2, odd, centre);
    }
}

fn advance(mut engine: Engine, cells: &Tree, count: u32) -> Tree {
    engine.load(cells).unwrap();
    let mut run = Run::new(count.into(), false);
    while !run.is_done() {
        run.proceed(&mut engine).unwrap();
    }
    engine.export()
}

/// Under B2/S these cells spread at the speed of light.
#[test]
fn a_longer_range_takes_shorter_strides() {
    let kernel = for_rule(&"B2/S".parse::<Rule>().unwrap(), Isa::best());
    let cells = Tree::from_cells([(0, 0, 1), (1, 0, 1), (3, 1, 1)]);
    for count in [1, 7, 8, 33, 64, 127] {
        let twice = Engine::new(Arc::new(Twice(kernel.clone())), 2, 1 << 30, 1);
        let plain = Engine::new(kernel.clone(), 1, 1 << 30, 1);
        assert!(advance(twice, &cells, count) == advance(plain, &cells, 2 * count));
    }
}
