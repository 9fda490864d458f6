//! Pictures with a character for each cell: `-` and `X`, `.cells`, and their relatives.

mod write;

pub(super) use write::{Style, TEXT, draw, write};

use super::Format;
use super::detect::{Evidence, Preamble, lines, starts_pattern};
use super::draft::{Draft, after_label, tag};
use super::source::{Place, Source};
use super::syntax::{blank, first_line, is_rule, is_spent, quoted, wrapper};
use crate::tree::{RunBuilder, Tree};
use crate::{Point, Result};

/// The mark that starts some text, as a character, and its length.
#[inline(always)]
fn mark(text: &[u8]) -> Option<(char, usize)> {
    match *text {
        [
            byte @ (b'-' | b'.' | b'_' | b'0' | b'X' | b'x' | b'O' | b'o' | b'*' | b'#' | b'@'
            | b'1'),
            ..,
        ] => Some((byte.into(), 1)),
        [0xc2, 0xb7, ..] => Some(('·', 2)),
        [0xe2, ..] => {
            let mark = str::from_utf8(text.get(..3)?).ok()?.chars().next()?;
            "█■●□○".contains(mark).then_some((mark, 3))
        }
        _ => None,
    }
}

fn is_dead(mark: char) -> bool {
    matches!(mark, '-' | '.' | '_' | '0' | '·' | '□' | '○')
}

/// The marks that start a line, and the rest of it.
fn marks(mut line: &[u8]) -> (Vec<char>, &[u8]) {
    let mut marks = Vec::new();
    loop {
        match (mark(line), blank(line)) {
            (Some((mark, length)), _) => {
                marks.push(mark);
                line = &line[length..];
            }
            (None, 0) => return (marks, line),
            (None, length) => line = &line[length..],
        }
    }
}

/// How surely this text starts with a picture.
pub(super) fn rows(text: &[u8]) -> Option<Evidence> {
    const ENOUGH: usize = 64;
    let row = |line| Some(marks(line)).filter(|(marks, rest)| !marks.is_empty() && is_spent(rest));
    let rows: Vec<Vec<char>> = lines(text)
        .take(ENOUGH)
        .map_while(row)
        .map(|row| row.0)
        .collect();
    let first = rows.first()?;
    let marks = || rows.iter().flatten().copied();
    if first[0] == '#' {
        // It is a comment unless the whole picture is drawn with `#`.
        let is_whole = lines(text)
            .take(ENOUGH)
            .nth(rows.len())
            .is_none_or(is_spent);
        let has_other = marks().any(|mark| mark != '#' && !is_dead(mark));
        if !is_whole || has_other || marks().count() == 1 {
            return None;
        }
    }
    let is_mixed =
        |row: &&Vec<char>| row.iter().any(|&m| is_dead(m)) && !row.iter().all(|&m| is_dead(m));
    let is_block = rows.len() > 1
        && rows
            .iter()
            .all(|row| row.len() == first.len() && !is_dead(row[0]));
    let is_drawn = rows.len() > 1 && rows.iter().any(|row| is_mixed(&row));
    Some(Evidence::strong_if(
        is_drawn || is_block && "XOo".contains(first[0]),
    ))
}

/// Whether a line is mostly marks, as a damaged row is.
pub(super) fn resembles_row(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let count = |set: &[u8]| line.iter().filter(|byte| set.contains(byte)).count();
    let is_title = line.windows(3).any(|word| {
        word.iter()
            .all(|b| b.is_ascii_alphabetic() && mark(&[*b]).is_none())
    });
    count(b"-.XO*") * 5 >= line.len() * 3 && !is_title
}

/// What a line is, once a picture has begun.
enum Line {
    Blank,
    Comment,
    /// A closing tag, or another pattern.
    End,
    Prose,
    /// A row, perhaps a damaged one.
    Row,
}

fn classify(line: &[u8], is_set_apart: bool) -> Line {
    let is_unknown = |byte: &u8| byte.is_ascii_alphabetic() && mark(&[*byte]).is_none();
    match line {
        [] => Line::Blank,
        _ if line.iter().all(|&byte| mark(&[byte]).is_some()) => Line::Row,
        _ if wrapper(line).is_ok() || starts_pattern(line) => Line::End,
        [b'!', ..] => Line::Comment,
        _ if is_spent(marks(line).1) => Line::Row,
        _ if is_set_apart && line.iter().any(is_unknown) && !resembles_row(line) => Line::Prose,
        _ => Line::Row,
    }
}

/// Pictures have no standard way to name a rule, but one that is named must not be passed over.
fn comment(line: &[u8], place: Place, draft: &mut Draft) {
    match (after_label(line, "!Rule:"), tag(line)) {
        (Some(rule), _) | (_, (b'R', rule)) if is_rule(rule) => draft.set_rule(rule, place),
        _ if line[0] == b'!' => draft.labelled_comment(&line[1..]),
        _ => draft.tagged_comment(line),
    }
}

