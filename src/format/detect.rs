//! Finds where a pattern starts in some text, and which format it is in.
//!
//! A header settles the matter. Without one, the text must look wholly like one format: nothing
//! is a picture merely because it is nothing else.

use super::draft::{Draft, after_label};
use super::source::{Place, Source, WINDOW};
use super::syntax::{first_line, is_spent, margin, only_pair, quoted, wrapper};
use super::{Format, apgcode, picture, rle};
use crate::{Error, Result};

/// The most lines of other text that may come before a pattern.
const MAX_PROSE_LINES: usize = 1000;
/// The most comments that may come before a picture that starts with a `#` for a live cell.
const MAX_BANNER_LINES: usize = 100;

/// What came before a pattern's header or first cells.
#[derive(Default)]
pub(super) struct Preamble {
    /// The lines that start with `#` or `!`, whose meaning depends on the format.
    pub(super) comments: Vec<(Vec<u8>, Place)>,
    /// The blank lines since the last line of any other kind.
    pub(super) blank_lines: u64,
    /// The first line that is no part of any format.
    prose: Option<(Vec<u8>, Place)>,
    /// How many such lines, and forum tags, were skipped.
    skipped: usize,
    /// Whether a header has been seen further on.
    has_header: bool,
}

/// The format whose header this line is.
fn header(line: &[u8]) -> Option<Format> {
    let version = |rest: &[u8], version: &str| rest.trim_ascii().starts_with(version.as_bytes());
    match after_label(line, "#Life") {
        Some(rest) if version(rest, "1.05") => Some(Format::Life105),
        Some(rest) if version(rest, "1.06") => Some(Format::Life106),
        _ if after_label(line, "[M2]").is_some() => Some(Format::Macrocell),
        _ if after_label(line, "#MCell").is_some() => Some(Format::MCell),
        _ => rle::is_header(line).then_some(Format::Rle),
    }
}

/// Whether a line that follows one pattern is plainly the start of another.
pub(super) fn starts_pattern(line: &[u8]) -> bool {
    let line = unwrapped(line);
    header(line).is_some()
        || after_label(line, "!Name:").is_some()
        || line.contains(&b'$') && rle::body(line) == Some(Evidence::Strong)
}

/// A line without its margin, or any tags that open it.
fn unwrapped(mut line: &[u8]) -> &[u8] {
    loop {
        line = &line[margin(line)..];
        match wrapper(line) {
            Ok((rest, _)) => line = rest,
            Err(_) => return line,
        }
    }
}

/// The lines of some text, without their margins.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.split(|&byte| byte == b'\n');
    lines.map(|line| &line[margin(line)..])
}

/// How surely some text without a header is a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    /// It could as well be a title, or a line drawn under one.
    Weak,
    Strong,
}

impl Evidence {
    pub(super) fn strong_if(is_sure: bool) -> Evidence {
        if is_sure {
            Evidence::Strong
        } else {
            Evidence::Weak
        }
    }
}

/// How surely this text starts with JSON.
fn json(text: &[u8]) -> Option<Evidence> {
    let solid = lines(text)
        .flatten()
        .filter(|byte| !byte.is_ascii_whitespace());
    let start: Vec<u8> = solid.take(80).copied().collect();
    match &start[..] {
        [b'[', b'[', b'0' | b'1' | b']', b',' | b']', ..] => Some(Evidence::Strong),
        [b'[', b'[', cell @ ..] if cell.starts_with(b"true") || cell.starts_with(b"false") => {
            Some(Evidence::Strong)
        }
        [b'{', b'"', key @ ..] if key.windows(2).any(|end| end == b"\":") => Some(Evidence::Strong),
        // A script for a pattern viewer looks like this.
        [b'[', b'[', b'A'..=b'Z', ..] => None,
        [b'[', b'[' | b']', ..] | [b'{', b'"' | b'}', ..] => Some(Evidence::Weak),
        _ => None,
    }
}

