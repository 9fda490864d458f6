//! PNG files.

use crate::error::Result;
use crate::render::theme::Rgb;
use std::io::{self, Write};

/// Writes a PNG whose pixels are numbers in the palette or, without one, red, green and blue.
pub(crate) fn write_png(
    out: impl Write,
    [width, height]: [u32; 2],
    palette: Option<&[Rgb]>,
    pixels: &[u8],
) -> Result<()> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgb);
    if let Some(palette) = palette {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.as_flattened());
        encoder.set_filter(png::Filter::NoFilter);
    }
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels)?;
        writer.finish()
    });
    written.map_err(|error| match error {
        png::EncodingError::IoError(cause) => cause.into(),
        other => io::Error::other(other).into(),
    })
}
