//! Writing a pattern: what a format can hold, how large the output is, and where it goes.

use super::sink::Sink;
use super::{Format, is_gzip_name, json, lif, macrocell, picture, rle};
use crate::error::Reason;
use crate::io::output::OutputFile;
use crate::tree::{Budget, Tree};
use crate::{Error, Pattern, Rect, Result, Rule};
use flate2::Compression;
use flate2::write::GzEncoder;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use std::fmt;
use std::io::Write;
use std::path::Path;

/// The most bytes that a format other than macrocell may take, by estimate.
const MAX_FLAT_BYTES: f64 = (4u64 << 30) as f64;
/// The most cells in a picture that is held in memory.
const MAX_DRAWN_CELLS: u64 = 1 << 24;
const ADVICE: &str = "save it as macrocell (.mc), or take a part of it";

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
    /// small squares that it has no room to remember, so it can always be written.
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
        if gzip {
            let mut encoder = GzEncoder::new(out, Compression::new(4));
            self.emit(plan, &mut encoder, false)?;
            return Ok(encoder.finish().map(drop)?);
        }
        let sink = &mut Sink::new(out, Budget(self.memory.unwrap_or(u64::MAX)));
        let (pattern, bounds) = (plan.pattern, plan.bounds.as_ref());
        match plan.format {
            Format::Macrocell => macrocell::write(pattern, sink),
            Format::Json => json::write(pattern, bounds, sink),
            Format::Text | Format::Cells => picture::write(pattern, bounds, plan.format, sink),
            Format::Life105 | Format::Life106 => lif::write(pattern, bounds, plan.format, sink),
            _ => rle::write(pattern, bounds, sink),
        }?;
        sink.flush()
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

/// A pattern that has been found to suit a format.
struct Plan<'a> {
    pattern: &'a Pattern,
    format: Format,
    /// The pattern's bounds, unless it is empty or the format has no use for them.
    bounds: Option<Rect>,
}

impl Plan<'_> {
    fn new(pattern: &Pattern, format: Format) -> Result<Plan<'_>> {
        let (tree, rule) = (pattern.tree(), pattern.rule());
        let is_many_state = tree.leaves().iter().any(|planes| planes.len() > 1);
        let highest = if is_many_state { tree.max_state() } else { 1 };
        let holds_everything = matches!(format, Format::Rle | Format::Macrocell);
        if u16::from(highest) >= rule.states() {
            return Err(Error::input(format!(
                "the pattern has cells in state {highest}, which its rule {rule} lacks"
            )));
        } else if !holds_everything && is_many_state {
            return Err(Error::input(format!(
                "the {format} format has only live and dead cells, so states up to {highest} \
                 would be lost: use RLE or macrocell"
            )));
        } else if !holds_everything && rule.alternates() && pattern.generation().bit(0) {
            return Err(Error::input(format!(
                "under {rule} an odd generation is stored inverted, and the {format} format \
                 would lose that it is odd: use RLE or macrocell"
            )));
        }
        let bounds = (format != Format::Macrocell)
            .then(|| tree.bounds())
            .flatten();
        if let Some(bounds) = &bounds {
            let bytes = estimate(tree, bounds, format);
            if bytes > MAX_FLAT_BYTES || bytes.is_nan() {
                let size = if bytes.is_finite() {
                    format!("about {bytes:.0e}")
                } else {
                    "over 1e308".to_owned()
                };
                return Err(Error::limit(format!(
                    "the pattern is too large for the {format} format, at {size} bytes where the limit is 4 GiB: {ADVICE}"
                )).because(Reason::TooManyCells));
            }
        }
        Ok(Plan {
            pattern,
            format,
            bounds,
        })
    }

    fn warnings(&self) -> Vec<String> {
        let Plan {
            pattern,
            format,
            bounds,
        } = self;
        let metadata = pattern.metadata();
        let is_picture = matches!(format, Format::Text | Format::Json | Format::Cells);
        let is_bare = matches!(format, Format::Text | Format::Json);
        let is_moved = |bounds: &Rect| !bounds.left.is_zero() || !bounds.top.is_zero();
        let has_counter = matches!(format, Format::Rle | Format::Macrocell);
        let losses = [
            ("the rule", is_picture && *pattern.rule() != Rule::life()),
            (
                "the position",
                is_picture && bounds.as_ref().is_some_and(is_moved),
            ),
            (
                "the generation",
                !has_counter && !pattern.generation().is_zero(),
            ),
            ("the name", is_bare && metadata.name.is_some()),
            ("the author", is_bare && metadata.author.is_some()),
            ("the comments", is_bare && !metadata.comments.is_empty()),
        ];
        let lost: Vec<&str> = losses
            .into_iter()
            .filter(|loss| loss.1)
            .map(|loss| loss.0)
            .collect();
        let list = match &lost[..] {
            [] => return Vec::new(),
            [only] => (*only).to_owned(),
            [others @ .., last] => format!("{} or {last}", others.join(", ")),
        };
        vec![format!("the {format} format does not keep {list}")]
    }
}

