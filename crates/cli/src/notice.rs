//! One thing that a check has to say. The JSON output lists these, and those at the level of an error fail the check.

use std::cmp::Reverse;

use serde::Serialize;
use skew_model::{Break, Finding, Location, Mark, Problem, Wire, Witness};

use crate::input::{Place, Subject};

pub const INPUT: &str = "skew/input";
pub const REJECTED: &str = "skew/refused";
pub const CONSUMER_BREAKS: &str = "skew/consumer-breaks";
pub const CONSUMER_UNPROVEN: &str = "skew/consumer-unproven";
pub const FAIL_ON: &str = "skew/fail-on";
pub const EARLIER_VERSION: &str = "skew/earlier-version";
pub const MODE_WEAKENED: &str = "skew/mode-weakened";
pub const CHECK_WEAKENED: &str = "skew/check-weakened";
pub const BEHIND: &str = "skew/branch-behind";
pub const NOT_REGISTERED: &str = "skew/not-registered";
pub const SUBJECT_REMOVED: &str = "skew/subject-removed";
pub const UNUSED_WAIVER: &str = "skew/unused-waiver";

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
    /// The consumer that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    /// A version, and a place in its texts.
    #[serde(skip)]
    pub at: Option<(usize, Location)>,
    /// It asks for a reference or an import, which other subjects may lack too.
    #[serde(skip)]
    pub asks_for_file: bool,
}

impl Notice {
    pub fn new(level: Level, rule: &str, message: impl Into<String>) -> Self {
        let (place, reason, finding, service, at, asks_for_file) = Default::default();
        Notice { level, rule: rule.into(), message: message.into(), place, reason, finding, service, at, asks_for_file }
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
        Notice { place, at, asks_for_file: problem.missing_file.is_some(), ..Notice::new(level, INPUT, message) }
    }

    pub fn of_finding(subject: &Subject, level: Level, finding: &Finding) -> Self {
        let mut sides = [(finding.reader, &finding.reader_at), (finding.writer, &finding.writer_at)];
        sides.sort_by_key(|(version, _)| Reverse(*version));
        let place = sides.iter().find_map(|&(version, at)| subject.place(version, at.as_ref()?));
        let at = sides.iter().find_map(|&(version, at)| Some((version, at.clone()?)));
        Notice { place, at, finding: Some(finding.clone()), ..Notice::new(level, &finding.rule, &finding.message) }
    }

    pub fn of_break(subject: &Subject, level: Level, broken: &Break) -> Self {
        let rule = if broken.wire == Wire::Unknown { CONSUMER_UNPROVEN } else { CONSUMER_BREAKS };
        let cause = broken.finding.as_ref().map(|finding| Notice::of_finding(subject, level, finding));
        let (place, at, finding) = cause.map(|cause| (cause.place, cause.at, cause.finding)).unwrap_or_default();
        Notice {
            place,
            at,
            finding,
            service: Some(broken.service.clone()),
            ..Notice::new(level, rule, &broken.message)
        }
    }

    pub fn waived_for(self, reason: Option<&str>) -> Self {
        let level = if reason.is_some() { Level::Waived } else { self.level };
        Notice { level, reason: reason.map(String::from), ..self }
    }
}

/// A finding's example message, unless another finding makes the reader fail on it first.
pub fn own_example(finding: &Finding) -> Option<&Witness> {
    finding.witness.as_ref().filter(|witness| witness.error.is_none() || finding.wire == Wire::Fails)
}

/// What a finding's example message shows at the finding's own field. The same message may go wrong elsewhere too.
pub fn own_mark(finding: &Finding) -> Option<&Mark> {
    let passes_through = |pointer: &String| {
        let mut steps = pointer.split('/');
        finding.path.split('.').all(|name| steps.any(|step| step == name))
    };
    let marks = finding.witness.iter().flat_map(|witness| &witness.marks);
    let own = marks.filter(|mark| mark.written.iter().chain(&mark.read).any(passes_through));
    own.min_by_key(|mark| Reverse(mark.kind.wire()))
}
