//! Looking a batch up in the memo, and claiming what is missing.

use super::state::Worker;
use crate::engine::hashlife::batch::Batch;
use crate::engine::hashlife::plan::Stride;
use crate::engine::store::entry::{PENDING, UNKNOWN, tagged_key};
use crate::engine::store::hash::pack;
use crate::engine::store::nodes::{LOOKUPS, Query};
use crate::engine::store::table::Full;
use crate::engine::store::tables::table_of;
use crate::engine::threads::pool::Paused;
use crate::tree::Id;

impl Worker<'_> {
    /// Fills in the results that the memo has. The other squares become pending, and those that
    /// nobody is computing yet become this thread's jobs.
    pub fn look_up(&mut self, level: u32, stride: Stride, batch: &mut Batch) -> Result<(), Paused> {
        if let Stride::Part(tag) = stride {
            let queries = batch.parts().0;
            self.join(level, queries.iter().map(Query::square))?;
            for (query, &node) in queries.iter_mut().zip(&self.local.made) {
                query.key = pack(tagged_key(node, tag));
            }
        }
        self.claim(level, batch).map_err(|full| {
            self.abandon(level, &batch.misses.jobs);
            self.pause_to_grow(full)
        })
    }

    fn claim(&mut self, level: u32, batch: &mut Batch) -> Result<(), Full> {
        let (nodes, now) = (self.shared.store.at(level), self.now);
        let own = &mut self.local.ids[table_of(level)];
        let (queries, results, misses) = batch.parts();
        misses.claim_recalled(|id| nodes.get(id).claim());
        let mut unanswered = [0; LOOKUPS];
        for queries in queries.chunks_mut(LOOKUPS) {
            for &at in nodes.answer_known(queries, results, &mut unanswered) {
                let query = &mut queries[usize::from(at)];
                let (id, is_new) = nodes.intern(query, (PENDING, now), own)?;
                query.guess = id;
                misses.add(query.place, id);
                if is_new || nodes.get(id).claim() {
                    misses.jobs.push(id);
                }
            }
            nodes.touch(queries.iter().map(|query| query.guess), now);
        }
        misses.looked_up = true;
        Ok(())
    }

    /// Gives up the claims on jobs that will not be finished in this attempt.
    #[cold]
    pub fn abandon(&self, level: u32, jobs: &[Id]) {
        let nodes = self.shared.store.at(level);
        jobs.iter().for_each(|&id| nodes.get(id).publish(UNKNOWN));
    }
}
