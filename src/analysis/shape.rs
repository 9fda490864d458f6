//! Patterns small enough to list, as sorted lists of cells, and their connected parts.

use super::lab::{Attempt, Lab};
use crate::Pattern;
use crate::tree::leaf;
use crate::tree::{EMPTY, HashMap, Id, LEAF_LEVEL, Plane, Tree};
use num_traits::ToPrimitive;

/// The highest level whose coordinates, and their differences, fit an `i64`.
const HIGHEST_LEVEL: u32 = 62;
/// Cells farther apart than this share no neighbour, so they cannot affect each other's next
/// generation.
pub(super) const REACH: i64 = 2;

/// A cell that is not in state 0. Cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell {
    pub(super) y: i64,
    pub(super) x: i64,
    pub(super) state: u8,
}

impl Cell {
    pub(super) fn place(&self) -> (i64, i64) {
        (self.x, self.y)
    }

    pub(super) fn moved(&self, (dx, dy): (i64, i64)) -> Cell {
        Cell {
            x: self.x + dx,
            y: self.y + dy,
            state: self.state,
        }
    }
}

/// The positions of the bits that are set.
pub(super) fn ones(bits: u32) -> impl Iterator<Item = usize> {
    let nonzero = |bits: u32| (bits != 0).then_some(bits);
    std::iter::successors(nonzero(bits), move |bits| nonzero(bits & (bits - 1)))
        .map(|bits| bits.trailing_zeros() as usize)
}

/// A pattern's population, if it is small enough to list.
fn listable(lab: &Lab, pattern: &Pattern) -> Option<u64> {
    let population = pattern.population().to_u64()?;
    (population <= lab.most_cells && pattern.tree().level() <= HIGHEST_LEVEL).then_some(population)
}

/// Visits every leaf of a listable tree that has cells, with the place of its top-left.
fn each_leaf(tree: &Tree, mut visit: impl FnMut((i64, i64), &[Plane])) {
    let half = 1 << (tree.level() - 1);
    let mut pending: Vec<(u32, Id, i64, i64)> = vec![(tree.level(), tree.root(), -half, 1 - half)];
    while let Some((level, id, x, y)) = pending.pop() {
        if level == LEAF_LEVEL {
            visit((x, y), tree.leaf(id));
            continue;
        }
        let half = 1 << (level - 1);
        for (index, child) in (0..).zip(tree.children(level, id)) {
            if child != EMPTY {
                pending.push((level - 1, child, x + index % 2 * half, y + index / 2 * half));
            }
        }
    }
}

fn list_leaf((left, top): (i64, i64), planes: &[Plane], cells: &mut Vec<Cell>) {
    for (y, row) in leaf::occupied(planes).into_iter().enumerate() {
        cells.extend(ones(row).map(|x| Cell {
            x: left + x as i64,
            y: top + y as i64,
            state: leaf::get(planes, x, y),
        }));
    }
}

/// A pattern's cells in reading order, unless it is too large to list.
pub(super) fn list(lab: &mut Lab, pattern: &Pattern) -> Attempt<Option<Vec<Cell>>> {
    let Some(population) = listable(lab, pattern) else {
        return Ok(None);
    };
    lab.charge(population)?;
    let mut cells = Vec::with_capacity(population as usize);
    each_leaf(pattern.tree(), |at, planes| {
        list_leaf(at, planes, &mut cells)
    });
    cells.sort_unstable();
    Ok(Some(cells))
}

/// These cells, with the rule and generation of another pattern.
pub(super) fn pattern_of(cells: &[Cell], like: &Pattern) -> Pattern {
    like.with_tree(Tree::from_cells(cells.iter().map(|c| (c.x, c.y, c.state))))
}

/// The cells moved so that the first is at (0, 0), and where it was.
pub(super) fn normalized(cells: &[Cell]) -> (Vec<Cell>, (i64, i64)) {
    let (x, y) = cells.first().map_or((0, 0), Cell::place);
    (cells.iter().map(|c| c.moved((-x, -y))).collect(), (x, y))
}

/// The cells that are in one sorted list and not, with the same state, in the other.
pub(super) fn differing<'a>(a: &'a [Cell], b: &'a [Cell]) -> impl Iterator<Item = &'a Cell> {
    let only = |of: &'a [Cell], mut others: &'a [Cell]| {
        of.iter().filter(move |&cell| {
            others = &others[others.iter().take_while(|&other| other < cell).count()..];
            others.first() != Some(cell)
        })
    };
    only(a, b).chain(only(b, a))
}

