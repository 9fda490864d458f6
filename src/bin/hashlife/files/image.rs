//! What the commands that make images share.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hashlife::render::{Theme, Viewport};
use hashlife::report::short_count;
use std::path::Path;

/// A kind of image file.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ImageFormat {
    Png,
    Svg,
    Gif,
}

impl ImageFormat {
    /// The format that a file's extension names.
    pub fn from_path(path: &Path) -> Option<ImageFormat> {
        ImageFormat::from_str(path.extension()?.to_str()?, true).ok()
    }
}

/// Reads the value of `--theme`.
pub fn theme() -> impl TypedValueParser<Value = Theme> {
    PossibleValuesParser::new(["light", "dark"]).map(|name| match name.as_str() {
        "dark" => Theme::Dark,
        _ => Theme::Light,
    })
}

/// A viewport's scale, in words.
pub fn scale(viewport: &Viewport) -> String {
    match (viewport.cells_per_pixel(), viewport.pixels_per_cell()) {
        (cells, _) if *cells > 1u32.into() => {
            format!("{} cells a pixel", short_count(cells))
        }
        (_, 1) => "1 pixel a cell".into(),
        (_, pixels) => format!("{pixels} pixels a cell"),
    }
}
