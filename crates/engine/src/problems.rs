//! What is wrong with the review's versions themselves.

use skew_model::{Admission, Problem, Severity, text::code};

use crate::Engine;

impl Engine {
    /// The errors and warnings about the versions themselves, with no comparison made.
    pub fn version_problems(&self) -> Vec<Problem> {
        let mut problems: Vec<Problem> = self.refusal.iter().cloned().collect();
        let proposal = self.proposal();
        for index in 0..self.len() {
            let admission = match self.admission(index, self.review.registry) {
                Some(Admission::Refused(problems)) => problems.as_slice(),
                Some(Admission::Raises(problem)) => std::slice::from_ref(problem),
                _ => &[],
            };
            // What the registry holds can't be corrected, so it blocks only a proposal that is compared with it.
            let is_history = proposal.is_some_and(|first| !self.is_compared_from(first, index));
            let own = self.parsed[index].problems.iter().chain(admission).cloned();
            let own =
                own.map(|it| Problem { severity: if is_history { Severity::Warning } else { it.severity }, ..it });
            problems.extend(own.chain(self.declaration_problems(index)).map(|problem| problem.in_version(index)));
        }
        if let Some(client) = self.review.client.filter(|client| client.format() != self.format.id()) {
            let (client, format) = (code(client), self.format.id().label());
            problems.push(Problem::warning(format!("The client {client} doesn't read {format}, so it is ignored.")));
        }
        if self.refusal.is_none() && self.newest().is_none() {
            problems.push(Problem::error("Every version is soft-deleted. Restore one to check it."));
        }
        problems
    }

    /// A misspelt path would quietly switch off a check.
    fn declaration_problems(&self, index: usize) -> Vec<Problem> {
        let version = &self.review.versions[index];
        let renamed = version.renamed.iter().flat_map(|(old, new)| [Some(old), new.as_ref()]).flatten();
        let paths = renamed
            .map(|path| ("renamed", path))
            .chain(version.meaning_changed.iter().map(|path| ("meaning_changed", path)));
        let nowhere =
            |path: &str| (0..self.len()).all(|other| self.side(other).is_some() && !self.has_path(other, path));
        let warn = |(key, path)| {
            Problem::warning(format!("The list {} names {}, but no version has such a field.", code(key), code(path)))
        };
        let mut problems: Vec<Problem> = paths.filter(|(_, path)| nowhere(path)).map(warn).collect();
        if self.names[..index].contains(&self.names[index]) {
            problems.push(Problem::warning(format!("An earlier version is also called {}.", code(&self.names[index]))));
        }
        problems
    }
}

/// The problem's message, after its line and file.
pub(crate) fn placed(problem: &Problem) -> String {
    let file = problem.file.as_ref().map(|file| format!(" of {}", code(file))).unwrap_or_default();
    let place = problem.line.map(|line| format!("Line {line}{file}: ")).unwrap_or_default();
    format!("{place}{}", problem.message)
}
