//! Draws a tree from runs of cells in reading order, or from single cells in any order.

use super::cells::within_leaf;
use super::leaf::{BLANK, SIDE};
use super::strips::{Stacker, Strip};
use super::{HashMap, LEAF_LEVEL, Plane, Tree};
use crate::count::MAX_BITS;
use crate::{Error, Point, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// The most memory that reading may hold, in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget(pub(crate) u64);

impl Budget {
    pub(crate) fn check(self, bytes: usize) -> Result<()> {
        if bytes as u64 <= self.0 {
            return Ok(());
        }
        Err(Error::memory(format!(
            "the pattern does not fit in the {:.1} MiB left for it",
            self.0 as f64 / f64::from(1 << 20)
        )))
    }
}

fn check_reach(coordinate: &BigInt) -> Result<()> {
    if coordinate.bits() <= MAX_BITS {
        return Ok(());
    }
    Err(Error::limit(format!(
        "a cell is too far away: coordinates are limited to 2^{MAX_BITS}"
    )))
}

/// How many leaves from the left margin are found by index, and not by hashing.
const NEAR_LEAVES: u64 = 1 << 18;
const NEAR: u64 = NEAR_LEAVES * SIDE as u64;
/// The longest run that is drawn leaf by leaf.
const SHORT_RUN: u64 = 8 * SIDE as u64;

/// One end of a run that covers whole leaves: from this column on, this row is in this state.
struct Edge {
    column: BigUint,
    row: usize,
    state: u8,
}

/// Builds a tree in reading order, holding only one band of 32 rows as cells.
///
/// Columns and rows are counted from the corner of the leaf that holds the first cell.
pub(crate) struct Pen {
    stacker: Stacker,
    budget: Budget,
    /// The column of the first leaf, and the first cell's place in it.
    first_leaf: BigInt,
    margin: u64,
    /// The cursor's column. From `NEAR` on, `x` stays there and `far_x` takes over.
    x: u64,
    far_x: BigUint,
    /// The band, and the cursor's row within it.
    band: BigInt,
    row: usize,
    /// The band's leaves: `planes[bit][slot]`. Slot 0 is never used, and means "no slot".
    planes: Vec<Vec<Plane>>,
    near_slots: Vec<u32>,
    near_columns: Vec<u32>,
    far_slots: HashMap<BigUint, u32>,
    edges: Vec<Edge>,
    /// The memory that the band holds.
    held: usize,
}

impl Pen {
    /// A pen whose first row starts at this cell.
    pub(crate) fn new(origin: &Point, budget: Budget) -> Pen {
        let (margin, y) = (within_leaf(&origin.x) as u64, &origin.y - 1);
        Pen {
            stacker: Stacker::default(),
            budget,
            first_leaf: &origin.x >> LEAF_LEVEL,
            margin,
            x: margin,
            far_x: BigUint::ZERO,
            row: within_leaf(&y),
            band: y >> LEAF_LEVEL,
            planes: vec![vec![BLANK]],
            near_slots: Vec::new(),
            near_columns: Vec::new(),
            far_slots: HashMap::default(),
            edges: Vec::new(),
            held: 0,
        }
    }

    /// Whether the cursor has moved since the row began.
    pub(crate) fn is_mid_row(&self) -> bool {
        self.x != self.margin
    }

    /// Draws a run of cells and moves past it. State 0 only moves.
    #[inline(always)]
    pub(crate) fn run(&mut self, length: u64, state: u8) -> Result<()> {
        let (column, offset) = (self.x as usize / SIDE, self.x % SIDE as u64);
        if state <= 1 && length < NEAR - self.x {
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
        if length > SHORT_RUN || self.x + length >= NEAR {
            return self.long_run(length.into(), state);
        }
        let end = self.x + length;
        while self.x < end {
            let (column, offset) = (self.x / SIDE as u64, self.x % SIDE as u64);
            let length = (end - self.x).min(SIDE as u64 - offset);
            let slot = self.near_slot(column as usize)?;
            self.paint(slot, mask(offset, length), state)?;
            self.x += length;
        }
        Ok(())
    }

    /// Like `run`, for any length.
    pub(crate) fn long_run(&mut self, length: BigUint, state: u8) -> Result<()> {
        let start = match self.x {
            NEAR => std::mem::take(&mut self.far_x),
            x => x.into(),
        };
        let end = &start + length;
        if state != 0 && end > start {
            check_reach(&((&self.first_leaf << LEAF_LEVEL) + BigInt::from(&end - 1u32)))?;
            let low = |x: &BigUint| x.iter_u64_digits().next().unwrap_or(0) % SIDE as u64;
            let (first, from) = (&start >> LEAF_LEVEL, low(&start));
            let (last, to) = (&end >> LEAF_LEVEL, low(&end));
            if first == last {
                self.paint_column(first, mask(from, to - from), state)?;
            } else {
                let second = &first + 1u32;
                self.paint_column(first, u32::MAX << from, state)?;
                if second < last {
                    self.hold(2 * (size_of::<Edge>() + last.bits() as usize / 8))?;
                    for (column, state) in [(second, state), (last.clone(), 0)] {
                        let row = self.row;
                        self.edges.push(Edge { column, row, state });
                    }
                }
                self.paint_column(last, mask(0, to), state)?;
            }
        }
        self.x = end.to_u64().map_or(NEAR, |x| x.min(NEAR));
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
        self.x = self.margin;
        Ok(())
    }

    /// Like `down`, for any distance.
    pub(crate) fn far_down(&mut self, rows: BigUint) -> Result<()> {
        let row = BigInt::from(rows) + self.row;
        if row >= SIDE.into() {
            self.finish_band()?;
            self.band += &row >> LEAF_LEVEL;
        }
        (self.x, self.row) = (self.margin, within_leaf(&row));
        Ok(())
    }

    /// The tree of all that was drawn.
    pub(crate) fn finish(mut self) -> Result<Tree> {
        self.finish_band()?;
        self.stacker.finish(|bytes| self.budget.check(bytes))
    }

    fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held += bytes;
        self.budget.check(self.stacker.bytes() + self.held)
    }

    fn new_slot(&mut self) -> Result<u32> {
        // Each leaf is also sorted, and then held as a piece of a strip.
        self.hold((self.planes.len() + 1) * size_of::<Plane>())?;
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

    fn paint_column(&mut self, column: BigUint, cells: u32, state: u8) -> Result<()> {
        let slot = if let Some(near @ ..NEAR_LEAVES) = column.to_u64() {
            self.near_slot(near as usize)?
        } else if let Some(&slot) = self.far_slots.get(&column) {
            slot
        } else {
            self.hold(size_of::<Plane>() + column.bits() as usize / 2)?;
            let slot = self.new_slot()?;
            self.far_slots.insert(column, slot);
            slot
        };
        self.paint(slot, cells, state)
    }

    fn paint(&mut self, slot: u32, cells: u32, state: u8) -> Result<()> {
        while u32::from(state) >> self.planes.len() != 0 {
            self.hold(size_of_val(&self.planes[0][..]))?;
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
        check_reach(&(&self.band << LEAF_LEVEL))?;
        self.near_columns.sort_unstable();
        self.edges.sort_by(|a, b| a.column.cmp(&b.column));
        let mut far: Vec<(BigUint, u32)> =
            std::mem::take(&mut self.far_slots).into_iter().collect();
        far.sort_unstable();
        let take_slot = |column: u32| std::mem::take(&mut self.near_slots[column as usize]);
        let near = self.near_columns.iter().map(|&column| column.into());
        let near = near.zip(self.near_columns.iter().copied().map(take_slot));
        let mut slots = near.chain(far).peekable();
        let mut edges = self.edges.drain(..).peekable();

        let mut strip = Strip::default();
        // The rows that long runs fill at the sweep's column.
        let mut filled = vec![BLANK; self.planes.len()];
        let mut drawn = filled.clone();
        // Every long run starts after a slot and ends at one.
        while let Some((column, slot)) = slots.next() {
            let mut apply_edges = |up_to: &BigUint, filled: &mut [Plane]| {
                while let Some(edge) = edges.next_if(|edge| edge.column <= *up_to) {
                    for (bit, plane) in filled.iter_mut().enumerate() {
                        plane[edge.row] = u32::MAX * u32::from(edge.state >> bit & 1);
                    }
                }
            };
            apply_edges(&column, &mut filled);
            for ((drawn, filled), planes) in drawn.iter_mut().zip(&filled).zip(&self.planes) {
                *drawn = std::array::from_fn(|y| filled[y] | planes[slot as usize][y]);
            }
            let place = |column: &BigUint| &self.first_leaf + BigInt::from(column.clone());
            let after = &column + 1u32;
            let builder = &mut self.stacker.builder;
            strip.push(place(&column), place(&after), builder.leaf(&drawn));
            if let Some((next, _)) = slots.peek().filter(|(next, _)| *next > after) {
                apply_edges(&after, &mut filled);
                strip.push(place(&after), place(next), builder.leaf(&filled));
            }
            self.budget.check(builder.bytes() + self.held)?;
        }
        self.stacker.push(self.band.clone(), strip);
        self.near_columns.clear();
        self.planes.iter_mut().for_each(|plane| plane.truncate(1));
        self.held = 0;
        self.budget.check(self.stacker.bytes())
    }
}

/// The bits of `length` cells from this one on, all within a leaf.
#[inline(always)]
fn mask(offset: u64, length: u64) -> u32 {
    (((1u64 << length) - 1) << offset) as u32
}

/// Builds a two-state tree from cells in any order.
pub(crate) struct Scatter {
    budget: Budget,
    /// The index in `planes` of the leaf at each row and column.
    slots: HashMap<(BigInt, BigInt), usize>,
    planes: Vec<Plane>,
    held: usize,
}

impl Scatter {
    pub(crate) fn new(budget: Budget) -> Scatter {
        Scatter {
            budget,
            slots: HashMap::default(),
            planes: Vec::new(),
            held: 0,
        }
    }

    /// Brings a cell to life.
    pub(crate) fn set(&mut self, x: &BigInt, y: &BigInt) -> Result<()> {
        let (leaf, column, row) = if let Some((x, y)) = x.to_i32().zip(y.to_i32()) {
            let y = i64::from(y) - 1;
            let leaf = ((y >> LEAF_LEVEL).into(), (x >> LEAF_LEVEL).into());
            (leaf, x as usize % SIDE, y as usize % SIDE)
        } else {
            check_reach(x).and(check_reach(y))?;
            let y: BigInt = y - 1;
            let leaf = (&y >> LEAF_LEVEL, x >> LEAF_LEVEL);
            (leaf, within_leaf(x), within_leaf(&y))
        };
        let slot = *self.slots.entry(leaf).or_insert(self.planes.len());
        if slot == self.planes.len() {
            self.planes.push(BLANK);
            self.held += 3 * size_of::<Plane>() + (x.bits() + y.bits()) as usize / 8;
            self.budget.check(self.held)?;
        }
        self.planes[slot][row] |= 1 << column;
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<Tree> {
        let mut slots: Vec<((BigInt, BigInt), usize)> = self.slots.into_iter().collect();
        slots.sort_unstable();
        let mut stacker = Stacker::default();
        for band in slots.chunk_by(|((a, _), _), ((b, _), _)| a == b) {
            let mut strip = Strip::default();
            for ((_, column), slot) in band {
                let id = stacker.builder.leaf(&[self.planes[*slot]]);
                strip.push(column.clone(), column + 1, id);
            }
            stacker.push(band[0].0.0.clone(), strip);
            self.budget.check(self.held + stacker.bytes())?;
        }
        stacker.finish(|bytes| self.budget.check(self.held + bytes))
    }
}