/// A picture that is being read, and what it has shown of its style.
struct Reader {
    builder: RunBuilder,
    /// The marks in use, each with the place where it first occurs.
    marks: Vec<(char, Place)>,
    /// Whether the marks in a row have blanks between them.
    is_spaced: Option<bool>,
    indentation: Option<usize>,
    /// Where blanks first seem to stand for cells.
    uneven: Option<Place>,
}

pub(super) fn read(
    source: &mut Source,
    format: Format,
    preamble: Preamble,
    draft: &mut Draft,
) -> Result<Tree> {
    let has_header = preamble.comments.iter().any(|(line, _)| line[0] == b'!');
    for (line, place) in &preamble.comments {
        comment(line, *place, draft);
    }
    let mut reader = Reader {
        builder: RunBuilder::new(&Point::default(), draft.budget),
        marks: Vec::new(),
        is_spaced: None,
        indentation: None,
        uneven: None,
    };
    if has_header {
        reader.builder.down(preamble.blank_lines)?;
    }
    let mut blank_lines = 0;
    let mut has_warned = format == Format::Cells;
    while !source.fill(1)?.is_empty() {
        let place = source.place(0);
        let start = first_line(source.fill(256)?);
        match classify(&start[..start.len().min(256)], blank_lines > 0) {
            Line::Blank => blank_lines += 1,
            Line::Comment => {
                let (line, place) = draft.take_line(source)?;
                comment(&line, place, draft);
            }
            Line::End => break,
            Line::Prose => {
                draft.warn(
                    place,
                    format!("skipped the text below the picture, from {}", quoted(start)),
                );
                break;
            }
            Line::Row => {
                if blank_lines > 0 && !std::mem::replace(&mut has_warned, true) {
                    draft.warn(
                        place,
                        "each blank line above this one was read as an empty row",
                    );
                }
                reader.builder.down(std::mem::take(&mut blank_lines))?;
                reader.row(source).map_err(|error| source.locate(error))?;
                if !source.rest().starts_with(b"\n") {
                    break;
                }
            }
        }
        source.skip_line()?;
        source.skip_margin()?;
    }
    reader.check_marks(has_header, draft)?;
    draft.read_epilogue(source)?;
    reader.builder.finish()
}

impl Reader {
    fn row(&mut self, source: &mut Source) -> Result<()> {
        if *self.indentation.get_or_insert(source.margin()) != source.margin() {
            self.uneven.get_or_insert(source.place(0));
        }
        let (mut is_first, mut after_blank) = (true, false);
        loop {
            let text = source.fill(64)?;
            let Some((mark, width)) = mark(text) else {
                match blank(text) {
                    0 if matches!(text, [] | [b'\n', ..]) || wrapper(text).is_ok() => break,
                    0 => {
                        return Err(
                            source.unexpected(0, "a dead cell (- or .) or a live one (X, O or *)")
                        );
                    }
                    length => source.consume(length),
                }
                after_blank = true;
                continue;
            };
            let alike = |&&byte: &&u8| char::from(byte) == mark;
            let count = if width == 1 {
                text.iter().take_while(alike).count()
            } else {
                1
            };
            let gaps = [
                (!is_first).then_some(after_blank),
                (count > 1).then_some(false),
            ];
            if gaps
                .into_iter()
                .flatten()
                .any(|gap| *self.is_spaced.get_or_insert(gap) != gap)
            {
                return Err(source.place(0).error(
                    "the picture is ambiguous: only some cells have blanks between them, which \
                     could be dead cells or spacing; draw dead cells as - or .",
                ));
            }
            if after_blank {
                self.uneven.get_or_insert_with(|| source.place(0));
            }
            if !self.marks.iter().any(|&(known, _)| known == mark) {
                self.marks.push((mark, source.place(0)));
            }
            self.builder.run(count as u64, (!is_dead(mark)).into())?;
            source.consume(count * width);
            (is_first, after_blank) = (false, false);
        }
        self.builder.down(1)
    }

    /// Refuses a picture whose marks could mean something else.
    fn check_marks(&self, has_header: bool, draft: &mut Draft) -> Result<()> {
        let (dead, mut live): (Vec<(char, Place)>, Vec<_>) =
            self.marks.iter().partition(|(mark, _)| is_dead(*mark));
        live.dedup_by_key(|(mark, _)| mark.to_ascii_uppercase());
        let ambiguous = |place: Place, why: String| {
            Err(place.error(format!("the picture is ambiguous: {why}")))
        };
        if let Some(&(_, place)) = dead.iter().find(|(mark, _)| *mark == '0')
            && (dead.len() > 1 || has_header)
        {
            return ambiguous(place, "'0' could be a dead cell or a live 'O'".to_owned());
        }
        if let Some(place) = self.uneven.filter(|_| dead.is_empty()) {
            return ambiguous(
                place,
                "its blanks could be dead cells or indentation; draw dead cells as - or ."
                    .to_owned(),
            );
        }
        match live[..] {
            [(a, _), (b, place), ..] if dead.is_empty() && !has_header => ambiguous(
                place,
                format!("either '{a}' or '{b}' could be the dead cells; draw those as - or ."),
            ),
            [(a, _), (b, place), ..] => {
                draft.warn(place, format!("read both '{a}' and '{b}' as live cells"));
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
