//! Small pieces of syntax that several formats share.

use super::decode;
use crate::count::MAX_BITS;
use crate::{Error, Point, Result, Rule};
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, tag_no_case, take_till, take_while};
use nom::character::complete::{char, digit1, one_of, space0};
use nom::combinator::{opt, recognize};
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};
use num_bigint::{BigInt, BigUint};

pub(super) type Parsed<'a, T> = IResult<&'a [u8], T>;

/// No number within the limit has more digits than this.
pub(super) const MAX_DIGITS: usize = MAX_BITS as usize * 302 / 1000;

/// The text up to the first line end.
pub(super) fn first_line(text: &[u8]) -> &[u8] {
    let end = text.iter().position(|&byte| byte == b'\n');
    &text[..end.unwrap_or(text.len())]
}

/// The length of the blank that starts the text, or 0. Besides spaces and tabs, web pages and
/// old editors leave no-break spaces, zero-width marks, form feeds and end-of-file marks.
#[inline]
pub(super) fn blank(text: &[u8]) -> usize {
    match text {
        [b' ' | b'\t' | 0x0c | 0x1a | 0xa0, ..] => 1,
        [0xc2, 0xa0, ..] => 2,
        [0xef, 0xbb, 0xbf, ..] | [0xe2, 0x80, 0x8b, ..] => 3,
        // A tool that knows only ASCII may have ended a UTF-16 file with a line feed of one byte,
        // which is decoded as a final U+FFFD.
        [0xef, 0xbf, 0xbd] => 3,
        _ => 0,
    }
}

/// The length of the blanks and quotation marks that start a line.
pub(super) fn margin(line: &[u8]) -> usize {
    let mut length = 0;
    loop {
        match blank(&line[length..]) {
            0 if line.get(length) == Some(&b'>') => length += 1,
            0 => return length,
            more => length += more,
        }
    }
}

/// A forum tag or Markdown fence, which opens or closes a block of code.
pub(super) fn wrapper(text: &[u8]) -> Parsed<'_, &[u8]> {
    let name = || {
        let names = ["code", "quote", "pre", "rle", "tt"].map(tag_no_case);
        preceded(opt(char('/')), alt(names))
    };
    let rest = |end: u8| opt((one_of("= "), take_till(move |b| b == end || b == b'\n')));
    alt((
        recognize((char('['), name(), rest(b']'), char(']'))),
        recognize((char('<'), name(), rest(b'>'), char('>'))),
        is_a("`"),
        recognize((tag("~~~"), take_while(|byte| byte == b'~'))),
    ))
    .parse(text)
}

/// Whether nothing but blanks and wrappers is left of a line.
pub(super) fn is_spent(mut line: &[u8]) -> bool {
    while !line.is_empty() {
        line = match (blank(line), wrapper(line)) {
            (0, Ok((rest, _))) => rest,
            (0, Err(_)) => return false,
            (length, _) => &line[length..],
        };
    }
    true
}

/// The text of a whole number, which may have a sign.
pub(super) fn signed(text: &[u8]) -> Parsed<'_, &[u8]> {
    recognize((opt(one_of("+-")), digit1)).parse(text)
}

/// The text of two whole numbers, with blanks or a comma between them.
pub(super) fn pair(text: &[u8]) -> Parsed<'_, (&[u8], &[u8])> {
    preceded(space0, separated_pair(signed, is_a(" \t,"), signed)).parse(text)
}

/// The pair that is all of a line.
pub(super) fn only_pair(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (rest, pair) = pair(line).ok()?;
    is_spent(rest).then_some(pair)
}

/// The value of some decimal digits.
pub(super) fn natural(digits: &[u8]) -> Result<BigUint> {
    if digits.len() < 19 {
        let push = |value: u64, digit: &u8| value * 10 + u64::from(digit - b'0');
        return Ok(digits.iter().fold(0, push).into());
    }
    let value = (digits.len() <= MAX_DIGITS).then(|| BigUint::parse_bytes(digits, 10));
    let value = value.flatten().filter(|value| value.bits() <= MAX_BITS);
    value.ok_or_else(|| too_large(digits))
}

pub(super) fn too_large(digits: &[u8]) -> Error {
    let number = quoted(digits);
    Error::limit(format!("{number} is too large: the limit is 2^{MAX_BITS}"))
}

/// The value of what `signed` matched.
pub(super) fn integer(text: &[u8]) -> Result<BigInt> {
    Ok(match text {
        [b'-', digits @ ..] => -BigInt::from(natural(digits)?),
        [b'+', digits @ ..] | digits => natural(digits)?.into(),
    })
}

/// The value of what `pair` matched.
pub(super) fn point((x, y): (&[u8], &[u8])) -> Result<Point> {
    Ok(Point::new(integer(x)?, integer(y)?))
}

/// Whether some text is meant as a rule, where it could also be a remark.
pub(super) fn is_rule(text: &[u8]) -> bool {
    text.contains(&b'/') || str::from_utf8(text).is_ok_and(|text| text.parse::<Rule>().is_ok())
}

/// The start of some text, in quotes, made safe to show.
pub(super) fn quoted(text: &[u8]) -> String {
    const SHOWN: usize = 24;
    let start = decode::string(&text[..text.len().min(4 * SHOWN)]);
    let shown: String = start.chars().take(SHOWN).collect();
    let more = if shown.len() < start.len() { "…" } else { "" };
    format!("'{}{more}'", printable(&shown))
}

/// The text with its control characters spelled out.
pub(super) fn printable(text: &str) -> String {
    let spell = |c: char| match c {
        '\'' | '"' | '\\' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    text.chars().map(spell).collect()
}
