//! Hints that bring memory into the cache before it is needed.
#![allow(unsafe_code)]

/// A hint that an item of a table will be needed soon.
pub trait Prefetch {
    /// Starts fetching an item into the cache. An index out of range is harmless.
    fn prefetch(&self, index: usize);
}

impl<T> Prefetch for [T] {
    #[inline(always)]
    fn prefetch(&self, index: usize) {
        let item = self.as_ptr().wrapping_add(index);
        prefetch(item.cast());
        if size_of::<T>() > align_of::<T>() {
            // It may end in the next cache line.
            prefetch(item.wrapping_add(1).cast::<u8>().wrapping_sub(1));
        }
    }
}

#[inline(always)]
fn prefetch(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that never faults, and every x86-64 processor has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is a hint that never faults, and it changes no register or memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}
