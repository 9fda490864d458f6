//! The atomics that threads share. A model check swaps them for `loom`'s.

#[cfg(not(all(test, model_check)))]
pub use std::{
    hint::spin_loop,
    sync::atomic::{AtomicU32, AtomicU64},
    thread::yield_now,
};

#[cfg(all(test, model_check))]
pub use loom::{
    hint::spin_loop,
    sync::atomic::{AtomicU32, AtomicU64},
    thread::yield_now,
};

/// Keeps a value that threads write off the cache lines that they only read. The alignment is two
/// lines, since processors fetch them in pairs.
#[derive(Default)]
#[repr(align(128))]
pub struct Padded<T>(pub T);
