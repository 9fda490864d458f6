//! The cells of a pattern, as an immutable quadtree in which equal squares are one node.
//!
//! A node of level k is a square of side 2^k. Leaves are level 5. Each level numbers its own
//! nodes, and [`EMPTY`] is empty space at every level.
//!
//! ```text
//!         x →                     A leaf is one plane for each bit of a cell's state.
//!      +----+----+                Row y of a plane is a u32 whose bit x is column x,
//!    y | nw | ne |                so the lowest bit is the leftmost cell.
//!    ↓ +----+----+
//!      | sw | se |                The root's `se` quadrant starts at cell (0, 1), as in a
//!      +----+----+                macrocell file, so those load and save without a shift.
//! ```
//!
//! Every [`Tree`] is canonical (no two nodes of a level are equal), holds only nodes that its
//! root reaches, and has the smallest root that covers its cells. The numbering is arbitrary, so
//! no output may depend on it.

mod builder;
mod cells;
mod combine;
pub(crate) mod leaf;
mod listing;
mod measure;
mod pen;
mod scan;
mod strips;
mod transform;

pub(crate) use builder::Builder;
pub use cells::Cells;
pub(crate) use combine::SetOp;
pub(crate) use leaf::{Leaves, Plane};
pub(crate) use listing::Listing;
pub(crate) use pen::{Budget, Pen, Scatter};
pub(crate) use scan::{Distance, RunSink};

use crate::Point;
use num_bigint::BigInt;

/// A node's number within its level.
pub(crate) type Id = u32;
/// A node's children: `[nw, ne, sw, se]`.
pub(crate) type Quad = [Id; 4];
/// A hash map with a hasher that is fast on small keys, such as nodes.
pub(crate) type HashMap<K, V> = std::collections::HashMap<K, V, ahash::RandomState>;

/// Empty space, at every level.
pub(crate) const EMPTY: Id = 0;
/// The level of a leaf, which is 32 cells square.
pub(crate) const LEAF_LEVEL: u32 = 5;
/// The highest level that a file or a run may reach: room for any count and coordinate.
pub(crate) const MAX_LEVEL: u32 = crate::count::MAX_BITS as u32 + 64;

/// Runs one step of a recursion over levels, on a new stack if this one is running out.
#[inline(always)]
pub(crate) fn descend<T>(level: u32, step: impl FnOnce() -> T) -> T {
    if level.is_multiple_of(32) {
        stacker::maybe_grow(256 << 10, 4 << 20, step)
    } else {
        step()
    }
}

/// The top-left cell of a root of this level.
pub(crate) fn corner(level: u32) -> Point {
    let half = BigInt::from(1) << (level - 1);
    Point::new(-&half, 1 - half)
}

/// The least level at which a root covers the point.
pub(crate) fn level_covering(point: &Point) -> u32 {
    // A negative v needs as many bits as its complement, −v − 1.
    let bits = |v: &BigInt| {
        if *v < BigInt::ZERO {
            (!v).bits()
        } else {
            v.bits()
        }
    };
    let bits = bits(&point.x).max(bits(&(&point.y - 1)));
    (bits as u32 + 1).max(LEAF_LEVEL + 1)
}

/// The sixteen grandchildren of a node, by row and column.
pub(crate) fn grid([nw, ne, sw, se]: [Quad; 4]) -> [[Id; 4]; 4] {
    [
        [nw[0], nw[1], ne[0], ne[1]],
        [nw[2], nw[3], ne[2], ne[3]],
        [sw[0], sw[1], se[0], se[1]],
        [sw[2], sw[3], se[2], se[3]],
    ]
}

/// The grandchildren of a node that has these four at its centre, and empty space around them.
pub(crate) fn padded([nw, ne, sw, se]: Quad) -> [Quad; 4] {
    [[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]]
}

/// The central four of a node's grandchildren, if all the others are empty.
pub(crate) fn unpadded(grandchildren: [Quad; 4]) -> Option<Quad> {
    let centre = std::array::from_fn(|i| grandchildren[i][3 - i]);
    (padded(centre) == grandchildren).then_some(centre)
}

/// The two-by-two block of a grid whose top-left is at this row and column.
#[inline(always)]
pub(crate) fn block<const N: usize>(grid: &[[Id; N]; N], row: usize, column: usize) -> Quad {
    [
        grid[row][column],
        grid[row][column + 1],
        grid[row + 1][column],
        grid[row + 1][column + 1],
    ]
}

/// A set of cells with their states. See the module's notes for its invariants.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    leaves: Leaves,
    /// `levels[i][id]` is a node of level `LEAF_LEVEL + 1 + i`. The last level holds the root.
    levels: Vec<Vec<Quad>>,
}

impl Default for Tree {
    fn default() -> Tree {
        Tree::from_parts(Leaves::default(), vec![vec![[EMPTY; 4]]])
    }
}

impl Tree {
    /// A tree from parts that already keep the invariants. Each level starts with its empty node.
    pub(crate) fn from_parts(leaves: Leaves, levels: Vec<Vec<Quad>>) -> Tree {
        Tree { leaves, levels }
    }

    /// The root's level, which is always above the leaves.
    pub(crate) fn level(&self) -> u32 {
        LEAF_LEVEL + self.levels.len() as u32
    }

    pub(crate) fn root(&self) -> Id {
        self.count(self.level()) as Id - 1
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root() == EMPTY
    }

    /// Every node of a level above the leaves, indexed by id.
    pub(crate) fn nodes(&self, level: u32) -> &[Quad] {
        &self.levels[(level - LEAF_LEVEL - 1) as usize]
    }

    pub(crate) fn children(&self, level: u32, id: Id) -> Quad {
        self.nodes(level)[id as usize]
    }

    pub(crate) fn leaves(&self) -> &Leaves {
        &self.leaves
    }

    /// A leaf's planes, lowest state bit first. The last is never blank, so `EMPTY` has none.
    pub(crate) fn leaf(&self, id: Id) -> &[Plane] {
        self.leaves.get(id)
    }

    /// The number of ids in use at a level, `EMPTY` included.
    pub(crate) fn count(&self, level: u32) -> usize {
        if level == LEAF_LEVEL {
            self.leaves.len()
        } else {
            self.nodes(level).len()
        }
    }

    /// The memory that the tree holds.
    pub(crate) fn bytes(&self) -> usize {
        let level = |nodes: &Vec<Quad>| size_of_val(nodes) + size_of_val(&nodes[..]);
        self.leaves.bytes() + self.levels.iter().map(level).sum::<usize>()
    }
}

impl PartialEq for Tree {
    /// Pairs the nodes of each level, from the roots down.
    fn eq(&self, other: &Tree) -> bool {
        let same_count = |level: u32| self.count(level) == other.count(level);
        if self.level() != other.level() || !(LEAF_LEVEL..=self.level()).all(same_count) {
            return false;
        }
        let mut partners: Vec<Id> = (0..=self.root()).collect();
        for level in (LEAF_LEVEL + 1..=self.level()).rev() {
            let mut below: Vec<Option<Id>> = vec![None; self.count(level - 1)];
            for (ours, &partner) in self.nodes(level).iter().zip(&partners) {
                for (&a, b) in ours.iter().zip(other.children(level, partner)) {
                    if *below[a as usize].get_or_insert(b) != b {
                        return false;
                    }
                }
            }
            partners = below.into_iter().map(Option::unwrap_or_default).collect();
        }
        (0..)
            .zip(partners)
            .all(|(a, b)| self.leaf(a) == other.leaf(b))
    }
}

impl Eq for Tree {}
