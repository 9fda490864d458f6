//! Reading a pattern: from bytes to cells, and then to a rule and a place on its grid.

use super::archive::{Archive, is_zip};
use super::decode::{self, Stream};
use super::detect::detect;
use super::draft::Draft;
use super::rule_search::RuleSearch;
use super::source::{Place, Source};
use super::syntax::printable;
use super::{Format, apgcode, json, lif, macrocell, mcell, picture, rle};
use crate::tree::{Budget, Tree};
use crate::{Error, Grid, Pattern, Point, Result, Rule};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// The largest zip that is read from a stream, which means holding it whole.
const MAX_STREAMED_ZIP: u64 = 256 << 20;

/// A pattern that has been read, and what was learned on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The pattern, with its rule, generation and metadata.
    pub pattern: Pattern,
    /// The format that it was in.
    pub format: Format,
    /// Whatever was skipped, dropped or assumed, in words for the user.
    pub warnings: Vec<String>,
}

/// How to read a pattern. [`Pattern::load`] and [`str::parse`] use the defaults.
///
/// The format is found from the content, through any gzip or zip.
///
/// ```
/// use hashlife::{Format, ReadOptions};
///
/// let loaded = ReadOptions::new().rule("HighLife").parse("x = 3, y = 1\n3o")?;
/// assert_eq!(loaded.format, Format::Rle);
/// assert_eq!(loaded.pattern.rule().to_string(), "B36/S23");
/// assert!(loaded.warnings[0].contains("no closing '!'"));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    rule: Option<String>,
    rule_dirs: Vec<PathBuf>,
    member: Option<String>,
    memory: Option<u64>,
}

impl ReadOptions {
    /// The file's own rule, no folder of rules, and no limit on memory.
    pub fn new() -> ReadOptions {
        ReadOptions::default()
    }

    /// Uses this rule in place of the file's own, which then need not be known. The cells change
    /// as [`Pattern::convert_rule`] says.
    #[must_use]
    pub fn rule(mut self, rule: impl Into<String>) -> ReadOptions {
        self.rule = Some(rule.into());
        self
    }

    /// Adds a folder of `.rule` files. A rule that is not built in is looked for inside the
    /// pattern's file, then in its zip, then beside it, and then in these folders in order.
    #[must_use]
    pub fn rule_dir(mut self, folder: impl Into<PathBuf>) -> ReadOptions {
        self.rule_dirs.push(folder.into());
        self
    }

    /// Picks the pattern in a zip that holds several. Its folder can be left out.
    #[must_use]
    pub fn member(mut self, name: impl Into<String>) -> ReadOptions {
        self.member = Some(name.into());
        self
    }

