//! The macrocell file that a long run keeps up to date.

use super::{paths, rescue};
use crate::console::message;
use crate::flags::Common;
use crate::process::failure::{Failure, Result};
use hashlife::{BigUint, Format, OutputFile, Pattern, Progress, WriteOptions};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The least wait after a failed write. Trying more often would leave the run little time.
const RETRY: Duration = Duration::from_secs(10);

/// `--checkpoint` and its schedule.
pub struct Checkpoint {
    path: PathBuf,
    options: WriteOptions,
    every: Duration,
    /// When the last write ended, so that slow writes cannot crowd out the run.
    last_write: Instant,
    /// The generation that this run last put in the file.
    saved: Option<BigUint>,
    /// Whether the last write failed, which has then been reported.
    failing: bool,
}

impl Checkpoint {
    /// Checks that the file can be written, and warns if it holds another run than `input`.
    pub fn new(path: &Path, every: Duration, input: &Path, common: &Common) -> Result<Checkpoint> {
        let name = path.display();
        if paths::is_stdout(path) {
            return Err(Failure::new(
                "a checkpoint needs a file, not standard output",
            ));
        }
        if Format::from_path(path).is_some_and(|format| format != Format::Macrocell) {
            let failure = Failure::new(format!("{name}: a checkpoint is a macrocell file"));
            return Err(failure.hint("end its name in .mc or .mc.gz"));
        }
        OutputFile::check(path)?;
        if path.is_file() && (paths::is_stdin(input) || !paths::same_file(path, input)) {
            message::warning(format!(
                "{name} will be replaced; to resume, give it as the input"
            ));
        }
        Ok(Checkpoint {
            path: path.into(),
            options: rescue::macrocell(common),
            every,
            last_write: Instant::now(),
            saved: None,
            failing: false,
        })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Saves the last complete generation if it is time to, and if that is news.
    ///
    /// A failure is reported but does not stop the run, whose work exists nowhere else.
    pub fn save_if_due(&mut self, progress: &Progress, start: &BigUint) {
        let least = if self.failing { RETRY } else { Duration::ZERO };
        let is_due = self.last_write.elapsed() >= self.every.max(least);
        if !is_due || progress.generation() == self.saved.as_ref().unwrap_or(start) {
            return;
        }
        let outcome = self.save(&progress.pattern());
        if let (Err(failure), false) = (&outcome, self.failing) {
            message::error(format!(
                "no checkpoint, but the run goes on: {}",
                failure.message()
            ));
        }
        self.failing = outcome.is_err();
    }

    /// Saves a pattern. No signal interrupts this but a second one.
    pub fn save(&mut self, pattern: &Pattern) -> Result<()> {
        if self.saved.as_ref() == Some(pattern.generation()) {
            return Ok(());
        }
        let outcome = self.options.save(pattern, &self.path);
        self.last_write = Instant::now();
        outcome?;
        self.saved = Some(pattern.generation().clone());
        Ok(())
    }
}
