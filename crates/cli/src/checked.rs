//! One subject's report, with its exit code and the notices that explain it.

use std::collections::HashSet;

use serde::Serialize;
use skew_engine::Engine;
use skew_model::{
    Assessment, Break, Change, Finding, FindingKey, Mode, Plan, Problem, Reason, Report, Review, Status, Transition,
    Wire,
};

use crate::{
    input::{Subject, Unusable},
    notice::{self, Level, Notice},
    project::Waivers,
};

/// The exit code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Exit {
    #[default]
    Passed = 0,
    Failed = 1,
    Unusable = 2,
}

impl Exit {
    pub fn passed_if(passed: bool) -> Self {
        if passed { Exit::Passed } else { Exit::Failed }
    }

    /// Whether the registry accepts it.
    pub fn of(report: &Report) -> Self {
        let is_unusable = report.problems.iter().any(Problem::is_error);
        if is_unusable { Exit::Unusable } else { Exit::passed_if(report.accepted == Some(true)) }
    }
}

pub struct Checked {
    pub subject: Subject,
    pub report: Report,
    /// Present if there are services.
    pub plan: Option<Plan>,
    /// The worst first, and among those the newest.
    pub notices: Vec<Notice>,
    pub exit: Exit,
    /// Present for a subject of `skew.toml`. Then a broken consumer fails it too, and only new versions count.
    pub waivers: Option<Waivers>,
    /// The assessment's reasons that make it fail under `fail_on`.
    pub blocking: Vec<Reason>,
}

impl Checked {
    pub fn new(subject: Subject, report: Report, waivers: Option<Waivers>, fail_on: Option<Status>) -> Self {
        let problems = report.problems.iter().map(|problem| Notice::of_problem(&subject, problem));
        let notices = subject.notices.iter().cloned().chain(problems).collect();
        let exit = Exit::of(&report);
        let engine = subject.engine().filter(|_| !subject.review.services.is_empty());
        let plan = engine.filter(|_| exit != Exit::Unusable).map(Engine::plan);
        let mut checked = Checked { exit, subject, report, plan, notices, waivers, blocking: Vec::new() };
        let found = [checked.rejections(), checked.breaks()].concat();
        checked.notices.extend(found);
        checked.notices.extend(checked.hazards());
        if checked.waivers.is_some() && exit != Exit::Unusable {
            let is_unplanned = checked.plan.iter().flat_map(|plan| &plan.problems).any(Problem::is_error);
            let passed = checked.notices.iter().all(|notice| notice.level != Level::Error);
            checked.exit = if is_unplanned { Exit::Unusable } else { Exit::passed_if(passed) };
        }
        checked.notices.sort_by_key(|notice| notice.level);
        if let Some(threshold) = fail_on.filter(|_| checked.exit != Exit::Unusable && checked.is_touched()) {
            checked.gate(threshold);
        }
        checked
    }

    /// A subject that could not be assembled. It does not stop the others.
    pub fn unusable(name: &str, mode: Mode, error: anyhow::Error) -> Self {
        let review = Review { subject: Some(name.into()), mode, ..Review::new(Vec::new()) };
        let mut subject = Subject::new(review, Vec::new());
        subject.warnings = Unusable::problems_of(error).into_iter().map(|it| Problem { version: None, ..it }).collect();
        let report = subject.overview();
        Checked::new(subject, report, None, None)
    }

    pub fn add(&mut self, notice: Notice) {
        self.exit = self.exit.max(Exit::passed_if(notice.level != Level::Error));
        self.notices.insert(self.notices.partition_point(|it| it.level <= notice.level), notice);
    }

    /// The reason for which all of a change's findings are waived.
    pub fn waiver_of(&self, change: &Change) -> Option<&str> {
        let reasons: Option<Vec<_>> = change.findings.iter().map(|finding| self.waiver_for(finding)).collect();
        reasons?.first().copied()
    }

