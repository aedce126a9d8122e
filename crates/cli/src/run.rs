//! All that one `skew check` looked at.

use std::cmp::Reverse;

use skew_engine::Engine;
use skew_model::{
    Assessment, Status,
    text::{self, code},
};

use crate::{
    checked::{self, Checked, Exit},
    entries,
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
    /// What a project checked before the change, and no longer does.
    pub unchecked: Vec<String>,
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

    /// Whether a subject has a new version, or is gone.
    pub fn has_change(&self) -> bool {
        self.worst().is_some() || self.removal().is_some()
    }

    fn removal(&self) -> Option<String> {
        let names = |names: &[String]| (!names.is_empty()).then(|| text::list(names.iter().map(code)));
        let unchecked = names(&self.unchecked).map(|names| format!("This change takes {names} out of the check."));
        unchecked.or_else(|| names(&self.removed).map(|names| format!("Check that nobody still uses {names}.")))
    }

    /// The answer for the whole run: the worst subject's, that a subject was removed, or that nothing changed.
    pub fn assessment(&self) -> Assessment {
        let mut assessment = Assessment::default();
        let worst = self.worst().and_then(|worst| Some((worst, worst.status()?)));
        let removal = self.removal().filter(|_| worst.is_none_or(|(_, status)| status < Status::NeedsReview));
        (assessment.status, assessment.summary) = match (removal, worst) {
            (Some(removal), _) => (Status::NeedsReview, removal),
            (None, Some((worst, status))) => {
                assessment = worst.report.assessment.clone();
                (status, self.advice(worst))
            }
            (None, None) => {
                let since = self.against.as_ref().map(|revision| format!(" since {}", code(revision)));
                (Status::Safe, format!("No schema has changed{}.", since.unwrap_or_default()))
            }
        };
        assessment
    }

    /// The first line of every output.
    pub fn headline(&self) -> String {
        let assessment = self.assessment();
        match assessment.status {
            _ if !self.has_change() => assessment.summary,
            Status::Safe if self.exit() != Exit::Passed => format!("The check fails. {}", assessment.summary),
            _ => checked::headline(&assessment),
        }
    }

    /// Whether it checked less than one would expect, so that a pass is not plain green.
    pub fn has_reservation(&self) -> bool {
        const RULES: [&str; 5] = [
            notice::BEHIND,
            notice::NOT_REGISTERED,
            notice::CHECK_WEAKENED,
            notice::MODE_WEAKENED,
            notice::SUBJECT_REMOVED,
        ];
        let mut notices = self.notices.iter().chain(self.subjects.iter().flat_map(|checked| &checked.notices));
        notices.any(|notice| RULES.contains(&&*notice.rule))
    }

    fn advice(&self, worst: &Checked) -> String {
        let is_unexplained = !worst.is_touched() || worst.status() == Some(Status::Safe);
        let error = worst.notices.iter().find(|it| it.level == Level::Error).filter(|_| is_unexplained);
        let summary = error.map_or(&worst.report.assessment.summary, |error| &error.message);
        let alike: Vec<_> = self.subjects.iter().filter(|checked| checked.status() == worst.status()).collect();
        if self.subjects.len() == 1 {
            return summary.clone();
        }
        let name = code(worst.subject.name());
        if worst.status() == Some(Status::Safe) && error.is_none() {
            let whose = if alike.len() == 1 { format!(" of {name}") } else { String::new() };
            return format!("Producers and consumers{whose} can be deployed in any order.");
        }
        let sharing = if alike.len() > 1 { entries::sharing_causes(self, worst, &alike) } else { 1 };
        let others = (sharing > 1).then(|| format!(" and {}", text::count(sharing - 1, "other subject")));
        let rest = (alike.len() > sharing).then(|| {
            format!(" See below for {} with this status.", text::count(alike.len() - sharing, "more subject"))
        });
        format!("In {name}{}: {summary}{}", others.unwrap_or_default(), rest.unwrap_or_default())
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
