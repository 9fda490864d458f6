//! Text: decoding it, telling blanks from content, and showing it safely in messages.

use super::gzip::decompressed;
use super::stream::Stream;
use crate::error::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The stream's text, without any gzip or byte-order mark. After a UTF-16 mark it is converted to
/// UTF-8. Any other bytes pass unchanged, since every format is spelled in ASCII.
pub(crate) fn decoded(stream: Stream<'_>) -> Result<Stream<'_>> {
    let (_, stream) = decompressed(stream)?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(
        decoder.utf8_passthru(true).strip_bom(true).build(stream),
    ))
}

/// Some of that text as a string, with U+FFFD for whatever is not UTF-8.
///
/// The byte of Latin-1's no-break space is a blank wherever it stands, as `blank` has it, so it
/// stays one here. Otherwise it would become part of a rule's name, or of a word in its table.
pub(crate) fn string(bytes: &[u8]) -> String {
    let pieces = bytes.utf8_chunks().flat_map(|chunk| match chunk.invalid() {
        [] => [chunk.valid(), ""],
        [0xa0] => [chunk.valid(), "\u{a0}"],
        _ => [chunk.valid(), "\u{fffd}"],
    });
    pieces.collect()
}

/// The warning for a string that has lost letters on its way from a file, if it has.
pub(crate) fn lost_letters(text: &str) -> Option<&'static str> {
    text.contains(char::REPLACEMENT_CHARACTER).then_some(
        "letters that are not UTF-8 were replaced with \u{fffd}; save the file as UTF-8 to keep \
         them",
    )
}

/// The text up to the first line end.
pub(crate) fn first_line(text: &[u8]) -> &[u8] {
    let end = text.iter().position(|&byte| byte == b'\n');
    &text[..end.unwrap_or(text.len())]
}

/// The length of the blank that starts the text, or 0. Besides spaces and tabs, web pages and
/// old editors leave no-break spaces, zero-width marks, form feeds and end-of-file marks.
#[inline]
pub(crate) fn blank(text: &[u8]) -> usize {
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

/// The length of a line's margin: its indentation, and the `>` marks that quote it in mail.
pub(crate) fn margin(line: &[u8]) -> usize {
    let mut length = 0;
    loop {
        match blank(&line[length..]) {
            0 if line.get(length) == Some(&b'>') => length += 1,
            0 => return length,
            more => length += more,
        }
    }
}

/// What follows a label such as `Name:`, if the text starts with it in either letter case.
pub(crate) fn strip_label<'a>(text: &'a [u8], label: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(label.len())?;
    start.eq_ignore_ascii_case(label.as_bytes()).then_some(rest)
}

/// The start of some text, in quotes, made safe to show.
pub(crate) fn quoted(text: &[u8]) -> String {
    // Enough characters to find the place by, and few enough to keep a message on one line.
    const SHOWN: usize = 24;
    let start = string(&text[..text.len().min(4 * SHOWN)]);
    let shown: String = start.chars().take(SHOWN).collect();
    let more = if shown.len() < start.len() { "…" } else { "" };
    format!("'{}{more}'", printable(&shown))
}

/// The text with its control characters spelled out.
pub(crate) fn printable(text: &str) -> String {
    let spell = |c: char| match c {
        '\'' | '"' | '\\' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    text.chars().map(spell).collect()
}