    /// Stops with an [`ErrorKind::Memory`](crate::ErrorKind::Memory) error where reading would
    /// take more than about this many bytes.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> ReadOptions {
        self.memory = Some(bytes);
        self
    }

    /// Reads a file.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let load = || {
            let file = File::open(path)?;
            let is_regular = file.metadata()?.is_file();
            let (start, stream) = decode::peek(Box::new(&file))?;
            if is_zip(&start) && is_regular {
                return self.read_zip(
                    Archive::new(file.try_clone()?)?,
                    &name,
                    path.parent(),
                    self.budget(),
                );
            }
            self.read_stream(stream, &name, path.parent())
        };
        load().map_err(|error| error.in_file(&name[..]))
    }

    /// Reads a stream to its end. Errors call it `name`.
    pub fn read(&self, reader: impl Read, name: &str) -> Result<Loaded> {
        let loaded = self.read_stream(Box::new(reader), name, None);
        loaded.map_err(|error| error.in_file(name))
    }

    /// Reads some text.
    pub fn parse(&self, text: &str) -> Result<Loaded> {
        self.read_stream(Box::new(text.as_bytes()), "the text", None)
    }

    fn budget(&self) -> Budget {
        Budget(self.memory.unwrap_or(u64::MAX))
    }

    fn read_stream(&self, stream: Stream, name: &str, folder: Option<&Path>) -> Result<Loaded> {
        let budget = self.budget();
        let (start, stream) = decode::decompressed(stream)?;
        if !is_zip(&start) {
            let mut contents = Contents::read(stream, budget)?;
            if self.member.is_some() {
                contents
                    .draft
                    .warnings
                    .push("this is not a zip, so no member was picked".to_owned());
            }
            return self.settle(contents, name, None, folder);
        }
        let mut bytes = Vec::new();
        let read = stream
            .take(budget.0.min(MAX_STREAMED_ZIP) + 1)
            .read_to_end(&mut bytes);
        if read.map_err(decode::read_error)? as u64 > MAX_STREAMED_ZIP {
            let limit = MAX_STREAMED_ZIP >> 20;
            return Err(Error::limit(format!(
                "a zip of more than {limit} MiB must be a plain file"
            )));
        }
        budget.check(bytes.len())?;
        let left = Budget(budget.0 - bytes.len() as u64);
        self.read_zip(Archive::new(Cursor::new(bytes))?, name, folder, left)
    }

    fn read_zip(
        &self,
        mut archive: Archive,
        name: &str,
        folder: Option<&Path>,
        budget: Budget,
    ) -> Result<Loaded> {
        let (index, member) = archive.pick(self.member.as_deref(), budget)?;
        let name = format!("{name}/{}", printable(&member));
        let contents = archive
            .open(index)
            .and_then(|stream| Contents::read(stream, budget));
        let loaded = contents
            .and_then(|contents| self.settle(contents, &name, Some((archive, member)), folder));
        loaded.map_err(|error| error.in_file(name))
    }

    /// Gives the cells their rule.
    fn settle(
        &self,
        mut contents: Contents,
        origin: &str,
        archive: Option<(Archive, String)>,
        folder: Option<&Path>,
    ) -> Result<Loaded> {
        let mut search = RuleSearch {
            origin,
            definition: std::mem::take(&mut contents.draft.definition),
            archive,
            folders: folder
                .into_iter()
                .chain(self.rule_dirs.iter().map(PathBuf::as_path))
                .collect(),
            budget: contents.draft.budget,
            warnings: &mut contents.draft.warnings,
        };
        let written = contents.draft.rule.take();
        let (own, rule) = match (written, &self.rule) {
            (written, Some(text)) => (
                written.and_then(|(text, _)| text.parse().ok()),
                search.resolve(text)?,
            ),
            (Some((text, place)), None) => {
                let rule = search
                    .resolve(&text)
                    .map_err(|error| locate(error, Some(place)))?;
                (Some(rule.clone()), rule)
            }
            (None, None) => (None, Rule::life()),
        };
        contents.into_pattern(own, rule)
    }
}

/// Gives an error a place in the pattern's file, unless it is about another file.
fn locate(error: Error, place: Option<Place>) -> Error {
    match place {
        Some(place) if error.file().is_none() => place.locate(error),
        _ => error,
    }
}

/// All that a file holds, before its rule is known.
struct Contents {
    format: Format,
    tree: Tree,
    draft: Draft,
}

impl Contents {
    fn read(stream: Stream, budget: Budget) -> Result<Contents> {
        let (source, mut draft) = (&mut Source::new(stream)?, Draft::new(budget));
        let (format, preamble) = detect(source, &mut draft)?;
        let tree = match format {
            Format::Rle => rle::read(source, preamble, &mut draft),
            Format::Text | Format::Cells => picture::read(source, format, preamble, &mut draft),
            Format::Life105 | Format::Life106 => lif::read(source, preamble, &mut draft),
            Format::Macrocell => macrocell::read(source, preamble, &mut draft),
            Format::Json => json::read(source, &mut draft),
            Format::MCell => mcell::read(source, preamble, &mut draft),
            Format::Apgcode => apgcode::read(source, &mut draft),
        }?;
        Ok(Contents {
            format,
            tree,
            draft,
        })
    }

