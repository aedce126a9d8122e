//! The reader × writer matrix. A cell is computed when it is first asked for.

use std::{cell::OnceCell, rc::Rc};

use skew_model::{Admission, Reading, Registry, Wire};

use crate::Engine;

#[derive(Clone, Default)]
pub(crate) struct Cell {
    /// Under each registry.
    passes: [OnceCell<Result<bool, Rc<str>>>; 2],
    same: [OnceCell<bool>; 2],
    wire: OnceCell<Wire>,
}

impl Engine {
    fn cell(&self, reader: usize, writer: usize) -> &Cell {
        &self.cells[reader * self.len() + writer]
    }

    /// `None` if either version does not parse.
    pub(crate) fn wire(&self, reader: usize, writer: usize) -> Option<Wire> {
        self.side(reader).and(self.side(writer))?;
        let compute = || {
            let own = self.with_pair(reader, writer, |pair| self.format.wire(pair, Reading::Whole));
            let lost = !self.lost_renames(reader, writer).is_empty();
            own.unwrap_or(Wire::Unknown).max(if lost { Wire::Misreads } else { Wire::Safe })
        };
        Some(*self.cell(reader, writer).wire.get_or_init(compute))
    }

    /// The registry's check of the pair, or the reason why it would raise an error. `None` if either does not parse.
    pub(crate) fn check(&self, reader: usize, writer: usize, registry: Registry) -> Option<Result<bool, &str>> {
        let pair = self.bare_pair(reader, writer, registry)?;
        let answer = self.cell(reader, writer).passes[registry as usize].get_or_init(|| {
            let raised = [reader, writer].into_iter().find_map(|index| match self.admission(index, registry) {
                Some(Admission::Raises(problem)) => Some(problem.message.clone()),
                _ => None,
            });
            raised.map_or_else(|| self.format.registry(&pair), Err).map_err(Rc::from)
        });
        Some(answer.as_ref().copied().map_err(|reason| &**reason))
    }

    pub(crate) fn passes(&self, reader: usize, writer: usize, registry: Registry) -> Option<bool> {
        if self.format.id() == skew_model::FormatId::JsonSample {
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
        !done && self.side(reader).is_some() && self.side(writer).is_some()
    }

    pub(crate) fn compute(&self, reader: usize, writer: usize) {
        self.check(reader, writer, self.review.registry);
        self.wire(reader, writer);
    }

    /// Computes at most `budget` pending cells, neighbours first, and says how many are left.
    pub(crate) fn compute_pending(&self, budget: usize) -> usize {
        let count = self.len();
        let by_distance = (0..count).flat_map(|distance| (distance..count).rev().map(move |new| (new, new - distance)));
        let both_ways =
            by_distance.flat_map(|(new, old)| [(new, old), (old, new)].into_iter().take(1 + usize::from(new != old)));
        let mut pending = both_ways.filter(|&(reader, writer)| self.is_pending(reader, writer));
        pending.by_ref().take(budget).for_each(|(reader, writer)| self.compute(reader, writer));
        pending.count()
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
        let carried = |reader: usize, writer: usize| {
            let (old_reader, old_writer) = (origins[reader]?, origins[writer]?);
            let cell = self.cell(old_reader, old_writer).clone();
            let wire_holds = !needs_history || stretches[reader] == stretches[writer];
            Some(if wire_holds { cell } else { Cell { wire: OnceCell::new(), ..cell } })
        };
        let count = origins.len();
        (0..count * count).map(|index| carried(index / count, index % count).unwrap_or_default()).collect()
    }
}
