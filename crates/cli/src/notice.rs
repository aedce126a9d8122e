//! One thing that a check has to say, in a form that every kind of output can print.

use std::cmp::Reverse;

use serde::Serialize;
use serde_json::Value;
use skew_model::{
    Break, Finding, Location, Problem, Wire,
    text::{clip, code},
};

use crate::input::{Place, Subject};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// It fails the check.
    Error,
    Warning,
    Note,
    Waived,
}

impl Level {
    pub fn word(self) -> &'static str {
        match self {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "note",
            Level::Waived => "waived",
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Notice {
    pub level: Level,
    /// A format's rule, or one of the command's own, which start with `skew/`.
    pub rule: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// The waiver's reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding: Option<Finding>,
    /// For a problem: its version, and its place in that version's texts.
    #[serde(skip)]
    pub at: Option<(usize, Location)>,
}

impl Notice {
    pub fn new(level: Level, rule: &str, message: impl Into<String>) -> Self {
        Notice { level, rule: rule.into(), message: message.into(), place: None, reason: None, finding: None, at: None }
    }

    pub fn of_problem(subject: &Subject, problem: &Problem) -> Self {
        let level = if problem.is_error() { Level::Error } else { Level::Warning };
        let at = problem.version.zip(problem.location());
        let source = match problem.version {
            Some(version) if at.is_none() => Some(subject.label(version, problem.file.as_deref())),
            Some(_) => None,
            None => problem.file.clone().filter(|file| !problem.message.contains(file)),
        };
        let mut message = source.map(|source| source + ": ").unwrap_or_default() + &problem.message;
        if problem.missing_file.is_some() {
            message += " (See `--reference` and `--include`.)";
        }
        let place = at.as_ref().and_then(|(version, at)| subject.place(*version, at));
        Notice { place, at, ..Notice::new(level, "skew/input", message) }
    }

    pub fn of_finding(subject: &Subject, level: Level, finding: &Finding) -> Self {
        let mut sides = [(finding.reader, &finding.reader_at), (finding.writer, &finding.writer_at)];
        sides.sort_by_key(|(version, _)| Reverse(*version));
        let place = sides.into_iter().find_map(|(version, at)| subject.place(version, at.as_ref()?));
        Notice { place, finding: Some(finding.clone()), ..Notice::new(level, &finding.rule, &finding.message) }
    }

    pub fn of_break(subject: &Subject, level: Level, broken: &Break) -> Self {
        let rule = if broken.wire == Wire::Unknown { "skew/consumer-unproven" } else { "skew/consumer-breaks" };
        let plain = Notice::new(level, rule, &broken.message);
        let cause = broken.finding.as_ref().map(|finding| Notice::of_finding(subject, level, finding));
        let (place, finding) = cause.map(|cause| (cause.place, cause.finding)).unwrap_or_default();
        Notice { place, finding, ..plain }
    }

    /// The registry's code, the witness and the waiver, as a sentence each.
    pub fn details(&self) -> Vec<String> {
        let shown = |value: &Value| code(clip(&value.to_string(), 300));
        let finding = self.finding.as_ref();
        let mut details =
            Vec::from_iter(finding.and_then(|it| it.code.as_ref()).map(|it| format!("Code: {}", code(it))));
        if let Some(witness) = finding.and_then(|finding| finding.witness.as_ref()) {
            details.push(format!("Written: {}", shown(&witness.written)));
            details.extend(witness.read.as_ref().map(|read| format!("Read: {}", shown(read))));
            details.extend(witness.error.as_ref().map(|error| format!("Error: {error}")));
        }
        details.extend(self.reason.as_ref().map(|reason| format!("Waived: {reason}")));
        details
    }

    /// The message with its details, a line each.
    pub fn paragraph(&self) -> String {
        [vec![self.message.clone()], self.details()].concat().join("\n")
    }

    pub fn waived_for(self, reason: Option<&str>) -> Self {
        let level = if reason.is_some() { Level::Waived } else { self.level };
        Notice { level, reason: reason.map(String::from), ..self }
    }
}
