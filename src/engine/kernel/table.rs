//! The kernel for rule files, which works a cell at a time.
//!
//! Its leaves are only 4×4, so that the recursion's memo does nearly all the work. A leaf is two
//! words, with a byte for each cell in reading order, lowest byte first.

use super::interface::Kernel;
use crate::rule::FileRule;
use crate::tree::{Plane, leaf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const LEVEL: u32 = 2;
const SIDE: usize = 1 << LEVEL;
/// The cache has 2 to this power entries. An entry needs 17 bits of its own beside the key, so it
/// cannot have fewer.
const CACHE_BITS: u32 = 17;

pub(super) struct Table {
    rule: Arc<FileRule>,
    /// Keeps the bytes of the neighbours that the rule looks at.
    looked_at: u64,
    /// Recent answers, since finding one in a long table is slow. See [`Table::next_state`].
    cache: Box<[AtomicU64]>,
}

impl Table {
    pub(super) fn new(rule: Arc<FileRule>) -> Table {
        let bytes = rule
            .looks_at()
            .map(|looked| if looked { u8::MAX } else { 0 });
        Table {
            rule,
            looked_at: u64::from_le_bytes(bytes),
            cache: (0..1 << CACHE_BITS).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    /// The next state of a cell, whose neighbours are the bytes of a word in reading order.
    ///
    /// The neighbours are scrambled reversibly. The top bits of the outcome choose an entry, and
    /// the entry holds the other bits, a bit to say that it is in use, the cell and the answer.
    /// So one word holds the whole key with its answer, and threads need no order among them.
    #[inline(always)]
    fn next_state(&self, cell: u8, neighbours: u64) -> u8 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let neighbours = neighbours & self.looked_at;
        let mixed = neighbours ^ neighbours >> 29;
        let scrambled = (mixed ^ u64::from(cell) << 20).wrapping_mul(ODD);
        let entry = &self.cache[(scrambled >> (64 - CACHE_BITS)) as usize];
        let key = scrambled << CACHE_BITS | 1 << 16 | u64::from(cell) << 8;
        let cached = entry.load(Relaxed);
        if cached & !0xff == key {
            return cached as u8;
        }
        let state = self.rule.next_state(cell, neighbours.to_le_bytes());
        entry.store(key | u64::from(state), Relaxed);
        state
    }

    /// One generation of the cells at least `margin` from the edge. A row is a word of bytes.
    #[inline(always)]
    fn step(&self, rows: &[u64; 2 * SIDE], margin: usize) -> [u64; 2 * SIDE] {
        let mut next = [0; 2 * SIDE];
        for (y, next) in next[..2 * SIDE - margin]
            .iter_mut()
            .enumerate()
            .skip(margin)
        {
            for x in margin..2 * SIDE - margin {
                let three = |y: usize| rows[y] >> (8 * (x - 1)) & 0xff_ffff;
                let (above, here, below) = (three(y - 1), three(y), three(y + 1));
                let neighbours = above | (here & 0xff) << 24 | here >> 16 << 32 | below << 40;
                *next |= u64::from(self.next_state((here >> 8) as u8, neighbours)) << (8 * x);
            }
        }
        next
    }
}

/// A row of a leaf.
fn row(leaf: &[u64], y: usize) -> u64 {
    u64::from((leaf[y / 2] >> (y % 2 * 32)) as u32)
}

/// Multiplying by this moves four adjacent bits to the bottoms of four bytes.
const SPREAD: u64 = 0x0020_4081;
/// Multiplying by this moves the bottoms of four bytes to bits 24 to 27.
const GATHER: u64 = 0x0102_0408;
const BOTTOMS: u64 = 0x0101_0101;

impl Kernel for Table {
    fn leaf_level(&self) -> u32 {
        LEVEL
    }

    fn words(&self) -> usize {
        2
    }

    fn pack(&self, planes: &[Plane], x: usize, y: usize, leaf: &mut [u64]) {
        leaf.fill(0);
        for (bit, plane) in planes.iter().enumerate() {
            for (i, &cells) in plane[y..y + SIDE].iter().enumerate() {
                let bytes = (u64::from(cells >> x & 0xf) * SPREAD) & BOTTOMS;
                leaf[i / 2] |= bytes << (i % 2 * 32 + bit);
            }
        }
    }

    fn unpack(&self, leaf: &[u64], x: usize, y: usize, planes: &mut Vec<Plane>) {
        let bits = (self.rule.states() - 1).ilog2() as usize + 1;
        planes.resize(bits, leaf::BLANK);
        for (bit, plane) in planes.iter_mut().enumerate() {
            for (i, cells) in plane[y..y + SIDE].iter_mut().enumerate() {
                *cells |= ((((row(leaf, i) >> bit & BOTTOMS) * GATHER) >> 24 & 0xf) as u32) << x;
            }
        }
    }

    fn advance(&self, leaves: &[u64], generations: u32, _odd: bool, centre: &mut [u64]) {
        let mut rows: [u64; 2 * SIDE] = std::array::from_fn(|y| {
            let pair = &leaves[y / SIDE * 4..];
            row(pair, y % SIDE) | row(&pair[2..], y % SIDE) << 32
        });
        if generations == 2 {
            rows = self.step(&rows, 1);
        }
        if generations > 0 {
            rows = self.step(&rows, 2);
        }
        let middle = |y: usize| u64::from((rows[y] >> 16) as u32);
        centre.copy_from_slice(&[middle(2) | middle(3) << 32, middle(4) | middle(5) << 32]);
    }
}
