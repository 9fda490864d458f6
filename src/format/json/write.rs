//! Writes an array of rows of booleans, one row to a line.

use crate::error::Result;
use crate::format::picture::{self, Style};
use crate::geometry::Rect;
use crate::io::sink::Sink;
use crate::pattern::Pattern;
use crate::tree::Budget;

const STYLE: Style = Style {
    cells: ["false", "true"],
    between_cells: ",",
    between_rows: "],\n  [",
};

pub(crate) fn write(
    pattern: &Pattern,
    bounds: Option<&Rect>,
    budget: Budget,
    sink: &mut Sink,
) -> Result<()> {
    if bounds.is_none() {
        return sink.line("[]");
    }
    sink.put(b"[\n  [")?;
    picture::draw(pattern.tree(), bounds, &STYLE, budget, sink)?;
    sink.line("]\n]")
}
