//! A file that git could not merge does not parse. The parser's error would hide the cause.

use skew_model::{Problem, Source, Span};

use super::Subject;

const MESSAGE: &str = "This file has an unresolved merge conflict. Resolve it, and check again.";

/// Puts one error in the place of those in each text that has git's markers.
pub fn explain(subject: &Subject, problems: &mut Vec<Problem>) {
    for problem in problems.iter_mut().filter(|problem| problem.is_error()) {
        let text = problem.version.and_then(|version| subject.text(version, problem.file.as_deref()));
        if let Some((text, marker)) = text.zip(text.and_then(first_marker)) {
            let located = Problem::error(MESSAGE).at(&Source::alone(text), marker);
            *problem = Problem { version: problem.version, file: problem.file.take(), ..located };
        }
    }
    problems.dedup_by(|a, b| a == b && a.message == MESSAGE);
}

fn first_marker(text: &str) -> Option<Span> {
    let (start, marker) = text.match_indices("<<<<<<<").find(|&(at, _)| at == 0 || text[..at].ends_with('\n'))?;
    text[start..].contains("\n>>>>>>>").then(|| Span::new(0, start..start + marker.len()))
}
