//! Which cells fall on which pixels. Places are in the dots and units that `scale` defines.

use super::scale::{NODE_ORIGIN, Scale};
use crate::geometry::{Point, Rect};
use crate::small_rect::SmallRect;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// A rectangle of pixels laid over the plane, at any scale and any distance from the origin.
///
/// Either each cell is a whole number of pixels wide, or each pixel is a whole number of cells.
///
/// ```
/// use hashlife::render::Viewport;
/// use hashlife::{Point, Rect};
///
/// let mut viewport = Viewport::fit(&Rect::new(0, 0, 20u32, 10u32), 80, 40);
/// assert_eq!(viewport.pixels_per_cell(), 4);
/// viewport.pan(40, 0);
/// assert_eq!(viewport.cell_at(0, 0), Point::new(10, 0));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The first dot of the top-left pixel, which is the start of a unit.
    origin: [BigInt; 2],
    scale: Scale,
    size: [u32; 2],
}

impl Viewport {
    /// The closest view of this many pixels that holds the whole rectangle, with it in the middle.
    /// A width or height of 0 counts as 1.
    pub fn fit(rect: &Rect, width: u32, height: u32) -> Viewport {
        let size = [width.max(1), height.max(1)];
        Viewport::centred(rect, Scale::fitting(rect, size), size)
    }

    pub(super) fn centred(rect: &Rect, scale: Scale, size: [u32; 2]) -> Viewport {
        let origin = [0, 1].map(|axis| {
            let dots = scale.dots(rect, axis);
            scale.snap(
                (dots.start + dots.end - scale.length(size[axis]) + 1) >> 1,
                axis,
            )
        });
        Viewport {
            origin,
            scale,
            size,
        }
    }

    /// The number of columns of pixels.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// The number of rows of pixels.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// The side of a pixel in cells, or 1 if cells are larger than pixels.
    pub fn cells_per_pixel(&self) -> &BigUint {
        &self.scale.cells
    }

    /// The side of a cell in pixels, or 1 if pixels are larger than cells.
    pub fn pixels_per_cell(&self) -> u32 {
        self.scale.pixels
    }

    /// The cell at the top-left of the pixel in column `x` and row `y`.
    pub fn cell_at(&self, x: u32, y: u32) -> Point {
        Point::new(self.cell(0, x), self.cell(1, y))
    }

    /// The cells in view, wholly or in part.
    pub fn window(&self) -> Rect {
        let Point { x, y } = self.cell_at(0, 0);
        let side = |axis: usize, first: &BigInt| {
            let end = self.dot(axis, self.size[axis]);
            (end.div_ceil(&self.scale.pixels.into()) - first)
                .into_parts()
                .1
        };
        let (width, height) = (side(0, &x), side(1, &y));
        Rect::new(x, y, width, height)
    }

    /// Moves the view right and down by these numbers of pixels.
    pub fn pan(&mut self, right: i32, down: i32) {
        self.move_by([right, down].map(|pixels| self.scale.length(pixels)));
    }

    /// Changes the number of pixels, keeping the scale and the middle. 0 counts as 1.
    pub fn resize(&mut self, width: u32, height: u32) {
        let size = [width.max(1), height.max(1)];
        let half = |side: u32| i64::from(side / 2);
        self.move_by(
            [0, 1].map(|axis| self.scale.length(half(self.size[axis]) - half(size[axis]))),
        );
        self.size = size;
    }

    /// Magnifies to the next power of two, keeping what is at pixel (`x`, `y`) in place.
    pub fn zoom_in(&mut self, x: u32, y: u32) {
        self.rescale(self.scale.doubled(), [x, y]);
    }

    /// Shrinks to the next power of two, keeping what is at pixel (`x`, `y`) in place.
    pub fn zoom_out(&mut self, x: u32, y: u32) {
        self.rescale(self.scale.halved(), [x, y]);
    }

    fn rescale(&mut self, scale: Scale, about: [u32; 2]) {
        self.origin = [0, 1].map(|axis| {
            // The middle of that pixel, in the old half dots and then in the new dots.
            let middle = self.dot(axis, about[axis]) * 2 + self.scale.length(1);
            let middle = Integer::div_floor(
                &(middle * scale.pixels),
                &BigInt::from(2 * self.scale.pixels),
            );
            scale.snap(
                middle - scale.length(about[axis]) - scale.length(1) / 2,
                axis,
            )
        });
        self.scale = scale;
    }

    /// Moves the view by these numbers of dots.
    pub(super) fn move_by(&mut self, dots: [BigInt; 2]) {
        self.origin = [0, 1].map(|axis| self.scale.snap(&self.origin[axis] + &dots[axis], axis));
    }

    pub(super) fn scale(&self) -> &Scale {
        &self.scale
    }

    /// The first unit in view along an axis, counted from the first column or row of nodes.
    pub(super) fn first_unit(&self, axis: usize) -> BigInt {
        (self.cell(axis, 0) - NODE_ORIGIN[axis]) >> self.scale.unit_level()
    }

    /// How many pixels of the first cell along an axis lie before the view.
    pub(super) fn overhang(&self, axis: usize) -> u32 {
        let hidden = self.origin[axis].mod_floor(&self.scale.pixels.into());
        hidden.to_u32().unwrap_or(0)
    }

    /// The pixels that show any of a rectangle.
    pub(super) fn area(&self, rect: &Rect) -> SmallRect {
        SmallRect::new([0, 1].map(|axis| {
            let (dots, pixel) = (self.scale.dots(rect, axis), self.scale.length(1));
            let start = (dots.start - &self.origin[axis]).div_floor(&pixel);
            let end = (dots.end - &self.origin[axis]).div_ceil(&pixel);
            let clamp = |at: BigInt| at.min(self.size[axis].into()).to_u32().unwrap_or(0);
            clamp(start)..clamp(end)
        }))
    }

    fn dot(&self, axis: usize, pixel: u32) -> BigInt {
        &self.origin[axis] + self.scale.length(pixel)
    }

    fn cell(&self, axis: usize, pixel: u32) -> BigInt {
        self.dot(axis, pixel).div_floor(&self.scale.pixels.into())
    }
}
