//! The Hashlife recursion.
//!
//! A square is four nodes of one level. Its result is the node at its centre, some generations
//! later. This is the textbook recursion, but for one thing: each call takes a batch of squares
//! of one level, not a single square. The lookups of a batch do not depend on each other, so
//! their cache misses overlap, and half of a batch can go to another thread.
//!
//! ```text
//!   16 grandchildren          9 results              4 results, joined
//!       a b c d
//!       e f g h   first half    1 2 3   second half      A B      1 is the result of abef,
//!       i j k l   ───────────>  4 5 6   ───────────>     C D      and A is that of 1245.
//!       m n o p                 7 8 9
//! ```

use super::batch::{Batch, Squares};
use super::crew::{Halt, Job};
use super::nodes::Query;
use super::plan::Stride;
use super::worker::Worker;
use crate::tree::{Id, Quad, block, descend, grid};

/// Which of a square's nine parts are its four children.
const CORNERS: [usize; 4] = [0, 2, 6, 8];

impl Worker<'_> {
    /// Finds the result of each square in a batch.
    pub fn results(&mut self, level: u32, stride: Stride, batch: &mut Batch) -> Result<(), Halt> {
        if stride == Stride::Zero {
            return self.centres(level, batch);
        }
        self.look_up(level, stride, batch)?;
        descend(level, || {
            self.work_through(level, stride, &batch.misses.jobs)
        })?;
        self.await_pending(level, batch)
    }

    /// Computes and publishes the results of squares that the memo lacks.
    pub fn compute(&mut self, level: u32, stride: Stride, jobs: &[Job]) -> Result<(), Halt> {
        let squares = self.squares(level, stride, jobs);
        if level == self.base_level {
            self.run_kernel(self.plan.generations(level, stride), squares)?;
        } else {
            let (first, second) = self.plan.halves(level, stride);
            self.with_batches(level - 1, |this, nine, four| {
                this.first_half(level, first, squares.clone(), nine)?;
                this.second_half(level, second, nine.results(), four)
                    .inspect_err(|_| this.note_first_half(level, first))?;
                this.join(level - 1, four.results().as_chunks::<4>().0.iter().copied())
            })
            .inspect_err(|_| self.pin_children(level, squares))?;
        }
        self.publish(level, jobs);
        Ok(())
    }

    /// Advances the nine overlapping parts of each square.
    fn first_half(
        &mut self,
        level: u32,
        stride: Stride,
        squares: impl ExactSizeIterator<Item = Quad> + Clone,
        nine: &mut Batch,
    ) -> Result<(), Halt> {
        let (nodes, now) = (self.store.at(level - 1), self.now);
        nodes.prefetch(squares.clone());
        nine.fill(squares, |square, parts: &mut Squares<'_, 9>| {
            let grandchildren = grid(std::array::from_fn(|i| nodes.children(square[i])));
            for i in [1, 3, 4, 5, 7] {
                parts.ask(i, block(&grandchildren, i / 3, i % 3));
            }
            for (child, i) in square.into_iter().zip(CORNERS) {
                if stride == Stride::Full {
                    parts.recall(i, child, nodes.recall(child, now));
                } else {
                    parts.ask(i, block(&grandchildren, i / 3, i % 3));
                }
            }
        });
        self.results(level - 1, stride, nine)
    }

    /// Advances the four overlapping squares that each nine results make.
    fn second_half(
        &mut self,
        level: u32,
        stride: Stride,
        nine: &[Id],
        four: &mut Batch,
    ) -> Result<(), Halt> {
        four.fill(
            nine.as_chunks::<3>().0.as_chunks::<3>().0.iter(),
            |results, squares: &mut Squares<'_, 4>| {
                (0..4).for_each(|i| squares.ask(i, block(results, i / 2, i % 2)));
            },
        );
        self.results(level - 1, stride, four)
    }

    /// The results of squares that do not advance: their centres.
    fn centres(&mut self, level: u32, batch: &mut Batch) -> Result<(), Halt> {
        let squares = batch.queries().iter().map(Query::square);
        if level == self.base_level {
            self.run_kernel(0, squares)?;
        } else {
            let nodes = self.store.at(level - 1);
            nodes.prefetch(squares.clone());
            self.join(
                level - 1,
                squares.map(|square| std::array::from_fn(|i| nodes.children(square[i])[3 - i])),
            )?;
        }
        batch.answer(&self.desk.made);
        Ok(())
    }
}
