//! Puts the matrix and the transitions together.

use skew_model::{Admission, Mode, Problem, Registry, Report, Transition};

use crate::{
    Engine,
    registration::{self, Effort, Judgement},
    services::Fleet,
};

impl Engine {
    /// The whole matrix, with the findings for neighbours both ways and for the pair that refuses each transition.
    pub fn report(&self) -> Report {
        let mut report = self.overview(usize::MAX);
        let neighbours = (1..self.len()).map(|new| (new - 1, new));
        let steps = neighbours.chain(report.transitions.iter().map(|it| (it.from, it.to)));
        let mut pairs: Vec<_> = steps.flat_map(|(old, new)| [(new, old), (old, new)]).collect();
        pairs.extend(report.transitions.iter().filter_map(|it| it.refused_by));
        pairs.sort_by_key(|&(reader, writer)| (reader.max(writer), reader.min(writer), writer));
        pairs.dedup();
        report.findings =
            pairs.into_iter().flat_map(|(reader, writer)| self.findings(reader, writer).to_vec()).collect();
        report
    }

    /// A report with no findings. Beyond what the assessment and the chosen mode need, it computes at most `cells`
    /// cells and leaves the others pending.
    pub fn overview(&self, cells: usize) -> Report {
        let (mode, registry) = (self.review.mode, self.review.registry);
        let mut problems = self.version_problems();
        let Some(newest) = self.newest() else { return Report::unusable(self.format.id(), mode, problems) };
        let registrations = self.registrations(registry);
        for registration in registrations {
            self.compute(registration.to, registration.from);
            self.compute(registration.from, registration.to);
        }
        let concerns = self.concerns();
        let pending = self.compute_pending(cells);
        let transitions: Vec<Transition> = (0..registrations.len()).map(|index| self.transition(index)).collect();

        let usable = !problems.iter().any(Problem::is_error);
        let fleet = (usable && !self.review.services.is_empty()).then(|| Fleet::new(self));
        match &fleet {
            Some(Ok(fleet)) => problems.extend(fleet.warnings.iter().cloned()),
            // The registry's answer stands without the services.
            Some(Err(errors)) => {
                problems.extend(errors.iter().filter(|it| it.is_error()).map(|it| Problem::warning(&it.message)))
            }
            None => {}
        }
        let proposal = self.proposal();
        let overall = |answer: &dyn Fn(&Transition) -> Option<bool>| match self.admission(newest, registry) {
            _ if !usable => None,
            Some(Admission::Refused(_)) => Some(false),
            Some(Admission::Raises(_)) if transitions.is_empty() => None,
            _ => registration::all(transitions.iter().filter(|it| Some(it.to) >= proposal).map(answer)),
        };
        let known = |reader, writer| (pending == 0 || !self.is_pending(reader, writer)).then_some(());
        let mut report = Report {
            accepted: overall(&|it| it.accepted),
            modes: Mode::SEVEN.map(|mode| (mode, overall(&|it| it.modes[&mode]))).into(),
            assessment: self.assessment(),
            changes: self.predecessor(newest).map(|old| self.changes(old, newest)).unwrap_or_default(),
            versions: self.names.clone(),
            registry: self
                .matrix(|reader, writer| known(reader, writer).and_then(|()| self.passes(reader, writer, registry))),
            wire: self.matrix(|reader, writer| self.known_wire(reader, writer)),
            concerns,
            notes: [self.format.notes(self.settings()), vec![Report::MEANING_NOTE.into()]].concat(),
            pending,
            transitions: Vec::new(),
            ..Report::unusable(self.format.id(), mode, problems)
        };
        report.transitions = transitions;
        self.write_headline(&mut report);
        report
    }

    fn matrix<T>(&self, cell: impl Fn(usize, usize) -> T) -> Vec<Vec<T>> {
        (0..self.len()).map(|reader| (0..self.len()).map(|writer| cell(reader, writer)).collect()).collect()
    }

    fn transition(&self, index: usize) -> Transition {
        let registration = &self.registrations(self.review.registry)[index];
        let (from, to, chosen) = (registration.from, registration.to, self.review.mode);
        let judgement = registration.judge(self, chosen, Effort::Full);
        let answer = |mode| match mode == chosen {
            true => judgement.accepted,
            false => registration.judge(self, mode, Effort::KnownCells).accepted,
        };
        let repeat = registration.repeats.filter(|_| self.has_registry()).map(|earlier| {
            let (later, earlier) = (&self.labels[to], &self.labels[earlier]);
            format!("The registry accepts {later} without a check, because it sees the same schema as in {earlier}.")
        });
        let others = Registry::ALL.iter().filter(|&&other| other != self.review.registry && self.has_registry());
        let elsewhere = others.filter_map(|&other| self.other_registry_note(other, index, judgement.accepted?));
        Transition {
            from,
            to,
            accepted: judgement.accepted,
            modes: Mode::SEVEN.map(|mode| (mode, answer(mode))).into(),
            order: self.order(from, to),
            advice: self.order_advice(from, to),
            rollback: self.rollback_advice(from, to),
            against: registration.against(chosen).to_vec(),
            refused_by: judgement.refused_by,
            notes: [repeat, self.no_answer_note(to, judgement)].into_iter().flatten().chain(elsewhere).collect(),
        }
    }

    /// Why the registry has no answer, if it is not for a version that does not parse.
    pub(crate) fn no_answer_note(&self, version: usize, judgement: Judgement) -> Option<String> {
        let registry = self.review.registry;
        let (reader, writer) = judgement.open_at.unwrap_or((version, version));
        let reason = judgement.accepted.is_none().then(|| self.check(reader, writer, registry)?.err())??;
        Some(format!("{} has no answer. {reason}", registry.label()))
    }

    fn other_registry_note(&self, other: Registry, transition: usize, accepted: bool) -> Option<String> {
        let elsewhere = &self.registrations(other)[transition];
        let (other, name) = (other.label(), &self.labels[elsewhere.to]);
        let all_parse = || elsewhere.against(self.review.mode).iter().all(|&index| self.side(index).is_some());
        match elsewhere.accepted(self, self.review.mode) {
            Some(true) if !accepted => Some(format!("{other} would accept {name}.")),
            Some(false) if accepted => Some(format!("{other} would reject {name}.")),
            None if all_parse() => Some(format!("{other} would raise an error on {name}.")),
            _ => None,
        }
    }
}
