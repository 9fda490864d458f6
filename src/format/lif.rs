//! Life 1.05, which has blocks of `.` and `*`, and Life 1.06, which lists coordinates.
//!
//! One reader takes both, since files often carry the other version's header.

use super::Format;
use super::detect::{Preamble, starts_pattern};
use super::draft::{Draft, after_label, tag};
use super::sink::{Decimal, Sink};
use super::source::{Place, Source};
use super::syntax::{blank, first_line, is_spent, only_pair, pair, point, quoted, signed, wrapper};
use crate::tree::{CellBuilder, Distance, Plane, RunSink, Tree};
use crate::{Pattern, Point, Rect, Result, Rule};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

pub(super) fn read(source: &mut Source, preamble: Preamble, draft: &mut Draft) -> Result<Tree> {
    let mut cells = CellBuilder::new(draft.budget);
    // The left end of the next row of a block.
    let mut cursor = Point::default();
    let mut has_cells = false;
    draft.is_placed = true;
    for (line, place) in preamble.comments {
        comment(&line, place, draft, &mut cursor)?;
    }
    while source.skip_blank_lines()?.is_some() {
        match source.fill(256)? {
            [b'.' | b'*' | b'O' | b'o', ..] => {
                row(source, &cursor, &mut cells).map_err(|error| source.locate(error))?;
                cursor.y += 1;
            }
            [b'-' | b'+' | b'0'..=b'9', ..] => {
                coordinates(source, &mut cells).map_err(|error| source.locate(error))?;
            }
            text if wrapper(text).is_ok() => break,
            text @ [b'#', ..] if !has_cells || after_label(text, "#Life 1").is_none() => {
                let (line, place) = draft.take_line(source)?;
                comment(&line, place, draft, &mut cursor)?;
                continue;
            }
            text if starts_pattern(first_line(text)) => break,
            _ => return Err(source.unexpected(0, "a row of . and *, two coordinates or a # line")),
        }
        has_cells = true;
    }
    draft.read_epilogue(source)?;
    cells.finish()
}

fn comment(line: &[u8], place: Place, draft: &mut Draft, cursor: &mut Point) -> Result<()> {
    match tag(line) {
        _ if after_label(line, "#Life").is_some() => {}
        (b'N', text) if is_spent(text) => draft.rule = None,
        (b'R', text) => draft.set_rule(text, place),
        (b'P', text) if is_spent(text) => *cursor = Point::default(),
        (b'P', text) => {
            let Some(at) = only_pair(text) else {
                let found = quoted(text.trim_ascii());
                return Err(
                    place.error(format!("found {found} after #P, expected two coordinates"))
                );
            };
            *cursor = point(at).map_err(|error| place.locate(error))?;
        }
        (b'D' | b'C', text) => draft.labelled_comment(text.strip_prefix(b" ").unwrap_or(text)),
        _ => draft.tagged_comment(line),
    }
    Ok(())
}

fn row(source: &mut Source, start: &Point, cells: &mut CellBuilder) -> Result<()> {
    for x in 0u64.. {
        match source.fill(1)? {
            [b'.', ..] => {}
            [b'*' | b'O' | b'o', ..] => cells.set(&(&start.x + x), &start.y)?,
            _ => break,
        }
        source.consume(1);
    }
    if !is_spent(source.line()?) {
        return Err(source.unexpected(0, ". or *"));
    }
    Ok(())
}

fn coordinates(source: &mut Source, cells: &mut CellBuilder) -> Result<()> {
    let line = source.line()?;
    let (rest, expected) = match pair(line) {
        Ok((rest, at)) if is_spent(rest) => {
            let (at, length) = (point(at)?, line.len() - rest.len());
            cells.set(&at.x, &at.y)?;
            source.consume(length);
            return Ok(());
        }
        Ok((rest, _)) => (rest, "the end of the line after two coordinates"),
        Err(_) => (
            signed(line).map_or(line, |(rest, _)| rest),
            "two whole numbers, x and y",
        ),
    };
    let offset = line.len() - rest.len() + blank(rest);
    Err(source.unexpected(offset, expected))
}

