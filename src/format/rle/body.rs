//! The body of an RLE file: tags such as `b`, `o` and `$`, each with an optional count.

use super::{Letters, is_header};
use crate::format::draft::Draft;
use crate::format::source::Source;
use crate::format::syntax::{MAX_DIGITS, blank, first_line, natural, quoted, too_large, wrapper};
use crate::tree::{RunBuilder, Tree};
use crate::{Point, Result};
use num_bigint::BigUint;
use num_traits::Zero;
use std::hint::select_unpredictable;

const EXPECTED: &str = "a count, a cell (b, o, . or A to X), $ or !";
/// Marks a byte that the quick loop leaves to the careful one.
const CAREFUL: u8 = u8::MAX;

/// The state that a prefix from `p` to `y` and a letter from `A` to `X` spell.
fn prefixed(prefix: u8, letter: u8) -> Option<u8> {
    u8::try_from(u32::from(prefix - b'o') * 24 + u32::from(letter - b'A') + 1).ok()
}

/// A body that is being read. The quick loop takes whole, ordinary runs; the careful one takes
/// whatever stops it, one run at a time.
struct Body<'a, 's> {
    source: &'a mut Source<'s>,
    draft: &'a mut Draft,
    builder: RunBuilder,
    /// The state of each one-letter tag that has been seen, and otherwise `CAREFUL`.
    states: [u8; 256],
    letters: Letters,
    /// The rows that have been ended, held at its greatest if that overflows.
    rows: u64,
}

pub(super) fn read(source: &mut Source, origin: &Point, draft: &mut Draft) -> Result<Tree> {
    let mut body = Body {
        builder: RunBuilder::new(origin, draft.budget),
        source,
        draft,
        states: [CAREFUL; 256],
        letters: Letters::default(),
        rows: 0,
    };
    body.read().map_err(|error| body.source.locate(error))?;
    body.draft.letters = Some(body.letters);
    body.builder.finish()
}

impl Body<'_, '_> {
    fn read(&mut self) -> Result<()> {
        loop {
            self.quick_runs()?;
            if !self.skip_to_tag()? {
                return self.end_without_mark();
            }
            if !self.careful_run()? {
                return Ok(());
            }
        }
    }

    fn quick_runs(&mut self) -> Result<()> {
        let (text, highest) = (self.source.rest(), self.draft.highest_state());
        let mut rest = text;
        while let Some((count, tag)) = short_count(rest) {
            let state = self.states[usize::from(tag[0])];
            rest = match *tag {
                _ if state != CAREFUL => {
                    self.builder.run(count, state)?;
                    &tag[1..]
                }
                // A margin, a comment or another header can start a line.
                [
                    b'\n',
                    b'0'..=b'9' | b'A'..=b'W' | b'a'..=b'w' | b'$' | b'.',
                    ..,
                ] if tag.len() == rest.len() => &tag[1..],
                [b'$', ..] => {
                    self.rows = self.rows.saturating_add(count);
                    self.builder.down(count)?;
                    &tag[1..]
                }
                [prefix @ b'p'..=b'y', letter @ b'A'..=b'X', ..]
                    if let Some(state) = prefixed(prefix, letter).filter(|&s| s <= highest) =>
                {
                    self.builder.run(count, state)?;
                    &tag[2..]
                }
                _ => break,
            };
        }
        self.source.consume(text.len() - rest.len());
        Ok(())
    }

    /// Skips blanks, line ends and comments. Returns whether the body goes on.
    fn skip_to_tag(&mut self) -> Result<bool> {
        loop {
            let text = self.source.fill(64)?;
            match text {
                [] | [b'@', b'R', b'U', b'L', b'E', ..] => return Ok(false),
                [b'\n', ..] => {
                    self.source.skip_blank_lines()?;
                    if self.source.rest().starts_with(b"#") {
                        let (line, _) = self.draft.take_line(self.source)?;
                        self.draft.tagged_comment(&line);
                    }
                }
                [b'[' | b'<' | b'`' | b'~', ..] => return Ok(wrapper(text).is_err()),
                [b'x' | b'X', b' ' | b'=', ..] => return Ok(!is_header(first_line(text))),
                _ => match blank(text) {
                    0 => return Ok(true),
                    length => self.source.consume(length),
                },
            }
        }
    }

