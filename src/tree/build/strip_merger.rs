//! Makes a tree from strips of leaves, by merging each two rows of nodes into a row of parents.

use super::builder::Builder;
use crate::error::Result;
use crate::tree::budget::Budget;
use crate::tree::node::{EMPTY, Id, LEAF_LEVEL};
use crate::tree::quadtree::Tree;
use crate::tree::strip::{Piece, Strip};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// About how much memory a strip holds. Its longest column number is at one end or the other.
fn strip_bytes(Strip { pieces }: &Strip<BigInt>) -> usize {
    let ends = pieces.first().into_iter().chain(pieces.last());
    let bits = ends.map(|piece| piece.end.bits()).max().unwrap_or(0);
    pieces.len() * (size_of::<Piece<BigInt>>() + bits as usize / 4)
}

/// The node in a column, after dropping the pieces that end before it.
fn node_at(pieces: &mut &[Piece<BigInt>], column: &BigInt) -> Id {
    while let [first, rest @ ..] = pieces {
        if first.end > *column {
            return if first.start <= *column {
                first.id
            } else {
                EMPTY
            };
        }
        *pieces = rest;
    }
    EMPTY
}

/// The first column after this one that may hold a different node. `node_at` must already have
/// dropped the pieces that end before this column.
fn next_change<'a>(pieces: &'a [Piece<BigInt>], column: &BigInt) -> Option<&'a BigInt> {
    let Piece { start, end, .. } = pieces.first()?;
    Some(if start > column { start } else { end })
}

/// The northern and southern strips that make one row of parents. Either can be empty.
struct Pair {
    /// The row of the parents.
    row: BigInt,
    halves: [Strip<BigInt>; 2],
}

/// Joins strips of leaves, given from the top down, into a tree.
///
/// Like a binary counter, it holds at most one unfinished pair of strips at each level.
#[derive(Default)]
pub(super) struct StripMerger {
    pub(super) builder: Builder,
    pairs: Vec<Option<Pair>>,
    /// The memory that `pairs` holds.
    held_bytes: usize,
}

impl StripMerger {
    /// Adds a strip of leaves below all others. Its cells start at y = row × 32 + 1.
    pub(super) fn push(&mut self, row: BigInt, strip: Strip<BigInt>) {
        let (mut height, mut carry) = (0, Some((row, strip)));
        while let Some((row, strip)) = carry {
            carry = self.pair_up(height, row, strip);
            height += 1;
        }
    }

    /// Adds a strip at one level. If that finishes a pair, returns its row and strip of parents.
    fn pair_up(
        &mut self,
        height: usize,
        row: BigInt,
        strip: Strip<BigInt>,
    ) -> Option<(BigInt, Strip<BigInt>)> {
        if self.pairs.len() == height {
            self.pairs.push(None);
        }
        let (half, parent_row) = (usize::from(row.bit(0)), row >> 1);
        self.held_bytes += strip_bytes(&strip);
        let finished = self.pairs[height].take_if(|pair| pair.row != parent_row);
        let pair = self.pairs[height].get_or_insert_with(|| Pair {
            row: parent_row,
            halves: Default::default(),
        });
        pair.halves[half] = strip;
        finished.map(|pair| (pair.row, self.parents(height, &pair.halves)))
    }

    /// The strip of the nodes whose children are in these two strips.
    fn parents(&mut self, height: usize, halves: &[Strip<BigInt>; 2]) -> Strip<BigInt> {
        self.held_bytes -= halves.iter().map(strip_bytes).sum::<usize>();
        let level = LEAF_LEVEL + 1 + height as u32;
        let [mut north, mut south] = halves.each_ref().map(|strip| &strip.pieces[..]);
        let mut parents = Strip::default();
        let first = [north, south].into_iter().flat_map(<[_]>::first);
        let mut column = first.map(|piece| &piece.start >> 1u32).min();
        while let Some(start) = column {
            let west = &start << 1u32;
            let (nw, sw) = (node_at(&mut north, &west), node_at(&mut south, &west));
            let changes = [north, south].map(|pieces| next_change(pieces, &west));
            let Some(change) = changes.into_iter().flatten().min() else {
                break;
            };
            let (mut end, mut children) = (change >> 1u32, [nw, nw, sw, sw]);
            if end == start {
                // The change falls between the west and east children of one parent.
                children = [
                    nw,
                    node_at(&mut north, change),
                    sw,
                    node_at(&mut south, change),
                ];
                end += 1;
            }
            parents.push(start, end.clone(), self.builder.node(level, children));
            column = Some(end);
        }
        parents
    }

    /// About how much memory is held.
    pub(super) fn bytes(&self) -> usize {
        self.builder.bytes() + self.held_bytes
    }

    /// The tree of every strip. The caller holds `other_bytes` of the budget meanwhile.
    ///
    /// The unfinished pairs are merged from the bottom up, and merging goes on until what is left
    /// touches the origin, which is where a root's four children are.
    pub(super) fn finish(mut self, budget: Budget, other_bytes: usize) -> Result<Tree> {
        let (mut height, mut carried) = (0, Vec::new());
        loop {
            budget.check(self.bytes() + other_bytes)?;
            let pair_up = |(row, strip)| self.pair_up(height, row, strip);
            carried = carried.into_iter().filter_map(pair_up).collect();
            if let Some(pair) = self.pairs.get_mut(height).and_then(Option::take) {
                carried.push((pair.row, self.parents(height, &pair.halves)));
            }
            height += 1;
            if height >= self.pairs.len() {
                let placed = carried.iter().map(|(row, strip)| central_nodes(row, strip));
                if let Some(placed) = placed.collect::<Option<Vec<_>>>() {
                    return Ok(self
                        .builder
                        .assemble(LEAF_LEVEL + height as u32, placed.concat()));
                }
            }
        }
    }
}

/// Each node of a strip with its column and row, if all of them touch the origin.
fn central_nodes(row: &BigInt, strip: &Strip<BigInt>) -> Option<Vec<((i64, i64), Id)>> {
    let row = row.to_i64().filter(|row| (-1..=0).contains(row))?;
    let mut placed = Vec::new();
    for piece in &strip.pieces {
        let start = piece.start.to_i64().filter(|&start| start >= -1)?;
        let end = piece.end.to_i64().filter(|&end| end <= 1)?;
        placed.extend((start..end).map(|column| ((column, row), piece.id)));
    }
    Some(placed)
}
