//! The numbered nodes of a macrocell file, parsed one line at a time.

use super::TILE_LEVEL;
use crate::tree::leaf::{self, BLANK};
use crate::tree::{Budget, EMPTY, Id, LEAF_LEVEL, MAX_LEVEL, NodeList, Plane, Quad, Tree};
use crate::{Error, Result};

/// More than any line of a node needs.
pub(super) const LINE: usize = 256;

/// A line of the file, packed as its level, whether another line uses it, and its value.
///
/// The value is 0 for empty space. Otherwise it is four states at level 1, an index into `quads`
/// at levels 2 and 4, an index into `tiles` at level 3, and a listing's id from there up.
#[derive(Clone, Copy)]
struct Node {
    level_and_use: u32,
    value: u32,
}

impl Node {
    fn level(self) -> u32 {
        self.level_and_use >> 1
    }

    fn is_stray(self) -> bool {
        self.level_and_use & 1 == 0 && self.value != EMPTY
    }
}

/// What is wrong with a line, and how far into it.
pub(super) enum Fault {
    Expected(usize, &'static str),
    Invalid(usize, Error),
}

pub(super) struct Nodes {
    listing: NodeList,
    nodes: Vec<Node>,
    quads: Vec<Quad>,
    /// One bit of the states in an 8×8 square. Multi-state squares have 8 tiles in a row.
    tiles: Vec<u64>,
    /// Whether the tiles are of many states, once the first line has shown it.
    is_multi_state: Option<bool>,
    highest_state: u8,
}

/// The number that follows any blanks from this offset, and the offset after it.
#[inline(always)]
fn number(text: &[u8], start: usize) -> Option<(u32, usize)> {
    // One space and up to seven digits are read as one word, since their count is unpredictable.
    if let Some([b' ', digits @ ..]) = text[start..].first_chunk::<9>() {
        const ONES: u64 = u64::MAX / 255;
        let word = u64::from_le_bytes(*digits) ^ (ONES * u64::from(b'0'));
        let others = (word | word.wrapping_add(ONES * 6)) & (ONES * 0xf0);
        if let count @ 1..8 = others.trailing_zeros() / 8 {
            let word = word << (64 - 8 * count);
            let pairs = (word * 10 + (word >> 8)) & 0x00ff_00ff_00ff_00ff;
            let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
            let value = fours as u32 * 10_000 + (fours >> 32) as u32;
            return Some((value, start + 1 + count as usize));
        }
    }
    any_number(text, start)
}

#[inline]
fn any_number(text: &[u8], start: usize) -> Option<(u32, usize)> {
    let start = after_blanks(text, start);
    let (mut value, mut end) = (0u32, start);
    while let Some(digit @ 0..=9) = text.get(end).map(|byte| byte.wrapping_sub(b'0')) {
        value = value.saturating_mul(10).saturating_add(digit.into());
        end += 1;
    }
    (end > start).then_some((value, end))
}

fn after_blanks(text: &[u8], start: usize) -> usize {
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
    start + text[start..].iter().take_while(is_blank).count()
}

/// The cells of a line such as `.*$..*$***$`, and its length.
#[inline(always)]
fn tile(text: &[u8]) -> Result<(u64, usize), Fault> {
    // The only branch is the one that ends the line: which mark comes next is unpredictable.
    let (mut cells, mut next, mut row_end) = (0u64, 0u32, 8);
    for (offset, &byte) in text.iter().enumerate() {
        let (is_alive, ends_row) = (byte == b'*', byte == b'$');
        let is_mark = MARKS[usize::from(byte)];
        if !is_mark | (next >= row_end + u32::from(ends_row)) | (row_end > 64) {
            return match (is_mark, row_end) {
                (false, _) => Ok((cells, offset)),
                (_, ..=64) => Err(Fault::Expected(offset, "$, since a leaf is 8 cells wide")),
                _ => Err(Fault::Expected(
                    offset,
                    "the end of the line, since a leaf has 8 rows",
                )),
            };
        }
        cells |= u64::from(is_alive).wrapping_shl(next);
        next = std::hint::select_unpredictable(ends_row, row_end, next + 1);
        row_end += 8 * u32::from(ends_row);
    }
    Ok((cells, text.len()))
}

/// Which bytes a leaf is drawn with.
const MARKS: [bool; 256] = {
    let mut marks = [false; 256];
    (
        marks[b'.' as usize],
        marks[b'*' as usize],
        marks[b'$' as usize],
    ) = (true, true, true);
    marks
};

/// The rows of four tiles that stand from left to right.
#[inline(always)]
fn side_by_side([a, b, c, d]: [u64; 4]) -> [u32; 8] {
    // Pairs each field of `left` with that of `right`: the even fields, then the odd ones.
    let zip = |left: u64, right: u64, width: u32, even: u64| {
        (
            left & even | (right & even) << width,
            left >> width & even | right & !even,
        )
    };
    let (west_even, west_odd) = zip(a, b, 8, 0x00ff_00ff_00ff_00ff);
    let (east_even, east_odd) = zip(c, d, 8, 0x00ff_00ff_00ff_00ff);
    let (zero, two) = zip(west_even, east_even, 16, 0x0000_ffff_0000_ffff);
    let (one, three) = zip(west_odd, east_odd, 16, 0x0000_ffff_0000_ffff);
    std::array::from_fn(|y| ([zero, one, two, three][y % 4] >> (y / 4 * 32)) as u32)
}

impl Nodes {
    pub(super) fn new() -> Nodes {
        Nodes {
            listing: NodeList::default(),
            nodes: vec![Node {
                level_and_use: 1,
                value: EMPTY,
            }],
            quads: vec![[EMPTY; 4]],
            tiles: vec![0],
            is_multi_state: None,
            highest_state: 1,
        }
    }