    /// The pattern under `rule`, where `own` is the file's rule if that is known.
    fn into_pattern(self, own: Option<Rule>, rule: Rule) -> Result<Loaded> {
        let Contents {
            format,
            mut tree,
            mut draft,
        } = self;
        let written_for = own.as_ref().unwrap_or(&rule);
        if let Some(letters) = draft
            .letters
            .filter(|_| written_for.states() == 2 && draft.highest.is_some())
        {
            draft.check_copy(&tree)?;
            tree = letters.two_state_reading(&tree, &mut draft).unwrap_or(tree);
        }
        if !draft.is_placed {
            // Unless a header names the grid, cells move only to keep them on it.
            let own_grid = own
                .as_ref()
                .and_then(Rule::grid)
                .filter(|_| draft.size[0].is_some());
            if let Some(grid) = own_grid.or(rule.grid().filter(|grid| !holds(grid, &tree))) {
                draft.check_copy(&tree)?;
                tree = tree.shifted(&first_cell(grid, &tree, &draft.size));
            }
        }
        if let Some(grid) = rule.grid().filter(|grid| !holds(grid, &tree)) {
            draft.check_copy(&tree)?;
            let before = tree.population();
            tree = grid.clip(&tree);
            let lost = before - tree.population();
            draft.warnings.push(format!(
                "dropped the cells outside the grid {grid}: {lost} of them"
            ));
        }
        let pattern = Pattern::from_tree(tree)
            .with_rule(written_for.clone())
            .with_generation(draft.generation);
        let converted = pattern.convert_rule(rule);
        let (mut pattern, note) =
            converted.map_err(|error| locate(error, draft.highest.map(|(_, place)| place)))?;
        *pattern.metadata_mut() = draft.metadata;
        draft.warnings.extend(note);
        Ok(Loaded {
            pattern,
            format,
            warnings: draft.warnings,
        })
    }
}

fn holds(grid: &Grid, tree: &Tree) -> bool {
    tree.bounds()
        .is_none_or(|bounds| grid.overlap(&bounds) == Some(bounds))
}

/// Where a picture's first cell goes on a grid: as Golly has it, the declared size is centred,
/// or else put in the corner. Without a declared size, the cells' own is used.
fn first_cell(grid: &Grid, tree: &Tree, declared: &[Option<BigUint>; 2]) -> Point {
    let drawn = tree
        .bounds()
        .map(|bounds| [bounds.right(), bounds.bottom()].map(|last| last + 1u32));
    let size = |axis: usize| match &declared[axis] {
        Some(size) => size.to_u32(),
        None => drawn.as_ref()?[axis].to_u32(),
    };
    let sides = [grid.width(), grid.height()];
    let fitting = |axis: usize| {
        size(axis).filter(|&size| size > 0 && sides[axis].is_none_or(|side| size <= side))
    };
    let (width, height) = fitting(0)
        .zip(fitting(1))
        .unwrap_or((sides[0].unwrap_or(0), sides[1].unwrap_or(0)));
    Point::new(-i64::from(width / 2), -i64::from(height / 2))
}

impl Pattern {
    /// Reads a file in any format. [`ReadOptions`] also gives the warnings.
    pub fn load(path: impl AsRef<Path>) -> Result<Pattern> {
        Ok(ReadOptions::new().load(path)?.pattern)
    }
}

impl FromStr for Pattern {
    type Err = Error;

    /// Reads text in any format.
    ///
    /// ```
    /// use hashlife::Pattern;
    ///
    /// let drawn: Pattern = "
    ///     -X-
    ///     --X
    ///     XXX"
    /// .parse()?;
    /// assert_eq!(drawn, "bo$2bo$3o!".parse()?);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    fn from_str(text: &str) -> Result<Pattern> {
        Ok(ReadOptions::new().parse(text)?.pattern)
    }
}
