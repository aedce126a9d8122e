//! The problems and findings that lie in a text on screen.

use std::collections::HashSet;

use serde::Serialize;
use skew_model::{ChangeClass, FindingKey, Location, Wire};

use crate::{details::Details, options::Panel, state::State};

#[derive(Serialize)]
pub struct Mark {
    pub at: Location,
    /// `bad` or `warning`.
    pub tone: &'static str,
    pub message: String,
}

/// The marks in the selected file of `version`.
pub fn marks(state: State, details: Details, version: usize) -> Vec<Mark> {
    let file = state.selection().file;
    let mut marks: Vec<Mark> = Vec::new();
    let mut add = |at: Option<Location>, is_bad: bool, message: &str| {
        let tone = if is_bad { "bad" } else { "warning" };
        marks.extend(at.filter(|at| at.file == file).map(|at| Mark { at, tone, message: message.replace('`', "") }));
    };
    for problem in state.report().iter().flat_map(|it| &it.problems).filter(|it| it.version == Some(version)) {
        add(problem.location().filter(|_| !state.is_empty(version)), problem.is_error(), &problem.message);
    }
    // A lesson hides the answer until the learner has predicted it.
    if ![Panel::Verdict, Panel::Findings, Panel::Changes].into_iter().any(|it| state.shows(it)) {
        return marks;
    }
    let (own, pair) = (details.version.get(), details.picked_pair.get());
    let changes = own.iter().flat_map(|it| &it.changes);
    for change in changes.clone().filter(|it| it.version == version && it.class != ChangeClass::Safe) {
        let message = change.consequence.as_ref().unwrap_or(&change.message);
        add(change.at.clone(), change.class == ChangeClass::Breaking, message);
    }
    // A finding lies in both versions, so it is marked only if no change already stands for it.
    let listed: HashSet<_> = changes.flat_map(|it| &it.findings).collect();
    let unlisted =
        own.iter().flat_map(|it| &it.findings).filter(|&it| it.refuses && !listed.contains(&FindingKey::from(it)));
    for finding in
        unlisted.chain(pair.iter().flat_map(|it| &it.findings)).filter(|it| it.refuses || it.wire != Wire::Safe)
    {
        for (side, at) in [(finding.reader, &finding.reader_at), (finding.writer, &finding.writer_at)] {
            add(at.clone().filter(|_| side == version), finding.refuses || finding.wire.breaks(), &finding.message);
        }
    }
    marks
}
