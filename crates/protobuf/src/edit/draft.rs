//! Changes to one text, made by span, so that its layout and its comments stay.

use std::{
    collections::BTreeSet,
    ops::{Range, RangeInclusive},
};

use rustc_hash::FxHashSet;
use skew_model::{Side, Span};

use crate::schema::{Declaration, Field, Kind, Label, Message, Origin, Reservation, Schema};

pub(super) struct Draft<'a> {
    pub side: Side<'a, Schema>,
    pub file: u32,
    text: &'a str,
    newline: &'static str,
    edits: Vec<(Range<usize>, String)>,
    /// The short names of the types that were copied in.
    copied: FxHashSet<String>,
}

impl<'a> Draft<'a> {
    pub fn new(side: Side<'a, Schema>, file: u32) -> Self {
        let text = side.source.text(file);
        let newline = if text.split('\n').next().is_some_and(|line| line.ends_with('\r')) { "\r\n" } else { "\n" };
        Draft { side, file, text, newline, edits: Vec::new(), copied: FxHashSet::default() }
    }

    /// `None` if nothing was changed, or if two changes overlap.
    pub fn finish(mut self) -> Option<String> {
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        self.edits.dedup();
        let (mut out, mut at) = (String::new(), 0);
        for (range, text) in &self.edits {
            out.push_str(self.text.get(at..range.start)?);
            out.push_str(text);
            at = range.end;
        }
        out.push_str(&self.text[at..]);
        (out != self.text).then_some(out)
    }

    /// Does nothing to a declaration that lies in another file, or in none.
    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        if span.file == self.file && !span.range().is_empty() {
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
        let Range { start, end } = span.range();
        let whole_line = self
            .indent(start)
            .filter(|_| self.line_end(end) == Some(end))
            .map(|indent| start - indent.len()..self.text[end..].find('\n').map_or(end, |at| end + at + 1));
        let in_line = start..end + usize::from(self.text[end..].starts_with(' '));
        self.replace(Span::new(span.file, whole_line.unwrap_or(in_line)), "");
    }

    /// Adds a statement after another, on a line of its own if the other has one.
    pub fn add_after(&mut self, span: Span, statement: &str) {
        match self.indent(span.start as usize).zip(self.line_end(span.end as usize)) {
            Some((indent, end)) => self.insert(end, &format!("\n{indent}{statement}")),
            None => self.insert(span.end as usize, &format!(" {statement}")),
        }
    }

    pub fn add_before(&mut self, span: Span, statement: &str) {
        let gap = self.indent(span.start as usize).map_or(" ".into(), |indent| format!("\n{indent}"));
        self.insert(span.start as usize, &format!("{statement}{gap}"));
    }

    /// Adds a statement at the end of a message, an enum or a oneof.
    pub fn add_inside(&mut self, block: Span, statement: &str) {
        let brace = block.end as usize - 1;
        match self.indent(brace) {
            Some(outer) => {
                let mut lines = self.text[block.start as usize..brace].lines().skip(1);
                let first = lines.find(|line| !line.trim().is_empty() && line.trim() != "{");
                let indent =
                    first.map_or(format!("{outer}  "), |line| line[..line.len() - line.trim_start().len()].into());
                self.insert(brace - outer.len(), &format!("{indent}{statement}\n"));
            }
            None => {
                self.insert(brace, &format!("{}{statement} ", if self.text[..brace].ends_with(' ') { "" } else { " " }))
            }
        }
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

    pub fn is_proto3(&self, message: &Message) -> bool {
        self.side.schema.files[message.head.file].proto3
    }

    /// Copies in a type that another version's main file declares and this one lacks, with the types that it uses.
    pub fn bring_type(&mut self, from: Side<Schema>, head: &Declaration) {
        let mut wanted = vec![head];
        while let Some(head) = wanted.pop() {
            if head.file != 0
                || self.file != 0
                || self.side.schema.has_type_like(head)
                || !self.copied.insert(head.short_name.clone())
            {
                continue;
            }
            let message = from.schema.message_like(head);
            let parent = head.parent.map(|id| &from.schema.messages[id].head);
            if message.is_none_or(|it| it.origin == Origin::Declared) {
                match parent.map(|parent| (parent, self.side.schema.message_like(parent))) {
                    None => self.append(from.source.slice(head.span)),
                    Some((_, Some(home))) if home.head.file == 0 => {
                        self.add_inside(home.head.span, from.source.slice(head.span))
                    }
                    Some((parent, _)) => wanted.push(parent),
                }
            }
            wanted.extend(message.iter().flat_map(|it| &it.fields).filter_map(|field| from.schema.head_of(field)));
            wanted.extend(message.iter().flat_map(|it| &it.nested).map(|&id| &from.schema.messages[id].head));
        }
    }

    /// Another version's field, spelled to stand in `home`. Its type is copied in if that is gone.
    pub fn bring_field(&mut self, from: Side<Schema>, field: &Field, home: &Message, in_oneof: bool) -> String {
        if let Some(head) = from.schema.head_of(field) {
            self.bring_type(from, head);
        }
        let label = match field.label {
            _ if in_oneof || field.is_map => Label::None,
            Label::None if !self.is_proto3(home) => Label::Optional,
            Label::Required if self.is_proto3(home) => Label::Optional,
            label => label,
        };
        spell(from, field, label, &field.name, field.number)
    }
}

/// A field's declaration with another label, name or number, and its own type and options.
pub(super) fn spell(side: Side<Schema>, field: &Field, label: Label, name: &str, number: i32) -> String {
    let rest = side.source.slice(Span { start: field.spans.number.end, ..field.spans.whole });
    let label = if field.is_map { "" } else { label.prefix() };
    match field.kind {
        Kind::Group(_) => format!("{label}group {}{} = {number}{rest}", name[..1].to_ascii_uppercase(), &name[1..]),
        _ => format!("{label}{} {name} = {number}{rest}", field.type_name),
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
