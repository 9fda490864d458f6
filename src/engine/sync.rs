//! The atomics of the tables' protocols, which a model check swaps for `loom`'s.

#[cfg(not(all(test, model_check)))]
pub(super) use std::{
    hint::spin_loop,
    sync::atomic::{AtomicU32, AtomicU64},
    thread::yield_now,
};

#[cfg(all(test, model_check))]
pub(super) use loom::{
    hint::spin_loop,
    sync::atomic::{AtomicU32, AtomicU64},
    thread::yield_now,
};
