//! A rectangle of cells, held whole.

use crate::tree::leaf::{self, BLANK, SIDE};
use crate::tree::{Builder, EMPTY, Id, LEAF_LEVEL, Plane, Tree};

/// Tiles in reading order, each laid out as a tree's leaf is. Cells past the size are dead.
#[derive(Clone, PartialEq, Eq)]
pub struct Board {
    /// The width and height in cells.
    size: [usize; 2],
    /// The width and height in tiles.
    tiles: [usize; 2],
    /// The planes in a tile.
    depth: usize,
    planes: Vec<Plane>,
}

impl Board {
    pub fn new(size: [usize; 2], depth: usize) -> Board {
        let tiles = size.map(|cells| cells.div_ceil(SIDE));
        Board {
            size,
            tiles,
            depth,
            planes: vec![BLANK; tiles[0] * tiles[1] * depth],
        }
    }

    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    pub fn tiles(&self) -> [usize; 2] {
        self.tiles
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The planes of the tile in this column and row. There are none off the board.
    #[inline]
    pub fn tile(&self, column: usize, row: usize) -> &[Plane] {
        if column >= self.tiles[0] || row >= self.tiles[1] {
            return &[];
        }
        &self.planes[(row * self.tiles[0] + column) * self.depth..][..self.depth]
    }

    #[inline]
    pub fn tile_mut(&mut self, column: usize, row: usize) -> &mut [Plane] {
        &mut self.planes[(row * self.tiles[0] + column) * self.depth..][..self.depth]
    }

    /// Replaces a tile with as much of these planes as is on the board.
    #[inline]
    pub fn set_tile(&mut self, column: usize, row: usize, planes: &[Plane]) {
        let columns = u32::MAX >> (SIDE * (column + 1)).saturating_sub(self.size[0]);
        let rows = (self.size[1] - SIDE * row).min(SIDE);
        for (index, plane) in self.tile_mut(column, row).iter_mut().enumerate() {
            *plane = leaf::plane(planes, index).map(|cells| cells & columns);
            plane[rows..].fill(0);
        }
    }

    /// Every row of every plane.
    pub fn words(&self) -> &[u32] {
        self.planes.as_flattened()
    }

    pub fn words_mut(&mut self) -> &mut [u32] {
        self.planes.as_flattened_mut()
    }

    /// Which of the `words` has a cell's first plane. Each further plane is `SIDE` words on.
    pub fn word_of(&self, x: usize, y: usize) -> usize {
        (y / SIDE * self.tiles[0] + x / SIDE) * self.depth * SIDE + y % SIDE
    }

    /// Adds to this board the cells of another, each at the place that `to` gives it, if any.
    pub fn draw(&mut self, from: &Board, to: impl Fn(usize, usize) -> Option<(usize, usize)>) {
        for (index, plane) in from.planes.iter().enumerate() {
            let (tile, bit) = (index / from.depth, index % from.depth);
            let (left, top) = (tile % from.tiles[0] * SIDE, tile / from.tiles[0] * SIDE);
            for (y, mut cells) in (top..).zip(*plane) {
                while cells != 0 {
                    if let Some((x, y)) = to(left + cells.trailing_zeros() as usize, y) {
                        let word = self.word_of(x, y) + bit * SIDE;
                        self.words_mut()[word] |= 1 << (x % SIDE);
                    }
                    cells &= cells - 1;
                }
            }
        }
    }

    /// Replaces the cells with a tree's, which must fit once its cell (0, 1) is the top-left.
    pub fn load(&mut self, tree: &Tree) {
        self.planes.fill(BLANK);
        let south_east = tree.children(tree.level(), tree.root())[3];
        self.load_node(tree, tree.level() - 1, south_east, [0, 0]);
    }

    fn load_node(&mut self, tree: &Tree, level: u32, id: Id, [column, row]: [usize; 2]) {
        if id == EMPTY {
            return;
        }
        if level == LEAF_LEVEL {
            return self.set_tile(column, row, tree.leaf(id));
        }
        for (i, child) in tree.children(level, id).into_iter().enumerate() {
            self.load_node(
                tree,
                level - 1,
                child,
                [column * 2 + i % 2, row * 2 + i / 2],
            );
        }
    }

    /// The cells as a tree, with the top-left at (0, 1).
    pub fn export(&self) -> Tree {
        let mut builder = Builder::default();
        let place = |index: usize| {
            (
                (index % self.tiles[0]) as i64,
                (index / self.tiles[0]) as i64,
            )
        };
        let leaves = self
            .planes
            .chunks(self.depth)
            .map(|planes| builder.leaf(planes));
        let placed = leaves.enumerate().filter(|&(_, id)| id != EMPTY);
        let placed = placed.map(|(index, id)| (place(index), id)).collect();
        builder.assemble(LEAF_LEVEL, placed)
    }
}
