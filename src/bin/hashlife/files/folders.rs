//! Finds the pattern files in the folders among the inputs.

use super::{input, paths};
use crate::console::{message, text};
use crate::process::failure::{Failure, Result};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// In a folder, these mark the files that hold patterns. A further `.gz` is allowed.
const EXTENSIONS: [&str; 9] = [
    "rle", "mc", "cells", "txt", "lif", "life", "mcl", "json", "zip",
];

/// One input of many.
pub struct Entry {
    /// What to load.
    pub path: PathBuf,
    /// Its path within the folder that was named, or its own name if it was named itself.
    pub relative: PathBuf,
}

impl AsRef<Path> for Entry {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

/// The input, if there is only one and it is no folder.
pub fn lone(inputs: &[PathBuf]) -> Option<&Path> {
    match inputs {
        [input] if !is_folder(input) => Some(input),
        _ => None,
    }
}

fn is_folder(input: &Path) -> bool {
    !paths::is_stdin(input) && input.is_dir()
}

/// The inputs in order, each folder replaced by the pattern files in and below it, sorted.
pub fn expand(inputs: &[PathBuf]) -> Result<Vec<Entry>> {
    expand_except(inputs, None)
}

/// Like [`expand`], but stays out of one subfolder, which is where the results go.
pub fn expand_except(inputs: &[PathBuf], except: Option<&Path>) -> Result<Vec<Entry>> {
    input::check_stdin_once(inputs)?;
    let mut entries = Vec::new();
    for path in inputs {
        if !is_folder(path) {
            entries.push(Entry {
                path: path.clone(),
                relative: path.file_name().unwrap_or_default().into(),
            });
            continue;
        }
        let before = entries.len();
        let others = walk(path, except, &mut entries);
        let (folder, known) = (path.display(), EXTENSIONS.join(", ."));
        if entries.len() == before {
            return Err(
                Failure::new(format!("{folder}: no pattern files in this folder")).hint(format!(
                    "their names end in .{known} or .gz; give others by name"
                )),
            );
        }
        if others > 0 {
            let others = text::counted(others, "file");
            message::note(format!(
                "{folder}: passed over {others} not named like a pattern"
            ));
        }
    }
    Ok(entries)
}

/// Adds the pattern files below a folder, and counts the other files. Hidden ones are ignored, and
/// links to folders are not followed, since they can loop.
fn walk(folder: &Path, except: Option<&Path>, entries: &mut Vec<Entry>) -> usize {
    let is_left_out = |item: &DirEntry| {
        let is_excepted =
            |except| item.file_type().is_dir() && paths::same_file(except, item.path());
        item.file_name().as_encoded_bytes().starts_with(b".") || except.is_some_and(is_excepted)
    };
    let items = WalkDir::new(folder)
        .min_depth(1)
        .sort_by(|a, b| a.file_name().cmp(b.file_name()));
    let mut others = 0;
    for item in items.into_iter().filter_entry(|item| !is_left_out(item)) {
        let path = match item {
            // A folder that cannot be listed becomes an input. Loading it then fails with the
            // cause, and the rest of the batch goes on.
            Err(error) => error.path().unwrap_or(folder).to_owned(),
            Ok(item) if item.file_type().is_dir() => continue,
            Ok(item) if is_pattern_file(item.path()) => item.into_path(),
            Ok(_) => {
                others += 1;
                continue;
            }
        };
        let relative = path.strip_prefix(folder).unwrap_or(&path).into();
        entries.push(Entry { path, relative });
    }
    others
}

/// Whether a path is named like a pattern, and is a file or a broken link, which is worth an error.
fn is_pattern_file(path: &Path) -> bool {
    stem(path) != path && (path.is_file() || !path.exists())
}

/// A path without its `.gz` and its pattern extension.
pub fn stem(path: &Path) -> PathBuf {
    let without = |path: &Path, known: &[&str]| match path.extension() {
        Some(found) if known.iter().any(|name| found.eq_ignore_ascii_case(name)) => {
            path.with_extension("")
        }
        _ => path.into(),
    };
    without(&without(path, &["gz"]), &EXTENSIONS)
}
