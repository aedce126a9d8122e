//! Changes to texts, made by span, so that their layout and their comments stay.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::{Range, RangeInclusive},
};

use rustc_hash::FxHashSet;
use skew_model::{Side, Span};

use crate::schema::{Declaration, Field, Message, Reservation, Schema, Syntax};

/// Changes to any of one version's texts.
pub(crate) struct Drafts<'a> {
    side: Side<'a, Schema>,
    files: BTreeMap<u32, Draft<'a>>,
}

impl<'a> Drafts<'a> {
    pub fn new(side: Side<'a, Schema>) -> Self {
        Drafts { side, files: BTreeMap::new() }
    }

    /// The draft of the file that holds `span`.
    pub fn at(&mut self, span: Span) -> &mut Draft<'a> {
        self.files.entry(span.file).or_insert_with(|| Draft::new(self.side, span.file))
    }

    /// The texts that changed, by file. `None` if two changes overlap.
    pub fn finish(self) -> Option<BTreeMap<u32, String>> {
        let mut texts = BTreeMap::new();
        for (file, draft) in self.files {
            texts.extend(Some((file, draft.finish()?)).filter(|(_, text)| text != self.side.source.text(file)));
        }
        Some(texts)
    }
}

impl<'a> From<Draft<'a>> for Drafts<'a> {
    fn from(draft: Draft<'a>) -> Self {
        Drafts { side: draft.side, files: [(draft.file, draft)].into() }
    }
}

pub(crate) struct Draft<'a> {
    pub side: Side<'a, Schema>,
    pub file: u32,
    pub syntax: Syntax,
    text: &'a str,
    newline: &'static str,
    edits: Vec<(Range<usize>, String)>,
    /// The short names of the types that were copied in.
    pub(super) copied: FxHashSet<String>,
}

impl<'a> Draft<'a> {
    pub fn new(side: Side<'a, Schema>, file: u32) -> Self {
        let text = side.source.text(file);
        let newline = if text.split('\n').next().is_some_and(|line| line.ends_with('\r')) { "\r\n" } else { "\n" };
        let syntax = side.schema.files.iter().find(|it| it.text_file == Some(file)).map(|it| it.syntax);
        let (syntax, edits, copied) = (syntax.unwrap_or_default(), Vec::new(), FxHashSet::default());
        Draft { side, file, syntax, text, newline, edits, copied }
    }

    /// `None` if two changes overlap.
    pub fn finish(mut self) -> Option<String> {
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        self.edits.dedup();
        let (mut out, mut at) = (String::new(), 0);
        for (range, text) in &self.edits {
            out.push_str(self.text.get(at..range.start)?);
            out.push_str(text);
            at = range.end;
        }
        Some(out + &self.text[at..])
    }

    fn holds(&self, span: Span) -> bool {
        span.file == self.file && !span.range().is_empty()
    }

