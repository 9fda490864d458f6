//! The grammar of a header: `key = value` fields, with blanks, commas or semicolons between them.

use super::evidence::evidence;
use crate::format::common::markup::markup;
use crate::io::text::blank;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag as literal, tag_no_case, take_while};
use nom::character::complete::{alpha1, char, digit1, one_of};
use nom::combinator::{all_consuming, not, opt, recognize};
use nom::multi::many0_count;
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

/// How far the end of a rule is looked for. The search is quadratic, and no rule is this long, so
/// what seems to be longer is taken whole and then refused as a rule.
const MAX_RULE_BYTES: usize = 1000;
/// A word of runs that is longer than this is taken for cells, and not for part of a rule's name.
/// It is chosen between the length of a word and that of a line of a body, which is about 70.
const MAX_NAME_LIKE_WORD: usize = 40;

fn blanks(text: &[u8]) -> IResult<&[u8], usize> {
    many0_count(alt((
        literal(" "),
        literal("\t"),
        literal("\u{a0}"),
        literal(&[0xa0u8][..]),
    )))
    .parse(text)
}

/// A header's `key =`.
pub(super) fn key(text: &[u8]) -> IResult<&[u8], &[u8]> {
    delimited(blanks, alpha1, (blanks, char('='), blanks)).parse(text)
}

/// Whether a line is a header, which is one that starts with a size or a rule.
pub(crate) fn is_header(line: &[u8]) -> bool {
    let side = |letters| (one_of(letters), blanks, char('='), blanks);
    let size = (side("xXyY"), opt(value), blanks, opt(one_of(",;")), key);
    let lone = (side("xX"), digit1, take_while(|b| b" ,\t".contains(&b)));
    let rule = (tag_no_case("rule"), blanks, char('='));
    let parsed: IResult<_, _> = alt((
        recognize(size),
        recognize(all_consuming(lone)),
        recognize(rule),
    ))
    .parse(line);
    parsed.is_ok()
}

/// Any value but a rule: a word, or something in brackets or quotes.
pub(super) fn value(text: &[u8]) -> IResult<&[u8], &[u8]> {
    let closed = |open: char, close: &'static str| {
        recognize((char(open), opt(is_not(close)), literal(close)))
    };
    let list = recognize((digit1, many0_count((char(','), digit1))));
    let numbers = terminated(list, not(alpha1));
    alt((
        closed('(', ")"),
        closed('"', "\""),
        numbers,
        is_not(",; \t"),
    ))
    .parse(text)
}

/// The length of a rule, which can hold blanks and commas. It ends at the next key, or at a body
/// that a lost line end has joined to it.
pub(super) fn rule_length(text: &[u8]) -> usize {
    let ends_here = |&index: &usize| {
        let rest = &text[index..];
        let gap = blank(rest).max(usize::from(matches!(rest[0], b',' | b';')));
        let word = || {
            rest[gap..]
                .split(u8::is_ascii_whitespace)
                .next()
                .unwrap_or_default()
        };
        let is_body = || {
            word().iter().any(|byte| b"$!".contains(byte))
                || word().len() > MAX_NAME_LIKE_WORD && evidence(word()).is_some()
        };
        markup(rest).is_ok()
            || gap > 0 && (key(&rest[gap..]).is_ok() || rest[0] != b',' && is_body())
    };
    (0..text.len().min(MAX_RULE_BYTES))
        .find(ends_here)
        .unwrap_or(text.len())
}