    fn waiver_for(&self, finding: &FindingKey) -> Option<&str> {
        self.waivers.as_ref()?.for_finding(finding, &self.report.versions[finding.reader.max(finding.writer)])
    }

    /// Those that the exit code covers, the newest first.
    pub fn new_transitions(&self) -> impl Iterator<Item = &Transition> {
        let first_new = self.first_judged();
        self.report.transitions.iter().rev().filter(move |transition| transition.to >= first_new)
    }

    /// The first version that the exit code covers.
    pub fn first_judged(&self) -> usize {
        let versions = &self.subject.review.versions;
        let registered = versions.iter().rposition(|version| version.registered).map_or(0, |last| last + 1);
        let first_proposed = if registered < versions.len() { registered } else { 0 };
        first_proposed.max(if self.waivers.is_some() { self.subject.first_new } else { 0 })
    }

    fn rejections(&self) -> Vec<Notice> {
        if self.exit != Exit::Failed {
            return Vec::new();
        }
        let unaccepted = self.new_transitions().filter(|transition| transition.accepted != Some(true));
        let mut notices: Vec<Notice> = unaccepted.flat_map(|transition| self.rejection(transition)).collect();
        // No transition leads to the first version, yet the registry may reject its text.
        if self.first_judged() == 0 && self.report.transitions.iter().all(|it| it.accepted == Some(true)) {
            notices.push(Notice::new(Level::Error, notice::REJECTED, &self.report.headline.registry));
        }
        notices
    }

    /// Goes through the checks that the mode makes, nearest first, as far as one with a cause that is not waived.
    fn rejection(&self, transition: &Transition) -> Vec<Notice> {
        let Some(engine) = self.subject.engine() else { return Vec::new() };
        let (mode, to) = (self.report.mode, transition.to);
        let pairs = (0..to).rev().flat_map(|other| [(to, other), (other, to)]);
        let mut notices: Vec<Notice> = Vec::new();
        let mut said = HashSet::new();
        let mut is_explained = transition.modes.get(&Mode::None) == Some(&Some(true)) && mode != Mode::Disabled;
        for (reader, writer) in pairs.filter(|&(reader, writer)| transition.checks(mode, reader, writer)) {
            if self.report.registry[reader][writer] == Some(true) {
                continue;
            }
            let pair = engine.pair(reader, writer);
            is_explained &= pair.registry.is_some();
            for finding in pair.findings.iter().filter(|finding| finding.refuses) {
                if said.insert((finding.rule.clone(), finding.path.clone(), reader == to)) {
                    notices.push(self.notice(Level::Error, finding));
                }
            }
            if notices.iter().any(|notice| notice.level == Level::Error) {
                return notices;
            }
        }
        if !is_explained || notices.is_empty() {
            let verb = if transition.accepted.is_some() { "rejects" } else { "has no answer for" };
            let message = match self.report.assessment.registry {
                Some(_) => format!("Under {mode}, the registry {verb} {}.", self.report.versions[to]),
                None => format!("{mode} {verb} {}.", self.report.versions[to]),
            };
            notices.push(Notice::new(Level::Error, notice::REJECTED, message));
        }
        notices
    }

    fn notice(&self, level: Level, finding: &Finding) -> Notice {
        Notice::of_finding(&self.subject, level, finding).waived_for(self.waiver_for(&finding.into()))
    }

    fn breaks(&self) -> Vec<Notice> {
        let Some(plan) = &self.plan else { return Vec::new() };
        let level = if self.waivers.is_some() { Level::Error } else { Level::Warning };
        let newest = &self.report.versions[self.report.transitions.last().map_or(0, |transition| transition.to)];
        let breaks_anyway = |broken: &&Break| plan.breaks.iter().any(|it| it.service == broken.service);
        let broken = plan.breaks.iter().chain(plan.already_broken.iter().filter(|it| !breaks_anyway(it)));
        let broken = broken.map(|broken| (level, broken));
        let unproven = plan.unproven.iter().map(|broken| (Level::Warning, broken));
        let notices = broken.chain(unproven).map(|(level, broken)| {
            let reason = self.waivers.as_ref().and_then(|it| it.for_service(&broken.service, newest));
            Notice::of_break(&self.subject, level, broken).waived_for(reason)
        });
        let problems = plan.problems.iter().filter(|problem| !self.report.problems.contains(problem));
        problems.map(|problem| Notice::of_problem(&self.subject, problem)).chain(notices).collect()
    }

