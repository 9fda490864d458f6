//! Trees moved, turned and cropped, in time that follows the tree and not the cells.

use super::cells::within_leaf;
use super::{Builder, EMPTY, HashMap, Id, LEAF_LEVEL, Plane, Quad, Tree};
use super::{block, corner, descend, grid, leaf, level_covering, padded};
use crate::{Point, Rect, Symmetry};
use num_bigint::BigInt;

/// The memory that one remembered cut or crop takes, with the slack of a table that has just grown.
const DONE_BYTES: usize = 64;

impl Tree {
    pub(crate) fn shifted(&self, by: &Point) -> Tree {
        self.shifted_within(by, usize::MAX).unwrap_or_default()
    }

    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Tree {
        self.transformed_within(symmetry, usize::MAX)
            .unwrap_or_default()
    }

    pub(crate) fn window(&self, window: &Rect) -> Tree {
        self.window_within(window, usize::MAX).unwrap_or_default()
    }

    /// The tree with every cell moved right by `by.x` and down by `by.y`. This and the other
    /// transforms give `None` if they need more than `room` bytes besides this tree.
    pub(crate) fn shifted_within(&self, by: &Point, room: usize) -> Option<Tree> {
        if self.is_empty() || *by == Point::default() {
            return (self.bytes() <= room).then(|| self.clone());
        }
        // The moved root overlaps four aligned squares of its own size, the first at `first`.
        let level = self.level();
        let from = corner(level);
        let first = Point::new((from.x + &by.x) >> level, (from.y - 1 + &by.y) >> level);
        let half = BigInt::from(1) << (level - 1);
        let mut shifter = Shifter {
            tree: self,
            offset: Point::new(&half - &by.x - 1, &half - &by.y - 1),
            builder: Builder::default(),
            done: HashMap::default(),
            room,
        };
        let around = padded([self.root(); 4]);
        let squares = around.map(|quad| shifter.cut(level, quad));
        (!shifter.is_full()).then(|| shifter.builder.place(level, squares, &first))
    }

    /// The tree turned or reflected about cell (0, 0).
    pub(crate) fn transformed_within(&self, symmetry: Symmetry, room: usize) -> Option<Tree> {
        // The turned copy is as large as this tree, and its index may be three quarters as large.
        room.checked_sub(self.bytes() + self.bytes() / 4 * 3)?;
        let (swap, flip_x, flip_y) = symmetry.steps();
        let turn = |&plane: &Plane| {
            let mut plane = if swap { leaf::transposed(plane) } else { plane };
            if flip_y {
                plane.reverse();
            }
            if flip_x {
                plane.map(u32::reverse_bits)
            } else {
                plane
            }
        };
        let rearrange = |[nw, ne, sw, se]: Quad| {
            let turned = if swap {
                [nw, sw, ne, se]
            } else {
                [nw, ne, sw, se]
            };
            std::array::from_fn(|i| turned[i ^ usize::from(flip_x) ^ (usize::from(flip_y) * 2)])
        };
        let mut builder = Builder::default();
        let root = builder.import_with(
            self,
            |planes, out| out.extend(planes.iter().map(turn)),
            rearrange,
        );
        // That turned the root about its own centre, (−½, ½), which belongs where it is mapped.
        let (x, y) = symmetry.map(-1, 1);
        let turned = builder.finish(self.level(), root);
        let by = Point::new((x + 1) / 2, (y - 1) / 2);
        if by == Point::default() {
            return Some(turned);
        }
        turned.shifted_within(&by, room.checked_sub(turned.bytes())?)
    }

    /// The tree with only the cells inside a rectangle.
    pub(crate) fn window_within(&self, window: &Rect, room: usize) -> Option<Tree> {
        let (level, corner) = (self.level(), corner(self.level()));
        let last: BigInt = (BigInt::from(1) << level) - 1;
        let edges = [
            (&window.left - &corner.x).max(BigInt::ZERO),
            (window.right() - &corner.x).min(last.clone()),
            (&window.top - &corner.y).max(BigInt::ZERO),
            (window.bottom() - &corner.y).min(last),
        ];
        if edges[0] > edges[1] || edges[2] > edges[3] {
            return Some(Tree::default());
        }
        let mut cropper = Cropper {
            tree: self,
            edges,
            builder: Builder::default(),
            done: HashMap::default(),
            room,
        };
        let root = cropper.crop(level, self.root(), [true; 4]);
        (!cropper.is_full()).then(|| cropper.builder.finish(level, root))
    }
}

impl Builder {
    /// The tree of a two-by-two block of nodes, the first in this column and row of their level.
    fn place(mut self, mut level: u32, mut squares: Quad, first: &Point) -> Tree {
        // The block is the root once it is at (−1, −1). One level up it is at half the place,
        // so it ends there, or at 0, from where its empty second half can be dropped.
        let top = level + level_covering(&Point::new(first.x.clone(), &first.y + 1));
        for bit in 0..u64::from(top - level) {
            let (x, y) = (usize::from(first.x.bit(bit)), usize::from(first.y.bit(bit)));
            let mut cells = [[EMPTY; 4]; 4];
            for (index, id) in squares.into_iter().enumerate() {
                cells[y + index / 2][x + index % 2] = id;
            }
            level += 1;
            squares = std::array::from_fn(|i| self.node(level, block(&cells, i & 2, i % 2 * 2)));
        }
        let start = |v: &BigInt| -i64::from(*v < BigInt::ZERO);
        let (x, y) = (start(&first.x), start(&first.y));
        let placed = (0..)
            .zip(squares)
            .map(|(i, id)| ((x + i % 2, y + i / 2), id));
        self.assemble(level, placed.collect())
    }
}

