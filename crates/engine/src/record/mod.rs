//! The decision record: the assessment, what was agreed, and on what assumptions.

mod context;
mod document;
mod migration;

use skew_model::{Action, Assessment, Change, Plan, ReasonKind, Status, Step, text, text::code};

use self::document::Document;
use crate::{Engine, Markup};

impl Engine {
    /// `link` reopens the review.
    pub fn record(&self, date: &str, link: &str, markup: Markup) -> String {
        let (plan, review) = (self.plan(), &self.review);
        let mut document = Document::new(markup);
        document.heading(1, &format!("Schema decision: {}", review.subject.as_deref().unwrap_or("unnamed subject")));
        record_assessment(&mut document, &plan.assessment);
        let registry = if self.has_registry() { review.registry.label() } else { "none" };
        let owner = review.owner.as_deref().unwrap_or("not recorded");
        let facts = [owner, date, self.format.id().label(), registry, review.mode.name()];
        document.table(&["Owner", "Date", "Format", "Registry", "Mode"], &[facts.map(Into::into).into()]);
        if let Some(newest) = self.newest().filter(|_| plan.assessment.status != Status::Invalid) {
            self.record_decision(&mut document, &plan, newest);
            self.record_changes(&mut document, &plan, newest);
            self.record_consumers(&mut document, &plan, newest);
            self.record_rollout(&mut document, &plan);
            self.record_migration(&mut document);
            self.record_mode(&mut document);
            self.record_assumptions(&mut document, &plan);
        }
        document.link("Reopen this review in Skew", link);
        document.finish()
    }

    fn record_decision(&self, document: &mut Document, plan: &Plan, newest: usize) {
        document.heading(2, "Decision");
        if let Some(decision) = &self.review.decision {
            return document.free_text(decision);
        }
        let name = &self.labels[newest];
        let proposal = match plan.assessment.status {
            Status::Safe | Status::Ordered if self.overrides_registry(plan) => {
                format!("do not ship {name} until the registry accepts the versions before it")
            }
            Status::Safe => format!("ship {name}"),
            Status::Ordered if plan.feasible => format!("ship {name}, in the order below"),
            Status::NeedsReview => format!("do not ship {name} until the points above are settled"),
            Status::Unsafe if plan.feasible => format!("repair what {name} has broken, in the order below"),
            _ if self.migration_offer().is_some_and(|it| it.inserted.is_some()) => {
                format!("do not ship {name} as it is. Follow the migration below, which has its own schemas")
            }
            _ => format!("do not ship {name} as it is"),
        };
        document.paragraph(&format!("None was recorded. Skew proposes: {proposal}."));
    }

    /// Every transition that some service has still to make, or else the last.
    fn record_changes(&self, document: &mut Document, plan: &Plan, newest: usize) {
        let oldest_running =
            plan.outcomes.iter().map(|outcome| outcome.runs).min().unwrap_or(self.running_before(newest));
        for new in self.live().filter(|&new| new > oldest_running || new == newest).rev() {
            let Some(old) = self.previous(new) else { continue };
            document.heading(2, &format!("Changes from {} to {}", self.labels[old], self.labels[new]));
            let row = |it: Change| {
                let label = it.label().into();
                vec![it.message, label, it.consequence.or(it.question).unwrap_or(it.effect)]
            };
            match self.changes(old, new).into_iter().map(row).collect::<Vec<_>>() {
                rows if rows.is_empty() => document.paragraph("None."),
                rows => document.table(&["Change", "Class", "Consequence"], &rows),
            }
        }
    }

    fn record_consumers(&self, document: &mut Document, plan: &Plan, newest: usize) {
        let consumers = self.review.services.iter().zip(&plan.outcomes).filter(|(_, outcome)| outcome.wire.is_some());
        let rows: Vec<Vec<String>> = consumers
            .map(|(service, outcome)| {
                let why = plan.breaks.iter().chain(&plan.unproven).find(|it| it.service == service.name);
                let why = why.map(|it| it.finding.as_ref().map_or(&it.message, |finding| &finding.message).clone());
                let runs = match (&service.schema, service.client) {
                    (Some(_), _) => "its own schema".into(),
                    (None, Some(client)) => format!("{}, {}", service.version, client.label()),
                    (None, None) => service.version.clone(),
                };
                let (owner, needs) =
                    (service.owner.clone().unwrap_or_default(), text::list(service.needs.iter().map(code)));
                vec![code(&service.name), owner, runs, needs, outcome.label.clone(), why.unwrap_or_default()]
            })
            .collect();
        if !rows.is_empty() {
            document.heading(2, &format!("Consumers, if {} ships now", self.labels[newest]));
            document.table(&["Consumer", "Owner", "Runs", "Depends on", "Outcome", "Why"], &rows);
        }
    }

    /// Whether the plan registers a version that the mode rejects, other than the first step of a migration.
    fn overrides_registry(&self, plan: &Plan) -> bool {
        let registers = plan.steps.iter().filter(|step| step.what.action == Action::Register);
        registers.filter_map(|step| self.review.index_of(step.what.version.as_ref()?)).any(|version| {
            self.is_blocked(version, self.review.mode)
                && self.newest().is_none_or(|newest| !self.is_expand_step(version, newest))
        })
    }

    /// Steps that get around the registry are recorded only for a team that has made a decision of its own.
    fn record_rollout(&self, document: &mut Document, plan: &Plan) {
        let is_ruled_out = plan.assessment.status == Status::Rejected || self.overrides_registry(plan);
        if plan.feasible && is_ruled_out && self.review.decision.is_none() {
            return;
        }
        document.heading(2, "Rollout");
        document.paragraph(&plan.summary);
        document.list(true, &plan.steps.iter().map(with_rollback).collect::<Vec<_>>());
        let broken = plan.already_broken.iter().map(|it| format!("Broken already: {}", it.message));
        let unproven = plan.unproven.iter().map(|it| format!("Not proved: {}", it.message));
        document.list(false, &plan.blockers.iter().cloned().chain(broken).chain(unproven).collect::<Vec<_>>());
    }
}

fn with_rollback(step: &Step) -> String {
    match &step.rollback {
        Some(rollback) => format!("{} You {}.", step.text, rollback.text),
        None => step.text.clone(),
    }
}

fn record_assessment(document: &mut Document, assessment: &Assessment) {
    document.heading(2, assessment.label());
    document.paragraph(&assessment.summary);
    let statements =
        [("Registry", &assessment.registry), ("Readers", &assessment.readers), ("Deploy order", &assessment.order)];
    let statements = statements.into_iter().filter_map(|(topic, it)| Some(format!("{topic}: {}", it.as_ref()?.text)));
    let is_told_elsewhere = |kind| matches!(kind, ReasonKind::NoSafeOrder | ReasonKind::ConsumerBreaks);
    let open = assessment.reasons.iter().filter(|it| it.status > Status::Ordered && !is_told_elsewhere(it.kind));
    let lines = statements.chain(open.map(|it| it.message.clone())).chain(assessment.caveats.iter().cloned());
    document.list(false, &lines.collect::<Vec<_>>());
}
