//! A plot's shapes as a PNG, with smooth edges and a built-in font.

use super::shape::{Align, Label, Place, SIZE, Shape};
use crate::error::Result;
use crate::render::encode::png::write_png;
use crate::render::theme::{Rgb, Theme, mix};
use crate::tree::HashMap;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, RasterizedChar, get_raster};
use std::io::Write;

/// Pixels to a point.
const DENSITY: u32 = 2;
/// Each font, and how many pixels its top is above the label's baseline.
const TEXT: (RasterHeight, i32) = (RasterHeight::Size32, 25);
const EXPONENT: (RasterHeight, i32) = (RasterHeight::Size24, 29);

pub(super) fn write(shapes: &[Shape], theme: Theme, out: impl Write) -> Result<()> {
    let size = SIZE.map(|side| side * DENSITY);
    let mut bitmap = Bitmap {
        size,
        pixels: vec![theme.background(); (size[0] * size[1]) as usize],
    };
    for shape in shapes {
        match shape {
            Shape::Line {
                through,
                width,
                color,
            } => bitmap.stroke(through, width / 2.0, *color),
            Shape::Dot { at, radius, color } => bitmap.stroke(&[*at, *at], *radius, *color),
            Shape::Label(label) => bitmap.print(label, theme.ink()),
        }
    }
    write_png(out, size, None, bitmap.pixels.as_flattened())
}

struct Bitmap {
    size: [u32; 2],
    pixels: Vec<Rgb>,
}

impl Bitmap {
    fn blend(&mut self, [x, y]: [i32; 2], color: Rgb, cover: f32) {
        let [width, height] = self.size.map(|side| side as i32);
        if (0..width).contains(&x) && (0..height).contains(&y) {
            let pixel = &mut self.pixels[(y * width + x) as usize];
            *pixel = mix(*pixel, color, cover);
        }
    }

    /// Paints all that is within a radius of a path.
    fn stroke(&mut self, path: &[Place], radius: f32, color: Rgb) {
        let reach = radius * DENSITY as f32 + 0.5;
        // A pixel near several segments is painted once, as the nearest covers it.
        let mut covers: HashMap<[i32; 2], f32> = HashMap::default();
        for segment in path.windows(2) {
            let [from, to] = [segment[0], segment[1]].map(|end| end.map(|at| at * DENSITY as f32));
            let span = |i: usize| {
                (from[i].min(to[i]) - reach) as i32..=(from[i].max(to[i]) + reach) as i32
            };
            for pixel in span(1).flat_map(|y| span(0).map(move |x| [x, y])) {
                let cover = reach - distance(pixel.map(|at| at as f32 + 0.5), from, to);
                if cover > 0.0 {
                    let most = covers.entry(pixel).or_default();
                    *most = most.max(cover.min(1.0));
                }
            }
        }
        for (pixel, cover) in covers {
            self.blend(pixel, color, cover);
        }
    }

    fn print(&mut self, label: &Label, color: Rgb) {
        let glyphs: Vec<_> = glyphs(&label.text, TEXT)
            .chain(glyphs(&label.exponent, EXPONENT))
            .collect();
        let length: i32 = glyphs.iter().map(|(glyph, _)| glyph.width() as i32).sum();
        let mut pen = match label.align {
            Align::Start => 0,
            Align::Middle | Align::Upward => -length / 2,
            Align::End => -length,
        };
        let [x, y] = label.at.map(|at| (at * DENSITY as f32) as i32);
        for (glyph, rise) in glyphs {
            for (down, row) in (-rise..).zip(glyph.rows()) {
                for (along, &cover) in (pen..).zip(row) {
                    let pixel = match label.align {
                        Align::Upward => [x + down, y - along],
                        _ => [x + along, y + down],
                    };
                    self.blend(pixel, color, f32::from(cover) / 255.0);
                }
            }
            pen += glyph.width() as i32;
        }
    }
}

fn glyphs(
    text: &str,
    (height, rise): (RasterHeight, i32),
) -> impl Iterator<Item = (RasterizedChar, i32)> {
    let glyph = move |c: char| get_raster(c, FontWeight::Regular, height);
    text.chars()
        .filter_map(move |c| Some((glyph(c).or_else(|| glyph('?'))?, rise)))
}

/// How far a point is from a segment.
fn distance(point: Place, from: Place, to: Place) -> f32 {
    let [[x, y], [dx, dy]] = [point, to].map(|end| [end[0] - from[0], end[1] - from[1]]);
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    (x - dx * along).hypot(y - dy * along)
}
