//! A line on the terminal that shows how long work is going.

use super::{message, status_line, text};
use crate::values;
use hashlife::BigUint;
use hashlife::report::short_count;
use num_traits::ToPrimitive;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

/// Work that is over sooner than this shows nothing.
const DELAY: Duration = Duration::from_millis(500);
/// The least time between two redraws.
const REFRESH: Duration = Duration::from_millis(100);

/// The progress line. It shows only on a terminal and without `--quiet`, and is erased on drop.
pub struct Status {
    start: Instant,
    /// When to draw next, if ever.
    due: Option<Instant>,
}

impl Status {
    /// Starts the clock.
    pub fn start() -> Status {
        let start = Instant::now();
        let wanted = !message::is_quiet() && std::io::stderr().is_terminal();
        Status {
            start,
            due: wanted.then(|| start + DELAY),
        }
    }

    /// Shows the time so far and some text. It is cheap to call often: `text` runs only to draw.
    pub fn update(&mut self, text: impl FnOnce() -> String) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.due = Some(Instant::now() + REFRESH);
        let elapsed = values::show_time(Duration::from_secs(self.start.elapsed().as_secs()));
        status_line::show(format!("[{elapsed}] {}", text::safe(&text())));
    }
}

impl Drop for Status {
    fn drop(&mut self) {
        status_line::clear();
    }
}

/// The progress line of a run from one generation to another.
pub struct RunStatus {
    status: Status,
    from: BigUint,
    to: BigUint,
    rate: RateEstimate,
}

impl RunStatus {
    /// Starts the clock.
    pub fn start(from: &BigUint, to: &BigUint) -> RunStatus {
        RunStatus {
            status: Status::start(),
            from: from.clone(),
            to: to.clone(),
            rate: RateEstimate::default(),
        }
    }

    /// Shows the generation, the memory in use and, at a steady rate, the time left.
    pub fn update(&mut self, progress: &hashlife::Progress) {
        let start = self.status.start;
        self.status.update(|| {
            let generation = progress.generation();
            let done = share(&(generation - &self.from), &(&self.to - &self.from));
            let left = self.rate.time_left(start.elapsed().as_secs_f64(), done);
            let left = left.map(|left| format!(", about {} left", values::show_time(left)));
            format!(
                "generation {} ({:.0}%), {}{}",
                short_count(generation),
                (done * 100.0).floor(),
                values::show_size(progress.memory()),
                left.unwrap_or_default()
            )
        });
    }
}

/// `part / whole`, for numbers that may be too large for floating point.
fn share(part: &BigUint, whole: &BigUint) -> f64 {
    let excess = whole.bits().saturating_sub(512);
    let float = |count: &BigUint| (count >> excess).to_f64().unwrap_or_default();
    float(part) / float(whole).max(1.0)
}

/// The seconds at which a run reached each share of its generations.
#[derive(Default)]
struct RateEstimate(Vec<(f64, f64)>);

impl RateEstimate {
    /// An estimate, if the rate was much the same in the last two thirds of the run so far.
    ///
    /// Hashlife often speeds up or slows down by orders of magnitude, and then any figure misleads.
    fn time_left(&mut self, now: f64, done: f64) -> Option<Duration> {
        // Samples 2% apart in time are enough, and stay few however long the run is.
        let is_worth_keeping = |&(time, share): &(f64, f64)| done > share && now > time * 1.02;
        if self.0.last().is_none_or(is_worth_keeping) {
            self.0.push((now, done));
        }
        let by = |time: f64| self.0.iter().rfind(|sample| sample.0 <= time);
        let (first, middle, last) = (by(now / 3.0)?, by(now / 1.5)?, by(now)?);
        let rate = |a: &(f64, f64), b: &(f64, f64)| (b.1 - a.1) / (b.0 - a.0);
        // Within a third of each other counts as much the same.
        let steady = (0.75..=1.33).contains(&(rate(middle, last) / rate(first, middle)));
        let left = (1.0 - last.1) / rate(first, last) - (now - last.0);
        let believable = (1.0..365.0 * 86_400.0).contains(&left);
        (steady && believable).then(|| Duration::from_secs(left.round() as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The estimate after a minute of a run whose progress is this function of the seconds.
    fn estimate(done: impl Fn(f64) -> f64) -> Option<Duration> {
        let mut rate = RateEstimate::default();
        let seconds = (1..=60).map(f64::from);
        seconds.fold(None, |_, now| rate.time_left(now, done(now)))
    }

    #[test]
    fn only_a_steady_run_gets_an_estimate() {
        assert_eq!(estimate(|t| t / 100.0), Some(Duration::from_secs(40)));
        assert_eq!(estimate(|t| t.exp2() / 1e30), None);
        assert_eq!(estimate(|t| t.ln() / 100.0), None);
        assert_eq!(estimate(|t| t.min(30.0) / 100.0), None);
        assert_eq!(estimate(|_| 0.0), None);
    }

    #[test]
    fn shares_of_huge_counts_are_right() {
        let whole = BigUint::from(1u32) << 5000;
        assert_eq!(share(&(&whole >> 2), &whole), 0.25);
    }
}
