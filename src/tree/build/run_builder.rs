//! Makes a tree from runs of cells in reading order.

use super::strip_merger::StripMerger;
use crate::error::Result;
use crate::geometry::Point;
use crate::tree::budget::{Budget, check_coordinate};
use crate::tree::leaf::{BLANK, Plane, SIDE};
use crate::tree::node::{HashMap, LEAF_LEVEL, within_leaf};
use crate::tree::quadtree::Tree;
use crate::tree::strip::Strip;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// How many columns of leaves, from the left, are found by index and not by hashing. It is a
/// chosen bound: it covers patterns up to 8 million cells wide with an index of at most 1 MiB.
const NEAR_LEAVES: u64 = 1 << 18;
const NEAR_CELLS: u64 = NEAR_LEAVES * SIDE as u64;
/// The longest run that is drawn leaf by leaf. A longer one is recorded by its two ends, in
/// constant time but with big integers. Eight leaves is a chosen bound between those two costs.
const MAX_SHORT_RUN: u64 = 8 * SIDE as u64;

/// One end of a run that covers whole leaves: from this column of leaves on, this row of cells is
/// in this state.
struct RunEnd {
    column: BigUint,
    row: usize,
    state: u8,
}

/// Builds a tree from runs of cells in reading order.
///
/// Only the current band, which is one row of leaves, is held as cells. When the cursor leaves a
/// band, its leaves go to a [`StripMerger`]. Columns are counted from the left side of the leaf
/// that holds the first cell.
pub(crate) struct RunBuilder {
    merger: StripMerger,
    budget: Budget,
    /// The column of leaves that holds the first cell, counted from the origin of the plane.
    first_leaf: BigInt,
    /// The column of cells at which every row starts.
    first_x: u64,
    /// The cursor's column. Once it reaches `NEAR_CELLS` it stays there, and `far_x` has the value.
    x: u64,
    far_x: BigUint,
    /// The current band, and the cursor's row within it.
    band: BigInt,
    row: usize,
    /// The band's leaves, as `planes[bit][slot]`. Slot 0 is never used, and means "no slot".
    planes: Vec<Vec<Plane>>,
    /// The slot of each column of leaves below `NEAR_LEAVES`, and the columns that have one.
    near_slots: Vec<u32>,
    near_columns: Vec<u32>,
    /// The slots of the columns from `NEAR_LEAVES` on.
    far_slots: HashMap<BigUint, u32>,
    run_ends: Vec<RunEnd>,
    /// The memory that the band holds.
    held_bytes: usize,
}

impl RunBuilder {
    /// A builder whose first row starts at this cell.
    pub(crate) fn new(origin: &Point, budget: Budget) -> RunBuilder {
        let (first_x, y) = (within_leaf(&origin.x) as u64, &origin.y - 1);
        RunBuilder {
            merger: StripMerger::default(),
            budget,
            first_leaf: &origin.x >> LEAF_LEVEL,
            first_x,
            x: first_x,
            far_x: BigUint::ZERO,
            row: within_leaf(&y),
            band: y >> LEAF_LEVEL,
            planes: vec![vec![BLANK]],
            near_slots: Vec::new(),
            near_columns: Vec::new(),
            far_slots: HashMap::default(),
            run_ends: Vec::new(),
            held_bytes: 0,
        }
    }

    /// Whether the cursor has moved since the row began.
    pub(crate) fn is_mid_row(&self) -> bool {
        self.x != self.first_x
    }

    /// Draws a run of cells and moves past it. State 0 only moves.
    #[inline(always)]
    pub(crate) fn run(&mut self, length: u64, state: u8) -> Result<()> {
        let (column, offset) = (self.x as usize / SIDE, self.x % SIDE as u64);
        if state <= 1 && length < NEAR_CELLS - self.x {
            if state == 0 {
                self.x += length;
                return Ok(());
            }
            if let Some(&slot @ 1..) = self.near_slots.get(column)
                && offset + length <= SIDE as u64
            {
                self.planes[0][slot as usize][self.row % SIDE] |= mask(offset, length);
                self.x += length;
                return Ok(());
            }
        }
        self.run_over_leaves(length, state)
    }

