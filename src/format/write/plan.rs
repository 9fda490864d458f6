//! What a format can hold: whether a pattern suits it, how large the output is, and what is lost.

use crate::error::{Error, Reason, Result};
use crate::format::kind::Format;
use crate::format::{json, life, macrocell, picture, rle};
use crate::geometry::Rect;
use crate::io::sink::Sink;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::tree::{Budget, Tree};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use std::io::Write;

/// The most bytes that a format other than macrocell may take, by estimate. A small tree can stand
/// for more cells than any disk holds, and this chosen bound refuses such a pattern at the start.
const MAX_FLAT_BYTES: f64 = (4u64 << 30) as f64;

/// The error for a pattern that is too large to list cell by cell. `how` follows "too large".
pub(super) fn too_many_cells(how: String) -> Error {
    let advice = "save it as macrocell (.mc), or take a part of it";
    Error::limit(format!("the pattern is too large {how}: {advice}")).because(Reason::TooManyCells)
}

/// A pattern that has been found to suit a format.
pub(super) struct Plan<'a> {
    pattern: &'a Pattern,
    format: Format,
    /// The pattern's bounds, unless it is empty or the format has no use for them.
    bounds: Option<Rect>,
}

impl Plan<'_> {
    pub(super) fn new(pattern: &Pattern, format: Format) -> Result<Plan<'_>> {
        let (tree, rule) = (pattern.tree(), pattern.rule());
        let is_many_state = tree.leaves().iter().any(|planes| planes.len() > 1);
        let highest = if is_many_state { tree.max_state() } else { 1 };
        let holds_everything = matches!(format, Format::Rle | Format::Macrocell);
        if u16::from(highest) >= rule.states() {
            return Err(Error::input(format!(
                "the pattern has cells in state {highest}, which its rule {rule} lacks"
            )));
        } else if !holds_everything && is_many_state {
            return Err(Error::input(format!(
                "the {format} format has only live and dead cells, so states up to {highest} \
                 would be lost: use RLE or macrocell"
            )));
        } else if !holds_everything && rule.alternates() && pattern.generation().bit(0) {
            return Err(Error::input(format!(
                "under {rule} an odd generation is stored inverted, and the {format} format \
                 would lose that it is odd: use RLE or macrocell"
            )));
        }
        let bounds = (format != Format::Macrocell)
            .then(|| tree.bounds())
            .flatten();
        if let Some(bounds) = &bounds {
            let bytes = estimate(tree, bounds, format);
            if bytes > MAX_FLAT_BYTES || bytes.is_nan() {
                let size = if bytes.is_finite() {
                    format!("about {bytes:.0e}")
                } else {
                    "over 1e308".to_owned()
                };
                return Err(too_many_cells(format!(
                    "for the {format} format, at {size} bytes where the limit is 4 GiB"
                )));
            }
        }
        Ok(Plan {
            pattern,
            format,
            bounds,
        })
    }

    pub(super) fn write(&self, out: &mut dyn Write, budget: Budget) -> Result<()> {
        let (pattern, bounds, sink) = (self.pattern, self.bounds.as_ref(), &mut Sink::new(out));
        match self.format {
            Format::Macrocell => macrocell::write(pattern, budget, sink),
            Format::Json => json::write(pattern, bounds, budget, sink),
            Format::Text | Format::Cells => {
                picture::write(pattern, bounds, self.format, budget, sink)
            }
            Format::Life105 | Format::Life106 => {
                life::write(pattern, bounds, self.format, budget, sink)
            }
            _ => rle::write(pattern, bounds, budget, sink),
        }?;
        sink.flush()
    }

    /// What the format does not keep of this pattern, as one warning or none.
    pub(super) fn warnings(&self) -> Vec<String> {
        let Plan {
            pattern,
            format,
            bounds,
        } = self;
        let metadata = pattern.metadata();
        let is_picture = matches!(format, Format::Text | Format::Json | Format::Cells);
        let is_bare = matches!(format, Format::Text | Format::Json);
        let is_moved = |bounds: &Rect| !bounds.left.is_zero() || !bounds.top.is_zero();
        let has_counter = matches!(format, Format::Rle | Format::Macrocell);
        let losses = [
            ("the rule", is_picture && *pattern.rule() != Rule::life()),
            (
                "the position",
                is_picture && bounds.as_ref().is_some_and(is_moved),
            ),
            (
                "the generation",
                !has_counter && !pattern.generation().is_zero(),
            ),
            ("the name", is_bare && metadata.name.is_some()),
            ("the author", is_bare && metadata.author.is_some()),
            ("the comments", is_bare && !metadata.comments.is_empty()),
        ];
        let lost: Vec<&str> = losses
            .into_iter()
            .filter(|loss| loss.1)
            .map(|loss| loss.0)
            .collect();
        let list = match &lost[..] {
            [] => return Vec::new(),
            [only] => (*only).to_owned(),
            [others @ .., last] => format!("{} or {last}", others.join(", ")),
        };
        vec![format!("the {format} format does not keep {list}")]
    }
}

/// About how many bytes a pattern takes in a format that lists its cells.
fn estimate(tree: &Tree, bounds: &Rect, format: Format) -> f64 {
    let float = |count: &BigUint| count.to_f64().unwrap_or(f64::INFINITY);
    let digits = |bits: u64| bits as f64 * std::f64::consts::LOG10_2;
    let area = float(&bounds.width) * float(&bounds.height);
    let coordinates = || {
        let ends =
            [&bounds.left, &bounds.right(), &bounds.top, &bounds.bottom()].map(|end| end.bits());
        digits(ends[0].max(ends[1]) + ends[2].max(ends[3])) + 3.0
    };
    match format {
        Format::Text | Format::Cells => area + float(&bounds.height),
        // A cell is at most `false,`, and a row adds its brackets, indentation and line end.
        Format::Json => area * 6.0 + float(&bounds.height) * 5.0,
        Format::Life106 => float(&tree.population()) * coordinates(),
        // This guesses two marks for each live cell, and a `#P` line for every five.
        Format::Life105 => float(&tree.population()) * (2.0 + coordinates() / 5.0),
        // RLE takes at most two bytes for a cell, so a small pattern needs no closer look.
        _ if area < MAX_FLAT_BYTES / 2.0 => area,
        // A run is a tag and a count. The counts are taken to average half the digits of the mean
        // distance between runs.
        _ => {
            let changes = tree.state_changes().max(1.0);
            let mean_gap = digits(bounds.width.bits() + bounds.height.bits()) - changes.log10();
            changes * (1.0 + mean_gap.max(0.0) / 2.0)
        }
    }
}
