//! What a file has said so far about its pattern, besides the cells.

use super::decode;
use super::source::{Place, Source, WINDOW};
use super::syntax::{first_line, quoted, wrapper};
use super::{apgcode, rle};
use crate::tree::{Budget, Tree};
use crate::{Error, Metadata, Result, parse_count};
use num_bigint::BigUint;

/// The most text that one file's comments may hold, or its rule's definition.
pub(super) const MAX_TEXT: usize = 32 << 20;
/// What a line costs to keep, besides its text.
const LINE_OVERHEAD: usize = 64;

pub(super) struct Draft {
    pub(super) budget: Budget,
    pub(super) metadata: Metadata,
    pub(super) generation: BigUint,
    /// The rule as it is written, and where.
    pub(super) rule: Option<(String, Place)>,
    /// The text of a `.rule` file that came inside the pattern's own.
    pub(super) definition: String,
    /// Whether the file gives its cells a place, or only draws them.
    pub(super) is_placed: bool,
    /// Whether a forum tag or a fence came before the pattern, so that another ends it.
    pub(super) is_wrapped: bool,
    /// The width and height that an RLE header declares.
    pub(super) size: [Option<BigUint>; 2],
    /// The letters that an RLE body uses.
    pub(super) letters: Option<rle::Letters>,
    /// The highest state above 1, and where it first occurs.
    pub(super) highest: Option<(u8, Place)>,
    pub(super) warnings: Vec<String>,
    text_bytes: usize,
    has_lost_letters: bool,
}

impl Draft {
    pub(super) fn new(budget: Budget) -> Draft {
        Draft {
            budget,
            metadata: Metadata::default(),
            generation: BigUint::ZERO,
            rule: None,
            definition: String::new(),
            is_placed: false,
            is_wrapped: false,
            size: [None, None],
            letters: None,
            highest: None,
            warnings: Vec::new(),
            text_bytes: 0,
            has_lost_letters: false,
        }
    }

    pub(super) fn warn(&mut self, place: Place, message: impl std::fmt::Display) {
        self.warnings
            .push(format!("line {}: {message}", place.line));
    }

    /// Warns of the first line whose text is kept and has letters that could not be decoded.
    fn check_letters(&mut self, line: &[u8], place: Place) {
        if !self.has_lost_letters
            && let Some(warning) = decode::lost_letters(&decode::string(line))
        {
            self.has_lost_letters = true;
            self.warn(place, warning);
        }
    }

    /// The highest state so far, or 1.
    pub(super) fn highest_state(&self) -> u8 {
        self.highest.map_or(1, |(state, _)| state)
    }

    /// Counts text that is kept against the limits.
    fn hold(&mut self, bytes: usize) -> Result<()> {
        self.text_bytes += bytes;
        if self.text_bytes > MAX_TEXT {
            let limit = MAX_TEXT >> 20;
            return Err(Error::limit(format!(
                "the comments take more than {limit} MiB"
            )));
        }
        self.budget.check(self.text_bytes)
    }

    /// Counts a line that holds no cells against the limits.
    pub(super) fn hold_line(&mut self, line: &[u8], place: Place) -> Result<()> {
        self.hold(line.len() + LINE_OVERHEAD)
            .map_err(|e| place.locate(e))
    }

    /// Checks that there is room to rebuild a tree while it is still held.
    pub(super) fn check_copy(&self, tree: &Tree) -> Result<()> {
        self.budget.check(self.text_bytes + 3 * tree.bytes())
    }

    pub(super) fn set_rule(&mut self, text: &[u8], place: Place) {
        let text = decode::string(text.trim_ascii());
        if !text.is_empty() {
            self.rule = Some((text, place));
        }
    }

    pub(super) fn set_generation(&mut self, text: &[u8], place: Place) -> Result<()> {
        self.generation = parse_count(&decode::string(text)).map_err(|e| place.locate(e))?;
        Ok(())
    }

    /// Consumes a line of a header or a comment, and returns it with its place.
    pub(super) fn take_line(&mut self, source: &mut Source) -> Result<(Vec<u8>, Place)> {
        let place = source.place(0);
        let line = source.line()?.to_vec();
        self.hold_line(&line, place)?;
        self.check_letters(&line, place);
        source.consume(line.len());
        Ok((line, place))
    }