struct Shifter<'a> {
    tree: &'a Tree,
    /// One less than how far into a block each cut starts, modulo the side of a node.
    offset: Point,
    builder: Builder,
    done: HashMap<(u32, Quad), Id>,
    room: usize,
}

impl Shifter<'_> {
    /// Once true it stays true, and everything made from then on is meaningless.
    fn is_full(&self) -> bool {
        self.builder.bytes() + self.done.len() * DONE_BYTES > self.room
    }

    /// The node cut from a two-by-two block of nodes of its own level, at the offset.
    fn cut(&mut self, level: u32, quad: Quad) -> Id {
        if quad == [EMPTY; 4] || self.is_full() {
            return EMPTY;
        }
        if let Some(&id) = self.done.get(&(level, quad)) {
            return id;
        }
        let id = if level == LEAF_LEVEL {
            self.cut_leaf(quad)
        } else {
            let cells = grid(quad.map(|id| self.tree.children(level, id)));
            let bit = u64::from(level - 1);
            let (x, y) = (
                usize::from(self.offset.x.bit(bit)),
                usize::from(self.offset.y.bit(bit)),
            );
            let child = |i: usize| self.cut(level - 1, block(&cells, y + i / 2, x + i % 2));
            let children = descend(level, || std::array::from_fn(child));
            self.builder.node(level, children)
        };
        self.done.insert((level, quad), id);
        id
    }

    fn cut_leaf(&mut self, quad: Quad) -> Id {
        let (x, y) = (
            within_leaf(&self.offset.x) + 1,
            within_leaf(&self.offset.y) + 1,
        );
        let leaves = quad.map(|id| self.tree.leaf(id));
        let plane = |index: usize| -> Plane {
            let planes = leaves.map(|planes| leaf::plane(planes, index));
            std::array::from_fn(|row| {
                let (west, row) = ((row + y) / leaf::SIDE * 2, (row + y) % leaf::SIDE);
                ((u64::from(planes[west][row]) | u64::from(planes[west + 1][row]) << leaf::SIDE)
                    >> x) as u32
            })
        };
        let count = leaves.iter().map(|planes| planes.len()).max().unwrap_or(0);
        let planes: Vec<Plane> = (0..count).map(plane).collect();
        self.builder.leaf(&planes)
    }
}

struct Cropper<'a> {
    tree: &'a Tree,
    /// The first and last column, then the first and last row, from the root's top-left.
    edges: [BigInt; 4],
    builder: Builder,
    done: HashMap<(u32, Id, [bool; 4]), Id>,
    room: usize,
}

impl Cropper<'_> {
    /// Once true it stays true, and everything made from then on is meaningless.
    fn is_full(&self) -> bool {
        self.builder.bytes() + self.done.len() * DONE_BYTES > self.room
    }

    /// A node less whatever is beyond the edges that cross it.
    fn crop(&mut self, level: u32, id: Id, crossing: [bool; 4]) -> Id {
        if id == EMPTY || self.is_full() {
            return EMPTY;
        }
        if let Some(&id) = self.done.get(&(level, id, crossing)) {
            return id;
        }
        let cropped = if level == LEAF_LEVEL {
            self.crop_leaf(id, crossing)
        } else {
            let halves = self
                .edges
                .each_ref()
                .map(|edge| usize::from(edge.bit(u64::from(level - 1))));
            let children = self.tree.children(level, id);
            let child = |i: usize| {
                let half = [i % 2, i % 2, i / 2, i / 2];
                let beyond = |e: usize| {
                    if e.is_multiple_of(2) {
                        half[e] < halves[e]
                    } else {
                        half[e] > halves[e]
                    }
                };
                if (0..4).any(|e| crossing[e] && beyond(e)) {
                    return EMPTY;
                }
                let crossing = std::array::from_fn(|e| crossing[e] && half[e] == halves[e]);
                self.crop(level - 1, children[i], crossing)
            };
            let children = descend(level, || std::array::from_fn(child));
            self.builder.node(level, children)
        };
        self.done.insert((level, id, crossing), cropped);
        cropped
    }

    fn crop_leaf(&mut self, id: Id, crossing: [bool; 4]) -> Id {
        const LAST: usize = leaf::SIDE - 1;
        let edge = |e: usize| {
            if crossing[e] {
                within_leaf(&self.edges[e])
            } else {
                e % 2 * LAST
            }
        };
        let (columns, rows) = (
            u32::MAX << edge(0) & u32::MAX >> (LAST - edge(1)),
            edge(2)..=edge(3),
        );
        let crop = |plane: &Plane| {
            std::array::from_fn(|y| {
                if rows.contains(&y) {
                    plane[y] & columns
                } else {
                    0
                }
            })
        };
        let planes: Vec<Plane> = self.tree.leaf(id).iter().map(crop).collect();
        self.builder.leaf(&planes)
    }
}
