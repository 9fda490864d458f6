//! From a rule's text to the rule: built in, found in a file, or refused.

use super::definition::{Family, Rule};
use super::fault::{Fault, quoted};
use super::file::{FileRule, RuleFile};
use super::grid::Grid;
use super::{lifelike, names};
use crate::error::{Error, Result};
use std::str::FromStr;
use std::sync::Arc;

/// The longest name of a rule file. With an extension it fits the usual limit of 255 bytes.
const MAX_NAME_BYTES: usize = 240;

/// Whether this can only be the stem of a file's name, and so can reach no other folder.
fn is_bare_name(name: &str) -> bool {
    // U+FFFD stands for a letter that could not be decoded.
    let allowed = |c: char| c.is_alphanumeric() || "-_+.,&'()[]{}^~=!@#$%; \u{fffd}".contains(c);
    (1..=MAX_NAME_BYTES).contains(&name.len())
        && !name.starts_with('.')
        && name.chars().all(allowed)
}

/// The error for a fault after this many characters of a rule.
fn bad_rule(text: &str, before: usize, fault: &Fault) -> Error {
    let (text, place, cause) = (quoted(text), before + 1, fault.error.message());
    Error::input(format!("bad rule {text} at character {place}: {cause}"))
}

/// Why a name that is neither built in nor in a file is refused.
fn refusal(text: &str, name: &str, fault: Fault) -> Error {
    let shown = quoted(name);
    if let Some(family) = names::unsupported_family(name) {
        Error::input(format!(
            "rule {shown} is of the {family} family, which is not supported"
        ))
    } else if name.is_empty() {
        Error::input("the rule is empty; expected one such as B3/S23")
    } else if lifelike::looks_like_notation(name) {
        bad_rule(text, fault.offset_in(name), &fault)
    } else if is_bare_name(name) {
        Error::input(format!(
            "unknown rule {shown}: it is not built in, and no {name}.rule was found"
        ))
    } else {
        Error::input(format!(
            "unknown rule {shown}: it is not built in, and is not a plain name for a rule file"
        ))
    }
}

impl Rule {
    /// Parses a rule that may be defined in one of Golly's rule files.
    ///
    /// Built-in rules come first. For any other name, `find` is asked for the file. It gets the
    /// name without any grid or extension, and never one that could lead out of a folder.
    /// Reading a pattern file does all this for you.
    ///
    /// ```
    /// use hashlife::{Rule, RuleFile};
    ///
    /// let text = "@RULE Rightward
    /// @TABLE
    /// n_states:2
    /// neighborhood:oneDimensional
    /// symmetries:none
    /// var a={0,1}
    /// var b={0,1}
    /// var west={0,1}
    /// a,west,b,west";
    /// let rule = Rule::resolve("Rightward:T8,8", |name| {
    ///     Ok((name == "Rightward").then(|| RuleFile::new("Rightward.rule", text)))
    /// })?;
    /// assert_eq!(rule.next_state(0, [0, 0, 0, 1, 0, 0, 0, 0]), 1);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn resolve(
        text: &str,
        mut find: impl FnMut(&str) -> Result<Option<RuleFile>>,
    ) -> Result<Rule> {
        let text = text.trim();
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim_end();
        let family = match lifelike::read(name) {
            Ok(rule) => Family::LifeLike(rule),
            Err(_) if names::is(name, "wireworld") => Family::WireWorld,
            Err(fault) => match is_bare_name(name).then(|| find(name)).transpose()? {
                Some(Some(file)) => Family::File(Arc::new(FileRule::read(name, file)?)),
                _ => return Err(refusal(text, name, fault)),
            },
        };
        let grid = Grid::parse_suffix(suffix.trim_start())
            .map_err(|fault| bad_rule(text, fault.offset_in(text), &fault))?;
        Ok(Rule::new(family, grid))
    }
}

impl FromStr for Rule {
    type Err = Error;

    /// Parses a built-in rule. No file is looked for.
    fn from_str(text: &str) -> Result<Rule> {
        Rule::resolve(text, |_| Ok(None))
    }
}
