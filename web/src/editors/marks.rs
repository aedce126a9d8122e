//! The problems and findings that lie in a text on screen.

use serde::Serialize;
use skew_model::{Location, Wire};

use crate::{details::Details, state::State};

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
    let (own, pair) = (details.version.get(), details.picked_pair.get());
    let findings = own.iter().flat_map(|it| &it.findings).chain(pair.iter().flat_map(|it| &it.findings));
    for finding in findings.filter(|it| it.refuses || it.wire != Wire::Safe) {
        for (side, at) in [(finding.reader, &finding.reader_at), (finding.writer, &finding.writer_at)] {
            add(at.clone().filter(|_| side == version), finding.refuses || finding.wire.breaks(), &finding.message);
        }
    }
    marks
}
