//! The engine's answer. Indexes start at 0 and matrices are `[reader][writer]`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Assessment, Change, Conversion, Finding, FormatId, Mode, Problem, Service, Wire, Witness};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: FormatId,
    pub mode: Mode,
    #[serde(default)]
    pub assessment: Assessment,
    /// What the newest version changes, the worst first.
    #[serde(default)]
    pub changes: Vec<Change>,
    /// Whether the mode accepts every transition, or just the proposal if it follows registered versions. `None` if
    /// that cannot be answered.
    pub accepted: Option<bool>,
    pub headline: Headline,
    /// The same answer for each of the seven modes.
    pub modes: BTreeMap<Mode, Option<bool>>,
    pub versions: Vec<String>,
    pub problems: Vec<Problem>,
    pub transitions: Vec<Transition>,
    /// Whether the registry's check passes, by reader and then by writer.
    pub registry: Vec<Vec<Option<bool>>>,
    /// What happens to real messages, by reader and then by writer.
    pub wire: Vec<Vec<Option<Wire>>>,
    /// Who cannot read the newest version's data, and whose data it cannot read.
    pub concerns: Vec<Concern>,
    /// The reader and the writer to show first.
    pub focus: Option<(usize, usize)>,
    /// Neighbours both ways and the pair that refuses each transition. The page asks pair by pair instead.
    pub findings: Vec<Finding>,
    /// What the answers assume, and what is not checked.
    pub notes: Vec<String>,
    /// How many cells are still to be computed. Until then they are `None`.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub pending: usize,
}

impl Report {
    /// The one of `notes` that holds for every format.
    pub const MEANING_NOTE: &str = "Skew can't tell whether a field still means the same thing.";

    /// The answer for input that could not be analysed at all.
    pub fn unusable(format: FormatId, mode: Mode, problems: Vec<Problem>) -> Self {
        let cause = problems.iter().find(|problem| problem.is_error());
        let headline = Headline {
            verdict: Verdict::Invalid,
            registry: "This can't be checked yet.".into(),
            wire: String::new(),
            tone: Tone::Warning,
            detail: cause.map(|problem| problem.message.clone()).unwrap_or_default(),
        };
        Report {
            format,
            mode,
            assessment: Assessment::invalid(&headline.detail),
            changes: Vec::new(),
            accepted: None,
            headline,
            modes: Mode::SEVEN.map(|mode| (mode, None)).into(),
            versions: Vec::new(),
            problems,
            transitions: Vec::new(),
            registry: Vec::new(),
            wire: Vec::new(),
            concerns: Vec::new(),
            focus: None,
            findings: Vec::new(),
            notes: Vec::new(),
            pending: 0,
        }
    }
}

/// The registry's answer for the whole history, and the [`Assessment`] in brief.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Headline {
    pub verdict: Verdict,
    pub registry: String,
    pub wire: String,
    /// How the `wire` sentence should look.
    pub tone: Tone,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Accepted,
    Refused,
    Invalid,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Verdict::Accepted => "accepted",
            Verdict::Refused => "refused",
            Verdict::Invalid => "invalid",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Good,
    Warning,
    Bad,
}

/// The step to a live version from the live one before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transition {
    pub from: usize,
    pub to: usize,
    /// The chosen mode's answer.
    pub accepted: Option<bool>,
    pub modes: BTreeMap<Mode, Option<bool>>,
    pub order: Order,
    /// The order as advice, beside the order that the mode assumes if they differ.
    pub advice: String,
    /// What can be rolled back.
    pub rollback: String,
    /// The versions that the chosen mode compares `to` with.
    pub against: Vec<usize>,
    /// The reader and the writer that make the chosen mode refuse it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused_by: Option<(usize, usize)>,
    /// Such as that the other registry would judge it differently.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Transition {
    /// Whether `mode`, the report's own, asks about this cell for this transition.
    pub fn checks(&self, mode: Mode, reader: usize, writer: usize) -> bool {
        mode.checks_backward() && reader == self.to && self.against.contains(&writer)
            || mode.checks_forward() && writer == self.to && self.against.contains(&reader)
    }
}

/// Who deploys first, as the wire has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    Any,
    ConsumersFirst,
    ProducersFirst,
    None,
    Unknown,
}

impl Order {
    pub fn word(self) -> &'static str {
        match self {
            Order::Any => "any",
            Order::ConsumersFirst => "consumers-first",
            Order::ProducersFirst => "producers-first",
            Order::None => "none",
            Order::Unknown => "unknown",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Order::Any => "any order",
            Order::ConsumersFirst => "consumers first",
            Order::ProducersFirst => "producers first",
            Order::None => "no safe order",
            Order::Unknown => "order unknown",
        }
    }
}

/// Versions that fare alike against the newest, such as "v1 to v4 fail on v9 data."
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Concern {
    /// The pair among them that lies closest to the newest version.
    pub reader: usize,
    pub writer: usize,
    pub wire: Wire,
    pub message: String,
}

/// One cell's reasons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairReport {
    pub reader: usize,
    pub writer: usize,
    pub registry: Option<bool>,
    pub wire: Option<Wire>,
    /// Both answers in words, and why they differ if they do.
    pub summary: String,
    /// The worst first. They include those that only a listed consumer has, if the change list cites them.
    pub findings: Vec<Finding>,
    /// A message that arrives, for a pair that has no witness of harm.
    pub example: Option<Witness>,
}

/// What there is to know about one version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VersionReport {
    /// The live version before it.
    pub previous: Option<usize>,
    pub changes: Vec<Change>,
    /// Findings against `previous`, both ways, and those that make the mode refuse it, without their witnesses.
    pub findings: Vec<Finding>,
    /// The paths that a consumer can need.
    pub paths: Vec<String>,
    /// The values that the review's `message` may take.
    pub roots: Vec<String>,
    /// The services that its text names, such as an AsyncAPI document's operations, and that the review doesn't list.
    #[serde(default)]
    pub services: Vec<Service>,
    /// The version that a newly listed service most likely runs: the one before the newest, or before its migration.
    #[serde(default)]
    pub deployed: Option<usize>,
    /// For sample events, the inferred schema in each format that can take over from them.
    pub conversions: Vec<Conversion>,
}
