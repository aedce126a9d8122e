//! The decision record: what was agreed, on what assumptions, and with what evidence.

mod document;

use skew_model::{Answers, Plan, Report, ServiceRole, text};

use self::document::Document;
use crate::{Engine, Markup, advice::loopholes::Future, registration::Effort};

impl Engine {
    /// `link` reopens the review.
    pub fn record(&self, date: &str, link: &str, markup: Markup) -> String {
        let (report, plan, review) = (self.overview(0), self.plan(), &self.review);
        let mut document = Document::new(markup);
        document.heading(1, &format!("Schema decision: {}", review.subject.as_deref().unwrap_or("unnamed subject")));
        let registry = if self.has_registry() { review.registry.label() } else { "none" };
        let owner = review.owner.as_deref().unwrap_or("not recorded");
        let facts = [owner, date, self.format.id().label(), registry, review.mode.name()];
        document.table(&["Owner", "Date", "Format", "Registry", "Mode"], &[facts.map(Into::into).into()]);
        document.paragraph(&format!("{} {}", report.headline.registry, report.headline.wire));
        document.paragraph(&report.headline.detail);
        if self.version_problems().iter().all(|problem| !problem.is_error()) {
            self.record_mode(&mut document);
            self.record_assumptions(&mut document, &report);
            self.record_changes(&mut document, &plan);
            document.heading(2, "Decision");
            document.paragraph(&review.decision.clone().unwrap_or_else(|| self.proposed_decision(&report, &plan)));
            self.record_plan(&mut document, &report, &plan);
            self.record_evidence(&mut document);
        }
        document.link("Reopen this review in Skew", link);
        document.finish()
    }

    fn record_mode(&self, document: &mut Document) {
        let mode = self.review.mode;
        document.heading(2, &format!("Why {mode}"));
        document.paragraph(mode.meaning());
        document.paragraph(self.review.reason.as_deref().unwrap_or("No reason was recorded."));
        if !self.review.services.is_empty() {
            let advice = self.advice(Answers::default());
            let verdict = match mode.covers(advice.mode) {
                _ if mode == advice.mode => String::new(),
                true => format!(" {mode} covers that."),
                false => format!(" {mode} falls short of that."),
            };
            document
                .paragraph(&format!("The weakest mode that protects the listed services is {}.{verdict}", advice.mode));
            document.list(false, &advice.reasons);
        }
    }

    fn record_assumptions(&self, document: &mut Document, report: &Report) {
        let review = &self.review;
        let oldest = |role: ServiceRole| {
            let running = review
                .services
                .iter()
                .filter(|it| it.role == role)
                .filter_map(|it| Some((review.index_of(&it.version)?, it)));
            let oldest = running.min_by_key(|(index, _)| *index).map(|(_, it)| format!("{} ({})", it.version, it.name));
            format!("Oldest {role}: {}.", oldest.unwrap_or_else(|| "none is listed".into()))
        };
        let replay = review.services.iter().filter_map(|it| Some((it.replay_days?, &it.name))).max();
        let replay = replay
            .map_or_else(|| "none is listed".into(), |(days, name)| format!("{} ({name})", text::count(days, "day")));
        let retention = review.retention_days.map_or_else(|| "unlimited".into(), |days| text::count(days, "day"));
        let assumptions = [
            oldest(ServiceRole::Consumer),
            oldest(ServiceRole::Producer),
            format!("Longest replay: {replay}."),
            format!("Retention: {retention}."),
        ];
        document.heading(2, "Assumptions");
        document.list(false, &[&assumptions[..], &report.notes].concat());
    }

