//! Looking a batch up in the memo, and claiming what is missing.

use super::{Desk, Worker};
use crate::engine::batch::Batch;
use crate::engine::crew::Halt;
use crate::engine::hash::pack;
use crate::engine::memo::{PENDING, UNKNOWN, stand_in};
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
            self.crew.out_of_room(full)
        })
    }

    fn claim(&mut self, level: u32, batch: &mut Batch) -> Result<(), Full> {
        let (nodes, now) = (self.store.at(level), self.now);
        let Desk {
            ids, unanswered, ..
        } = self.desk;
        let (queries, results, misses) = batch.parts();
        if unanswered.len() < queries.len() {
            unanswered.resize(queries.len(), 0);
        }
        let count = match now {
            0 => nodes.glance::<false>(queries, results, unanswered, now),
            _ => nodes.glance::<true>(queries, results, unanswered, now),
        };
        misses.claim_recalled(|id| nodes.claim(id));
        for &at in &unanswered[..count] {
            let query = &queries[at as usize];
            let (id, is_new) = nodes.intern(query, (PENDING, now), &mut ids[table_of(level)])?;
            misses.add(query.place, id);
            if is_new || nodes.claim(id) {
                misses.jobs.push(id);
            }
            if now != 0 {
                nodes.touch(id, now);
            }
        }
        Ok(())
    }

    #[cold]
    pub fn abandon(&self, level: u32, jobs: &[Id]) {
        let nodes = self.store.at(level);
        jobs.iter().for_each(|&id| nodes.publish(id, UNKNOWN));
    }
}
