//! How many cells go to a pixel, or pixels to a cell.
//!
//! Places along an axis are measured in *dots*. A cell is `pixels` dots wide and a pixel is `cells`
//! dots wide, so both are whole numbers of dots at every scale. Far out, the edges of pixels keep
//! to those of the tree's nodes at one level, and such a node is called a *unit*. Close up, a unit
//! is a cell.

use crate::geometry::Rect;
use crate::tree::{LEAF_LEVEL, MAX_LEVEL};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};
use std::ops::Range;

/// Far out, a pixel's side keeps this many leading bits: it is 4 to 7 nodes of one level. More
/// would fit a pattern more closely, but visit more nodes for each pixel.
const SCALE_BITS: u64 = 3;
/// The most pixels that a cell's side takes: enough for one cell to fill the largest image.
pub(super) const MAX_PIXELS_PER_CELL: u32 = 1 << 16;
/// A column and a row at which nodes start, at every level of a tree.
pub(super) const NODE_ORIGIN: [u32; 2] = [0, 1];

/// So many cells to so many pixels, along a side. At least one of the two is 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Scale {
    pub cells: BigUint,
    pub pixels: u32,
}

impl Scale {
    pub fn magnified(pixels: u32) -> Scale {
        Scale {
            cells: BigUint::one(),
            pixels: pixels.clamp(1, MAX_PIXELS_PER_CELL),
        }
    }

    /// The closest scale with at least this many cells to a pixel.
    fn reduced(cells: BigUint) -> Scale {
        let rough = Scale { cells, pixels: 1 };
        let unit = BigUint::one() << rough.unit_level();
        Scale {
            cells: rough.cells.next_multiple_of(&unit),
            pixels: 1,
        }
    }

    /// The closest scale at which a rectangle fits in this many pixels.
    pub fn fitting(rect: &Rect, size: [u32; 2]) -> Scale {
        let sides = [&rect.width, &rect.height].map(|side| side.max(&BigUint::one()).clone());
        let cells = [0, 1].map(|axis| sides[axis].div_ceil(&size[axis].into()));
        let [across, down] = [0, 1].map(|axis| size[axis] / &sides[axis]);
        if let Some(pixels @ 1..) = across.min(down).to_u32() {
            return Scale::magnified(pixels);
        }
        let [across, down] = cells;
        let mut scale = Scale::reduced(across.max(down));
        while (0..2).any(|axis| scale.extent(rect)[axis] > size[axis].into()) {
            scale = Scale::reduced(scale.cells + 1u32);
        }
        scale
    }

    /// The level of the squares that a pixel's edge never cuts: 0 (cells), or that of some nodes.
    pub fn unit_level(&self) -> u32 {
        let level = self.cells.bits().saturating_sub(SCALE_BITS) as u32;
        if level < LEAF_LEVEL { 0 } else { level }
    }

    /// The width and height of a rectangle, in pixels.
    pub fn extent(&self, rect: &Rect) -> [BigUint; 2] {
        [0, 1].map(|axis| {
            let dots = self.dots(rect, axis);
            (dots.end - dots.start).magnitude().div_ceil(&self.cells)
        })
    }

    /// The dots that a rectangle covers along an axis, widened to whole units.
    pub fn dots(&self, rect: &Rect, axis: usize) -> Range<BigInt> {
        let (start, side) = [(&rect.left, &rect.width), (&rect.top, &rect.height)][axis];
        let end = (start + BigInt::from(side.clone())) * self.pixels;
        let almost_a_unit = (BigInt::one() << self.unit_level()) - 1;
        self.snap(start * self.pixels, axis)..self.snap(end + almost_a_unit, axis)
    }

    /// The start of the unit that holds a dot.
    pub fn snap(&self, dot: BigInt, axis: usize) -> BigInt {
        let level = self.unit_level();
        (((dot - NODE_ORIGIN[axis]) >> level) << level) + NODE_ORIGIN[axis]
    }

    /// The length of so many pixels, in dots.
    pub fn length(&self, pixels: impl Into<BigInt>) -> BigInt {
        pixels.into() * BigInt::from(self.cells.clone())
    }

    pub fn doubled(&self) -> Scale {
        if self.cells.is_one() {
            return Scale::magnified((self.pixels + 1).next_power_of_two());
        }
        Scale::reduced(BigUint::one() << ((&self.cells - 1u32).bits() - 1))
    }

    pub fn halved(&self) -> Scale {
        if self.pixels > 1 {
            return Scale::magnified(self.pixels.next_power_of_two() / 2);
        }
        Scale::reduced(BigUint::one() << self.cells.bits().min(MAX_LEVEL.into()))
    }
}
