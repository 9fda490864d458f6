//! Ctrl-C, SIGTERM and `--time-limit`.
//!
//! One thread watches for all three and cancels one token. While a [`Hold`] exists, its owner is
//! trusted to notice the token and wind up. Otherwise there is nothing to lose, and the watcher
//! ends the process, so reading a slow pipe or a huge file needs no checks of its own.

use super::failure::{self, Failure};
use super::request::{WATCH, signalled, state, to_stop};
use hashlife::CancelToken;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::Once;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::{Duration, Instant};

/// How often the watcher looks, which is too short a delay for a person to notice.
const POLL: Duration = Duration::from_millis(10);
/// `timeout` and some shells deliver one signal twice, which is not a second Ctrl-C. This is
/// longer than that takes, and shorter than a person takes to press the keys again.
const DUPLICATE_SIGNAL: Duration = Duration::from_millis(50);
/// How long a command without a hold has to take one, or to finish, once it is told to stop.
const GRACE: Duration = Duration::from_millis(200);

/// A promise to watch [`Hold::token`], and to finish soon after it is cancelled.
pub struct Hold(());

/// Keeps the process alive through a first Ctrl-C, until the hold is dropped.
pub fn hold() -> Hold {
    watch();
    state().holds += 1;
    Hold(())
}

impl Hold {
    /// The token that a signal or the time limit cancels.
    pub fn token(&self) -> CancelToken {
        WATCH.token.clone()
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        state().holds -= 1;
    }
}

/// Starts the clock, or with `None` lifts the limit so that a finished result can be delivered.
pub fn set_time_limit(limit: Option<Duration>) {
    state().time_limit = limit.map(|limit| (Instant::now(), limit));
    watch();
}

fn watch() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        // With no thread to act on them, the signals are better left to end the process.
        if thread::Builder::new().spawn(watcher).is_ok() {
            [SIGINT, SIGTERM].into_iter().for_each(catch);
            #[cfg(target_os = "linux")]
            catch_hangup();
        }
    });
}

fn catch(signal: i32) {
    // These fail only for signals that cannot be caught.
    let _ = flag::register_conditional_shutdown(signal, 128 + signal, WATCH.exit_on_signal.clone());
    let _ = flag::register_usize(signal, WATCH.signal.clone(), signal as usize);
}

/// Treats a closed terminal like SIGTERM, unless `nohup` has asked for it to be ignored.
#[cfg(target_os = "linux")]
fn catch_hangup() {
    use signal_hook::consts::SIGHUP;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    if ignored.is_some_and(|ignored| ignored >> (SIGHUP - 1) & 1 == 0) {
        // A hangup comes from both the shell and the kernel, so a second one must not end the
        // process as a second Ctrl-C does.
        let _ = flag::register_usize(SIGHUP, WATCH.signal.clone(), SIGHUP as usize);
    }
}

fn watcher() {
    let (mut since_signal, mut unheld) = (Duration::ZERO, Duration::ZERO);
    loop {
        thread::sleep(POLL);
        if !to_stop() {
            continue;
        }
        WATCH.token.cancel();
        if signalled() {
            since_signal += POLL;
            WATCH
                .exit_on_signal
                .store(since_signal >= DUPLICATE_SIGNAL, SeqCst);
        }
        let failure = Failure::stopped();
        // The lock stays held to the end, so that no file is begun as the process goes.
        let state = state();
        let due = state.holds == 0 && (signalled() || state.is_out_of_time());
        unheld = if due { unheld + POLL } else { Duration::ZERO };
        if unheld >= GRACE {
            failure::exit(Err(failure));
        }
    }
}

/// Makes a write past `ulimit -f` an error to report, where it would have killed the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}
