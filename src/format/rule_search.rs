//! The places where a rule's file is looked for.

use super::archive::Archive;
use super::decode::{self, Stream};
use super::draft::MAX_TEXT;
use super::syntax::printable;
use crate::tree::Budget;
use crate::{Error, Result, Rule, RuleFile};
use std::fs::File;
use std::io::Read;
use std::path::Path;

const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// The places, from the first that is tried to the last.
pub(super) struct RuleSearch<'a> {
    /// What the pattern's file is called in errors.
    pub(super) origin: &'a str,
    /// Any definition inside the pattern's file.
    pub(super) definition: String,
    /// The zip that holds the pattern, and the pattern's name there.
    pub(super) archive: Option<(Archive, String)>,
    pub(super) folders: Vec<&'a Path>,
    pub(super) budget: Budget,
    pub(super) warnings: &'a mut Vec<String>,
}

impl RuleSearch<'_> {
    pub(super) fn resolve(&mut self, text: &str) -> Result<Rule> {
        Rule::resolve(text, |name| self.find(name))
    }

    fn find(&mut self, name: &str) -> Result<Option<RuleFile>> {
        let mut headings = self
            .definition
            .lines()
            .filter_map(|line| line.strip_prefix("@RULE"));
        if headings
            .next()
            .is_some_and(|heading| heading.split_whitespace().next() == Some(name))
        {
            let origin = format!("{} (its @RULE)", self.origin);
            return Ok(Some(RuleFile::new(origin, &self.definition[..])));
        }
        let file_names = EXTENSIONS.map(|extension| format!("{name}.{extension}"));
        if let Some((archive, member)) = &mut self.archive
            && let Some((index, name)) = file_names
                .iter()
                .find_map(|name| archive.find(name, member))
        {
            return read(
                archive.open(index),
                printable(&name),
                self.budget,
                self.warnings,
            )
            .map(Some);
        }
        for folder in &self.folders {
            let mut paths = file_names.iter().map(|name| folder.join(name));
            if let Some(path) = paths.find(|path| path.is_file()) {
                let file = File::open(&path).map(|file| Box::new(file) as Stream);
                return read(
                    file.map_err(Error::from),
                    path.display().to_string(),
                    self.budget,
                    self.warnings,
                )
                .map(Some);
            }
        }
        Ok(None)
    }
}

fn read(
    stream: Result<Stream>,
    origin: String,
    budget: Budget,
    warnings: &mut Vec<String>,
) -> Result<RuleFile> {
    let text = || {
        let (mut bytes, most) = (Vec::new(), budget.0.min(MAX_TEXT as u64));
        let read = decode::text(stream?)?
            .take(most + 1)
            .read_to_end(&mut bytes);
        read.map_err(decode::read_error)?;
        if bytes.len() > MAX_TEXT {
            return Err(Error::limit(format!(
                "the rule file is larger than {} MiB",
                MAX_TEXT >> 20
            )));
        }
        budget.check(bytes.len())?;
        Ok(decode::string(&bytes))
    };
    match text() {
        Ok(text) => {
            warnings
                .extend(decode::lost_letters(&text).map(|warning| format!("{origin}: {warning}")));
            Ok(RuleFile::new(origin, text))
        }
        Err(error) => Err(error.in_file(origin)),
    }
}
