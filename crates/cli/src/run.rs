//! All that one `skew check` looked at.

use std::cmp::Reverse;

use skew_model::{
    Status,
    text::{self, code},
};

use crate::{
    checked::{Checked, Exit},
    notice::{Level, Notice},
};

#[derive(Default)]
pub struct Run {
    pub subjects: Vec<Checked>,
    /// Those that concern the project file as a whole.
    pub notices: Vec<Notice>,
    /// The revision that the subjects are compared with.
    pub against: Option<String>,
}

impl Run {
    pub fn of(subjects: Vec<Checked>) -> Self {
        Run { subjects, ..Run::default() }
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

    pub fn status(&self) -> Option<Status> {
        self.worst()?.status()
    }

    /// What to do about the worst status.
    pub fn advice(&self) -> String {
        let Some(worst) = self.worst() else {
            let since = self.against.as_ref().map(|revision| format!(" since {}", code(revision)));
            return format!("No schema has changed{}.", since.unwrap_or_default());
        };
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
            summary += " There is an error in skew.toml itself.";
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