    fn run_over_leaves(&mut self, length: u64, state: u8) -> Result<()> {
        if length > MAX_SHORT_RUN || self.x + length >= NEAR_CELLS {
            return self.long_run(length.into(), state);
        }
        let end = self.x + length;
        while self.x < end {
            let (column, offset) = (self.x / SIDE as u64, self.x % SIDE as u64);
            let length = (end - self.x).min(SIDE as u64 - offset);
            let slot = self.near_slot(column as usize)?;
            self.set_cells(slot, mask(offset, length), state)?;
            self.x += length;
        }
        Ok(())
    }

    /// Like `run`, for any length.
    pub(crate) fn long_run(&mut self, length: BigUint, state: u8) -> Result<()> {
        let start = match self.x {
            NEAR_CELLS => std::mem::take(&mut self.far_x),
            x => x.into(),
        };
        let end = &start + length;
        if state != 0 && end > start {
            check_coordinate(&((&self.first_leaf << LEAF_LEVEL) + BigInt::from(&end - 1u32)))?;
            let low = |x: &BigUint| x.iter_u64_digits().next().unwrap_or(0) % SIDE as u64;
            let (first, from) = (&start >> LEAF_LEVEL, low(&start));
            let (last, to) = (&end >> LEAF_LEVEL, low(&end));
            if first == last {
                self.set_cells_in_column(first, mask(from, to - from), state)?;
            } else {
                let second = &first + 1u32;
                self.set_cells_in_column(first, u32::MAX << from, state)?;
                if second < last {
                    self.reserve(2 * (size_of::<RunEnd>() + last.bits() as usize / 8))?;
                    for (column, state) in [(second, state), (last.clone(), 0)] {
                        let row = self.row;
                        self.run_ends.push(RunEnd { column, row, state });
                    }
                }
                self.set_cells_in_column(last, mask(0, to), state)?;
            }
        }
        self.x = end.to_u64().map_or(NEAR_CELLS, |x| x.min(NEAR_CELLS));
        self.far_x = end;
        Ok(())
    }

    /// Moves to the start of the row this far below.
    #[inline]
    pub(crate) fn down(&mut self, rows: u64) -> Result<()> {
        if rows >= (SIDE - self.row) as u64 {
            return self.far_down(rows.into());
        }
        self.row += rows as usize;
        self.x = self.first_x;
        Ok(())
    }

    /// Like `down`, for any distance.
    pub(crate) fn far_down(&mut self, rows: BigUint) -> Result<()> {
        let row = BigInt::from(rows) + self.row;
        if row >= SIDE.into() {
            self.finish_band()?;
            self.band += &row >> LEAF_LEVEL;
        }
        (self.x, self.row) = (self.first_x, within_leaf(&row));
        Ok(())
    }

    /// The tree of all that was drawn.
    pub(crate) fn finish(mut self) -> Result<Tree> {
        self.finish_band()?;
        self.merger.finish(self.budget, 0)
    }

