//! Reads a report that has no findings, so that the reader of findings and witnesses is not in the first download.

use std::collections::BTreeMap;

use serde::Deserialize;
use skew_model::{Concern, Finding, FormatId, Headline, Mode, Problem, Report, Transition, Wire};

#[derive(Deserialize)]
#[serde(transparent)]
pub struct Overview(#[serde(with = "WithoutFindings")] pub Report);

/// The compiler holds this to the fields of [`Report`].
#[derive(Deserialize)]
#[serde(remote = "Report")]
struct WithoutFindings {
    format: FormatId,
    mode: Mode,
    accepted: Option<bool>,
    headline: Headline,
    modes: BTreeMap<Mode, Option<bool>>,
    versions: Vec<String>,
    problems: Vec<Problem>,
    transitions: Vec<Transition>,
    registry: Vec<Vec<Option<bool>>>,
    wire: Vec<Vec<Option<Wire>>>,
    concerns: Vec<Concern>,
    focus: Option<(usize, usize)>,
    #[serde(skip)]
    findings: Vec<Finding>,
    notes: Vec<String>,
    #[serde(default)]
    pending: usize,
}
