//! A hash index from records to their ids, which any number of threads can add to at once.
//!
//! It holds no keys, only ids and nine bits of each one's hash, so it is small enough to stay in
//! the cache long after the records have outgrown it. Readers never wait. A writer takes the next
//! slot of a group with one compare-and-swap, writes its record, and then publishes the tag.

use super::prefetch::Prefetch;
use crate::engine::threads::sync::{AtomicU32, AtomicU64, yield_now};
use crate::tree::{EMPTY, Id};
use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// The slots in a group. Its word of tags has ten bits for each, and on top, how many are in use.
const SLOTS: usize = 6;
const TAG_BITS: usize = 10;
const IN_USE: usize = SLOTS * TAG_BITS;
/// The lowest bit of each tag.
const LOWEST: u64 = ((1 << IN_USE) - 1) / ((1 << TAG_BITS) - 1);

/// Half a cache line of an index.
#[derive(Default)]
#[repr(C, align(32))]
pub struct Group {
    tags: AtomicU64,
    ids: [AtomicU32; SLOTS],
}

#[cfg(not(model_check))]
const _: () = assert!(size_of::<Group>() == 32);

/// Where to look for a record.
#[derive(Clone, Copy, Default)]
pub struct Probe {
    group: u32,
    /// The low bits of the hash.
    low: u32,
}

/// An index is never full, since its table has fewer ids than it has slots.
#[derive(Clone, Copy)]
pub struct Index<'a>(pub &'a [Group]);

impl Probe {
    /// The tag is at least 2, so that a free slot never matches it.
    #[inline(always)]
    fn tag(self) -> u64 {
        (u64::from(self.low) % (1 << TAG_BITS)) | 2
    }

    /// The top bit of each of these tags that equals this probe's. The lowest bit is always a true
    /// match. A borrow can also set the bit of a higher tag that differs only in its lowest bit.
    #[inline(always)]
    fn matches(self, tags: u64) -> u64 {
        let differences = tags ^ (self.tag() * LOWEST);
        differences.wrapping_sub(LOWEST) & !differences & (LOWEST << (TAG_BITS - 1))
    }
}

#[inline(always)]
fn has_free_slot(tags: u64) -> bool {
    ((tags >> IN_USE) as usize) < SLOTS
}

impl Group {
    /// Frees every slot. No thread may be using the index.
    pub fn clear(&self) {
        self.tags.store(0, Relaxed);
        self.ids.iter().for_each(|id| id.store(EMPTY, Relaxed));
    }

    /// Fills the next free slot of a group, unless its tags are no longer these.
    #[inline(always)]
    fn append(&self, tags: u64, probe: Probe, id: Id, write: impl Fn()) -> bool {
        let slot = (tags >> IN_USE) as usize;
        // Whoever takes the next slot is the only one to write the tags, until they count it.
        if self.ids[slot]
            .compare_exchange(EMPTY, id, Relaxed, Relaxed)
            .is_err()
        {
            yield_to_writer();
            return false;
        }
        write();
        let tag = probe.tag() << (slot * TAG_BITS);
        self.tags.store(tags + tag + (1 << IN_USE), Release);
        true
    }

    /// The id of the first match, or with none, of the last slot.
    #[inline(always)]
    fn first(&self, matches: u64) -> Id {
        let bit = (matches | 1 << (IN_USE - 1)).trailing_zeros() as usize;
        // This divides by ten, for numbers as small as these.
        self.ids[(bit * 13) >> 7].load(Relaxed)
    }
}

impl Index<'_> {
    /// The first step of a lookup, which starts fetching the group.
    #[inline(always)]
    pub fn probe(self, hash: u64) -> Probe {
        let group = ((u128::from(hash) * self.0.len() as u128) >> 64) as usize;
        self.0.prefetch(group);
        Probe {
            group: group as u32,
            low: hash as u32,
        }
    }

    /// The second step: the id that the record most likely has, or `EMPTY`. It has no branch to
    /// mispredict, and is nearly always right.
    #[inline(always)]
    pub fn guess(self, probe: Probe) -> Id {
        let group = &self.0[probe.group as usize];
        // Acquire: pairs with the Release in `append`, so that a tag comes with its id and record.
        let matches = probe.matches(group.tags.load(Acquire));
        select_unpredictable(matches != 0, group.first(matches), EMPTY)
    }

    /// The id for which `is_it` holds, or else the group that has a free slot for it, with its tags.
    #[inline(always)]
    fn search(self, probe: Probe, is_it: impl Fn(Id) -> bool) -> Result<Id, (usize, u64)> {
        let mut at = probe.group as usize;
        loop {
            let group = &self.0[at];
            let tags = group.tags.load(Acquire);
            let mut matches = probe.matches(tags);
            while matches != 0 {
                let id = group.first(matches);
                if is_it(id) {
                    return Ok(id);
                }
                matches &= matches - 1;
            }
            if has_free_slot(tags) {
                return Err((at, tags));
            }
            at = self.after(at);
        }
    }

    /// The id for which `is_it` holds. With none, it is `fresh`, whose record `write` fills in.
    #[inline(always)]
    pub fn intern(
        self,
        probe: Probe,
        is_it: impl Fn(Id) -> bool,
        fresh: Id,
        write: impl Fn(),
    ) -> Id {
        loop {
            let (at, tags) = match self.search(probe, &is_it) {
                Ok(id) => return id,
                Err(free) => free,
            };
            if self.0[at].append(tags, probe, fresh, &write) {
                return fresh;
            }
        }
    }

    /// Adds a record that is written, and is known to be like no other.
    #[inline(always)]
    pub fn add(self, probe: Probe, id: Id) {
        let mut at = probe.group as usize;
        loop {
            let group = &self.0[at];
            let tags = group.tags.load(Relaxed);
            if !has_free_slot(tags) {
                at = self.after(at);
            } else if group.append(tags, probe, id, || {}) {
                return;
            }
        }
    }

    #[inline(always)]
    fn after(self, at: usize) -> usize {
        if at + 1 == self.0.len() { 0 } else { at + 1 }
    }
}

/// A slot is without its tag for a few instructions, unless the writer has lost its core.
#[cold]
fn yield_to_writer() {
    yield_now();
}
