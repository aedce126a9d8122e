//! Puts the matrix and the transitions together.

use skew_model::{Admission, Mode, Problem, Report, Transition, text::code};

use crate::{
    Engine,
    registration::{self, Effort, Judgement, Registration},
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
        skew_model::sort::by_key(&mut pairs, |&(reader, writer)| (reader.max(writer), reader.min(writer), writer));
        pairs.dedup();
        report.findings =
            pairs.into_iter().flat_map(|(reader, writer)| self.findings(reader, writer).to_vec()).collect();
        report
    }

    /// A report with no findings. Beyond what the headline and the chosen mode need, it computes at most `cells`
    /// cells and leaves the others pending.
    pub fn overview(&self, cells: usize) -> Report {
        let (mode, registry) = (self.review.mode, self.review.registry);
        let mut problems = self.version_problems();
        let Some(newest) = self.newest() else { return Report::unusable(self.format.id(), mode, problems) };
        let registrations = self.registrations(registry);
        let steps = registrations.iter().map(|it| (it.from, it.to)).chain((0..self.len()).map(|other| (other, newest)));
        for (old, new) in steps {
            self.compute(new, old);
            self.compute(old, new);
        }
        let pending = self.compute_pending(cells);
        let elsewhere = if self.has_registry() { self.registrations(registry.other()) } else { &[] };
        let transitions: Vec<Transition> =
            registrations.iter().enumerate().map(|(index, it)| self.transition(it, elsewhere.get(index))).collect();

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
        let overall = |answer: &dyn Fn(&Transition) -> Option<bool>| match self.admission(newest, registry) {
            _ if !usable => None,
            Some(Admission::Refused(_)) => Some(false),
            Some(Admission::Raises(_)) if transitions.is_empty() => None,
            _ => registration::all(transitions.iter().map(answer)),
        };
        let known = |reader, writer| (pending == 0 || !self.is_pending(reader, writer)).then_some(());
        let mut report = Report {
            accepted: overall(&|it| it.accepted),
            modes: Mode::SEVEN.map(|mode| (mode, overall(&|it| it.modes[&mode]))).into(),
            versions: self.names.clone(),
            registry: self
                .matrix(|reader, writer| known(reader, writer).and_then(|()| self.passes(reader, writer, registry))),
            wire: self.matrix(|reader, writer| known(reader, writer).and_then(|()| self.wire(reader, writer))),
            concerns: self.concerns(),
            notes: [self.format.notes(self.settings()), vec![Report::MEANING_NOTE.into()]].concat(),
            pending,
            transitions: Vec::new(),
            ..Report::unusable(self.format.id(), mode, problems)
        };
        report.transitions = transitions;
        self.write_headline(&mut report, fleet);
        report
    }

    fn matrix<T>(&self, cell: impl Fn(usize, usize) -> T) -> Vec<Vec<T>> {
        (0..self.len()).map(|reader| (0..self.len()).map(|writer| cell(reader, writer)).collect()).collect()
    }

    fn transition(&self, registration: &Registration, elsewhere: Option<&Registration>) -> Transition {
        let (from, to, chosen) = (registration.from, registration.to, self.review.mode);
        let judgement = registration.judge(self, chosen, Effort::Full);
        let answer = |mode| match mode == chosen {
            true => judgement.accepted,
            false => registration.judge(self, mode, Effort::KnownCells).accepted,
        };
        let repeat = registration.repeats.map(|earlier| {
            format!(
                "{} equals {}, so it is accepted unchecked and adds no version.",
                self.names[to], self.names[earlier]
            )
        });
        let other = elsewhere.and_then(|it| self.other_registry_note(it, judgement.accepted?));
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
            notes: [repeat, self.no_answer_note(to, judgement), other].into_iter().flatten().collect(),
        }
    }

    /// Why the registry has no answer, if it is not for a version that does not parse.
    pub(crate) fn no_answer_note(&self, version: usize, judgement: Judgement) -> Option<String> {
        let registry = self.review.registry;
        let (reader, writer) = judgement.open_at.unwrap_or((version, version));
        let reason = judgement.accepted.is_none().then(|| self.check(reader, writer, registry)?.err())??;
        Some(format!("{} has no answer. {reason}", registry.label()))
    }

    fn other_registry_note(&self, elsewhere: &Registration, accepted: bool) -> Option<String> {
        let (other, name) = (self.review.registry.other().label(), &self.names[elsewhere.to]);
        let all_parse = || elsewhere.against(self.review.mode).iter().all(|&index| self.side(index).is_some());
        match elsewhere.accepted(self, self.review.mode) {
            Some(true) if !accepted => Some(format!("{other} would accept {name}.")),
            Some(false) if accepted => Some(format!("{other} would refuse {name}.")),
            None if all_parse() => Some(format!("{other} would raise an error on {name}.")),
            _ => None,
        }
    }

    pub(crate) fn version_problems(&self) -> Vec<Problem> {
        let mut problems: Vec<Problem> = self.refusal.iter().cloned().collect();
        for index in 0..self.len() {
            let admission = match self.admission(index, self.review.registry) {
                Some(Admission::Refused(problems)) => problems.as_slice(),
                Some(Admission::Raises(problem)) => std::slice::from_ref(problem),
                _ => &[],
            };
            let own = self.parsed[index].problems.iter().chain(admission).cloned();
            problems.extend(own.chain(self.declaration_problems(index)).map(|problem| problem.in_version(index)));
        }
        if self.refusal.is_none() && self.newest().is_none() {
            problems.push(Problem::error("Every version is soft-deleted. Restore one to check it."));
        }
        problems
    }

    /// A misspelt path would quietly switch off a check.
    fn declaration_problems(&self, index: usize) -> Vec<Problem> {
        let version = &self.review.versions[index];
        let renamed = version.renamed.iter().flat_map(|(old, new)| [Some(old), new.as_ref()]).flatten();
        let paths = renamed
            .map(|path| ("renamed", path))
            .chain(version.meaning_changed.iter().map(|path| ("meaning_changed", path)));
        let nowhere =
            |path: &str| (0..self.len()).all(|other| self.side(other).is_some() && !self.has_path(other, path));
        let warn =
            |(key, path)| Problem::warning(format!("{} names {}, which is in no version.", code(key), code(path)));
        let mut problems: Vec<Problem> = paths.filter(|(_, path)| nowhere(path)).map(warn).collect();
        if self.names[..index].contains(&self.names[index]) {
            problems.push(Problem::warning(format!("An earlier version is also called {}.", code(&self.names[index]))));
        }
        problems
    }
}
