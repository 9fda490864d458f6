//! The grammar of the lines that are nodes.
//!
//! ```text
//! node = level nw ne sw se        five numbers, with blanks between them
//! tile = {{"." | "*"} "$"}        up to 8 rows of up to 8 cells; the last "$" may be left out
//! ```
//!
//! Nearly all of a large file is such lines, so these parsers are written by hand, for the "load
//! macrocell" row of `benches/formats.rs`.

use crate::error::Error;

/// The level of a tile, which is a square of 8×8 cells. As a `u64`, its bit 8y + x is column x of
/// row y.
pub(super) const TILE_LEVEL: u32 = 3;
/// How much text a node is read from. A full tile takes 72 bytes, and five numbers about 50.
pub(super) const MAX_NODE_BYTES: usize = 256;

/// What is wrong with a line, and how far into it.
pub(crate) enum Fault {
    Expected(usize, &'static str),
    Invalid(usize, Error),
}

/// The number that follows any blanks from this offset, and the offset after it.
#[inline(always)]
pub(super) fn number(text: &[u8], start: usize) -> Option<(u32, usize)> {
    // How many digits a number has is unpredictable. So in the usual case, of one space and up to
    // seven digits, all are converted at once in a 64-bit word, without a loop.
    if let Some([b' ', digits @ ..]) = text[start..].first_chunk::<9>() {
        const ONES: u64 = u64::MAX / 255;
        let word = u64::from_le_bytes(*digits) ^ (ONES * u64::from(b'0'));
        // A digit is now a byte from 0 to 9. Any other byte gets a bit in its high half here.
        let others = (word | word.wrapping_add(ONES * 6)) & (ONES * 0xf0);
        if let count @ 1..8 = others.trailing_zeros() / 8 {
            let word = word << (64 - 8 * count);
            // Neighbouring digits are combined into pairs, then fours, then the whole number.
            let pairs = (word * 10 + (word >> 8)) & 0x00ff_00ff_00ff_00ff;
            let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
            let value = fours as u32 * 10_000 + (fours >> 32) as u32;
            return Some((value, start + 1 + count as usize));
        }
    }
    any_number(text, start)
}

/// Like `number`, but quicker for a level, which has no blank before it. The value saturates.
#[inline]
pub(super) fn any_number(text: &[u8], start: usize) -> Option<(u32, usize)> {
    let start = after_blanks(text, start);
    let (mut value, mut end) = (0u32, start);
    while let Some(digit @ 0..=9) = text.get(end).map(|byte| byte.wrapping_sub(b'0')) {
        value = value.saturating_mul(10).saturating_add(digit.into());
        end += 1;
    }
    (end > start).then_some((value, end))
}

pub(super) fn after_blanks(text: &[u8], start: usize) -> usize {
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
    start + text[start..].iter().take_while(is_blank).count()
}

/// The cells of a line such as `.*$..*$***$`, and its length.
#[inline(always)]
pub(super) fn tile(text: &[u8]) -> Result<(u64, usize), Fault> {
    // Which mark comes next is unpredictable, so the only branch is the one that ends the line.
    // `next` is the bit of the next cell, and `row_end` the first bit of the row after this one.
    let (mut cells, mut next, mut row_end) = (0u64, 0u32, 8);
    for (offset, &byte) in text.iter().enumerate() {
        let (is_alive, ends_row) = (byte == b'*', byte == b'$');
        let is_mark = MARKS[usize::from(byte)];
        if !is_mark | (next >= row_end + u32::from(ends_row)) | (row_end > 64) {
            return match (is_mark, row_end) {
                (false, _) => Ok((cells, offset)),
                (_, ..=64) => Err(Fault::Expected(offset, "$, since a leaf is 8 cells wide")),
                _ => Err(Fault::Expected(
                    offset,
                    "the end of the line, since a leaf has 8 rows",
                )),
            };
        }
        cells |= u64::from(is_alive).wrapping_shl(next);
        next = std::hint::select_unpredictable(ends_row, row_end, next + 1);
        row_end += 8 * u32::from(ends_row);
    }
    Ok((cells, text.len()))
}

/// Which bytes a tile is drawn with.
const MARKS: [bool; 256] = {
    let mut marks = [false; 256];
    (
        marks[b'.' as usize],
        marks[b'*' as usize],
        marks[b'$' as usize],
    ) = (true, true, true);
    marks
};