/// The format that the start of this text is in, if it has no header.
fn headerless(text: &[u8], preamble: &Preamble) -> Option<(Format, Evidence)> {
    if matches!(text[0], b'[' | b'{') {
        return json(text).map(|evidence| (Format::Json, evidence));
    }
    if apgcode::is_code(first_line(text).trim_ascii_end()) {
        return Some((Format::Apgcode, Evidence::Weak));
    }
    let is_binary = |number: &[u8]| matches!(number, b"0" | b"1");
    let pairs = || lines(text).map_while(only_pair);
    if pairs().any(|(x, y)| !is_binary(x) || !is_binary(y)) {
        return Some((
            Format::Life106,
            Evidence::strong_if(pairs().nth(2).is_some()),
        ));
    }
    let body = rle::body(text);
    if body == Some(Evidence::Strong) {
        return Some((Format::Rle, Evidence::Strong));
    }
    let Some(evidence) = picture::rows(text) else {
        return body.map(|evidence| (Format::Rle, evidence));
    };
    let comments = || preamble.comments.iter().map(|(line, _)| line);
    let is_block = |line: &Vec<u8>| line.trim_ascii() == b"#P" || line.starts_with(b"#P ");
    let is_dotted = || {
        lines(text)
            .take(8)
            .flatten()
            .all(|byte| b".O \t".contains(byte))
    };
    let format = if comments().any(is_block) {
        Format::Life105
    } else if comments().any(|line| line[0] == b'!') || is_dotted() {
        Format::Cells
    } else {
        Format::Text
    };
    Some((format, evidence))
}

/// Moves the source to the start of the first pattern.
pub(super) fn detect(source: &mut Source, draft: &mut Draft) -> Result<(Format, Preamble)> {
    let mut preamble = Preamble::default();
    let format = loop {
        let Some(blank_lines) = source.skip_blank_lines()? else {
            break preamble.without_cells(source)?;
        };
        preamble.blank_lines = blank_lines;
        let place = source.place(0);
        let text = source.fill(WINDOW)?;
        let text = &text[..text.len().min(WINDOW)];
        let line = first_line(text);
        if let Some(length) = opener(line) {
            preamble.count_skipped(line, place)?;
            draft.is_wrapped = true;
            source.consume(length);
        } else if let Some(format) = header(line).or_else(|| preamble.cells(text)) {
            if format == Format::Text
                && lines(text).all(|line| is_spent(line) || only_pair(line).is_some())
            {
                return Err(place.error(
                    "the file is ambiguous: these pairs of 0 and 1 could be a picture or \
                     coordinates; draw it with - and X, or start it with #Life 1.06",
                ));
            }
            break format;
        } else if matches!(line[0], b'#' | b'!') {
            preamble.comments.push(draft.take_line(source)?);
            source.skip_line()?;
        } else if let Some(start) = opening_tag(line).or_else(|| joined_header(text)) {
            preamble.skip_prose(&line[..start], place)?;
            source.consume(start);
        } else {
            preamble.skip_prose(line, place)?;
            source.skip_line()?;
        }
    };
    if let Some((line, place)) = &preamble.prose {
        draft.warn(
            *place,
            format!("skipped the text above the pattern, from {}", quoted(line)),
        );
    }
    Ok((format, preamble))
}

/// The length of the forum tag that starts a line, or of the fence and the language it names.
fn opener(line: &[u8]) -> Option<usize> {
    let (rest, mark) = wrapper(line).ok()?;
    let is_fence = mark.starts_with(b"```") || mark.starts_with(b"~~~");
    let is_word = rest.trim_ascii().iter().all(u8::is_ascii_alphanumeric);
    Some(if is_fence && is_word {
        line.len()
    } else {
        mark.len()
    })
}

/// Where a forum's tag follows other text and is followed by a pattern's header or comment.
fn opening_tag(line: &[u8]) -> Option<usize> {
    let mut tags = (1..line.len().min(1000)).filter(|&start| line[start] == b'[');
    tags.find(|&start| wrapper(&line[start..]).is_ok() && !is_spent(&line[start..]))
}

