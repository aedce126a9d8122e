//! Who breaks, and how to roll out so that nobody does.

use serde::{Deserialize, Serialize};

use crate::{Assessment, Finding, Mode, Problem, ServiceRole, Wire};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    #[serde(default)]
    pub assessment: Assessment,
    pub summary: String,
    /// Consumers that break if every unpinned producer ships the newest version now and no consumer moves.
    pub breaks: Vec<Break>,
    pub feasible: bool,
    pub steps: Vec<Step>,
    /// Consumers that are broken before anything ships.
    pub already_broken: Vec<Break>,
    /// Readings that are `unknown`. No plan rests on one.
    pub unproven: Vec<Break>,
    /// Why there is no plan.
    pub blockers: Vec<String>,
    /// One for each service, in the review's order.
    pub outcomes: Vec<Outcome>,
    /// An error here means that nothing was planned.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Break {
    pub service: String,
    pub reader: usize,
    pub writer: usize,
    pub wire: Wire,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// The cause for this consumer, with its example message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<Finding>,
}

/// How a service fares when the newest version ships.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub service: String,
    /// The version that it runs now.
    pub runs: usize,
    /// `None` for a producer.
    pub wire: Option<Wire>,
    /// Such as "reads it" or "loses `total`".
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    SetMode,
    Register,
    Deploy,
    /// Let old data age out of replay.
    Wait,
    /// Let consumers finish the old data that is in flight.
    Drain,
}

/// What is done in a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    /// Absent for a service in both roles, which one deploy moves together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<ServiceRole>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub days: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    #[serde(flatten)]
    pub what: Move,
    pub text: String,
    /// Days since the start, once it is done.
    pub day: u32,
    /// Absent for a wait or a drain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rollback: Option<Rollback>,
    /// The consumers that are broken during or after it, and the producers whose version is not registered yet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub broken: Vec<String>,
    /// Why it doesn't work at this point. Only an order that the user chose has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rollback {
    /// Whether it can be undone straight away.
    pub possible: bool,
    /// The number, from 1, of the first step after which it no longer can.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until_step: Option<usize>,
    pub text: String,
}
