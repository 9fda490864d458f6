//! Looking a batch up in the memo, and claiming what is missing.

use super::Worker;
use crate::engine::batch::Batch;
use crate::engine::crew::Halt;
use crate::engine::hash::pack;
use crate::engine::memo::{GLANCE, PENDING, UNKNOWN, stand_in};
use crate::engine::nodes::Query;
use crate::engine::plan::Stride;
use crate::engine::store::table_of;
use crate::engine::table::Full;
use crate::tree::Id;

impl Worker<'_> {
    /// Fills in the results that the memo has. The other squares become pending, and those that
    /// nobody is computing yet become this thread's jobs.
    pub fn look_up(&mut self, level: u32, stride: Stride, batch: &mut Batch) -> Result<(), Halt> {
        if let Stride::Part(tag) = stride {
            let queries = batch.parts().0;
            self.join(level, queries.iter().map(Query::square))?;
            for (query, &node) in queries.iter_mut().zip(&self.desk.made) {
                query.key = pack(stand_in(node, tag));
            }
        }
        self.claim(level, batch).map_err(|full| {
            self.abandon(level, &batch.misses.jobs);
            self.shared.crew.out_of_room(full)
        })
    }

    fn claim(&mut self, level: u32, batch: &mut Batch) -> Result<(), Full> {
        let (nodes, now) = (self.shared.store.at(level), self.now);
        let own = &mut self.desk.ids[table_of(level)];
        let (queries, results, misses) = batch.parts();
        misses.claim_recalled(|id| nodes.get(id).claim());
        let mut unanswered = [0; GLANCE];
        for queries in queries.chunks_mut(GLANCE) {
            for &at in nodes.glance(queries, results, &mut unanswered) {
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

    #[cold]
    pub fn abandon(&self, level: u32, jobs: &[Id]) {
        let nodes = self.shared.store.at(level);
        jobs.iter().for_each(|&id| nodes.get(id).publish(UNKNOWN));
    }
}
