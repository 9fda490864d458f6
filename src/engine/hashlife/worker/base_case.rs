//! Base cases: leaves out of the store, through the kernel and back.

use super::state::{Local, Worker};
use crate::engine::store::table::Full;
use crate::engine::store::tables::LEAVES;
use crate::engine::threads::pool::Paused;
use crate::tree::Quad;

impl Worker<'_> {
    /// Runs the kernel on squares of four leaves, and makes their results.
    pub fn run_kernel(
        &mut self,
        generations: u32,
        squares: impl ExactSizeIterator<Item = Quad> + Clone,
    ) -> Result<(), Paused> {
        match self.shared.store.leaves.width() {
            // The two-state width, as a constant so that the loops over words unroll.
            16 => self.run_kernel_of_width(16, generations, squares),
            width => self.run_kernel_of_width(width, generations, squares),
        }
        .map_err(|full| self.pause_to_grow(full))
    }

    #[inline(always)]
    fn run_kernel_of_width(
        &mut self,
        width: usize,
        generations: u32,
        squares: impl ExactSizeIterator<Item = Quad> + Clone,
    ) -> Result<(), Full> {
        let leaves = &self.shared.store.leaves;
        let Local {
            ids,
            probes,
            words,
            made,
            ..
        } = self.local;
        let needed = (4 + squares.len()) * width;
        if words.len() < needed {
            words.resize(needed, 0);
        }
        let (input, outputs) = words[..needed].split_at_mut(4 * width);
        for id in squares.clone().flatten() {
            leaves.prefetch(id, width);
        }
        probes.clear();
        for (square, output) in squares.zip(outputs.chunks_exact_mut(width)) {
            for (&id, leaf) in square.iter().zip(input.chunks_exact_mut(width)) {
                leaves.read(id, leaf);
            }
            self.shared
                .kernel
                .advance(input, generations, self.shared.plan.odd, output);
            probes.push(leaves.probe(output));
        }
        for &probe in probes.iter() {
            leaves.prefetch(leaves.table.index().guess(probe), width);
        }
        made.clear();
        for (output, &probe) in outputs.chunks_exact(width).zip(probes.iter()) {
            made.push(leaves.intern(output, probe, &mut ids[LEAVES])?);
        }
        Ok(())
    }
}
