//! What a listed consumer gets from one message: what its library decodes, weighed by the fields that it depends on.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use skew_model::{ConsumerRead, Decodes, Mark, MarkKind, Message, Problem, Wire, Witness};

use crate::{
    Engine,
    services::{Cause, Fleet},
};

pub(super) struct Consumers<'a> {
    fleet: Fleet<'a>,
    /// By member and writer.
    outlooks: FxHashMap<(usize, usize), Outlook>,
}

/// What the schemas say of a consumer and a writer, before any message is seen.
struct Outlook {
    /// The worst that can happen.
    wire: Wire,
    needs: Vec<String>,
    /// A loss that no decoder shows, and that every message suffers.
    certain_loss: Option<String>,
}

impl<'a> Consumers<'a> {
    /// `None` if no service is listed. One fault in the services leaves out every consumer, and is the error.
    pub fn of(engine: &'a Engine) -> Result<Option<Self>, Box<Problem>> {
        if engine.review.services.is_empty() {
            return Ok(None);
        }
        match Fleet::new(engine) {
            Ok(fleet) => Ok(Some(Consumers { fleet, outlooks: FxHashMap::default() })),
            Err(problems) => problems.into_iter().find(Problem::is_error).map_or(Ok(None), |fault| Err(fault.into())),
        }
    }

    /// The worst first.
    pub fn all_receive(mut self, writer: usize, message: &Message) -> Vec<ConsumerRead> {
        let listed = Vec::from_iter(self.fleet.listed_consumers().map(|it| (it.service, it.name.clone(), it.runs)));
        let read = |(member, name, runs)| Some(ConsumerRead::new(name, runs, self.receive(member, writer, message)?));
        let mut reads: Vec<ConsumerRead> = listed.into_iter().filter_map(read).collect();
        reads.sort_by_key(|read| Reverse(read.wire));
        reads
    }

    pub fn receive(&mut self, member: usize, writer: usize, message: &Message) -> Option<Witness> {
        let (fleet, engine) = (&self.fleet, self.fleet.engine);
        let (consumer, service) = (&fleet.members[member], &engine.review.services[member]);
        let outlook = self.outlooks.entry((member, writer)).or_insert_with(|| {
            let (wire, _) = fleet.reading(consumer, consumer.runs, writer);
            let is_unseen =
                |cause| service.uses_writer_schema || matches!(cause, Cause::NoPath(_) | Cause::Meaning { .. });
            let mut breaks = fleet.each_break(consumer, consumer.runs, writer).into_iter();
            let certain_loss =
                breaks.find(|it| it.wire == Wire::Misreads && is_unseen(it.cause)).map(|it| fleet.why(it));
            Outlook { wire, needs: fleet.needed_paths(consumer).into_iter().map(Into::into).collect(), certain_loss }
        });
        let mut witness = fleet.with_consumer_pair(consumer, writer, |pair| engine.format.read(pair, message))?;
        let is_needed = |mark: &Mark| outlook.needs.iter().any(|need| touches(mark, need));
        if service.decodes == Decodes::Needed && !outlook.needs.is_empty() {
            // Decoding stops at its first error, which could hide another in a needed field.
            witness.error = witness.error.filter(|_| outlook.wire == Wire::Fails);
            witness.marks.retain(|mark| is_needed(mark) || mark.kind == MarkKind::Error && witness.error.is_some());
        }
        for mark in &mut witness.marks {
            let is_symbol =
                || mark.written.as_ref().and_then(|at| witness.written.pointer(at)).is_some_and(|it| it.is_string());
            let is_unknown = mark.kind == MarkKind::Skipped || mark.kind == MarkKind::Rounded && is_symbol();
            if service.strict && is_unknown && outlook.wire == Wire::Fails {
                mark.kind = MarkKind::Error;
                witness
                    .error
                    .get_or_insert_with(|| format!("A strict consumer rejects what it doesn't know: {}", mark.text));
            } else if matches!(mark.kind, MarkKind::Defaulted | MarkKind::Rounded)
                && outlook.wire.breaks()
                && is_needed(mark)
            {
                mark.kind = MarkKind::Lost;
            }
        }
        witness.marks.extend(outlook.certain_loss.clone().map(|text| Mark {
            kind: MarkKind::Lost,
            written: None,
            read: None,
            text,
        }));
        witness.read = witness.read.filter(|_| witness.error.is_none());
        Some(witness)
    }
}

/// Whether a mark lies at a field, below it, or at a record that holds it.
pub(super) fn touches(mark: &Mark, path: &str) -> bool {
    mark.read.iter().chain(&mark.written).any(|pointer| {
        let steps = || pointer.split('/').skip(1).filter(|step| step.parse::<usize>().is_err());
        let (mut below, mut above) = (steps(), path.split('.'));
        let starts_alike = steps().next() == path.split('.').next();
        // A map's keys are steps of a pointer, but not of a path.
        starts_alike
            && (path.split('.').all(|name| below.any(|step| step == name))
                || steps().all(|step| above.next() == Some(step)))
    })
}
