//! What passes and what fails: a subject's report as a list of notices, which every kind of output prints.

use std::collections::HashSet;

use serde::Serialize;
use skew_engine::Engine;
use skew_model::{Break, Finding, Mode, Plan, Problem, Report, Review, Status, Transition, Wire, text};

use crate::{
    input::{Subject, Unusable},
    notice::{Level, Notice},
    project::{MODE_WEAKENED, Waivers},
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

    /// Whether the mode accepts every transition.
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
    /// The gravest first, and among those the newest.
    pub notices: Vec<Notice>,
    pub status: Exit,
}

impl Checked {
    /// With waivers, the subject is one of `skew.toml`: a broken consumer fails it too, and only what is new counts.
    pub fn new(subject: Subject, report: Report, waivers: Option<&Waivers>) -> Self {
        let notices = report.problems.iter().map(|problem| Notice::of_problem(&subject, problem)).collect();
        let engine = subject.engine().filter(|_| !subject.review.services.is_empty());
        let plan = engine.filter(|_| Exit::of(&report) != Exit::Unusable).map(Engine::plan);
        let mut checked = Checked { status: Exit::of(&report), subject, report, plan, notices };
        let found = [checked.refusals(waivers), checked.breaks(waivers)].concat();
        checked.notices.extend(found);
        checked.notices.extend(checked.hazards(waivers));
        if waivers.is_some() && checked.status != Exit::Unusable {
            let is_unplanned = checked.plan.iter().flat_map(|plan| &plan.problems).any(Problem::is_error);
            let passed = checked.notices.iter().all(|notice| notice.level != Level::Error);
            checked.status = if is_unplanned { Exit::Unusable } else { Exit::passed_if(passed) };
        }
        checked.notices.sort_by_key(|notice| notice.level);
        checked
    }

    /// A subject that could not be assembled. It does not stop the others.
    pub fn unusable(name: &str, mode: Mode, error: anyhow::Error) -> Self {
        let review = Review { subject: Some(name.into()), mode, ..Review::new(Vec::new()) };
        let mut subject = Subject::new(review, Vec::new());
        subject.warnings = Unusable::problems_of(error).into_iter().map(|it| Problem { version: None, ..it }).collect();
        let report = subject.overview();
        Checked::new(subject, report, None)
    }

    pub fn add(&mut self, notice: Notice) {
        self.status = self.status.max(Exit::passed_if(notice.level != Level::Error));
        self.notices.insert(self.notices.partition_point(|it| it.level <= notice.level), notice);
    }

    /// Fails the subject if its change has this status or a worse one.
    pub fn gate(mut self, fail_on: Option<Status>) -> Self {
        let is_new = self.subject.first_new == 0 || self.has_news();
        if is_new && fail_on.is_some_and(|threshold| self.report.assessment.status >= threshold) {
            self.status = self.status.max(Exit::Failed);
        }
        self
    }

    /// The newest first.
    fn new_transitions(&self, waivers: Option<&Waivers>) -> impl Iterator<Item = &Transition> {
        let first_new = if waivers.is_some() { self.subject.first_new } else { 0 };
        self.report.transitions.iter().rev().filter(move |transition| transition.to >= first_new)
    }

    fn refusals(&self, waivers: Option<&Waivers>) -> Vec<Notice> {
        if self.status != Exit::Failed {
            return Vec::new();
        }
        let unaccepted = self.new_transitions(waivers).filter(|transition| transition.accepted != Some(true));
        let mut notices: Vec<Notice> = unaccepted.flat_map(|transition| self.refusal(transition, waivers)).collect();
        // No transition leads to the first version, yet the registry may refuse its text.
        let is_first_new = waivers.is_none() || self.subject.first_new == 0;
        if is_first_new && self.report.transitions.iter().all(|transition| transition.accepted == Some(true)) {
            notices.push(Notice::new(Level::Error, "skew/refused", &self.report.headline.registry));
        }
        notices
    }

