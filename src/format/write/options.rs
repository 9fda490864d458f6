//! The public ways to write a pattern, which choose its format and where it goes.

use super::plan::Plan;
use crate::error::{Error, Reason, Result};
use crate::format::kind::Format;
use crate::io::gzip::{compress, is_gzip_name};
use crate::io::output::OutputFile;
use crate::pattern::Pattern;
use crate::tree::Budget;
use std::io::Write;
use std::path::Path;

/// How to write a pattern. [`Pattern::save`] uses the defaults.
///
/// Nothing is written if the format would lose cells' states, or if the output would take more
/// than about 4 GiB in any format but macrocell. Whatever else is lost is named in a warning.
///
/// ```
/// use hashlife::{Format, Pattern, WriteOptions};
///
/// let blinker = Pattern::from_coordinates([(4, 0), (5, 0), (6, 0)]);
/// let mut text = Vec::new();
/// let warnings = WriteOptions::new().format(Format::Text).write(&blinker, &mut text)?;
/// assert_eq!(text, b"XXX\n");
/// assert_eq!(warnings, ["the text format does not keep the position"]);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    format: Option<Format>,
    gzip: Option<bool>,
    memory: Option<u64>,
}

impl WriteOptions {
    /// The format and compression that a file's name asks for, and plain RLE for a stream.
    pub fn new() -> WriteOptions {
        WriteOptions::default()
    }

    /// Uses this format, whatever a file is called.
    #[must_use]
    pub fn format(mut self, format: Format) -> WriteOptions {
        self.format = Some(format);
        self
    }

    /// Compresses or not, whatever a file is called.
    #[must_use]
    pub fn gzip(mut self, gzip: bool) -> WriteOptions {
        self.gzip = Some(gzip);
        self
    }

    /// Uses about this many bytes at most, besides the pattern's own. Macrocell then repeats
    /// small squares that it has no memory to remember, so it can always be written.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> WriteOptions {
        self.memory = Some(bytes);
        self
    }

    /// Checks that a file can be saved here, without changing anything, and gives its format.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<Format> {
        let format = self.format_of(path.as_ref())?;
        OutputFile::check(path)?;
        Ok(format)
    }

    /// Saves a file whole or not at all, as [`OutputFile`] does, and returns any warnings.
    pub fn save(&self, pattern: &Pattern, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let path = path.as_ref();
        let save = || {
            let plan = Plan::new(pattern, self.format_of(path)?)?;
            let mut file = OutputFile::create(path)?;
            self.emit(&plan, &mut file, self.gzip.unwrap_or(is_gzip_name(path)))?;
            file.commit()?;
            Ok(plan.warnings())
        };
        save().map_err(|error: Error| error.in_file(path.display().to_string()))
    }

    /// Writes to a stream, flushes it, and returns any warnings.
    pub fn write(&self, pattern: &Pattern, mut writer: impl Write) -> Result<Vec<String>> {
        let plan = Plan::new(pattern, writable(self.format.unwrap_or(Format::Rle))?)?;
        self.emit(&plan, &mut writer, self.gzip.unwrap_or(false))?;
        writer.flush()?;
        Ok(plan.warnings())
    }

    fn format_of(&self, path: &Path) -> Result<Format> {
        let is_stream = || OutputFile::is_stream(path).then_some(Format::Rle);
        let format = self
            .format
            .or_else(|| Format::from_path(path))
            .or_else(is_stream);
        let unknown = || {
            Error::input(
                "the name does not show a format: end it in .rle, .mc, .txt, .cells, .lif or .json",
            )
            .because(Reason::UnknownFormat)
        };
        format
            .ok_or_else(unknown)
            .and_then(writable)
            .map_err(|error| error.in_file(path.display().to_string()))
    }

    fn emit(&self, plan: &Plan, out: &mut dyn Write, gzip: bool) -> Result<()> {
        let budget = self.memory.map(Budget).unwrap_or_default();
        if gzip {
            compress(out, |out| plan.write(out, budget))
        } else {
            plan.write(out, budget)
        }
    }
}

fn writable(format: Format) -> Result<Format> {
    if Format::WRITABLE.contains(&format) {
        return Ok(format);
    }
    Err(Error::input(format!(
        "the {format} format can be read but not written"
    )))
}

impl Pattern {
    /// Saves a file in the format that its name asks for, such as `gun.rle` or `gun.mc.gz`.
    /// [`WriteOptions`] also gives the warnings.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        WriteOptions::new().save(self, path).map(drop)
    }
}
