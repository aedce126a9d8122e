//! What is remembered from one question to the next.

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::{Client, Registry};

use crate::{
    clients::{LIBRARIES, Library},
    registry::Answer,
    schema::{Graph, Schema, shape::Shapes},
    wire,
};

/// Answers by the reader's and the writer's shape.
pub type ByShapes<T> = RefCell<FxHashMap<(u32, u32), T>>;

pub struct Memory {
    pub shapes: Shapes,
    libraries: FxHashMap<Client, wire::Memory>,
    registries: FxHashMap<Registry, ByShapes<Answer>>,
    size_after_sweep: Cell<usize>,
}

impl Default for Memory {
    fn default() -> Self {
        Memory {
            shapes: Shapes::default(),
            libraries: LIBRARIES.iter().map(|library| (library.client, wire::Memory::default())).collect(),
            registries: Registry::ALL.iter().map(|&registry| (registry, ByShapes::default())).collect(),
            size_after_sweep: Cell::new(0),
        }
    }
}

impl Memory {
    pub fn of_registry(&self, registry: Registry) -> &ByShapes<Answer> {
        &self.registries[&registry]
    }

    pub fn of_library(&self, library: &Library) -> &wire::Memory {
        &self.libraries[&library.client]
    }

    fn library_tables(&self) -> impl Iterator<Item = &ByShapes<u8>> {
        self.libraries.values().flat_map(|memory| [&memory.effects, &memory.unlike, &memory.fitting])
    }

    fn size(&self) -> usize {
        let answers = self.registries.values().map(|table| table.borrow().len());
        self.shapes.len() + answers.chain(self.library_tables().map(|table| table.borrow().len())).sum::<usize>()
    }

    /// Sweeps only once there is half as much again as the last sweep left, so that an edit pays little on average.
    pub fn keep_only(&self, schemas: &[&Schema]) {
        const NOT_WORTH_A_SWEEP: usize = 256;
        // After the first load all is live, and finding that out would only delay the verdict.
        if self.size_after_sweep.get() == 0 {
            self.size_after_sweep.set(self.size());
        }
        if self.size() < NOT_WORTH_A_SWEEP + self.size_after_sweep.get() * 3 / 2 {
            return;
        }
        let mut live = FxHashSet::default();
        schemas.iter().for_each(|schema| collect_shapes(&schema.graph, &mut live));
        self.shapes.keep_only(&live);
        self.registries.values().for_each(|table| sweep(table, &live));
        self.library_tables().for_each(|table| sweep(table, &live));
        self.size_after_sweep.set(self.size());
    }
}

fn sweep<T>(table: &ByShapes<T>, live: &FxHashSet<u32>) {
    table.borrow_mut().retain(|(reader, writer), _| live.contains(reader) && live.contains(writer));
}

fn collect_shapes(graph: &Graph, live: &mut FxHashSet<u32>) {
    live.extend(graph.all().map(|ty| ty.shape()));
    live.extend(&graph.field_shapes);
    graph.renamings.borrow().iter().filter_map(|it| it.graph.as_ref()).for_each(|it| collect_shapes(it, live));
}

#[cfg(test)]
mod tests {
    use skew_model::{Format, Pair, Reading, Settings, Side, Source};

    use crate::Avro;

    #[test]
    fn memory_levels_off_over_many_edits() {
        let (avro, settings) = (Avro::default(), Settings::default());
        let version = |edit: usize| {
            let field = format!(r#"{{"name": "f{edit}", "type": "int"}}"#);
            let source = Source::alone(&format!(r#"{{"type": "record", "name": "R", "fields": [{field}]}}"#));
            (avro.parse(&source, &settings).schema.unwrap(), source)
        };
        let first = version(0);
        for edited in (1..2_000).map(version) {
            let [reader, writer] =
                [&edited, &first].map(|(schema, source)| Side { index: 0, name: "", source, schema });
            let pair = Pair::new(reader, writer, &settings);
            assert!(avro.registry(&pair) == Ok(false) && avro.wire(&pair, Reading::Whole).breaks());
            avro.keep_only(&[&first.0, &edited.0]);
            assert!(avro.memory.size() < 300);
        }
    }
}
