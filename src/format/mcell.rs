//! MCell's format: `#` lines that give the rule and the board, and `#L` lines of runs.

use super::decode;
use super::detect::{Preamble, starts_pattern};
use super::draft::Draft;
use super::source::{Place, Source};
use super::syntax::{MAX_DIGITS, Parsed, blank, first_line, natural, quoted, too_large, wrapper};
use crate::tree::{RunBuilder, Tree};
use crate::{Error, Point, Result};
use nom::Parser;
use nom::character::complete::{alpha0, char, one_of, space0, u32 as number};
use nom::sequence::{delimited, separated_pair};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

/// What the `#` lines say about the rule and the grid.
#[derive(Default)]
struct Settings {
    game: String,
    rule: Option<(String, Place)>,
    golly: Option<(String, Place)>,
    board: Option<(u32, u32)>,
    wraps: bool,
}

/// The runs, of which a count or a prefix can be left over from one line to the next.
struct Runs {
    builder: RunBuilder,
    digits: Vec<u8>,
    prefix: u32,
}

fn keyword(line: &[u8]) -> Parsed<'_, &[u8]> {
    delimited(char('#'), alpha0, space0).parse(line)
}

fn board(text: &[u8]) -> Parsed<'_, (u32, u32)> {
    separated_pair(number, (space0, one_of("xX"), space0), number).parse(text)
}

pub(super) fn read(source: &mut Source, preamble: Preamble, draft: &mut Draft) -> Result<Tree> {
    for (line, _) in preamble.comments {
        draft.tagged_comment(&line);
    }
    source.skip_line()?;
    let mut settings = Settings::default();
    let mut runs = Runs {
        builder: RunBuilder::new(&Point::default(), draft.budget),
        digits: Vec::new(),
        prefix: 0,
    };
    while source.skip_blank_lines()?.is_some() {
        match source.fill(64)? {
            [b'#', b'L' | b'l', b' ' | b'\t', ..] => {
                source.consume(2);
                runs.read_line(source, draft)
                    .map_err(|error| source.locate(error))?;
            }
            text if wrapper(text).is_ok() => break,
            text if starts_pattern(first_line(text)) => break,
            [b'#', ..] => {
                let (line, place) = draft.take_line(source)?;
                settings.read_line(&line, place, draft)?;
            }
            _ => return Err(source.unexpected(0, "a line that starts with #")),
        }
    }
    if !runs.digits.is_empty() || runs.prefix > 0 {
        return Err(source
            .place(0)
            .error("the pattern is cut off in the middle of a run, expected a cell"));
    }
    let start = source.place(0);
    draft.read_epilogue(source)?;
    let tree = runs.builder.finish()?;
    settings.apply(tree, start, draft)
}

impl Settings {
    fn read_line(&mut self, line: &[u8], place: Place, draft: &mut Draft) -> Result<()> {
        let (value, name) = keyword(line).unwrap_or_default();
        let text = decode::string(value.trim_ascii());
        match &name.to_ascii_uppercase()[..] {
            b"GAME" => self.game = text,
            b"RULE" => self.rule.get_or_insert((String::new(), place)).0 += &text,
            b"GOLLY" => self.golly = Some((text, place)),
            b"WRAP" => self.wraps = text == "1",
            b"BOARD" => {
                let bad = |_| {
                    place.error(format!(
                        "found {} after #BOARD, expected WIDTHxHEIGHT",
                        quoted(value)
                    ))
                };
                self.board = Some(board(value).map_err(bad)?.1);
            }
            b"D" => draft.labelled_comment(line.get(3..).unwrap_or_default()),
            b"N" | b"O" | b"C" => draft.tagged_comment(line),
            _ => {}
        }
        Ok(())
    }

    /// Sets the rule, and centres the cells on the board.
    fn apply(self, tree: Tree, end: Place, draft: &mut Draft) -> Result<Tree> {
        let game = self.game.to_ascii_lowercase();
        let is_spelled_alike = ["", "life", "generations", "larger than life"].contains(&&game[..]);
        let (mut rule, place) = match (self.golly, self.rule) {
            (Some(rule), _) => rule,
            (None, Some(rule)) if is_spelled_alike => rule,
            (None, None) if matches!(&game[..], "" | "life") => ("B3/S23".to_owned(), end),
            // Another game's rule must not pass for one of ours, so it keeps its game's name.
            (None, rule) => {
                let (text, place) = rule.unwrap_or((String::new(), end));
                (format!("MCell {} {text}", self.game), place)
            }
        };
        let Some((width, height)) = self.board else {
            draft.set_rule(rule.as_bytes(), place);
            return Ok(tree);
        };
        rule += &format!(":{}{width},{height}", if self.wraps { 'T' } else { 'P' });
        draft.set_rule(rule.as_bytes(), place);
        draft.is_placed = true;
        let Some(bounds) = tree.bounds() else {
            return Ok(tree);
        };
        // As in Golly, an odd margin leaves the extra cell above or to the left.
        let start = |side: u32, size: BigUint| match side {
            0 => -BigInt::from(size / 2u32),
            _ => (BigInt::from(side) - BigInt::from(size) + 1) / 2 - side / 2,
        };
        draft.check_copy(&tree)?;
        Ok(tree.shifted(&Point::new(
            start(width, bounds.width),
            start(height, bounds.height),
        )))
    }
}

impl Runs {
    fn read_line(&mut self, source: &mut Source, draft: &mut Draft) -> Result<()> {
        const EXPECTED: &str = "a count, a cell (. or A to X) or $";
        loop {
            let text = source.fill(64)?;
            match (text, self.prefix) {
                ([] | [b'\n', ..], _) => return Ok(()),
                (&[digit @ b'0'..=b'9', ..], 0) if self.digits.len() < MAX_DIGITS => {
                    self.digits.push(digit)
                }
                ([b'0'..=b'9', ..], 0) => return Err(too_large(&self.digits)),
                (&[prefix @ b'a'..=b'j', ..], 0) => self.prefix = u32::from(prefix - b'a' + 1) * 24,
                ([b'.', ..], 0) => self
                    .count()
                    .and_then(|count| self.builder.long_run(count, 0))?,
                ([b'$', ..], 0) => self
                    .count()
                    .and_then(|count| self.builder.far_down(count))?,
                (&[letter @ b'A'..=b'X', ..], prefix) => {
                    let Ok(state) = u8::try_from(prefix + u32::from(letter - b'A' + 1)) else {
                        return Err(source.unexpected(0, "a state up to 255"));
                    };
                    if state > draft.highest_state() {
                        draft.highest = Some((state, source.place(0)));
                    }
                    self.prefix = 0;
                    self.count()
                        .and_then(|count| self.builder.long_run(count, state))?;
                }
                _ if wrapper(text).is_ok() => return Ok(()),
                _ => match blank(text) {
                    0 => return Err(source.unexpected(0, EXPECTED)),
                    length => source.consume(length - 1),
                },
            }
            source.consume(1);
        }
    }

    /// Takes the count that is waiting.
    fn count(&mut self) -> Result<BigUint> {
        let count = if self.digits.is_empty() {
            1u32.into()
        } else {
            natural(&self.digits)?
        };
        self.digits.clear();
        if count.is_zero() {
            return Err(Error::input("found the count '0', expected 1 or more"));
        }
        Ok(count)
    }
}
