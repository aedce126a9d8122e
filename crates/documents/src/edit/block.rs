//! Edits to YAML that is laid out by indents.

use std::ops::Range;

use skew_json_text::{
    Node,
    edit::{self, Edit},
};
use skew_model::Span;

use super::print::Entry;

/// A mapping or a sequence with one entry to a line, or to several.
pub(super) struct Block<'a> {
    text: &'a str,
    /// From each entry's key or dash to the end of its value.
    entries: Vec<Range<usize>>,
    /// A line break and the entries' indent.
    new_line: String,
}

impl<'a> Block<'a> {
    pub fn of(text: &'a str, container: &Node, spans: &[Span]) -> Option<Self> {
        let entry = |span: &Span| match container.as_array() {
            Some(_) => Some(text[..span.start as usize].trim_end().strip_suffix('-')?.len()..span.end as usize),
            None => Some(span.range()),
        };
        // What a merge key brings in is written elsewhere.
        let own = |span: &&Span| container.span.start <= span.start && span.end <= container.span.end;
        let start = entry(spans.iter().find(own)?)?.start;
        let indent = " ".repeat(start - line_start(text, start));
        let entries = spans.iter().map(entry).collect::<Option<_>>()?;
        Some(Block { text, entries, new_line: format!("{}{indent}", line_break(text)) })
    }

    pub fn replace(&self, index: usize, entry: &Entry) -> Edit {
        Edit { range: self.entries[index].clone(), text: entry.block(&self.new_line) }
    }

    /// An entry goes with its lines, unless it shares its first with the dash of what holds it.
    pub fn remove(&self, index: usize) -> Edit {
        let entry = &self.entries[index];
        let start = line_start(self.text, entry.start);
        let range = match (self.text[start..entry.start].trim().is_empty(), self.entries.get(index + 1)) {
            (false, Some(next)) => entry.start..next.start,
            _ if start == 0 => 0..self.text[entry.end..].find('\n').map_or(self.text.len(), |at| entry.end + at + 1),
            _ => self.text[..start - 1].trim_end_matches('\r').len()..self.line_end(entry.end),
        };
        Edit { range, text: String::new() }
    }

    /// Before the entry at an index, or last.
    pub fn insert(&self, before: Option<usize>, entry: &Entry) -> Edit {
        let (new_line, entry) = (&self.new_line, entry.block(&self.new_line));
        let last_end = self.entries.iter().map(|it| it.end).max().unwrap_or_default();
        let (at, text) = match before.and_then(|index| self.entries.get(index)) {
            Some(next) => (next.start, format!("{entry}{new_line}")),
            None => (self.line_end(last_end), format!("{new_line}{entry}")),
        };
        Edit { range: at..at, text }
    }

    fn line_end(&self, from: usize) -> usize {
        self.text[from..].find(['\r', '\n']).map_or(self.text.len(), |at| from + at)
    }
}

/// Replaces a string that holds a whole schema. A block of lines stays one.
pub(super) fn replace_text(text: &str, span: Span, new: &str) -> Edit {
    let mut lines = text[span.range()].lines();
    let Some((header, first)) =
        lines.next().filter(|it| it.starts_with('|')).zip(lines.find(|it| !it.trim().is_empty()))
    else {
        return edit::replace(span, edit::quote(new));
    };
    let indent = &first[..first.len() - first.trim_start().len()];
    let indented = |line: &str| if line.is_empty() { String::new() } else { format!("{indent}{line}") };
    let lines = [header.to_owned()].into_iter().chain(new.trim().lines().map(indented));
    edit::replace(span, Vec::from_iter(lines).join(line_break(text)))
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |line_break| line_break + 1)
}

fn line_break(text: &str) -> &'static str {
    if text.split('\n').next().is_some_and(|first| first.ends_with('\r')) { "\r\n" } else { "\n" }
}
