//! `hashlife patterns`: the list of patterns that are built in.

use crate::console::text;
use crate::files::output;
use crate::process::failure::Result;
use hashlife::catalog::{self, Classic};
use hashlife::report::Report;

const EXAMPLES: &str = "\
Examples:
  hashlife patterns                        List them
  hashlife run pulsar --gens 1 --draw      Any of the names is an INPUT
  hashlife convert acorn acorn.rle         Save one to a file";

/// List the classic patterns that are built in
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print a line of JSON for each
    #[arg(long)]
    json: bool,
}

pub fn execute(args: Args) -> Result<()> {
    let mut classics = catalog::all().iter();
    if args.json {
        return classics.try_for_each(|classic| output::print_json(&Report::classic(classic)));
    }
    let header = ["NAME", "KIND", "CELLS", "ABOUT"].map(String::from);
    output::print(text::table([header].into_iter().chain(classics.map(row))))
}

fn row(classic: &Classic) -> [String; 4] {
    let pattern = classic.pattern();
    [
        classic.name().into(),
        classic.family().to_string(),
        pattern.population().to_string(),
        pattern.metadata().comments.join(" "),
    ]
}