/// Visits each pair of sorted cells, by index, that are at most `reach` apart on both axes.
pub(super) fn each_near_pair(cells: &[Cell], reach: i64, mut visit: impl FnMut(usize, usize)) {
    for down in 0..=reach {
        let mut first = 0;
        for (index, cell) in cells.iter().enumerate() {
            let row = cell.y + down;
            let left = if down == 0 {
                cell.x + 1
            } else {
                cell.x - reach
            };
            while cells.get(first).is_some_and(|c| (c.y, c.x) < (row, left)) {
                first += 1;
            }
            let near = |&other: &usize| cells[other].y == row && cells[other].x <= cell.x + reach;
            for other in (first..cells.len()).take_while(near) {
                visit(index, other);
            }
        }
    }
}

/// Disjoint sets of the numbers below some count, each named by its least member.
pub(super) struct Sets(Vec<usize>);

impl Sets {
    pub(super) fn new(count: usize) -> Sets {
        Sets((0..count).collect())
    }

    /// The sets of sorted cells that are linked by gaps of at most `reach`.
    pub(super) fn linking(cells: &[Cell], reach: i64) -> Sets {
        let mut sets = Sets::new(cells.len());
        each_near_pair(cells, reach, |a, b| sets.join(a, b));
        sets
    }

    pub(super) fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub(super) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// Sorts cells into their sets, given each one's member, and names each set.
    pub(super) fn split(
        &mut self,
        cells: impl Iterator<Item = (usize, Cell)>,
    ) -> Vec<(usize, Vec<Cell>)> {
        let mut parts = std::collections::BTreeMap::<usize, Vec<Cell>>::new();
        for (member, cell) in cells {
            parts.entry(self.find(member)).or_default().push(cell);
        }
        parts.into_iter().collect()
    }
}

/// The parts of a sorted list whose cells are linked by gaps of at most `reach`.
pub(super) fn clusters(cells: &[Cell], reach: i64) -> Vec<Vec<Cell>> {
    let parts = Sets::linking(cells, reach).split(cells.iter().copied().enumerate());
    parts.into_iter().map(|(_, cells)| cells).collect()
}

/// Every place where a cell has been, over some generations.
#[derive(Default)]
pub(super) struct Envelope(HashMap<(i64, i64), Plane>);

impl Envelope {
    /// Adds a pattern's cells. It gives `false`, and adds none, if there are too many.
    pub(super) fn add(&mut self, lab: &mut Lab, pattern: &Pattern) -> Attempt<bool> {
        if listable(lab, pattern).is_none() || self.0.len() as u64 > lab.most_cells / 8 {
            return Ok(false);
        }
        let mut leaves = 0;
        each_leaf(pattern.tree(), |at, planes| {
            let rows = self.0.entry(at).or_default().iter_mut();
            rows.zip(leaf::occupied(planes))
                .for_each(|(row, cells)| *row |= cells);
            leaves += 1;
        });
        lab.charge(leaves)?;
        Ok(true)
    }

    pub(super) fn area(&self) -> u64 {
        let cells = |plane: &Plane| u64::from(leaf::population(&[*plane]));
        self.0.values().map(cells).sum()
    }

    /// Splits cells that were added into groups that never came within reach of each other, so
    /// that each evolved as it would alone. If the envelope is too large to list, they are one.
    pub(super) fn groups(&self, lab: &mut Lab, cells: &[Cell]) -> Attempt<Vec<Vec<Cell>>> {
        if self.area() > 4 * lab.most_cells {
            return Ok(vec![cells.to_vec()]);
        }
        lab.charge(2 * self.area())?;
        let mut places = Vec::new();
        for (&at, plane) in &self.0 {
            list_leaf(at, &[*plane], &mut places);
        }
        places.sort_unstable();
        let index = |cell: &Cell| places.partition_point(|p| (p.y, p.x) < (cell.y, cell.x));
        let groups = Sets::linking(&places, REACH).split(cells.iter().map(|c| (index(c), *c)));
        Ok(groups.into_iter().map(|(_, cells)| cells).collect())
    }
}
