//! Zip archives: picking the pattern in one, and finding its rule there.

use super::Format;
use super::decode::{Inflating, Stream};
use super::detect::detect;
use super::draft::Draft;
use super::source::Source;
use super::syntax::printable;
use crate::error::Reason;
use crate::tree::Budget;
use crate::{Error, ErrorKind, Result};
use std::io::{Read, Seek};
use std::path::Path;
use zip::ZipArchive;
use zip::result::ZipError;

/// The most names that an error lists.
const LISTED: usize = 200;

pub(super) trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

pub(super) struct Archive {
    zip: ZipArchive<Box<dyn Seekable>>,
    /// The index and name of each file, less hidden ones.
    files: Vec<(usize, String)>,
}

pub(super) fn is_zip(start: &[u8]) -> bool {
    matches!(start, [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6])
}

fn zip_error(cause: ZipError) -> Error {
    match cause {
        ZipError::Io(cause) if cause.raw_os_error().is_some() => cause.into(),
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Error::input(format!("the zip cannot be read: {cause}"))
        }
        _ => Error::input(format!("the zip is cut off or damaged: {cause}")),
    }
}

fn base_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

impl Archive {
    pub(super) fn new(bytes: impl Seekable + 'static) -> Result<Archive> {
        let zip = ZipArchive::new(Box::new(bytes) as Box<dyn Seekable>).map_err(zip_error)?;
        let name = |index| Some((index, zip.name_for_index(index)?.ok()?.into_owned()));
        let is_shown = |(_, name): &(usize, String)| {
            !name.starts_with("__MACOSX")
                && base_name(name).chars().next().is_some_and(|c| c != '.')
        };
        let files = (0..zip.len()).filter_map(name).filter(is_shown).collect();
        Ok(Archive { zip, files })
    }

    pub(super) fn open(&mut self, index: usize) -> Result<Stream<'_>> {
        let file = self.zip.by_index(index).map_err(zip_error)?;
        Ok(Box::new(Inflating("zip", file)))
    }

    /// The index and name of the member asked for, or else of the only pattern.
    pub(super) fn pick(&mut self, wanted: Option<&str>, budget: Budget) -> Result<(usize, String)> {
        let named = |same: &dyn Fn(&str) -> bool| -> Vec<(usize, String)> {
            self.files
                .iter()
                .filter(|(_, name)| same(name))
                .cloned()
                .collect()
        };
        let mut found = match wanted {
            Some(wanted) => Some(named(&|name| name == wanted))
                .filter(|exact| !exact.is_empty())
                .unwrap_or_else(|| named(&|name| base_name(name) == wanted)),
            None => self.patterns(budget)?,
        };
        let (problem, listed) = match (found.len(), wanted) {
            (1, _) => return Ok(found.remove(0)),
            (0, None) => ("the zip holds no pattern".to_owned(), &self.files),
            (0, Some(wanted)) => (
                format!("the zip has no member '{}'", printable(wanted)),
                &self.files,
            ),
            (count, _) => (format!("the zip holds {count} patterns"), &found),
        };
        let mut names: Vec<String> = listed
            .iter()
            .take(LISTED)
            .map(|(_, name)| format!("'{}'", printable(name)))
            .collect();
        if listed.len() > LISTED {
            names.push(format!("and {} more", listed.len() - LISTED));
        }
        let error = Error::input(match names.len() {
            0 => problem,
            _ => format!("{problem}; it has {}", names.join(", ")),
        });
        Err(match found.len() {
            0 => error,
            _ => error.because(Reason::SeveralMembers),
        })
    }

    /// The members that are named as patterns are, or that start as one does.
    fn patterns(&mut self, budget: Budget) -> Result<Vec<(usize, String)>> {
        const OTHERS: [&str; 9] = [
            "rule", "table", "tree", "colors", "icons", "lua", "py", "pl", "html",
        ];
        let mut patterns = Vec::new();
        for (index, name) in self.files.clone() {
            let lower = base_name(&name).to_ascii_lowercase();
            let extension = lower.rsplit('.').next().unwrap_or("");
            let is_pattern = match Format::from_path(Path::new(&lower)) {
                _ if OTHERS.contains(&extension) => false,
                Some(format) if !matches!(format, Format::Text | Format::Json) => true,
                _ if lower.starts_with("readme") => false,
                _ => match self.starts_as_pattern(index, budget) {
                    Err(error) if error.kind() != ErrorKind::Input => return Err(error),
                    outcome => outcome.is_ok(),
                },
            };
            if is_pattern {
                patterns.push((index, name));
            }
        }
        Ok(patterns)
    }

    fn starts_as_pattern(&mut self, index: usize, budget: Budget) -> Result<()> {
        detect(
            &mut Source::new(self.open(index)?)?,
            &mut Draft::new(budget),
        )
        .map(drop)
    }

    /// The index and name of a file with this name: the one beside a member, or else any.
    pub(super) fn find(&self, file_name: &str, beside: &str) -> Option<(usize, String)> {
        let folder = &beside[..beside.len() - base_name(beside).len()];
        let found = self
            .files
            .iter()
            .filter(|(_, name)| base_name(name) == file_name);
        found
            .min_by_key(|(_, name)| name.strip_prefix(folder) != Some(file_name))
            .cloned()
    }
}
