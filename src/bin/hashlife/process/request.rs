//! Whether the command has been told to stop, by a signal or by the time limit.

use hashlife::CancelToken;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
pub(super) struct Watch {
    pub token: CancelToken,
    /// The signal that has arrived, or 0.
    pub signal: Arc<AtomicUsize>,
    /// Once this is set, a signal ends the process from its handler.
    pub exit_on_signal: Arc<AtomicBool>,
    state: Mutex<State>,
}

#[derive(Default)]
pub(super) struct State {
    /// How many `stop::Hold`s exist.
    pub holds: usize,
    /// When the clock started, and how long it may run.
    pub time_limit: Option<(Instant, Duration)>,
}

pub(super) static WATCH: LazyLock<Watch> = LazyLock::new(Watch::default);

pub(super) fn state() -> MutexGuard<'static, State> {
    WATCH.state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a signal has arrived.
pub fn signalled() -> bool {
    WATCH.signal.load(SeqCst) != 0
}

/// Whether a signal has arrived or the time is up.
pub fn to_stop() -> bool {
    signalled() || state().is_out_of_time()
}

impl State {
    pub fn is_out_of_time(&self) -> bool {
        self.time_limit
            .is_some_and(|(start, limit)| start.elapsed() >= limit)
    }
}
