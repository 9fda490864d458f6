//! The places where a rule's file is looked for.

use crate::error::{Error, Result};
use crate::format::common::info::{FileInfo, MAX_TEXT_BYTES};
use crate::io::stream::{Stream, read_at_most};
use crate::io::text::{self, printable};
use crate::io::zip::{Archive, Member};
use crate::rule::{Rule, RuleFile};
use crate::tree::Budget;
use std::fs::File;
use std::path::Path;

const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// The places to look in, after the pattern's own file.
pub(super) struct RuleSearch<'a> {
    /// What the pattern's file is called in errors.
    pub(super) origin: &'a str,
    /// The zip that holds the pattern, and the pattern's entry there.
    pub(super) archive: Option<(Archive, Member)>,
    pub(super) folders: Vec<&'a Path>,
}

impl RuleSearch<'_> {
    pub(super) fn resolve(&mut self, text: &str, info: &mut FileInfo) -> Result<Rule> {
        Rule::resolve(text, |name| self.find(name, info))
    }

    fn find(&mut self, name: &str, info: &mut FileInfo) -> Result<Option<RuleFile>> {
        let heading = info
            .definition
            .lines()
            .find_map(|line| line.strip_prefix("@RULE"));
        if heading.is_some_and(|heading| heading.split_whitespace().next() == Some(name)) {
            let origin = format!("{} (its @RULE)", self.origin);
            return Ok(Some(RuleFile::new(origin, &info.definition)));
        }
        let Some((origin, stream)) = self.open(name) else {
            return Ok(None);
        };
        let text = stream.and_then(|stream| read(stream, info.budget));
        let text = text.map_err(|error| error.in_file(&origin))?;
        if let Some(warning) = text::lost_letters(&text) {
            info.warnings.push(format!("{origin}: {warning}"));
        }
        Ok(Some(RuleFile::new(origin, text)))
    }

    /// Opens the first file for this rule in the zip or a folder, and says what it is called.
    fn open(&mut self, name: &str) -> Option<(String, Result<Stream<'_>>)> {
        let file_names = EXTENSIONS.map(|extension| format!("{name}.{extension}"));
        if let Some((archive, pattern)) = &mut self.archive
            && let Some(member) = file_names
                .iter()
                .find_map(|name| archive.find(name, pattern))
        {
            return Some((printable(&member.path), archive.open(&member)));
        }
        let in_folder = |folder: &&Path| file_names.each_ref().map(|name| folder.join(name));
        let path = self
            .folders
            .iter()
            .flat_map(in_folder)
            .find(|path| path.is_file())?;
        let file = File::open(&path).map(|file| Box::new(file) as Stream);
        Some((path.display().to_string(), file.map_err(Error::from)))
    }
}

fn read(stream: Stream, budget: Budget) -> Result<String> {
    let most = budget.0.min(MAX_TEXT_BYTES as u64);
    let bytes = read_at_most(text::decoded(stream)?, most + 1)?;
    if bytes.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        return Err(Error::limit(format!(
            "the rule file is larger than {limit} MiB"
        )));
    }
    budget.check(bytes.len())?;
    Ok(text::string(&bytes))
}
