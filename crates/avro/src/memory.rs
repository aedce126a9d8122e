//! What is remembered from one question to the next.

use std::cell::Cell;

use rustc_hash::FxHashSet;
use skew_model::Registry;

use crate::{
    registry::Answers,
    schema::{Graph, Schema, shape::Shapes},
    wire,
};

#[derive(Default)]
pub struct Memory {
    pub shapes: Shapes,
    pub wire: wire::Memory,
    confluent: Answers,
    karapace: Answers,
    size_after_sweep: Cell<usize>,
}

impl Memory {
    pub fn answers(&self, registry: Registry) -> &Answers {
        match registry {
            Registry::Confluent => &self.confluent,
            Registry::Karapace => &self.karapace,
        }
    }

    fn tables(&self) -> [&Answers; 5] {
        [&self.confluent, &self.karapace, &self.wire.effects, &self.wire.unlike, &self.wire.fitting]
    }

    pub fn size(&self) -> usize {
        self.shapes.len() + self.tables().iter().map(|table| table.borrow().len()).sum::<usize>()
    }

    /// Sweeps only once there is half as much again as the last sweep left, so that an edit pays little on average.
    pub fn keep_only(&self, schemas: &[&Schema]) {
        const NOT_WORTH_A_SWEEP: usize = 256;
        if self.size() < NOT_WORTH_A_SWEEP + self.size_after_sweep.get() * 3 / 2 {
            return;
        }
        let mut live = FxHashSet::default();
        schemas.iter().for_each(|schema| collect_shapes(&schema.graph, &mut live));
        self.shapes.keep_only(&live);
        for table in self.tables() {
            table.borrow_mut().retain(|(reader, writer), _| live.contains(reader) && live.contains(writer));
        }
        self.size_after_sweep.set(self.size());
    }
}

fn collect_shapes(graph: &Graph, live: &mut FxHashSet<u32>) {
    live.extend(graph.all().map(|ty| ty.shape()));
    graph.renamings.borrow().iter().filter_map(|it| it.graph.as_ref()).for_each(|it| collect_shapes(it, live));
}
