//! The sections of a rule file, and the rule that they define.

use super::lines::{self, Line};
use super::matcher::Matcher;
use super::table;
use super::tree::DecisionTree;
use crate::error::{Error, Result};
use crate::rule::color::{Color, gradient};
use std::hash::{Hash, Hasher};

/// The text of a `.rule` file, or of an older `.table` or `.tree` file, for [`Rule::resolve`].
///
/// [`Rule::resolve`]: crate::rule::Rule::resolve
#[derive(Clone, Debug)]
pub struct RuleFile {
    origin: String,
    text: String,
}

impl RuleFile {
    /// A rule file with this text. Errors in it are reported against `origin`, such as its path.
    pub fn new(origin: impl Into<String>, text: impl Into<String>) -> RuleFile {
        RuleFile {
            origin: origin.into(),
            text: text.into(),
        }
    }
}

/// A rule that was read from a file.
pub(crate) struct FileRule {
    name: String,
    source: String,
    states: u16,
    isotropic: bool,
    transitions: Transitions,
    /// Indexed by state.
    colors: Vec<Option<Color>>,
}

#[derive(PartialEq)]
enum Transitions {
    Table(Matcher),
    Tree(DecisionTree),
}

/// The lines after the first heading that is one of these, up to the next heading.
fn section<'a>(
    text: &'a str,
    headings: &[&str],
) -> Option<(Line<'a>, impl Iterator<Item = Line<'a>> + Clone + use<'a>)> {
    let mut lines = lines::of(text);
    let heading = lines.find(|line| headings.contains(&line.rest()))?;
    Some((
        heading,
        lines.take_while(|line| !line.rest().starts_with('@')),
    ))
}

impl FileRule {
    /// Reads the file that was found for a rule of this name.
    pub(in crate::rule) fn read(
        name: &str,
        RuleFile { origin, text }: RuleFile,
    ) -> Result<FileRule> {
        FileRule::from_text(name, &text).map_err(|error| error.in_file(origin))
    }

    fn from_text(name: &str, text: &str) -> Result<FileRule> {
        let text = text.trim_start_matches('\u{feff}');
        let (heading, transitions, source) = match section(text, &["@TABLE", "@TREE"]) {
            Some((heading, body)) => {
                let transitions = read_transitions(heading.first_word(), heading, body)?;
                (heading, transitions, with_title(name, text))
            }
            // An older `.table` or `.tree` file is one section without a heading.
            None => {
                let first = lines::of(text).next().unwrap_or_default();
                let kind = match first.first_word() {
                    "num_states" | "num_neighbors" | "num_nodes" => "@TREE",
                    "n_states" | "neighborhood" | "symmetries" => "@TABLE",
                    _ if text.contains('\0') => {
                        let cause = "the file is binary data, or UTF-16 without a byte-order mark";
                        return Err(Error::input(cause));
                    }
                    _ => return Err(Error::input("the file has no @TABLE or @TREE section")),
                };
                let transitions = read_transitions(kind, first, lines::of(text))?;
                (first, transitions, format!("@RULE {name}\n{kind}\n{text}"))
            }
        };
        let (states, isotropic, transitions) = transitions;
        let rule = FileRule {
            name: name.to_owned(),
            source,
            states,
            isotropic,
            transitions,
            colors: read_colors(text, states),
        };
        match rule.next_state(0, [0; 8]) {
            0 => Ok(rule),
            state => Err(heading.error(format!(
                "the rule turns empty space into state {state}, which is not supported in a rule file"
            ))),
        }
    }

    pub(in crate::rule) fn name(&self) -> &str {
        &self.name
    }

    pub(in crate::rule) fn source(&self) -> &str {
        &self.source
    }

    pub(crate) fn states(&self) -> u16 {
        self.states
    }

    pub(in crate::rule) fn is_isotropic(&self) -> bool {
        self.isotropic
    }

    pub(in crate::rule) fn color(&self, state: u8) -> Option<Color> {
        self.colors[usize::from(state)]
    }

    /// Whether the rule looks at each neighbour, in reading order.
    pub(crate) fn looks_at(&self) -> [bool; 8] {
        std::array::from_fn(|place| match &self.transitions {
            Transitions::Table(table) => table.looks_at(place),
            Transitions::Tree(tree) => tree.looks_at(place),
        })
    }

    /// The next state of a cell. Every state must be one that the rule has.
    pub(crate) fn next_state(&self, cell: u8, neighbours: [u8; 8]) -> u8 {
        match &self.transitions {
            Transitions::Table(table) => table.next_state(cell, neighbours),
            Transitions::Tree(tree) => tree.next_state(cell, neighbours),
        }
    }
}

impl PartialEq for FileRule {
    fn eq(&self, other: &FileRule) -> bool {
        std::ptr::eq(self, other)
            || (self.name == other.name && self.transitions == other.transitions)
    }
}

impl Hash for FileRule {
    /// The transitions are left out: they can take megabytes, and rules seldom share a name.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// The number of states, whether the rule is declared isotropic, and its transitions.
fn read_transitions<'a>(
    kind: &str,
    heading: Line<'a>,
    body: impl Iterator<Item = Line<'a>> + Clone,
) -> Result<(u16, bool, Transitions)> {
    if kind == "@TREE" {
        let tree = DecisionTree::read(heading, body)?;
        Ok((tree.states(), false, Transitions::Tree(tree)))
    } else {
        let (header, matcher) = table::read(heading, body)?;
        Ok((
            header.states,
            header.is_isotropic(),
            Transitions::Table(matcher),
        ))
    }
}

/// The text under a `@RULE` line with this name. The name that a file is found by is the one
/// that counts, whatever the file calls itself.
fn with_title(name: &str, text: &str) -> String {
    let body = match text.trim_start().strip_prefix("@RULE") {
        Some(titled) => titled.trim_start_matches(|c| c != '\n' && c != '\r'),
        None => &format!("\n{text}"),
    };
    format!("@RULE {name}{body}")
}

/// The colours of a `@COLORS` section, in which a line is a state and its colour, or the two ends
/// of a gradient. They do not affect cells, so other lines are passed over, as in Golly.
fn read_colors(text: &str, states: u16) -> Vec<Option<Color>> {
    let mut colors: Vec<Option<Color>> = vec![None; usize::from(states)];
    for mut line in section(text, &["@COLORS"])
        .into_iter()
        .flat_map(|(_, body)| body)
    {
        let numbers: Vec<u8> = std::iter::from_fn(|| line.word()?.parse().ok())
            .take(6)
            .collect();
        match numbers[..] {
            [r, g, b, to_r, to_g, to_b] => {
                for (state, color) in (1..=u8::MAX).zip(&mut colors[1..]) {
                    *color = Some(gradient([r, g, b], [to_r, to_g, to_b], state, states));
                }
            }
            [state, r, g, b, ..] if u16::from(state) < states => {
                colors[usize::from(state)] = Some([r, g, b]);
            }
            _ => {}
        }
    }
    colors
}
