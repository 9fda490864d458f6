//! MCell's format: `#` lines that give the rule and the board, and `#L` lines of runs.

use super::common::info::{FileInfo, Preamble};
use super::common::markup::markup;
use super::rle::runs::{Dialect, Run};
use super::signature::starts_pattern;
use crate::error::Result;
use crate::geometry::Point;
use crate::io::source::{Place, Source, TOKEN_LOOKAHEAD};
use crate::io::text::{self, blank, first_line, quoted};
use crate::tree::{RunBuilder, Tree};
use nom::character::complete::{alpha0, char, one_of, space0, u32 as number};
use nom::sequence::{delimited, separated_pair};
use nom::{IResult, Parser};
use num_bigint::{BigInt, BigUint};

/// What the `#` lines say about the rule and the grid.
#[derive(Default)]
struct Settings {
    game: String,
    rule: Option<(String, Place)>,
    golly: Option<(String, Place)>,
    board: Option<(u32, u32)>,
    wraps: bool,
}

fn keyword(line: &[u8]) -> IResult<&[u8], &[u8]> {
    delimited(char('#'), alpha0, space0).parse(line)
}

fn board(text: &[u8]) -> IResult<&[u8], (u32, u32)> {
    separated_pair(number, (space0, one_of("xX"), space0), number).parse(text)
}

pub(crate) fn read(source: &mut Source, preamble: Preamble, info: &mut FileInfo) -> Result<Tree> {
    for (line, _) in preamble.comments {
        info.tagged_comment(&line);
    }
    // The header is passed over, up to the line end from which `skip_to_token` goes on.
    let header = source.line()?.len();
    source.consume(header);
    let mut settings = Settings::default();
    let mut builder = RunBuilder::new(&Point::default(), info.budget);
    while skip_to_token(source, &mut settings, info)? {
        let skip = |source: &mut Source| skip_to_token(source, &mut settings, info);
        let run = Run::read(Dialect::MCell, source, skip)?;
        run.draw(&mut builder, info)
            .map_err(|error| source.locate(error))?;
    }
    settings.apply(builder.finish()?, source.place(0), info)
}

/// Skips to the next token of a `#L` line, and reads any other `#` lines on the way. Returns
/// whether the cells go on.
fn skip_to_token(
    source: &mut Source,
    settings: &mut Settings,
    info: &mut FileInfo,
) -> Result<bool> {
    loop {
        match source.fill(TOKEN_LOOKAHEAD)? {
            [] => return Ok(false),
            [b'\n', ..] => {
                source.skip_blank_lines()?;
                match source.fill(TOKEN_LOOKAHEAD)? {
                    [b'#', b'L' | b'l', b' ' | b'\t', ..] => source.consume(2),
                    text if text.is_empty() || markup(text).is_ok() => return Ok(false),
                    text if starts_pattern(first_line(text)) => return Ok(false),
                    [b'#', ..] => {
                        let (line, place) = info.take_line(source)?;
                        settings.read_line(&line, place, info)?;
                    }
                    _ => return Err(source.unexpected(0, "a line that starts with #")),
                }
            }
            [b'[' | b'<' | b'`' | b'~', ..] => return Ok(markup(source.rest()).is_err()),
            text => match blank(text) {
                0 => return Ok(true),
                length => source.consume(length),
            },
        }
    }
}

impl Settings {
    fn read_line(&mut self, line: &[u8], place: Place, info: &mut FileInfo) -> Result<()> {
        let (value, name) = keyword(line).unwrap_or_default();
        let text = text::string(value.trim_ascii());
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
            b"D" => info.labelled_comment(line.get(3..).unwrap_or_default()),
            b"N" | b"O" | b"C" => info.tagged_comment(line),
            _ => {}
        }
        Ok(())
    }

    /// Sets the rule, and centres the cells on the board.
    fn apply(self, tree: Tree, end: Place, info: &mut FileInfo) -> Result<Tree> {
        let game = self.game.to_ascii_lowercase();
        let is_spelled_alike = ["", "life", "generations", "larger than life"].contains(&&game[..]);
        let (mut rule, place) = match (self.golly, self.rule) {
            (Some(rule), _) => rule,
            (None, Some(rule)) if is_spelled_alike => rule,
            (None, None) if matches!(&game[..], "" | "life") => ("B3/S23".to_owned(), end),
            // Another game's rule could look like one of ours. With the game's name before it, it
            // is refused as unknown unless the caller replaces it.
            (None, rule) => {
                let (text, place) = rule.unwrap_or((String::new(), end));
                (format!("MCell {} {text}", self.game), place)
            }
        };
        let Some((width, height)) = self.board else {
            info.set_rule(rule.as_bytes(), place);
            return Ok(tree);
        };
        rule += &format!(":{}{width},{height}", if self.wraps { 'T' } else { 'P' });
        info.set_rule(rule.as_bytes(), place);
        info.is_placed = true;
        let Some(bounds) = tree.bounds() else {
            return Ok(tree);
        };
        // As in Golly, an odd margin leaves the extra cell above or to the left.
        let start = |side: u32, size: BigUint| match side {
            0 => -BigInt::from(size / 2u32),
            _ => (BigInt::from(side) - BigInt::from(size) + 1) / 2 - side / 2,
        };
        info.check_copy(&tree)?;
        Ok(tree.shifted(&Point::new(
            start(width, bounds.width),
            start(height, bounds.height),
        )))
    }
}