/// Where a header follows other text on the first line, if none has a line to itself.
fn joined_header(text: &[u8]) -> Option<usize> {
    let line = first_line(text);
    let mut words = (1..line.len().min(1000)).filter(|&start| line[start - 1] == b' ');
    let start = words.find(|&start| rle::is_header(&line[start..]))?;
    (!has_header(text)).then_some(start)
}

fn has_header(text: &[u8]) -> bool {
    lines(text).any(|line| header(unwrapped(line)).is_some())
}

fn is_web_page(line: &[u8]) -> bool {
    let starts = [
        "<!doctype",
        "<html",
        "<head",
        "<body",
        "<?xml",
        "<meta",
        "<title",
    ];
    starts
        .iter()
        .any(|start| after_label(line, start).is_some())
}

impl Preamble {
    /// The format of the cells that start this text, unless its first line is something else.
    fn cells(&mut self, text: &[u8]) -> Option<Format> {
        let line = first_line(text);
        let is_comment = matches!(line[0], b'#' | b'!');
        let could_be_row = || line.iter().all(|byte| b"#.-_ \t".contains(byte));
        if is_comment && (self.comments.len() > MAX_BANNER_LINES || !could_be_row()) {
            return None;
        }
        let is_first = self.prose.is_none();
        match headerless(text, self) {
            Some((format, Evidence::Strong)) if !is_comment => Some(format),
            Some((format, evidence)) => {
                let is_distinct = evidence == Evidence::Strong || format == Format::Apgcode;
                // One look for a header is enough, however many lines could be cells.
                self.has_header = self.has_header || (is_first || is_distinct) && has_header(text);
                (!self.has_header && (is_first || is_distinct)).then_some(format)
            }
            // Damaged cells are not a title: their reader says what is wrong with them.
            None if is_comment || !is_first || line.len() == 1 => None,
            None if picture::resembles_row(line) && !has_header(text) => Some(Format::Text),
            None => (rle::resembles_body(line) && !has_header(text)).then_some(Format::Rle),
        }
    }

    fn skip_prose(&mut self, line: &[u8], place: Place) -> Result<()> {
        let found = quoted(line);
        if is_web_page(line) {
            return Err(place.error(format!(
                "found {found}, expected a pattern: this is a web page (HTML), so the download \
                 may have failed"
            )));
        }
        if line.iter().any(|byte| matches!(byte, 0..=8 | 0x0e..=0x19)) {
            return Err(place.error(format!(
                "found {found}, expected a pattern: this is binary data, or UTF-16 without a \
                 byte-order mark"
            )));
        }
        self.prose.get_or_insert_with(|| (line.to_vec(), place));
        self.count_skipped(line, place)
    }

    fn count_skipped(&mut self, line: &[u8], place: Place) -> Result<()> {
        self.skipped += 1;
        match &self.prose {
            _ if self.skipped <= MAX_PROSE_LINES => Ok(()),
            Some((line, place)) => Err(no_pattern(line, *place)),
            None => Err(no_pattern(line, place)),
        }
    }

    /// The format of a file that ended before any cells.
    fn without_cells(&self, source: &mut Source) -> Result<Format> {
        match (&self.prose, self.comments.last()) {
            (Some((line, place)), _) => Err(no_pattern(line, *place)),
            (None, Some((line, _))) if line.trim_ascii() == b"!" => Ok(Format::Cells),
            (None, Some(_)) => Err(source.unexpected(0, "cells after the comments")),
            (None, None) => Err(source
                .place(0)
                .error("the file is empty, expected a pattern")),
        }
    }
}

fn no_pattern(line: &[u8], place: Place) -> Error {
    place.error(format!(
        "found {}, expected a pattern: RLE, macrocell, a picture, .cells, Life 1.05 or 1.06, \
         MCell, a JSON matrix or an apgcode",
        quoted(line)
    ))
}