    /// Keeps a comment, less the space that follows its tag.
    pub(super) fn comment(&mut self, text: &[u8]) {
        let text = text.strip_prefix(b" ").unwrap_or(text).trim_ascii_end();
        self.metadata.comments.push(decode::string(text));
    }

    /// Keeps a comment, unless it is labelled as the name or the author.
    pub(super) fn labelled_comment(&mut self, text: &[u8]) {
        let Metadata { name, author, .. } = &mut self.metadata;
        for (label, field) in [("Name:", name), ("Author:", author)] {
            if let Some(value) = after_label(text, label).filter(|_| field.is_none()) {
                let value = decode::string(value.trim_ascii());
                *field = Some(value).filter(|value| !value.is_empty());
                return;
            }
        }
        self.comment(text);
    }

    /// Keeps a `#` line as RLE and macrocell mean it: a name, an author or a comment.
    pub(super) fn tagged_comment(&mut self, line: &[u8]) {
        let Metadata { name, author, .. } = &mut self.metadata;
        let (field, text) = match tag(line) {
            (b'N', text) => (name, text),
            (b'O', text) => (author, text),
            (b'C' | b'D', text) => return self.comment(text),
            (b'@', text) => return self.define(text),
            _ => return self.comment(&line[1..]),
        };
        match text.trim_ascii() {
            [] => {}
            text if field.is_none() => *field = Some(decode::string(text)),
            text => self.comment(text),
        }
    }

    /// Adds a line to the rule's definition.
    pub(super) fn define(&mut self, line: &[u8]) {
        self.definition += &decode::string(line);
        self.definition.push('\n');
    }

    /// Reads what follows the cells: comments, a rule's definition, or another pattern.
    pub(super) fn read_epilogue(&mut self, source: &mut Source) -> Result<()> {
        let comments = self.metadata.comments.len();
        while source.skip_blank_lines()?.is_some() {
            let place = source.place(0);
            source.fill(WINDOW / 2)?;
            let start = first_line(source.rest());
            if start.starts_with(b"@RULE") {
                return self.read_definition(source);
            }
            if super::detect::starts_pattern(start) || apgcode::is_code(start.trim_ascii()) {
                self.metadata.comments.truncate(comments);
                self.warn_of_another(start, place);
                return source.drain();
            }
            self.hold_line(start, place)?;
            if let (b'C' | b'D', text) = tag(start) {
                self.check_letters(text, place);
                self.comment(text);
            }
            source.skip_line()?;
        }
        Ok(())
    }

    pub(super) fn warn_of_another(&mut self, start: &[u8], place: Place) {
        let start = quoted(start);
        self.warn(
            place,
            format!("another pattern starts at {start}; only the first is read"),
        );
    }

    fn read_definition(&mut self, source: &mut Source) -> Result<()> {
        while !source.fill(1)?.is_empty() {
            let place = source.place(0);
            let line = source.line()?;
            if self.is_wrapped && wrapper(line).is_ok() {
                break;
            }
            self.hold(line.len() + 1).map_err(|e| place.locate(e))?;
            self.check_letters(line, place);
            self.define(line);
            source.skip_line()?;
        }
        source.drain()
    }
}

/// What follows a label such as `Name:`, in either case.
pub(super) fn after_label<'a>(text: &'a [u8], label: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(label.len())?;
    start.eq_ignore_ascii_case(label.as_bytes()).then_some(rest)
}

/// The letter after a line's `#`, as a capital, and the rest. A word has no tag, which is 0.
pub(super) fn tag(line: &[u8]) -> (u8, &[u8]) {
    match line {
        _ if let Some([b' ' | b':' | b'=', rule @ ..]) = after_label(line, "#Rule") => (b'R', rule),
        [b'#', b'R' | b'r', rule @ ..] if matches!(rule, [b'b' | b's', b'0'..=b'9', ..]) => {
            (b'R', rule)
        }
        [b'#', b'@', rest @ ..] => (b'@', rest),
        [b'#', _, b'a'..=b'z', ..] => (0, &line[1..]),
        [b'#', tag, rest @ ..] => (tag.to_ascii_uppercase(), rest),
        _ => (0, &[]),
    }
}
