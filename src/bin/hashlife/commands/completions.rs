//! `hashlife completions`: a script that teaches a shell the commands and flags.

use crate::files::output;
use crate::process::failure::Result;

const EXAMPLES: &str = "\
Examples:
  hashlife completions bash > ~/.local/share/bash-completion/completions/hashlife
  hashlife completions fish > ~/.config/fish/completions/hashlife.fish
  source <(hashlife completions zsh)";

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

pub fn execute(args: Args, mut cli: clap::Command) -> Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "hashlife", &mut script);
    output::print(String::from_utf8_lossy(&script).trim_end())
}
