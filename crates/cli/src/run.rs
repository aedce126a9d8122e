//! All that one `skew check` looked at.

use std::cmp::Reverse;

use skew_engine::Engine;
use skew_model::{
    Assessment, Status,
    text::{self, code},
};

use crate::{
    checked::{self, Checked, Exit},
    input::{Subject, document},
    notice::{self, Level, Notice},
    project::Waivers,
};

#[derive(Default)]
pub struct Run {
    pub subjects: Vec<Checked>,
    /// Those that are about no one subject.
    pub notices: Vec<Notice>,
    /// The revision that the subjects are compared with.
    pub against: Option<String>,
    /// The subjects that an API document no longer has.
    pub removed: Vec<String>,
}

impl Run {
    pub fn of(subjects: Vec<Checked>) -> Self {
        Run { subjects, ..Run::default() }
    }

    /// Checks a subject or, for an API document, each subject in it.
    pub fn check(&mut self, subject: Subject, waivers: Option<Waivers>, fail_on: Option<Status>) {
        let name = subject.name();
        let document::Parts { subjects, removed } = match document::parts(&subject) {
            Ok(parts) => parts.unwrap_or(document::Parts { subjects: vec![subject], removed: Vec::new() }),
            Err(error) => return self.subjects.push(Checked::unusable(&name, subject.review.mode, error)),
        };
        for subject in subjects {
            let report = subject.report_by(Engine::report);
            self.subjects.push(Checked::new(subject, report, waivers.clone(), fail_on));
        }
        let is_stopped = fail_on.is_some_and(|threshold| threshold <= Status::NeedsReview);
        self.notices.extend(removed.iter().map(|subject| {
            let message = format!(
                "The subject {} was removed from {}. Skew can't tell who still uses it.",
                code(subject),
                code(&name)
            );
            Notice::new(if is_stopped { Level::Error } else { Level::Warning }, notice::SUBJECT_REMOVED, message)
        }));
        self.removed.extend(removed);
    }

    fn has_own_error(&self) -> bool {
        self.notices.iter().any(|notice| notice.level == Level::Error)
    }

    pub fn exit(&self) -> Exit {
        self.subjects.iter().map(|subject| subject.exit).fold(Exit::passed_if(!self.has_own_error()), Exit::max)
    }

    /// Those that changed or that fail, the worst first.
    pub fn noteworthy(&self) -> Vec<&Checked> {
        let mut subjects: Vec<_> =
            self.subjects.iter().filter(|it| it.is_touched() || it.exit != Exit::Passed).collect();
        subjects.sort_by_key(|checked| Reverse((checked.status(), checked.exit)));
        subjects
    }

    /// The subject whose change has the worst status.
    pub fn worst(&self) -> Option<&Checked> {
        self.noteworthy().into_iter().next().filter(|checked| checked.status().is_some())
    }

    /// The answer for the whole run: the worst subject's, or that a subject was removed. `None` if nothing changed.
    pub fn assessment(&self) -> Option<Assessment> {
        let worst = self.worst();
        if !self.removed.is_empty() && worst.is_none_or(|worst| worst.status() < Some(Status::NeedsReview)) {
            let mut assessment = Assessment::default();
            assessment.status = Status::NeedsReview;
            assessment.summary = format!("Check that nobody still uses {}.", text::list(self.removed.iter().map(code)));
            return Some(assessment);
        }
        let mut assessment = worst?.report.assessment.clone();
        (assessment.status, assessment.summary) = (worst?.status()?, self.advice(worst?));
        Some(assessment)
    }

    /// The first line of every output.
    pub fn headline(&self) -> String {
        self.assessment().as_ref().map(checked::headline).unwrap_or_else(|| {
            let since = self.against.as_ref().map(|revision| format!(" since {}", code(revision)));
            format!("No schema has changed{}.", since.unwrap_or_default())
        })
    }

    fn advice(&self, worst: &Checked) -> String {
        let alike: Vec<_> = self.subjects.iter().filter(|checked| checked.status() == worst.status()).collect();
        let error = worst.notices.iter().find(|it| it.level == Level::Error).filter(|_| !worst.is_touched());
        let summary = error.map_or(&worst.report.assessment.summary, |error| &error.message);
        match alike.len() {
            _ if self.subjects.len() == 1 => summary.clone(),
            2.. if worst.status() == Some(Status::Safe) => {
                "Producers and consumers can be deployed in any order.".into()
            }
            1 => format!("In {}: {summary}", code(worst.subject.name())),
            many => {
                format!("In {} and {}: {summary}", code(worst.subject.name()), text::count(many - 1, "other subject"))
            }
        }
    }

    /// Such as "3 subjects: 2 passed and 1 failed."
    pub fn summary(&self) -> String {
        let words = [(Exit::Passed, "passed"), (Exit::Failed, "failed"), (Exit::Unusable, "could not be checked")];
        let counts = words.into_iter().filter_map(|(exit, word)| {
            let count = self.subjects.iter().filter(|subject| subject.exit == exit).count();
            (count > 0).then(|| format!("{count} {word}"))
        });
        let mut summary = format!("{}: {}.", text::count(self.subjects.len(), "subject"), text::list(counts));
        if self.has_own_error() {
            summary += " An error outside these subjects fails the check.";
        }
        let is_let_through =
            |it: &&Checked| it.exit == Exit::Passed && it.status() == Some(Status::Unsafe) && !it.has_waiver();
        let let_through: Vec<_> = self.subjects.iter().filter(is_let_through).collect();
        if let Some(first) = let_through.first() {
            let setting = if first.waivers.is_some() { "fail_on = \"unsafe\"" } else { "--fail-on unsafe" };
            let verb = if let_through.len() == 1 { "is" } else { "are" };
            summary +=
                &format!(" Of those that passed, {} {verb} unsafe: `{setting}` would stop that.", let_through.len());
        }
        summary
    }
}