    /// The highest state so far, or 1.
    pub(super) fn highest_state(&self) -> u8 {
        self.highest_state
    }

    /// Adds the node that starts this text, and returns its length.
    #[inline(always)]
    pub(super) fn add(&mut self, text: &[u8]) -> Result<usize, Fault> {
        // No node can be taken for a shorter one because the text at hand ends.
        let text = &text[..text.len().min(LINE - 1)];
        let Some((level, mut end)) = any_number(text, 0) else {
            let (cells, length) = tile(text)?;
            self.use_leaves(false)?;
            let value = if cells == 0 {
                EMPTY
            } else {
                self.tiles.len() as u32
            };
            self.tiles.push(cells);
            self.push(TILE_LEVEL, value)?;
            return Ok(length);
        };
        if !(1..=MAX_LEVEL).contains(&level) {
            return Err(bad_level(level));
        }
        let mut children = [EMPTY; 4];
        for child in &mut children {
            let start = end;
            let expected = |what| Fault::Expected(after_blanks(text, start), what);
            let value;
            (value, end) =
                number(text, start).ok_or_else(|| expected("four numbers after the level"))?;
            *child = match self.nodes.get_mut(value as usize) {
                _ if level == 1 && value > 255 => return Err(expected("a state from 0 to 255")),
                _ if level == 1 => value,
                Some(node)
                    if node.level()
                        == std::hint::select_unpredictable(value == 0, 0, level - 1) =>
                {
                    node.level_and_use |= 1;
                    node.value
                }
                _ => return Err(self.bad_child(level, value, after_blanks(text, start))),
            };
        }
        let value = self.join(level, children)?;
        self.push(level, value)?;
        Ok(end)
    }

    fn push(&mut self, level: u32, value: u32) -> Result<(), Fault> {
        if self.nodes.len().max(self.tiles.len()) >= (u32::MAX - 8) as usize {
            return Err(Fault::Invalid(
                0,
                Error::limit("the file has more than 2^32 nodes"),
            ));
        }
        self.nodes.push(Node {
            level_and_use: level << 1,
            value,
        });
        Ok(())
    }

    /// Records which kind of leaf the file has.
    fn use_leaves(&mut self, is_multi_state: bool) -> Result<(), Fault> {
        if *self.is_multi_state.get_or_insert(is_multi_state) == is_multi_state {
            return Ok(());
        }
        Err(Fault::Expected(
            0,
            "one kind of leaf in a file: 8×8 pictures or nodes of level 1",
        ))
    }

    #[cold]
    fn bad_child(&self, level: u32, child: u32, offset: usize) -> Fault {
        let number = self.nodes.len();
        let message = match self.nodes.get(child as usize) {
            None if child == u32::MAX => return Fault::Expected(offset, "an earlier node"),
            None => format!("node {number} refers to node {child}, expected an earlier node"),
            Some(node) => format!(
                "node {number} of level {level} refers to node {child} of level {}, expected level {}",
                node.level(),
                level - 1
            ),
        };
        Fault::Invalid(offset, Error::input(message))
    }

