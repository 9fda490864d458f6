//! The lines that plainly start a pattern. Detection looks for them, and a reader stops at one.

use super::common::evidence::Evidence;
use super::common::markup::without_markup;
use super::kind::Format;
use super::rle;
use crate::io::text::strip_label;

/// The format whose header this line is.
pub(crate) fn header(line: &[u8]) -> Option<Format> {
    let version = |rest: &[u8], version: &str| rest.trim_ascii().starts_with(version.as_bytes());
    match strip_label(line, "#Life") {
        Some(rest) if version(rest, "1.05") => Some(Format::Life105),
        Some(rest) if version(rest, "1.06") => Some(Format::Life106),
        _ if strip_label(line, "[M2]").is_some() => Some(Format::Macrocell),
        _ if strip_label(line, "#MCell").is_some() => Some(Format::MCell),
        _ => rle::is_header(line).then_some(Format::Rle),
    }
}

/// Whether a line that follows one pattern is plainly the start of another.
pub(crate) fn starts_pattern(line: &[u8]) -> bool {
    let line = without_markup(line);
    header(line).is_some()
        || strip_label(line, "!Name:").is_some()
        || line.contains(&b'$') && rle::evidence(line) == Some(Evidence::Strong)
}
