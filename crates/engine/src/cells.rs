//! The reader × writer matrix. A cell is computed when it is first asked for.

use std::{cell::OnceCell, rc::Rc};

use skew_model::{Admission, Pair, Reading, Registry, Wire};

use crate::{Engine, engine::PerRegistry};

#[derive(Clone, Default)]
pub(crate) struct Cell {
    passes: PerRegistry<OnceCell<Result<bool, Rc<str>>>>,
    same: PerRegistry<OnceCell<bool>>,
    wire: OnceCell<Wire>,
}

impl Engine {
    fn cell(&self, reader: usize, writer: usize) -> &Cell {
        &self.cells[reader * self.len() + writer]
    }

    /// `None` if either version does not parse.
    pub(crate) fn wire(&self, reader: usize, writer: usize) -> Option<Wire> {
        self.wire_by(reader, writer, &|| self.with_pair(reader, writer, |pair| self.format.wire(pair, Reading::Whole)))
    }

    /// As [`Engine::wire`], if someone has asked already.
    pub(crate) fn known_wire(&self, reader: usize, writer: usize) -> Option<Wire> {
        self.cell(reader, writer).wire.get().copied()
    }

    /// `own` gives the format's answer, which knows nothing of declared renames.
    fn wire_by(&self, reader: usize, writer: usize, own: &dyn Fn() -> Option<Wire>) -> Option<Wire> {
        let compute = || {
            let lost = !self.lost_renames(reader, writer).is_empty();
            own().unwrap_or(Wire::Unknown).max(if lost { Wire::Misreads } else { Wire::Safe })
        };
        (self.parses(reader) && self.parses(writer)).then(|| *self.cell(reader, writer).wire.get_or_init(compute))
    }

    pub(crate) fn parses(&self, version: usize) -> bool {
        self.parsed.get(version).is_some_and(|parsed| parsed.schema.is_some())
    }

    /// The registry's check of the pair, or the reason why it would raise an error. `None` if either does not parse.
    pub(crate) fn check(&self, reader: usize, writer: usize, registry: Registry) -> Option<Result<bool, &str>> {
        if !self.parses(reader) || !self.parses(writer) {
            return None;
        }
        let known = &self.cell(reader, writer).passes[registry as usize];
        let answer = match known.get() {
            Some(answer) => answer,
            None => {
                let pair = self.bare_pair(reader, writer, registry)?;
                let raised = [reader, writer].into_iter().find_map(|index| match self.admission(index, registry) {
                    Some(Admission::Raises(problem)) => Some(problem.message.clone()),
                    _ => None,
                });
                known.get_or_init(|| raised.map_or_else(|| self.format.registry(&pair), Err).map_err(Rc::from))
            }
        };
        Some(answer.as_ref().copied().map_err(|reason| &**reason))
    }

    pub(crate) fn passes(&self, reader: usize, writer: usize, registry: Registry) -> Option<bool> {
        if self.is_samples() {
            // Samples have no registry, and their wire answer includes the review's declared renames.
            return self.wire(reader, writer)?.can_read();
        }
        self.check(reader, writer, registry)?.ok()
    }

    pub(crate) fn same(&self, later: usize, earlier: usize, registry: Registry) -> bool {
        let compute = || self.bare_pair(later, earlier, registry).is_some_and(|pair| self.format.same(&pair));
        *self.cell(later, earlier).same[registry as usize].get_or_init(compute)
    }

    pub(crate) fn is_pending(&self, reader: usize, writer: usize) -> bool {
        let cell = self.cell(reader, writer);
        let done = cell.wire.get().is_some() && cell.passes[self.review.registry as usize].get().is_some();
        !done && self.parses(reader) && self.parses(writer)
    }

    pub(crate) fn compute(&self, reader: usize, writer: usize) {
        self.check(reader, writer, self.review.registry);
        self.wire(reader, writer);
    }

    /// Computes at most `budget` pending cells, neighbours first, and says how many are left.
    pub(crate) fn compute_pending(&self, budget: usize) -> usize {
        let history: Vec<_> = (0..self.len()).filter_map(|index| self.side(index)).collect();
        let (mut budget, mut left) = (budget, 0);
        let history = if self.format.looks_between() { &history[..] } else { &[] };
        self.format.with_history(history, &mut |wire_of| {
            let mut visit = |reader, writer| match self.is_pending(reader, writer) {
                false => {}
                true if budget == 0 => left += 1,
                true => {
                    budget -= 1;
                    self.check(reader, writer, self.review.registry);
                    self.wire_by(reader, writer, &|| {
                        let bare = self.bare_pair(reader, writer, self.review.registry)?;
                        Some(wire_of(&Pair { declared: &self.declared_between(reader, writer), ..bare }))
                    });
                }
            };
            for distance in 0..self.len() {
                for new in (distance..self.len()).rev() {
                    visit(new, new - distance);
                    if distance > 0 {
                        visit(new - distance, new);
                    }
                }
            }
        });
        left
    }

    /// The cells for `next`, whose versions stood at `origins` in this review, with the answers that still hold.
    pub(crate) fn cells_for(&self, next: &Engine, origins: &[Option<usize>]) -> Vec<Cell> {
        let needs_history = self.format.looks_between() || !self.renaming.is_empty() || !next.renaming.is_empty();
        // Versions share a stretch if they and all between them stand and rename as they did before.
        let mut stretches = vec![0; origins.len()];
        for index in 1..origins.len() {
            let follows = origins[index - 1].zip(origins[index]).is_some_and(|(before, old)| {
                old == before + 1 && self.review.versions[old].renamed == next.review.versions[index].renamed
            });
            stretches[index] = stretches[index - 1] + usize::from(!follows);
        }
        let reads_alike =
            self.settings().client == next.settings().client && self.settings().tolerant == next.settings().tolerant;
        let carried = |reader: usize, writer: usize| {
            let (old_reader, old_writer) = (origins[reader]?, origins[writer]?);
            let cell = self.cell(old_reader, old_writer).clone();
            let wire_holds = reads_alike && (!needs_history || stretches[reader] == stretches[writer]);
            Some(if wire_holds { cell } else { Cell { wire: OnceCell::new(), ..cell } })
        };
        let count = origins.len();
        (0..count * count).map(|index| carried(index / count, index % count).unwrap_or_default()).collect()
    }
}
