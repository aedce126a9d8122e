//! Which readers break on the newest version's data, and which data breaks it.

use skew_model::{Concern, Wire, text};

use crate::Engine;

impl Engine {
    /// The worst first; for equals, old readers before old data.
    pub(crate) fn concerns(&self) -> Vec<Concern> {
        let Some(newest) = self.newest() else { return Vec::new() };
        let newest_name = &self.names[newest];
        let mut concerns = Vec::new();
        for wire in [Wire::Fails, Wire::Misreads, Wire::Unknown, Wire::Lossy] {
            let others = || (0..self.len()).filter(|&other| other != newest);
            let readers: Vec<usize> = others().filter(|&other| self.wire(other, newest) == Some(wire)).collect();
            if let Some(&reader) = readers.last() {
                let message = Engine::fate(wire, &self.name_runs(&readers), readers.len() > 1, newest_name) + ".";
                concerns.push(Concern { reader, writer: newest, wire, message });
            }
            let writers: Vec<usize> = others().filter(|&other| self.wire(newest, other) == Some(wire)).collect();
            if let Some(&writer) = writers.last() {
                let message = Engine::fate(wire, newest_name, false, &self.name_runs(&writers)) + ".";
                concerns.push(Concern { reader: newest, writer, wire, message });
            }
        }
        concerns
    }

    /// Names ascending versions briefly: "v1 to v4 and v7".
    pub(crate) fn name_runs(&self, versions: &[usize]) -> String {
        let name = |&index: &usize| self.names[index].clone();
        text::list(versions.chunk_by(|one, next| one + 1 == *next).flat_map(|run| match run {
            [first, _, .., last] => vec![format!("{} to {}", name(first), name(last))],
            short => short.iter().map(name).collect(),
        }))
    }
}
