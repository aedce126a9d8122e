//! The record's background: the mode, and what the answer assumes.

use skew_model::{Answers, Cleanup, Mode, Plan, Report, ServiceRole, text, text::code};

use super::document::Document;
use crate::{Engine, advice::loopholes::Future, pair_report::Proof, registration::Effort};

impl Engine {
    pub(super) fn record_mode(&self, document: &mut Document) {
        let (review, mode) = (&self.review, self.review.mode);
        document.heading(2, &format!("The mode: {mode}"));
        document.paragraph(mode.meaning());
        document.paragraph(&self.unprotected_by(mode).unwrap_or_default());
        if let Some(reason) = &review.reason {
            document.free_text(&format!("The team's reason: {reason}"));
        }
        if !review.services.is_empty() || review.deployment != Answers::default() {
            let (advised, reasons) = self.advised_mode();
            let comparison = match mode.covers(advised) {
                _ if mode == advised => String::new(),
                true => format!(" {mode} covers that."),
                false => format!(" {mode} doesn't cover that."),
            };
            document.paragraph(&format!("For the way this topic is deployed, Skew recommends {advised}.{comparison}"));
            document.list(false, &reasons);
            document.paragraph(&self.too_early_for(advised, advised.name()).unwrap_or_default());
        }
        self.record_examples(document, mode);
    }

    /// One typical next edit that the mode accepts, and one that it rejects.
    fn record_examples(&self, document: &mut Document, mode: Mode) {
        let Some(today) = self.future() else { return };
        let futures: Vec<Future> = today.next().collect();
        let first = |answer| futures.iter().find(|future| future.accepted(mode) == Some(answer));
        let accepted = first(true).map(|it| format!("Accepted: {}. {}", it.titles[0], it.engine.order_advice(0, 1)));
        let rejected =
            first(false).map(|it| format!("Rejected: {}. {}", it.titles[0], it.why_rejected(mode).unwrap_or_default()));
        let examples: Vec<String> = accepted.into_iter().chain(rejected).collect();
        if !examples.is_empty() {
            let edited = &futures[0].engine.labels[1];
            document.paragraph(&format!(
                "How {mode} would treat typical later edits, with {edited} as the edited version:"
            ));
            document.list(false, &examples);
        }
    }

    pub(super) fn record_assumptions(&self, document: &mut Document, plan: &Plan) {
        let review = &self.review;
        let in_role = |role| review.services.iter().zip(&plan.outcomes).filter(move |(it, _)| it.role == role);
        let oldest = |role| {
            let (service, outcome) = in_role(role).min_by_key(|(_, outcome)| outcome.runs)?;
            Some(format!("Oldest {role}: {}, on {}.", code(&service.name), self.labels[outcome.runs]))
        };
        let replays = in_role(ServiceRole::Consumer).filter_map(|(it, _)| Some((it.replay_days?, &it.name)));
        let replay = replays
            .max()
            .map(|(days, name)| format!("Longest replay: {}, by {}.", text::count(days, "day"), code(name)));
        let retention = match (review.cleanup, review.retention_days, review.segment_days) {
            (Cleanup::Compact, ..) => "the topic is compacted, so each key's last value is kept for ever".into(),
            (_, None, _) => "unlimited".into(),
            (_, Some(days), 0) => text::count(days, "day"),
            (_, Some(days), segment) => {
                format!("{}, and up to {segment} more until a segment is deleted", text::count(days, "day"))
            }
        };
        let answers = self.deployment();
        let deployment = [
            answers.old_consumers.then(|| "Some consumers stay on old versions.".into()),
            answers.old_producers.then(|| "Some producers stay on old versions.".into()),
            answers.replay.then(|| "Consumers may replay all the data that the topic keeps.".into()),
            oldest(ServiceRole::Consumer),
            oldest(ServiceRole::Producer),
            replay,
            Some(format!("Retention: {retention}.")),
        ];
        let assumptions = (deployment.into_iter().flatten())
            .chain(plan.problems.iter().map(|problem| problem.message.clone()))
            .chain(plan.assessment.library.iter().chain(&plan.assessment.libraries_differ).cloned())
            .chain(self.format.notes(self.settings()))
            .chain([Report::MEANING_NOTE.into()]);
        document.heading(2, "Assumptions");
        document.list(false, &assumptions.collect::<Vec<_>>());
    }
}

impl Future {
    fn why_rejected(&self, mode: Mode) -> Option<String> {
        let (reader, writer) = self.engine.registration_of(1)?.judge(&self.engine, mode, Effort::Full).refused_by?;
        let findings = self.engine.findings_with(reader, writer, Proof::Unwanted);
        findings.iter().find(|finding| finding.refuses).map(|it| it.message.clone())
    }
}