    /// What harms data although the mode lets it through.
    fn hazards(&self) -> Vec<Notice> {
        // A project is checked every day, and would drown in the hazards of its whole past.
        let most = if self.waivers.is_some() && self.subject.first_new == 0 { 1 } else { usize::MAX };
        let said: HashSet<_> = self.notices.iter().filter_map(|it| it.finding.as_ref()).map(FindingKey::from).collect();
        let mut notices = Vec::new();
        for Transition { from, to, .. } in self.new_transitions().take(most) {
            let is_between = |it: &&Finding| [(*from, *to), (*to, *from)].contains(&(it.reader, it.writer));
            for finding in self.report.findings.iter().filter(is_between) {
                if finding.wire != Wire::Safe && !said.contains(&finding.into()) {
                    let level = if finding.wire == Wire::Lossy { Level::Note } else { Level::Warning };
                    notices.push(self.notice(level, finding));
                }
            }
        }
        notices
    }

    /// False if it is as it was at the revision that it is compared with.
    pub fn is_touched(&self) -> bool {
        self.subject.first_new == 0 || self.report.transitions.last().is_some_and(|it| it.to >= self.subject.first_new)
    }

    /// The status of its change. `None` if it has not changed.
    pub fn status(&self) -> Option<Status> {
        match self.exit {
            Exit::Unusable if !self.is_touched() => Some(Status::Invalid),
            _ => self.is_touched().then_some(self.report.assessment.status),
        }
    }

    pub fn label(&self) -> &'static str {
        match self.status() {
            None => "No new version",
            Some(Status::Invalid) => Status::Invalid.label(),
            Some(_) => self.report.assessment.label(),
        }
    }

    pub fn has_waiver(&self) -> bool {
        self.notices.iter().any(|notice| notice.level == Level::Waived)
    }

    pub fn fails_for_its_past(&self) -> bool {
        let is_newest_accepted = self.report.transitions.last().is_some_and(|it| it.accepted == Some(true));
        self.exit == Exit::Failed && self.report.accepted == Some(false) && is_newest_accepted
    }

    /// Why it fails, if the status of its change does not say so.
    pub fn other_failure(&self) -> Option<&'static str> {
        let has_error = |rule: &str| self.notices.iter().any(|it| it.level == Level::Error && it.rule == rule);
        match self.status() {
            Some(Status::Invalid) => None,
            _ if self.exit == Exit::Passed => None,
            _ if self.exit == Exit::Unusable => Some("an earlier version or a service has an error"),
            _ if has_error(notice::MODE_WEAKENED) => Some("its mode is weakened"),
            _ if has_error(notice::CHECK_WEAKENED) => Some("its `fail_on` is weakened"),
            Some(Status::Rejected) => None,
            _ if has_error(notice::CONSUMER_BREAKS) => Some("a listed consumer would break"),
            _ if has_error(notice::EARLIER_VERSION) => Some("of another version that this change adds"),
            _ if has_error(notice::FAIL_ON) => None,
            _ if self.fails_for_its_past() => Some("the mode rejects an earlier version"),
            _ => Some("the mode does not accept it"),
        }
    }

    /// The gist, in a line.
    pub fn summary(&self) -> String {
        let assessment = &self.report.assessment;
        match self.status() {
            Some(status) if status == assessment.status => headline(assessment),
            _ => format!("{}.", self.label()),
        }
    }
}

/// Such as "Safe to ship. Deploy in any order."
pub fn headline(assessment: &Assessment) -> String {
    format!("{}. {}", assessment.label(), assessment.summary)
}
