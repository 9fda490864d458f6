//! The one line at the foot of the terminal that is redrawn in place.

use indicatif::{ProgressBar, ProgressStyle};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The line that is on the terminal now.
static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn line() -> MutexGuard<'static, Option<ProgressBar>> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the line off the terminal while something else is written.
pub fn suspend<T>(write: impl FnOnce() -> T) -> T {
    let bar = line().clone();
    match bar {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Puts this text on the line.
pub fn show(text: String) {
    let bar = || {
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        ProgressBar::no_length().with_style(style)
    };
    line().get_or_insert_with(bar).set_message(text);
}

/// Erases the line.
pub fn clear() {
    if let Some(bar) = line().take() {
        bar.finish_and_clear();
    }
}