    /// Goes through the pairs that the mode checks, nearest first, as far as one with a cause that is not waived.
    fn refusal(&self, transition: &Transition, waivers: Option<&Waivers>) -> Vec<Notice> {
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
                    notices.push(self.notice(Level::Error, finding, waivers));
                }
            }
            if notices.iter().any(|notice| notice.level == Level::Error) {
                return notices;
            }
        }
        if !is_explained || notices.is_empty() {
            let verb = if transition.accepted.is_some() { "refuses" } else { "has no answer for" };
            let message = format!("Under {mode}, the registry {verb} {}.", self.report.versions[to]);
            notices.push(Notice::new(Level::Error, "skew/refused", message));
        }
        notices
    }

    fn notice(&self, level: Level, finding: &Finding, waivers: Option<&Waivers>) -> Notice {
        let version = &self.report.versions[finding.reader.max(finding.writer)];
        let reason = waivers.and_then(|waivers| waivers.for_finding(finding, version));
        Notice::of_finding(&self.subject, level, finding).waived_for(reason)
    }

    fn breaks(&self, waivers: Option<&Waivers>) -> Vec<Notice> {
        let Some(plan) = &self.plan else { return Vec::new() };
        let level = if waivers.is_some() { Level::Error } else { Level::Warning };
        let newest = self.report.transitions.last().map_or(0, |transition| transition.to);
        let breaks_anyway = |broken: &&Break| plan.breaks.iter().any(|it| it.service == broken.service);
        let broken = plan.breaks.iter().chain(plan.already_broken.iter().filter(|it| !breaks_anyway(it)));
        let broken = broken.map(|broken| (level, broken));
        let unproven = plan.unproven.iter().map(|broken| (Level::Warning, broken));
        let notices = broken.chain(unproven).map(|(level, broken)| {
            let reason = waivers.and_then(|it| it.for_service(&broken.service, &self.report.versions[newest]));
            Notice::of_break(&self.subject, level, broken).waived_for(reason)
        });
        let problems = plan.problems.iter().filter(|problem| !self.report.problems.contains(problem));
        problems.map(|problem| Notice::of_problem(&self.subject, problem)).chain(notices).collect()
    }

    /// What harms data although the mode lets it through.
    fn hazards(&self, waivers: Option<&Waivers>) -> Vec<Notice> {
        // A project is checked every day, and would drown in the hazards of its whole past.
        let most = if waivers.is_some() && self.subject.first_new == 0 { 1 } else { usize::MAX };
        let said: HashSet<_> = self.notices.iter().filter_map(|it| it.finding.as_ref()).map(identity).collect();
        let mut notices = Vec::new();
        for Transition { from, to, .. } in self.new_transitions(waivers).take(most) {
            let is_between = |it: &&Finding| [(*from, *to), (*to, *from)].contains(&(it.reader, it.writer));
            for finding in self.report.findings.iter().filter(is_between) {
                if finding.wire != Wire::Safe && !said.contains(&identity(finding)) {
                    let level = if finding.wire == Wire::Lossy { Level::Note } else { Level::Warning };
                    notices.push(self.notice(level, finding, waivers));
                }
            }
        }
        notices
    }

    /// Whether it has a transition that the revision which it is compared with lacks.
    pub fn has_news(&self) -> bool {
        self.report.transitions.last().is_some_and(|transition| transition.to >= self.subject.first_new)
    }

    pub fn fails_for_its_past(&self) -> bool {
        let is_newest_accepted = self.report.transitions.last().is_some_and(|it| it.accepted == Some(true));
        let is_refused = self.status == Exit::Failed && self.report.accepted == Some(false);
        is_refused && is_newest_accepted && self.subject.first_new == 0
    }

    /// The gist, in a line.
    pub fn summary(&self) -> String {
        let headline = &self.report.headline;
        let is_unchanged = self.subject.first_new > 0 && !self.has_news();
        let error = self.notices.first().filter(|notice| notice.level == Level::Error);
        let is_waived = self.notices.iter().any(|notice| notice.level == Level::Waived);
        match (self.status, error) {
            (Exit::Unusable, _) => "It cannot be checked.".into(),
            (_, Some(error)) if error.rule == MODE_WEAKENED => "Its mode is weakened.".into(),
            (Exit::Passed, _) if is_unchanged => "No new version.".into(),
            (Exit::Passed, _) if is_waived => {
                format!("Passes with a waiver. {} {}", headline.registry, headline.wire)
            }
            _ => format!("{} {}", headline.registry, headline.wire).trim_end().into(),
        }
    }
}

fn identity(finding: &Finding) -> (usize, usize, &str, &str) {
    (finding.reader, finding.writer, &finding.rule, &finding.path)
}

/// All that one `skew check` looked at.
#[derive(Default)]
pub struct Run {
    pub subjects: Vec<Checked>,
    /// Those that concern the project file as a whole.
    pub notices: Vec<Notice>,
}

impl Run {
    pub fn status(&self) -> Exit {
        let own = Exit::passed_if(self.notices.iter().all(|notice| notice.level != Level::Error));
        self.subjects.iter().map(|subject| subject.status).fold(own, Exit::max)
    }

    /// Such as "3 subjects: 2 passed and 1 failed."
    pub fn summary(&self) -> String {
        let words = [(Exit::Passed, "passed"), (Exit::Failed, "failed"), (Exit::Unusable, "could not be checked")];
        let counts = words.into_iter().filter_map(|(status, word)| {
            let count = self.subjects.iter().filter(|subject| subject.status == status).count();
            (count > 0).then(|| format!("{count} {word}"))
        });
        let own = self.notices.iter().any(|notice| notice.level == Level::Error).then_some(" skew.toml itself fails.");
        format!("{}: {}.{}", text::count(self.subjects.len(), "subject"), text::list(counts), own.unwrap_or_default())
    }
}
