//! Trees made from the cells of others: set operations, edits and changes of state.

use super::build::Builder;
use super::leaf::{self, Plane};
use super::node::{EMPTY, HashMap, Id, LEAF_LEVEL, corner, descend, level_covering, within_leaf};
use super::quadtree::Tree;
use crate::geometry::Point;

/// A way to combine two trees, cell by cell. Where both have a cell, the first's state is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOp {
    Union,
    Intersection,
    Difference,
    Xor,
}

impl SetOp {
    /// Whether a cell stays if it is only in the first, in both, or only in the second.
    fn keeps(self) -> [bool; 3] {
        match self {
            SetOp::Union => [true, true, true],
            SetOp::Intersection => [false, true, false],
            SetOp::Difference => [true, false, false],
            SetOp::Xor => [true, false, true],
        }
    }
}

/// Applies a set operation to two trees that are in one builder.
struct Combiner {
    builder: Builder,
    keeps: [bool; 3],
    memo: HashMap<(u32, Id, Id), Id>,
}

impl Combiner {
    fn combine(&mut self, level: u32, a: Id, b: Id) -> Id {
        let [first, both, second] = self.keeps;
        let kept = |keep: bool, id: Id| if keep { id } else { EMPTY };
        match (a, b) {
            (_, EMPTY) => return kept(first, a),
            (EMPTY, _) => return kept(second, b),
            _ if a == b => return kept(both, a),
            _ => {}
        }
        if let Some(&id) = self.memo.get(&(level, a, b)) {
            return id;
        }
        let id = if level == LEAF_LEVEL {
            self.combine_leaves(a, b)
        } else {
            let (a, b) = (
                self.builder.children(level, a),
                self.builder.children(level, b),
            );
            let children = descend(level, || {
                std::array::from_fn(|i| self.combine(level - 1, a[i], b[i]))
            });
            self.builder.node(level, children)
        };
        self.memo.insert((level, a, b), id);
        id
    }

    fn combine_leaves(&mut self, a: Id, b: Id) -> Id {
        let [first, both, second] = self.keeps.map(|keep| if keep { u32::MAX } else { 0 });
        let (a, b) = (self.builder.planes(a), self.builder.planes(b));
        let (in_a, in_b) = (leaf::occupied(a), leaf::occupied(b));
        let plane = |index: usize| -> Plane {
            let (a, b) = (leaf::plane(a, index), leaf::plane(b, index));
            std::array::from_fn(|y| {
                a[y] & (first & !in_b[y] | both & in_b[y]) | b[y] & second & !in_a[y]
            })
        };
        let planes: Vec<Plane> = (0..a.len().max(b.len())).map(plane).collect();
        self.builder.leaf(&planes)
    }
}

impl Tree {
    pub(crate) fn combined(&self, other: &Tree, op: SetOp) -> Tree {
        let mut builder = Builder::default();
        let level = self.level().max(other.level());
        let [a, b] = [self, other].map(|tree| {
            let root = builder.import(tree);
            builder.expand(tree.level(), root, level)
        });
        let mut combiner = Combiner {
            builder,
            keeps: op.keeps(),
            memo: HashMap::default(),
        };
        let root = combiner.combine(level, a, b);
        combiner.builder.finish(level, root)
    }

    /// The tree with each leaf replaced. `redraw` gets a leaf's planes, and pushes those of the
    /// new leaf onto an empty list. Empty space stays empty.
    pub(crate) fn map_leaves(&self, redraw: impl FnMut(&[Plane], &mut Vec<Plane>)) -> Tree {
        let mut builder = Builder::default();
        let root = builder.import_with(self, redraw, |quad| quad);
        builder.finish(self.level(), root)
    }

    /// The tree with these cells set. Of two at one place, the later wins.
    pub(crate) fn edited<'a>(&self, edits: impl Iterator<Item = (&'a Point, u8)> + Clone) -> Tree {
        let level = edits
            .clone()
            .map(|(at, _)| level_covering(at))
            .fold(self.level(), u32::max);
        let corner = corner(level);
        let offset =
            |(at, state): (&Point, u8)| (Point::new(&at.x - &corner.x, &at.y - &corner.y), state);
        let mut builder = Builder::default();
        let root = builder.import(self);
        let root = builder.expand(self.level(), root, level);
        let root = edit(&mut builder, level, root, edits.map(offset).collect());
        builder.finish(level, root)
    }
}

/// A node with some of its cells set. Their places are measured from the root's top-left.
fn edit(builder: &mut Builder, level: u32, id: Id, edits: Vec<(Point, u8)>) -> Id {
    if edits.is_empty() {
        return id;
    }
    if level == LEAF_LEVEL {
        let mut planes = builder.planes(id).to_vec();
        for (at, state) in edits {
            leaf::set(&mut planes, within_leaf(&at.x), within_leaf(&at.y), state);
        }
        return builder.leaf(&planes);
    }
    let bit = u64::from(level - 1);
    let mut parts: [Vec<(Point, u8)>; 4] = Default::default();
    for (at, state) in edits {
        parts[usize::from(at.y.bit(bit)) * 2 + usize::from(at.x.bit(bit))].push((at, state));
    }
    let mut children = builder.children(level, id);
    for (child, part) in children.iter_mut().zip(parts) {
        *child = descend(level, || edit(builder, level - 1, *child, part));
    }
    builder.node(level, children)
}