    /// A count of any size, which line ends may split.
    fn count(&mut self) -> Result<BigUint> {
        let (place, mut digits) = (self.source.place(0), Vec::new());
        while let &[digit @ b'0'..=b'9', ..] = self.source.rest() {
            digits.push(digit);
            if digits.len() > MAX_DIGITS {
                return Err(place.locate(too_large(&digits)));
            }
            self.source.consume(1);
            if !self.skip_to_tag()? {
                let count = quoted(&digits);
                return Err(place.error(format!(
                    "the pattern is cut off: it ends in the count {count}, expected a cell or $ after it"
                )));
            }
        }
        if digits.is_empty() {
            return Ok(1u32.into());
        }
        let count = natural(&digits).map_err(|error| place.locate(error))?;
        if count.is_zero() {
            return Err(place.error("found the count '0', expected 1 or more"));
        }
        Ok(count)
    }

    /// Reads one count and tag. Returns whether the body goes on.
    fn careful_run(&mut self) -> Result<bool> {
        let count = self.count()?;
        let (tag, place) = (self.source.rest()[0], self.source.place(0));
        if !tag.is_ascii_alphabetic() && !b"!$.*".contains(&tag) {
            return Err(self.source.unexpected(0, EXPECTED));
        }
        self.source.consume(1);
        let is_prefix = matches!(tag, b'p'..=b'y');
        let mut state = match tag {
            b'!' => return Ok(false),
            b'$' => {
                self.rows = self
                    .rows
                    .saturating_add((&count).try_into().unwrap_or(u64::MAX));
                return self.builder.far_down(count).map(|()| true);
            }
            b'b' | b'.' => 0,
            b'A'..=b'X' => tag - b'A' + 1,
            _ => 1,
        };
        if is_prefix
            && self.skip_to_tag()?
            && let &[letter @ b'A'..=b'X', ..] = self.source.rest()
        {
            self.source.consume(1);
            state = prefixed(tag, letter).ok_or_else(|| {
                let (tag, letter) = (char::from(tag), char::from(letter));
                place.error(format!(
                    "found '{tag}{letter}', expected a state up to 'yO' (255)"
                ))
            })?;
        } else {
            self.letters.note(tag, place, self.draft)?;
            if !is_prefix {
                self.states[usize::from(tag)] = state;
            }
        }
        if state > self.draft.highest_state() {
            self.draft.highest = Some((state, place));
        }
        self.builder.long_run(count, state)?;
        Ok(true)
    }

    fn end_without_mark(&mut self) -> Result<()> {
        let rows = self.rows.saturating_add(self.builder.is_mid_row().into());
        let place = self.source.place(0);
        if let Some(height) = self.draft.size[1]
            .as_ref()
            .filter(|&height| *height > rows.into())
        {
            return Err(place.error(format!(
                "the pattern is cut off after {rows} of its {height} rows, expected more and a closing '!'"
            )));
        }
        self.draft.warn(
            place,
            "the pattern has no closing '!', so it may be incomplete",
        );
        Ok(())
    }
}

/// The count that starts some text, and the text after it, which is not empty. A missing count is
/// 1. There is none if it is 0, too long for 64 bits, or too near the end to be sure of.
#[inline(always)]
fn short_count(text: &[u8]) -> Option<(u64, &[u8])> {
    // Whether a count has no digits, one or two is unpredictable, so it is found without a branch.
    let [first, second, _] = text
        .first_chunk()?
        .map(|byte| u64::from(byte.wrapping_sub(b'0')));
    let (has_one, has_two) = (first < 10, (first < 10) & (second < 10));
    let mut count = select_unpredictable(has_one, first, 1);
    count = select_unpredictable(has_two, first * 10 + second, count);
    let mut length = usize::from(has_one) + usize::from(has_two);
    while let digit @ 0..=9 = text.get(length)?.wrapping_sub(b'0') {
        if length == 18 {
            return None;
        }
        (count, length) = (count * 10 + u64::from(digit), length + 1);
    }
    (count > 0).then(|| (count, &text[length..]))
}
