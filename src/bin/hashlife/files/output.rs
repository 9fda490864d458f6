//! Where results go: standard output, or a file that is replaced whole or not at all.

use super::paths;
use crate::console::{json, status_line};
use crate::process::failure::{Failure, Result};
use crate::process::{request, stop};
use hashlife::OutputFile;
use hashlife::report::Report;
use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

const STDOUT: &str = "standard output";

/// Prints some text and a newline on standard output.
pub fn print(text: impl Display) -> Result<()> {
    status_line::suspend(|| {
        let mut stdout = BufWriter::new(io::stdout().lock());
        writeln!(stdout, "{text}").and_then(|()| stdout.flush())
    })
    .map_err(stdout_failure)
}

/// Prints a report as a line of JSON.
pub fn print_json(report: &Report) -> Result<()> {
    print(json::line(report))
}

/// Prints the line of JSON that stands for an input that failed among several.
pub fn print_json_failure(file: &Path, failure: &Failure) -> Result<()> {
    print_json(&Report::error(failure.message()).file(file))
}

/// A failed write to standard output. It is silent if the reader has merely gone.
pub fn stdout_failure(error: io::Error) -> Failure {
    Failure::io(STDOUT, &error)
}

/// An OUTPUT that was found to be writable.
pub struct Destination {
    /// `None` for standard output.
    path: Option<PathBuf>,
}

impl Destination {
    /// Checks a path, or `-`, without changing anything. Do this before the work.
    pub fn new(path: &Path) -> Result<Destination> {
        if paths::is_stdout(path) {
            return Ok(Destination { path: None });
        }
        OutputFile::check(path)?;
        Ok(Destination {
            path: Some(path.into()),
        })
    }

    /// The file, unless this is standard output.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Writes the content. On an error, a signal or the time limit, a file stays as it was.
    pub fn write<T>(
        &self,
        content: impl FnOnce(&mut dyn Write) -> hashlife::Result<T>,
    ) -> Result<T> {
        // A stream can block for ever and leaves nothing to clear up, so it gets no hold.
        let is_file = self.path().is_some_and(|path| !paths::is_stream(path));
        let _hold = is_file.then(stop::hold);
        let mut stopped = false;
        let fill = |sink: &mut dyn Write| -> hashlife::Result<T> {
            let mut sink = BufWriter::with_capacity(
                1 << 16,
                Stoppable {
                    sink,
                    stopped: &mut stopped,
                },
            );
            let value = content(&mut sink)?;
            sink.flush()?;
            Ok(value)
        };
        let outcome = match self.path() {
            None => fill(&mut io::stdout().lock()),
            Some(path) => OutputFile::create(path).and_then(|mut file| {
                let value = fill(&mut file)?;
                file.commit().map(|()| value)
            }),
        };
        outcome.map_err(|error| match stopped {
            true => Failure::stopped(),
            false => Failure::from(error).about(self),
        })
    }
}

impl Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            Some(path) => path.display().fmt(f),
            None => f.write_str(STDOUT),
        }
    }
}

/// A writer that fails once the command is told to stop.
struct Stoppable<'a> {
    sink: &'a mut dyn Write,
    stopped: &'a mut bool,
}

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if request::to_stop() {
            *self.stopped = true;
            return Err(io::Error::other("stopped"));
        }
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}
