//! The one answer about the change under review. Every output renders this value, and none judges for itself.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Declaration, Tone};

/// From best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Any deploy order works.
    Safe,
    /// An order or a plan avoids every break and loss.
    Ordered,
    /// Nothing is proved to break, but something is unknown, unjudged, only guessed, or lossy whatever the order.
    NeedsReview,
    /// No deploy order works, or a listed consumer breaks and no plan avoids it.
    Unsafe,
    /// The chosen mode rejects the newest version.
    Rejected,
    /// A version that it depends on does not parse, or there is nothing to check.
    #[default]
    Invalid,
}

impl Status {
    pub const ALL: [Status; 6] =
        [Status::Safe, Status::Ordered, Status::NeedsReview, Status::Unsafe, Status::Rejected, Status::Invalid];

    pub fn word(self) -> &'static str {
        match self {
            Status::Safe => "safe",
            Status::Ordered => "ordered",
            Status::NeedsReview => "needs-review",
            Status::Unsafe => "unsafe",
            Status::Rejected => "rejected",
            Status::Invalid => "invalid",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Status::Safe => "Safe to ship",
            Status::Ordered => "Safe only in this order",
            Status::NeedsReview => "Needs review",
            Status::Unsafe => "Unsafe",
            Status::Rejected => "Rejected by the registry",
            Status::Invalid => "Can't be checked",
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Status::Safe => Tone::Good,
            Status::Ordered | Status::NeedsReview | Status::Invalid => Tone::Warning,
            Status::Unsafe | Status::Rejected => Tone::Bad,
        }
    }
}

impl FromStr for Status {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim().to_lowercase().replace(['_', ' '], "-");
        let known = Status::ALL.into_iter().find(|status| status.word() == word);
        known
            .ok_or_else(|| format!("`{text}` is not a status; use one of {}", Status::ALL.map(Status::word).join(", ")))
    }
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.word())
    }
}

/// The newest version against what was there before it. Only what this change makes worse counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assessment {
    pub status: Status,
    /// One sentence that says what to do.
    pub summary: String,
    /// The worst first.
    pub reasons: Vec<Reason>,
    /// The previous version. Absent if there is none.
    pub from: Option<usize>,
    /// The newest version.
    pub to: Option<usize>,
    /// Such as "Accepts v3 under BACKWARD." Absent for sample events, which have no registry.
    pub registry: Option<Statement>,
    /// Who can't read whose data.
    pub readers: Option<Statement>,
    /// Who is upgraded first, and what happens otherwise.
    pub order: Option<Statement>,
    /// What to show beside the answer: that the input was taken as sample events, each setting that is not the default,
    /// and that an earlier transition is rejected.
    pub caveats: Vec<String>,
    /// The library that the answer assumes, such as "Assumes that consumers use Java."
    pub library: Option<String>,
    /// Where client libraries disagree on this change. It does not affect `status`.
    pub libraries_differ: Option<String>,
}

impl Assessment {
    /// The answer for input that can't be analysed at all.
    pub fn invalid(summary: impl Into<String>) -> Self {
        Assessment { summary: summary.into(), ..Assessment::default() }
    }

    /// What to show the status as.
    pub fn label(&self) -> &'static str {
        match self.status {
            Status::Rejected if self.registry.is_none() => "Rejected by the mode",
            status => status.label(),
        }
    }
}

/// One line of the answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Statement {
    pub tone: Tone,
    pub text: String,
}

impl Statement {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Statement { tone, text: text.into() }
    }
}

/// One thing that keeps a change from being `safe`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reason {
    pub kind: ReasonKind,
    /// The status that this reason alone would give.
    pub status: Status,
    pub message: String,
    /// The `path` of the change that it is about. That change's entry says the same, with the same `answers`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The reader and the writer that show it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pair: Option<(usize, usize)>,
    /// The listed services that it affects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub services: Vec<String>,
    /// The ways to settle it. A `needs-review` reason has one, unless it is a mistake in the list of services.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
}

impl Reason {
    pub fn new(kind: ReasonKind, status: Status, message: impl Into<String>) -> Self {
        let (services, answers) = Default::default();
        Reason { kind, status, message: message.into(), path: None, pair: None, services, answers }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReasonKind {
    InvalidInput,
    Rejected,
    NoSafeOrder,
    ConsumerBreaks,
    KeyChanges,
    MeaningChanged,
    /// Skew could neither prove nor disprove it.
    Unproven,
    /// No rule judges this difference.
    Unjudged,
    GuessedRename,
    Lossy,
    /// It breaks with a version that is further back than the mode looks.
    OlderVersions,
    NeedsOrder,
}

/// A button that settles a question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// Such as "Not a rename".
    pub label: String,
    /// The version that keeps the answer.
    pub version: usize,
    pub declaration: Declaration,
}

impl Answer {
    pub fn new(label: impl Into<String>, version: usize, declaration: Declaration) -> Self {
        Answer { label: label.into(), version, declaration }
    }
}
