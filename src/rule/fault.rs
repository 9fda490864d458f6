//! Faults in the spelling of a rule or a grid, and the helpers for parsers that report them.

use crate::error::Error;
use nom::Parser;

/// The most characters of a rule that an error shows: enough for a `MAP` rule and a grid.
const MAX_SHOWN: usize = 120;

/// Why some text is not a rule or a grid.
pub(super) struct Fault<'a> {
    /// The text from the place of the fault to the end.
    pub(super) at: &'a str,
    pub(super) error: Error,
}

impl Fault<'_> {
    /// How many characters come before the fault, in the text that was parsed.
    pub(super) fn offset_in(&self, text: &str) -> usize {
        text[..text.len() - self.at.len()].chars().count()
    }
}

pub(super) type Parsed<'a, T> = Result<T, Fault<'a>>;

pub(super) fn fault<T>(at: &str, cause: impl Into<String>) -> Parsed<'_, T> {
    let error = Error::input(cause);
    Err(Fault { at, error })
}

pub(super) fn unexpected<'a, T>(at: &'a str, expected: &str) -> Parsed<'a, T> {
    match at.chars().next() {
        Some(found) => fault(at, format!("found {found:?}, expected {expected}")),
        None => fault(at, format!("expected {expected}")),
    }
}

/// Runs a parser, and moves `text` past what it took if it matches.
pub(super) fn take<'a, T>(
    text: &mut &'a str,
    mut parser: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
) -> Option<T> {
    let (rest, value) = parser.parse(text).ok()?;
    *text = rest;
    Some(value)
}

/// The text in quotes, with control characters escaped and a long end left off.
pub(super) fn quoted(text: &str) -> String {
    let (shown, more) = match text.char_indices().nth(MAX_SHOWN) {
        Some((end, _)) => (&text[..end], "…"),
        None => (text, ""),
    };
    format!("{shown:?}{more}")
}