/// About how many bytes a pattern takes in a format that lists its cells.
fn estimate(tree: &Tree, bounds: &Rect, format: Format) -> f64 {
    let float = |count: &BigUint| count.to_f64().unwrap_or(f64::INFINITY);
    let digits = |bits: u64| bits as f64 * std::f64::consts::LOG10_2;
    let area = float(&bounds.width) * float(&bounds.height);
    let coordinates = || {
        let ends =
            [&bounds.left, &bounds.right(), &bounds.top, &bounds.bottom()].map(|end| end.bits());
        digits(ends[0].max(ends[1]) + ends[2].max(ends[3])) + 3.0
    };
    match format {
        Format::Text | Format::Cells => area + float(&bounds.height),
        Format::Json => area * 6.0 + float(&bounds.height) * 5.0,
        Format::Life106 => float(&tree.population()) * coordinates(),
        Format::Life105 => float(&tree.population()) * (2.0 + coordinates() / 5.0),
        // Every cell is at most two runs, so a small pattern needs no closer look.
        _ if area < MAX_FLAT_BYTES / 2.0 => area,
        _ => {
            let changes = tree.state_changes().max(1.0);
            let mean_gap = digits(bounds.width.bits() + bounds.height.bits()) - changes.log10();
            changes * (1.0 + mean_gap.max(0.0) / 2.0)
        }
    }
}

impl Pattern {
    /// Saves a file in the format that its name asks for, such as `gun.rle` or `gun.mc.gz`.
    /// [`WriteOptions`] also gives the warnings.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        WriteOptions::new().save(self, path).map(drop)
    }

    /// The cells within the bounds, drawn as `-` for state 0 and `X` for any other, without a
    /// final line end. An empty pattern is one `-`.
    ///
    /// A picture of more than 2^24 cells is an [`ErrorKind::Limit`](crate::ErrorKind::Limit) error.
    ///
    /// ```
    /// let glider: hashlife::Pattern = "bo$2bo$3o!".parse()?;
    /// assert_eq!(glider.picture()?, "-X-\n--X\nXXX");
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn picture(&self) -> Result<String> {
        let bounds = self.bounds();
        if let Some(Rect { width, height, .. }) = &bounds
            && width * height > MAX_DRAWN_CELLS.into()
        {
            return Err(Error::limit(format!(
                "the pattern is too large to draw, at {width} by {height} cells: {ADVICE}"
            ))
            .because(Reason::TooManyCells));
        }
        let mut text = Vec::new();
        let mut sink = Sink::new(&mut text, Budget(u64::MAX));
        picture::draw(self.tree(), bounds.as_ref(), &picture::TEXT, &mut sink)?;
        sink.flush()?;
        Ok(text.into_iter().map(char::from).collect())
    }
}

impl fmt::Display for Pattern {
    /// Shows [`Pattern::picture`], or in brackets why there is none.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.picture() {
            Ok(picture) => f.write_str(&picture),
            Err(error) => write!(f, "({error})"),
        }
    }
}
