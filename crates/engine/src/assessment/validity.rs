//! Whether there is anything to assess.

use skew_model::{Problem, ReasonKind, Status, text::code};

use super::Ground;
use crate::{Engine, problems};

impl Engine {
    pub(super) fn nothing_to_check(&self) -> Ground {
        let cause =
            self.version_problems().into_iter().find(Problem::is_error).map(|it| it.message).unwrap_or_default();
        invalid(cause.clone(), cause)
    }

    /// The ground for the first version that does not parse, of those that the answer about `newest` depends on.
    pub(super) fn unparsed_for(&self, newest: usize) -> Option<Ground> {
        let broken = (0..self.len()).find(|&it| !self.parses(it) && self.is_compared_from(newest, it))?;
        let name = &self.labels[broken];
        if self.review.versions[broken].text.trim().is_empty() {
            return Some(invalid(
                format!("There is no schema in {name} yet."),
                format!("Add a schema to {name}, which is empty."),
            ));
        }
        let error = self.parsed[broken].problems.iter().find(|problem| problem.is_error());
        let advice = match error {
            Some(Problem { missing_file: Some(file), .. }) => format!("Add {}, which {name} refers to.", code(file)),
            Some(Problem { line: Some(line), file: None, .. }) => format!("Fix the error on line {line} of {name}."),
            _ => format!("Fix the error in {name}."),
        };
        Some(invalid(error.map(problems::placed).unwrap_or_default(), advice))
    }
}

fn invalid(message: String, advice: String) -> Ground {
    Ground::new(ReasonKind::InvalidInput, Status::Invalid, message, advice)
}