pub(super) fn write(
    pattern: &Pattern,
    bounds: Option<&Rect>,
    format: Format,
    sink: &mut Sink,
) -> Result<()> {
    let (rule, has_blocks) = (pattern.rule(), format == Format::Life105);
    sink.line(if has_blocks {
        "#Life 1.05"
    } else {
        "#Life 1.06"
    })?;
    sink.metadata(pattern.metadata(), ["#D Name: ", "#D Author: ", "#D "])?;
    if *rule != Rule::life() {
        sink.line(format_args!("#R {}", survival_first(rule)))?;
    } else if has_blocks {
        sink.line("#N")?;
    }
    sink.definition(rule)?;
    let (tree, budget) = (pattern.tree(), sink.budget);
    match bounds {
        None => Ok(()),
        Some(_) if has_blocks => tree.scan_leaves(budget, |at, planes| block(at, &planes[0], sink)),
        Some(bounds) => {
            let cursor = Point::new(bounds.left.clone(), bounds.top.clone());
            tree.scan(
                bounds,
                budget,
                &mut List {
                    left: &bounds.left,
                    cursor,
                    sink,
                },
            )
        }
    }
}

/// A rule in these formats' own spelling, such as `23/36`, if it has one.
fn survival_first(rule: &Rule) -> String {
    let text = rule.to_string();
    let lists = text
        .strip_prefix('B')
        .and_then(|rest| rest.split_once("/S"));
    match lists {
        Some((birth, survival))
            if birth
                .bytes()
                .chain(survival.bytes())
                .all(|b| b.is_ascii_digit()) =>
        {
            format!("{survival}/{birth}")
        }
        _ => text,
    }
}

/// Writes one leaf as a block, without its empty margins.
fn block(corner: Point, plane: &Plane, sink: &mut Sink) -> Result<()> {
    let left = plane.iter().fold(0, |all, row| all | row).trailing_zeros();
    let top = plane.iter().position(|&row| row != 0).unwrap_or(0);
    let bottom = plane.iter().rposition(|&row| row != 0).unwrap_or(0);
    sink.line(format_args!("#P {} {}", corner.x + left, corner.y + top))?;
    for row in plane[top..=bottom].iter().map(|row| u64::from(row >> left)) {
        let mut text: [u8; 33] = std::array::from_fn(|x| b".*"[(row >> x & 1) as usize]);
        let width = row.checked_ilog2().unwrap_or(0) as usize + 1;
        text[width] = b'\n';
        sink.put(&text[..=width])?;
    }
    Ok(())
}

/// Writes each cell's coordinates.
struct List<'a, 's> {
    sink: &'a mut Sink<'s>,
    left: &'a BigInt,
    cursor: Point,
}

fn coordinate(value: &BigInt, end: u8, sink: &mut Sink) -> Result<()> {
    match value.magnitude().to_u64() {
        Some(magnitude) => {
            sink.put(&b"-"[..usize::from(value.is_negative())])?;
            sink.put_decimal(&Decimal::new(magnitude));
        }
        None => sink.put(value.to_string().as_bytes())?,
    }
    sink.put(&[end])
}

impl RunSink for List<'_, '_> {
    fn run<D: Distance>(&mut self, gap: D, length: D, _: u8) -> Result<()> {
        self.cursor.x += gap.into();
        for _ in 0..length.to_u64().unwrap_or(0) {
            coordinate(&self.cursor.x, b' ', self.sink)?;
            coordinate(&self.cursor.y, b'\n', self.sink)?;
            self.cursor.x += 1;
        }
        Ok(())
    }

    fn down<D: Distance>(&mut self, rows: D) -> Result<()> {
        self.cursor.x.clone_from(self.left);
        self.cursor.y += rows.into();
        Ok(())
    }
}
