//! Notes, warnings and errors on standard error.

use super::{status_line, text};
use anstream::{AutoStream, ColorChoice};
use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

static QUIET: AtomicBool = AtomicBool::new(false);

/// Silences notes, warnings and progress.
pub fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
}

/// Whether `--quiet` was given.
pub fn is_quiet() -> bool {
    QUIET.load(Ordering::Relaxed)
}

/// Something that the user may like to know.
pub fn note(text: impl Display) {
    if !is_quiet() {
        labelled("note", CYAN, text);
    }
}

/// Something that was assumed or lost on the way to a result.
pub fn warning(text: impl Display) {
    if !is_quiet() {
        labelled("warning", YELLOW, text);
    }
}

/// Something that failed. `--quiet` does not hide it.
pub fn error(text: impl Display) {
    labelled("error", RED, text);
}

/// What to do about the error before it.
pub fn hint(text: impl Display) {
    labelled("hint", CYAN, text);
}

/// A line with no label.
pub fn plain(text: impl Display) {
    write_line(&text::safe(&text.to_string()));
}

const RED: u8 = 31;
const YELLOW: u8 = 33;
const CYAN: u8 = 36;

fn labelled(label: &str, colour: u8, text: impl Display) {
    // Later lines are indented, so that no file's name can pass for a message of its own.
    let lines: Vec<String> = text.to_string().lines().map(text::safe).collect();
    let text = lines.join("\n  ");
    let coloured = AutoStream::choice(&std::io::stderr()) != ColorChoice::Never;
    write_line(&if coloured {
        format!("\x1b[1;{colour}m{label}:\x1b[0m {text}")
    } else {
        format!("{label}: {text}")
    });
}

fn write_line(line: &str) {
    // If standard error is gone there is nobody to tell, and the work should go on.
    let _ = status_line::suspend(|| anstream::stderr().write_all(format!("{line}\n").as_bytes()));
}