    /// Counts more memory for the band against the budget.
    fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.held_bytes += bytes;
        self.budget.check(self.merger.bytes() + self.held_bytes)
    }

    fn new_slot(&mut self) -> Result<u32> {
        // The extra plane's worth covers the leaf's entries in the sorted list and in the strip.
        self.reserve((self.planes.len() + 1) * size_of::<Plane>())?;
        self.planes.iter_mut().for_each(|plane| plane.push(BLANK));
        Ok(self.planes[0].len() as u32 - 1)
    }

    fn near_slot(&mut self, column: usize) -> Result<u32> {
        if self.near_slots.len() <= column {
            self.near_slots.resize(column + 1, 0);
        }
        if self.near_slots[column] == 0 {
            self.near_slots[column] = self.new_slot()?;
            self.near_columns.push(column as u32);
        }
        Ok(self.near_slots[column])
    }

    fn set_cells_in_column(&mut self, column: BigUint, cells: u32, state: u8) -> Result<()> {
        let slot = if let Some(near @ ..NEAR_LEAVES) = column.to_u64() {
            self.near_slot(near as usize)?
        } else if let Some(&slot) = self.far_slots.get(&column) {
            slot
        } else {
            self.reserve(size_of::<Plane>() + column.bits() as usize / 2)?;
            let slot = self.new_slot()?;
            self.far_slots.insert(column, slot);
            slot
        };
        self.set_cells(slot, cells, state)
    }

    /// Gives this state to the cells of the current row whose bits are set in `cells`.
    fn set_cells(&mut self, slot: u32, cells: u32, state: u8) -> Result<()> {
        while u32::from(state) >> self.planes.len() != 0 {
            self.reserve(size_of_val(&self.planes[0][..]))?;
            self.planes.push(vec![BLANK; self.planes[0].len()]);
        }
        for (bit, plane) in self.planes.iter_mut().enumerate() {
            plane[slot as usize][self.row] |= cells * u32::from(state >> bit & 1);
        }
        Ok(())
    }

    /// Turns the band into a strip of leaves, sweeping from left to right.
    fn finish_band(&mut self) -> Result<()> {
        if self.planes[0].len() == 1 {
            return Ok(());
        }
        check_coordinate(&(&self.band << LEAF_LEVEL))?;
        self.near_columns.sort_unstable();
        self.run_ends.sort_by(|a, b| a.column.cmp(&b.column));
        let mut far: Vec<(BigUint, u32)> =
            std::mem::take(&mut self.far_slots).into_iter().collect();
        far.sort_unstable();
        let take_slot = |column: u32| std::mem::take(&mut self.near_slots[column as usize]);
        let near = self.near_columns.iter().map(|&column| column.into());
        let near = near.zip(self.near_columns.iter().copied().map(take_slot));
        let mut slots = near.chain(far).peekable();
        let mut run_ends = self.run_ends.drain(..).peekable();

        let mut strip = Strip::default();
        // The leaf that the long runs alone would make at the column that the sweep has reached.
        let mut filled = vec![BLANK; self.planes.len()];
        let mut drawn = filled.clone();
        // A long run's first and last leaves have slots, and its two `RunEnd`s lie between them.
        // So all the leaves between two neighbouring slots are alike, and make one piece.
        while let Some((column, slot)) = slots.next() {
            let mut apply_run_ends = |up_to: &BigUint, filled: &mut [Plane]| {
                while let Some(end) = run_ends.next_if(|end| end.column <= *up_to) {
                    for (bit, plane) in filled.iter_mut().enumerate() {
                        plane[end.row] = u32::MAX * u32::from(end.state >> bit & 1);
                    }
                }
            };
            apply_run_ends(&column, &mut filled);
            for ((drawn, filled), planes) in drawn.iter_mut().zip(&filled).zip(&self.planes) {
                *drawn = std::array::from_fn(|y| filled[y] | planes[slot as usize][y]);
            }
            let place = |column: &BigUint| &self.first_leaf + BigInt::from(column.clone());
            let after = &column + 1u32;
            let builder = &mut self.merger.builder;
            strip.push(place(&column), place(&after), builder.leaf(&drawn));
            if let Some((next, _)) = slots.peek().filter(|(next, _)| *next > after) {
                apply_run_ends(&after, &mut filled);
                strip.push(place(&after), place(next), builder.leaf(&filled));
            }
            self.budget.check(builder.bytes() + self.held_bytes)?;
        }
        self.merger.push(self.band.clone(), strip);
        self.near_columns.clear();
        self.planes.iter_mut().for_each(|plane| plane.truncate(1));
        self.held_bytes = 0;
        self.budget.check(self.merger.bytes())
    }
}

/// The bits of `length` cells from this one on, all within a leaf.
#[inline(always)]
fn mask(offset: u64, length: u64) -> u32 {
    (((1u64 << length) - 1) << offset) as u32
}
