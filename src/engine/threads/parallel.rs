//! A loop over a range, on several threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How to run a long loop: on how many threads, and when to give it up.
#[derive(Clone, Copy)]
pub struct Parallel<'a> {
    pub threads: usize,
    /// Asked between pieces. Once it is true, it must stay true.
    pub stop: &'a (dyn Fn() -> bool + Sync),
}

impl Parallel<'_> {
    /// Loops that always run to their end.
    pub fn unstoppable(threads: usize) -> Parallel<'static> {
        Parallel {
            threads,
            stop: &|| false,
        }
    }

    pub fn is_stopped(self) -> bool {
        (self.stop)()
    }

    /// Runs `work` on the pieces that make up a range, each at most `piece` long. Threads start
    /// only if there is a whole piece for each. Once stopped, it leaves the other pieces out.
    pub fn for_each(self, range: Range<usize>, piece: usize, work: impl Fn(Range<usize>) + Sync) {
        let next = AtomicUsize::new(range.start);
        let run = || {
            loop {
                let start = next.fetch_add(piece, Relaxed);
                if start >= range.end || self.is_stopped() {
                    break;
                }
                work(start..range.end.min(start + piece));
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..self.threads.min(range.len() / piece) {
                // If the system refuses a thread, the others do its share.
                let _ = std::thread::Builder::new().spawn_scoped(scope, run);
            }
            run();
        });
    }
}
