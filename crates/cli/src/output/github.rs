//! GitHub Actions workflow commands, which annotate a pull request's lines.

use std::path::Path;

use crate::{
    git::Repo,
    input::Place,
    notice::{Level, Notice},
    verdict::Run,
};

pub fn github(run: &Run) -> String {
    let mut lines: Vec<String> = run.notices.iter().map(|notice| annotation("skew.toml", notice)).collect();
    for checked in &run.subjects {
        let name = checked.subject.name();
        lines.extend(checked.notices.iter().map(|notice| annotation(&name, notice)));
    }
    lines.push(run.summary());
    lines.join("\n")
}

fn annotation(subject: &str, notice: &Notice) -> String {
    let command = match notice.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note | Level::Waived => "notice",
    };
    let place = notice.place.as_ref().map(properties).unwrap_or_default();
    let title = property(&format!("{subject}: {}", notice.rule));
    format!("::{command} {place}title={title}::{}", data(&notice.paragraph()))
}

fn properties(Place { file, line, column, end_line, end_column }: &Place) -> String {
    let path = Path::new(file);
    let from_top = Repo::around(path).ok().and_then(|repo| repo.spell(path));
    // GitHub takes columns only within one line.
    let columns = if line == end_line { format!("col={column},endColumn={end_column},") } else { String::new() };
    format!("file={},line={line},endLine={end_line},{columns}", property(from_top.as_ref().unwrap_or(file)))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