    /// Every transition that some service has still to make, or else the last.
    fn record_changes(&self, document: &mut Document, plan: &Plan) {
        let newest = self.newest().unwrap_or_default();
        let oldest_running = plan.outcomes.iter().map(|outcome| outcome.runs).min().unwrap_or(newest);
        for new in self.live().filter(|&new| new > oldest_running || new == newest) {
            let Some(old) = self.previous(new) else { continue };
            document.heading(2, &format!("Changes from {} to {}", self.names[old], self.names[new]));
            let row = |it: skew_model::Change| {
                vec![it.message, it.class.word().into(), [it.effect, it.question.unwrap_or_default()].join(" ")]
            };
            match self.changes(old, new).into_iter().map(row).collect::<Vec<_>>() {
                rows if rows.is_empty() => document.paragraph("None."),
                rows => document.table(&["Change", "Class", "Effect"], &rows),
            }
        }
        let consumers = self.review.services.iter().zip(&plan.outcomes).filter(|(_, outcome)| outcome.wire.is_some());
        let rows: Vec<Vec<String>> = consumers
            .map(|(service, outcome)| {
                let why = plan.breaks.iter().chain(&plan.unproven).find(|it| it.service == service.name);
                let why = why.map(|it| it.finding.as_ref().map_or(&it.message, |finding| &finding.message).clone());
                let needs = text::list(service.needs.iter().map(text::code));
                let owner = service.owner.clone().unwrap_or_default();
                vec![
                    service.name.clone(),
                    owner,
                    service.version.clone(),
                    needs,
                    outcome.label.clone(),
                    why.unwrap_or_default(),
                ]
            })
            .collect();
        if !rows.is_empty() {
            document.heading(2, &format!("Consumers, if {} ships and none of them moves", self.names[newest]));
            document.table(&["Consumer", "Owner", "Runs", "Needs", "Outcome", "Why"], &rows);
        }
    }

    fn proposed_decision(&self, report: &Report, plan: &Plan) -> String {
        let name = &self.names[self.newest().unwrap_or_default()];
        let ordered = report
            .transitions
            .last()
            .is_none_or(|it| !matches!(it.order, skew_model::Order::None | skew_model::Order::Unknown));
        let proposal = match plan.feasible && (ordered || !self.review.services.is_empty()) {
            true => format!("ship {name} by the plan below"),
            false => format!("do not ship {name} as it is"),
        };
        format!("None was recorded. Skew proposes: {proposal}.")
    }

    fn record_plan(&self, document: &mut Document, report: &Report, plan: &Plan) {
        document.heading(2, "Rollout");
        document.paragraph(&plan.summary);
        let step = |it: &skew_model::Step| {
            it.rollback.as_ref().map_or_else(|| it.text.clone(), |undo| format!("{} ({})", it.text, undo.text))
        };
        document.list(true, &plan.steps.iter().map(step).collect::<Vec<_>>());
        let caveats = plan.already_broken.iter().map(|it| format!("Broken already: {}", it.message));
        let caveats = caveats.chain(plan.unproven.iter().map(|it| format!("Unproven: {}", it.message)));
        let problems = plan.problems.iter().map(|problem| problem.message.clone());
        document.list(false, &plan.blockers.iter().cloned().chain(caveats).chain(problems).collect::<Vec<_>>());
        if let Some(last) = report.transitions.last().filter(|_| self.review.services.is_empty()) {
            document.paragraph(&last.rollback);
        }
    }

    fn record_evidence(&self, document: &mut Document) {
        let (Some(today), mode) = (self.future(), self.review.mode) else { return };
        let futures: Vec<Future> = today.next().collect();
        let first = |answer| futures.iter().find(|future| future.accepted(mode) == Some(answer));
        let accepted =
            first(true).map(|it| format!("{mode} accepts this: {}. {}", it.titles[0], it.engine.order_advice(0, 1)));
        let refused = first(false).map(|it| {
            let pair =
                it.engine.registration_of(1).and_then(|step| step.judge(&it.engine, mode, Effort::Full).refused_by);
            let findings = pair.map(|(reader, writer)| it.engine.findings(reader, writer));
            let cause = findings
                .iter()
                .flat_map(|all| all.iter())
                .find(|finding| finding.refuses)
                .map(|it| format!(" {}", it.message));
            format!("{mode} refuses this: {}.{}", it.titles[0], cause.unwrap_or_default())
        });
        document.heading(2, "Evidence that the mode does its job");
        document.paragraph(&format!(
            "Typical edits of {0}, each checked by Skew. The edited version is called {0}+1.",
            today.engine.names[0]
        ));
        let otherwise = |what: &str| format!("{mode} {what} none of the edits that were tried.");
        document.list(
            false,
            &[accepted.unwrap_or_else(|| otherwise("accepts")), refused.unwrap_or_else(|| otherwise("refuses"))],
        );
    }
}