    /// Does nothing to a declaration that lies in another file, or in none.
    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        if self.holds(span) {
            self.edits.push((span.range(), text.into()));
        }
    }

    /// Puts text in, with the file's own line ends.
    pub fn insert(&mut self, at: usize, text: &str) {
        self.edits.push((at..at, text.replace("\r\n", "\n").replace('\n', self.newline)));
    }

    /// The white space before a position, if nothing else stands before it on its line.
    fn indent(&self, at: usize) -> Option<&'a str> {
        let before = self.text[..at].trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n')).then(|| &self.text[before.len()..at])
    }

    /// Where a line's text ends, if only a `//` comment follows this position.
    fn line_end(&self, at: usize) -> Option<usize> {
        let rest = self.text[at..].trim_start_matches([' ', '\t']);
        let ends = rest.is_empty() || rest.starts_with(['\r', '\n']) || rest.starts_with("//");
        ends.then(|| self.text.len() - rest.len() + rest.find(['\r', '\n']).unwrap_or(rest.len()))
    }

    /// Takes a declaration out, with its line if it has that to itself.
    pub fn remove(&mut self, span: Span) {
        let Some(Range { start, end }) = self.holds(span).then(|| span.range()) else { return };
        let whole_line = self
            .indent(start)
            .filter(|_| self.line_end(end) == Some(end))
            .map(|indent| start - indent.len()..self.text[end..].find('\n').map_or(end, |at| end + at + 1));
        let in_line = start..end + usize::from(self.text[end..].starts_with(' '));
        self.replace(Span::new(span.file, whole_line.unwrap_or(in_line)), "");
    }

    /// Adds a statement after another, on a line of its own if the other has one.
    pub fn add_after(&mut self, span: Span, statement: &str) {
        if !self.holds(span) {
            return;
        }
        match self.indent(span.start as usize).zip(self.line_end(span.end as usize)) {
            Some((indent, end)) => self.insert(end, &format!("\n{indent}{statement}")),
            None => self.insert(span.end as usize, &format!(" {statement}")),
        }
    }

    pub fn add_before(&mut self, span: Span, statement: &str) {
        let gap = self.indent(span.start as usize).map_or(" ".into(), |indent| format!("\n{indent}"));
        self.insert(span.start as usize, &format!("{statement}{gap}"));
    }

    /// Adds statements at the end of a message, an enum or a oneof.
    pub fn add_inside(&mut self, block: Span, statements: impl IntoIterator<Item = impl AsRef<str>>) {
        let Some(brace) = self.holds(block).then(|| block.end as usize - 1) else { return };
        let (at, before, after) = match self.indent(brace) {
            Some(outer) => {
                let mut lines = self.text[block.start as usize..brace].lines().skip(1);
                let first = lines.find(|line| !line.trim().is_empty() && line.trim() != "{");
                let indent =
                    first.map_or(format!("{outer}  "), |line| line[..line.len() - line.trim_start().len()].into());
                (brace - outer.len(), indent, "\n")
            }
            None => (brace, if self.text[..brace].ends_with(' ') { "" } else { " " }.into(), " "),
        };
        statements.into_iter().for_each(|it| self.insert(at, &format!("{before}{}{after}", it.as_ref())));
    }

    pub fn append(&mut self, declaration: &str) {
        let gap = if self.text.ends_with('\n') { "\n" } else { "\n\n" };
        self.insert(self.text.len(), &format!("{gap}{declaration}\n"));
    }

    /// Adds a field or a `reserved` beside a field, but outside its oneof.
    pub fn add_beside(&mut self, message: &Message, field: &Field, statement: &str) {
        self.add_after(message.oneof_of(field).map_or(field.spans.whole, |it| it.span), statement);
    }

    /// Takes a field out, and its oneof too if that leaves it empty. `statement` takes its place.
    pub fn take_out(&mut self, message: &Message, field: &Field, statement: Option<&str>) {
        let oneof = message.oneof_of(field);
        let span = oneof.filter(|it| it.numbers.len() == 1).map_or(field.spans.whole, |it| it.span);
        match (statement, oneof.filter(|it| it.numbers.len() > 1)) {
            (Some(statement), None) => self.replace(span, statement),
            (Some(statement), Some(oneof)) => {
                self.remove(span);
                self.add_after(oneof.span, statement);
            }
            (None, _) => self.remove(span),
        }
    }

    /// Takes numbers and names out of a declaration's `reserved` statements.
    pub fn release(&mut self, head: &Declaration, numbers: &[i32], names: &[&str]) {
        let (numbers, names): (BTreeSet<_>, FxHashSet<_>) =
            (numbers.iter().copied().collect(), names.iter().copied().collect());
        for statement in head.reserved.chunk_by(|one, other| one.statement == other.statement) {
            let (mut kept, mut is_changed) = (Vec::new(), false);
            for item in statement {
                let written = self.side.source.slice(item.span);
                match &item.what {
                    Reservation::Name(name) if names.contains(name.as_str()) => is_changed = true,
                    Reservation::Numbers(range) if within(&numbers, range).next().is_some() => {
                        is_changed = true;
                        kept.extend(ranges_without(range, &numbers));
                    }
                    _ => kept.push(written.to_owned()),
                }
            }
            match kept.is_empty() {
                _ if !is_changed => {}
                true => self.remove(statement[0].statement),
                false => self.replace(statement[0].statement, format!("reserved {};", kept.join(", "))),
            }
        }
    }
}

fn within(numbers: &BTreeSet<i32>, range: &RangeInclusive<i32>) -> impl Iterator<Item = i64> {
    numbers.range(range.start()..).take_while(|it| range.contains(it)).map(|&it| it.into())
}

fn ranges_without(range: &RangeInclusive<i32>, numbers: &BTreeSet<i32>) -> Vec<String> {
    let starts = [i64::from(*range.start())].into_iter().chain(within(numbers, range).map(|it| it + 1));
    let ends = within(numbers, range).map(|it| it - 1).chain([i64::from(*range.end())]);
    let parts = starts.zip(ends).filter(|(from, to)| from <= to);
    parts.map(|(from, to)| if from == to { from.to_string() } else { format!("{from} to {to}") }).collect()
}
