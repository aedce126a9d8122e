//! Which readers break on the newest version's data, and which data breaks it.

use skew_model::{Concern, Wire, text};

use crate::Engine;

impl Engine {
    /// The worst first; for equals, old readers before old data.
    pub(crate) fn concerns(&self) -> Vec<Concern> {
        let Some(newest) = self.newest() else { return Vec::new() };
        let others: Vec<usize> = (0..self.len()).filter(|&other| other != newest).collect();
        self.concerns_among(newest, &others, &others)
    }

    /// How `readers` fare on the newest version's data, and how it fares on the data of `writers`.
    pub(crate) fn concerns_among(&self, newest: usize, readers: &[usize], writers: &[usize]) -> Vec<Concern> {
        let newest_name = &self.labels[newest];
        let mut concerns = Vec::new();
        for wire in [Wire::Fails, Wire::Misreads, Wire::Unknown, Wire::Lossy] {
            let readers = Vec::from_iter(readers.iter().copied().filter(|&it| self.wire(it, newest) == Some(wire)));
            if let Some(&reader) = readers.last() {
                let message = Engine::fate(wire, &self.name_runs(&readers), readers.len() > 1, newest_name) + ".";
                concerns.push(Concern { reader, writer: newest, wire, message });
            }
            let writers = Vec::from_iter(writers.iter().copied().filter(|&it| self.wire(newest, it) == Some(wire)));
            if let Some(&writer) = writers.last() {
                let message = Engine::fate(wire, newest_name, false, &self.name_runs(&writers)) + ".";
                concerns.push(Concern { reader: newest, writer, wire, message });
            }
        }
        concerns
    }

    /// Names ascending versions briefly: "v1 to v4 and v7".
    pub(crate) fn name_runs(&self, versions: &[usize]) -> String {
        let name = |&index: &usize| self.labels[index].clone();
        text::list(versions.chunk_by(|one, next| one + 1 == *next).flat_map(|run| match run {
            [first, _, .., last] => vec![format!("{} to {}", name(first), name(last))],
            short => short.iter().map(name).collect(),
        }))
    }
}
