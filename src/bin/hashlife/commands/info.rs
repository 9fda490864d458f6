//! `hashlife info`: what a file holds.

use crate::batch;
use crate::console::{json, text};
use crate::files::{folders, output};
use crate::flags::{Common, INPUT_HELP, TimeLimit};
use crate::process::failure::Result;
use hashlife::report::Report;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  hashlife info gosper.rle                 Size, rule, name and comments
  hashlife info xq4_153 --json             The same for an apgcode, as JSON
  hashlife info collection/ --json         A line for each pattern in a folder";

/// Describe a pattern: its size, rule, format and comments
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(required = true, value_name = "INPUT")]
    #[arg(help = format!("{INPUT_HELP}; or several, or a folder"))]
    inputs: Vec<PathBuf>,

    /// Print one line of JSON for each input
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limit: TimeLimit,

    #[command(flatten)]
    common: Common,
}

pub fn execute(args: Args) -> Result<()> {
    args.limit.start();
    if let Some(input) = folders::lone(&args.inputs) {
        return output::print(describe(input, &args.common, args.json, None)?);
    }
    let mut first = true;
    let totals = batch::each(
        &folders::expand(&args.inputs)?,
        &args.common,
        |entry, common| describe(&entry.path, common, args.json, Some(&entry.path)),
        |entry, outcome| match outcome {
            Ok(text) if args.json || std::mem::take(&mut first) => output::print(text),
            Ok(text) => output::print(format!("\n{text}")),
            Err(failure) if args.json => output::print_json_failure(&entry.path, failure),
            Err(_) => Ok(()),
        },
    )?;
    totals.outcome()
}

/// The text to print for one input. Among several, it starts with the name of the file.
fn describe(input: &Path, common: &Common, json: bool, file: Option<&Path>) -> Result<String> {
    let loaded = common.load(input)?;
    if json {
        return Ok(json::line(
            &file.into_iter().fold(Report::loaded(&loaded), Report::file),
        ));
    }
    let about = loaded.pattern.metadata();
    let row = |label: &str, text: &str| [label.to_string(), text.to_string()];
    let mut rows = Vec::from_iter(file.map(|file| row("file", &file.to_string_lossy())));
    rows.extend(about.name.as_ref().map(|name| row("name", name)));
    rows.extend(about.author.as_ref().map(|author| row("author", author)));
    rows.push(row("format", loaded.format.name()));
    rows.extend(text::pattern_rows(&loaded.pattern));
    for (index, comment) in about.comments.iter().enumerate() {
        rows.push(row(if index == 0 { "comments" } else { "" }, comment));
    }
    Ok(text::table(rows))
}
