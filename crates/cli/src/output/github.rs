//! GitHub Actions workflow commands, which annotate a pull request's lines. Each cause gets one.

use std::path::Path;

use crate::{
    checked::Exit,
    entries::{self, Entry},
    git::Repo,
    input::Place,
    notice::Level,
    run::Run,
};

/// GitHub shows 50 annotations for a job.
const ANNOTATIONS: usize = 50;

pub fn github(run: &Run) -> String {
    let mut entries = entries::of_run(run, false);
    entries.retain(|entry| !entry.is_harmless());
    let mut lines: Vec<String> = entries.iter().take(ANNOTATIONS).map(annotation).collect();
    let is_unexplained = run.exit() != Exit::Passed && entries.iter().all(|entry| entry.level != Level::Error);
    let command = if is_unexplained { "::error title=Skew::" } else { "" };
    lines.push(format!("{command}{}", data(&format!("{} {}", run.headline(), run.summary()))));
    lines.join("\n")
}

fn annotation(entry: &Entry) -> String {
    let command = match entry.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note | Level::Waived => "notice",
    };
    let place = entry.place().as_ref().map(properties).unwrap_or_default();
    let subject = entry.checked.map_or_else(|| "skew.toml".into(), |checked| checked.subject.name());
    let title = property(&format!("{subject}: {}", entry.rule.unwrap_or(entry.label)));
    format!("::{command} {place}title={title}::{}", data(&super::paragraph(entry, true)))
}

fn properties(Place { file, line, column, end_line, end_column }: &Place) -> String {
    let path = Path::new(file);
    let from_top = Repo::around(Path::new(".")).or_else(|_| Repo::around(path)).ok().and_then(|repo| repo.spell(path));
    // GitHub accepts columns only within one line.
    let columns = if line == end_line { format!("col={column},endColumn={end_column},") } else { String::new() };
    format!("file={},line={line},endLine={end_line},{columns}", property(from_top.as_ref().unwrap_or(file)))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
