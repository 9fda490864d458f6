//! Comment lines: how their tags are read, and how metadata and a rule's file are written as them.

use crate::error::Result;
use crate::io::sink::Sink;
use crate::io::text::strip_label;
use crate::pattern::Metadata;
use crate::rule::Rule;

/// The most text that is written on one comment line. Golly takes the tail of a much longer line
/// for cells.
const MAX_COMMENT_BYTES: usize = 4000;

/// The letter after a line's `#`, as a capital, and the rest.
///
/// `#Rule:` and `#rb3/s23` count as `#R`. A line such as `#glider`, whose letter only starts a
/// word, has no tag and gives 0.
pub(crate) fn tag(line: &[u8]) -> (u8, &[u8]) {
    match line {
        _ if let Some([b' ' | b':' | b'=', rule @ ..]) = strip_label(line, "#Rule") => (b'R', rule),
        [b'#', b'R' | b'r', rule @ ..] if matches!(rule, [b'b' | b's', b'0'..=b'9', ..]) => {
            (b'R', rule)
        }
        [b'#', b'@', rest @ ..] => (b'@', rest),
        [b'#', _, b'a'..=b'z', ..] => (0, &line[1..]),
        [b'#', tag, rest @ ..] => (tag.to_ascii_uppercase(), rest),
        _ => (0, &[]),
    }
}

/// Whether some text is meant as a rule, where it could also be a remark.
pub(crate) fn is_rule(text: &[u8]) -> bool {
    text.contains(&b'/') || str::from_utf8(text).is_ok_and(|text| text.parse::<Rule>().is_ok())
}

/// Writes one line of users' text after a tag, or several if it is very long.
fn write_comment(sink: &mut Sink, tag: &str, mut text: &str) -> Result<()> {
    loop {
        let (start, rest) = text.split_at(text.floor_char_boundary(MAX_COMMENT_BYTES));
        sink.line([tag, start].concat().trim_end())?;
        text = rest;
        if text.is_empty() {
            return Ok(());
        }
    }
}

/// Writes the name, the author and the comments, each after its tag.
pub(crate) fn write_metadata(sink: &mut Sink, metadata: &Metadata, tags: [&str; 3]) -> Result<()> {
    for (tag, text) in tags.into_iter().zip([&metadata.name, &metadata.author]) {
        if let Some(text) = text {
            write_comment(sink, tag, &lines(text).collect::<Vec<_>>().join(" "))?;
        }
    }
    // Some formats mark the name with a label, as in `!Name:`. A comment that starts like a label
    // gets a space before it, so that it is read back as a comment. The reader drops one space,
    // so a comment that already starts with a space gets another too.
    let has_labels = tags[0].contains(':');
    for line in metadata.comments.iter().flat_map(|text| lines(text)) {
        let starts = |start: &&str| strip_label(line.as_bytes(), start).is_some();
        let needs_space = has_labels && [" ", "Name:", "Author:", "Rule:"].iter().any(starts);
        write_comment(
            sink,
            &[tags[2], if needs_space { " " } else { "" }].concat(),
            &line,
        )?;
    }
    Ok(())
}

/// Writes the definition of a rule from a file, in lines that other programs skip.
pub(crate) fn write_definition(sink: &mut Sink, rule: &Rule) -> Result<()> {
    let lines = rule.source().unwrap_or("").split(['\n', '\r']);
    let mut lines = lines.filter(|line| !line.is_empty());
    lines.try_for_each(|line| sink.line(format_args!("#@{line}")))
}

/// The lines of users' text, with a space for each control character but the tab.
fn lines(text: &str) -> impl Iterator<Item = String> {
    let lines = text.split("\r\n").flat_map(|line| line.split(['\n', '\r']));
    lines.map(|line| line.replace(|c: char| c.is_control() && c != '\t', " "))
}