    /// The value of a node, given those of its children.
    #[inline(always)]
    fn join(&mut self, level: u32, children: Quad) -> Result<u32, Fault> {
        Ok(match level {
            _ if children == [EMPTY; 4] => EMPTY,
            1 => {
                self.use_leaves(true)?;
                let states = children.map(|state| state as u8);
                self.highest_state = states.into_iter().fold(self.highest_state, u8::max);
                u32::from_le_bytes(states)
            }
            TILE_LEVEL => {
                let tiles = self.tiles_of(children);
                self.tiles.extend(tiles);
                (self.tiles.len() - tiles.len()) as u32
            }
            2 | 4 => {
                self.quads.push(children);
                self.quads.len() as u32 - 1
            }
            LEAF_LEVEL => self.leaf(children),
            _ => self.listing.node(level, children),
        })
    }

    /// The tiles of a square whose children are of level 2.
    fn tiles_of(&self, children: Quad) -> [u64; 8] {
        let mut tiles = [0; 8];
        for (outer, child) in children.into_iter().enumerate() {
            for (middle, states) in self.quads[child as usize].into_iter().enumerate() {
                for (inner, state) in states.to_le_bytes().into_iter().enumerate() {
                    let x = outer % 2 * 4 + middle % 2 * 2 + inner % 2;
                    let y = outer / 2 * 4 + middle / 2 * 2 + inner / 2;
                    for (bit, tile) in tiles.iter_mut().enumerate() {
                        *tile |= u64::from(state >> bit & 1) << (y * 8 + x);
                    }
                }
            }
        }
        tiles
    }

    /// The leaf whose children are of level 4.
    fn leaf(&mut self, children: Quad) -> Id {
        let plane = |bit: u32| {
            let tile = |index: u32| self.tiles[(index + bit * u32::from(index != EMPTY)) as usize];
            let mut plane: Plane = BLANK;
            for (band, rows) in plane.chunks_exact_mut(8).enumerate() {
                let west = &self.quads[children[band & 2] as usize][band % 2 * 2..];
                let east = &self.quads[children[(band & 2) + 1] as usize][band % 2 * 2..];
                rows.copy_from_slice(&side_by_side([
                    tile(west[0]),
                    tile(west[1]),
                    tile(east[0]),
                    tile(east[1]),
                ]));
            }
            plane
        };
        match self.highest_state.ilog2() {
            0 => self.listing.leaf(&[plane(0)]),
            top => self
                .listing
                .leaf(&(0..=top).map(plane).collect::<Vec<Plane>>()),
        }
    }

    /// About how much memory is held.
    pub(super) fn bytes(&self) -> usize {
        self.listing.bytes()
            + size_of_val(&self.nodes[..])
            + size_of_val(&self.quads[..])
            + size_of_val(&self.tiles[..])
    }

    /// The number and level of the largest node, other than the last, that no node uses.
    pub(super) fn highest_stray(&self) -> Option<(usize, u32)> {
        let others = self.nodes[..self.nodes.len() - 1].iter().enumerate();
        let strays = others.filter(|(_, node)| node.is_stray());
        strays
            .map(|(number, node)| (number, node.level()))
            .max_by_key(|stray| stray.1)
    }

    pub(super) fn root_level(&self) -> u32 {
        self.nodes[self.nodes.len() - 1].level()
    }

    /// The tree under the last node.
    pub(super) fn finish(mut self, is_all_used: bool, budget: Budget) -> Result<Tree> {
        let (root, level) = (self.nodes[self.nodes.len() - 1], self.root_level());
        if root.value == EMPTY {
            return Ok(Tree::default());
        } else if level > LEAF_LEVEL {
            let listing = std::mem::take(&mut self.listing);
            drop(self);
            return listing.finish(level, is_all_used, budget);
        }
        // A root smaller than the tree's least goes in the corner of a leaf, and is then centred.
        let grow = |value, level| self.join(level, [value, 0, 0, 0]).unwrap_or(EMPTY);
        let id = (level + 1..=LEAF_LEVEL).fold(root.value, grow);
        let (planes, side) = (self.listing.planes(id), 1 << level);
        Ok(Tree::from_cells((0..side * side).map(|index| {
            let (x, y) = (index % side, index / side);
            (
                x - side / 2,
                y + 1 - side / 2,
                leaf::get(planes, x as usize, y as usize),
            )
        })))
    }
}

#[cold]
fn bad_level(level: u32) -> Fault {
    match level {
        0 => Fault::Expected(0, "a level of 1 or more"),
        _ => Fault::Invalid(
            0,
            Error::limit(format!(
                "the tree is too deep: the limit is {MAX_LEVEL} levels"
            )),
        ),
    }
}
