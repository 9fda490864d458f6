//! What an INPUT can be: a file, standard input, an apgcode or a built-in pattern.

use super::paths;
use crate::console::message;
use crate::flags::Common;
use crate::process::failure::{Failure, Result};
use hashlife::{Format, Loaded, ReadOptions, catalog};
use std::io::{self, ErrorKind, IsTerminal};
use std::path::{Path, PathBuf};

impl Common {
    /// Reads an INPUT as the flags say, and shows its warnings.
    pub fn load(&self, input: &Path) -> Result<Loaded> {
        let name = name(input);
        let loaded = read(input, &name, &self.read_options()?)?;
        for warning in &loaded.warnings {
            message::warning(format!("{name}: {warning}"));
        }
        Ok(loaded)
    }

    fn read_options(&self) -> Result<ReadOptions> {
        let mut options = ReadOptions::new().memory(self.memory());
        if let Some(rule) = &self.rule {
            options = options.rule(rule);
        }
        if let Some(member) = &self.member {
            options = options.member(member);
        }
        for folder in &self.rule_dir {
            if !folder.is_dir() {
                let folder = folder.display();
                return Err(Failure::new(format!("--rule-dir {folder} is not a folder")));
            }
            options = options.rule_dir(folder);
        }
        Ok(options)
    }
}

fn read(input: &Path, name: &str, options: &ReadOptions) -> Result<Loaded> {
    if paths::is_stdin(input) {
        if io::stdin().is_terminal() {
            message::note("reading a pattern from the keyboard; end it with Ctrl-D");
        }
        return Ok(options.read(io::stdin().lock(), name)?);
    }
    // A word too long to be a file's name can still be an apgcode.
    let is_absent = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::InvalidFilename);
    let absent = input
        .symlink_metadata()
        .is_err_and(|error| is_absent(error.kind()));
    if absent && Format::is_apgcode(name) {
        return Ok(options.read(name.as_bytes(), "apgcode")?);
    }
    if let Some(classic) = catalog::find(name).filter(|_| absent || input.is_dir()) {
        let known = classic.name();
        message::note(format!(
            "there is no file {name}; using the built-in pattern {known}"
        ));
        return Ok(options.read(classic.rle().as_bytes(), name)?);
    }
    if absent && input.parent() == Some(Path::new("")) {
        let failure = Failure::new(format!("{name}: no such file or built-in pattern"));
        return Err(failure.hint("`hashlife patterns` lists the built-in ones"));
    }
    if input.is_dir() {
        return Err(match input.read_dir() {
            Ok(_) => Failure::new(format!("{name}: this is a folder, not a pattern file")),
            Err(error) => Failure::io(name, &error),
        });
    }
    Ok(options.load(input)?)
}

/// What to call an INPUT in a message.
pub fn name(input: &Path) -> String {
    match paths::is_stdin(input) {
        true => "standard input".into(),
        false => input.display().to_string(),
    }
}

/// Refuses a list of inputs that would read standard input twice.
pub fn check_stdin_once(inputs: &[PathBuf]) -> Result<()> {
    match inputs.iter().filter(|input| paths::is_stdin(input)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::new("only one input can be standard input (-)")),
    }
}
