//! Reading a record: fields that are skipped, filled in or lost.

use serde_json::Value;
use skew_format_kit::pointer;
use skew_model::{
    MarkKind, Reading, Wire,
    text::{code, list},
};

use super::{Read, Reader};
use crate::{
    issue::{Inspection, Issue, Step, join},
    message::{Datum, Pointer, render},
    rules::{aliases, defaults, fields},
    schema::{Kind, Ty, defaults::Fallback, quirks::Quirk},
};

fn pointer_to(parent: &Pointer, key: &str) -> Option<String> {
    Some(pointer::child(&parent.0, key))
}

impl<'a> Reader<'a> {
    pub(super) fn record(&mut self, reader: Ty<'a>, writer: Ty<'a>, values: &[Datum], rest: &[&str]) -> Read {
        let mut level = Inspection::default();
        fields::inspect(self.resolver.library, reader, writer, &mut level);
        let is_wanted = |at: usize| rest.first().is_none_or(|name| **name == *reader.fields()[at].name);
        let mut sources = vec![None; reader.fields().len()];
        for (step, ..) in &level.below {
            if let Step::Field { reader, writer } = *step {
                sources[reader] = Some(writer);
            }
        }
        let wanted = || (0..sources.len()).filter(|&at| is_wanted(at));
        if let Some(error) =
            self.obstacle(reader, writer, &level.issues, &mut wanted().filter(|&at| sources[at].is_none()))
        {
            self.stop(error)?;
        }
        let mut meant_for = vec![None; sources.len()];
        for issue in level.issues.iter().filter(|issue| issue.wire == Wire::Misreads) {
            issue
                .field
                .into_iter()
                .for_each(|at| meant_for[at] = meant_for[at].or(self.lost_source(issue, reader, writer)));
        }
        if rest.is_empty() {
            self.mark_skipped(writer, &level.issues, &meant_for);
        }
        let mut read = serde_json::Map::with_capacity(sources.len());
        for at in wanted() {
            let value = match sources[at] {
                Some(source) => self.field((reader, at), (writer, source), &values[source], rest)?,
                None => {
                    let lost = meant_for[at].map(|source| (writer, source, &values[source]));
                    self.fill_in(reader, at, lost, !rest.is_empty())?
                }
            };
            read.insert(reader.fields()[at].name.to_string(), value);
        }
        Ok(Value::Object(read))
    }

    /// What stops the reader before it looks at any field.
    fn obstacle(
        &self,
        reader: Ty,
        writer: Ty,
        issues: &[Issue],
        absent: &mut dyn Iterator<Item = usize>,
    ) -> Option<String> {
        if let Some(at) = issues.iter().find(|it| it.is(&aliases::ALIAS_COLLISION)).and_then(|it| it.field)
            && self.options.reading == Reading::Whole
        {
            return Some(format!("More than one written field matches {}.", code(&reader.fields()[at].name)));
        }
        let (what, names): (&str, Vec<String>) = if self.options.reading == Reading::Strict {
            let unknown =
                issues.iter().filter(|issue| issue.is(&fields::UNKNOWN_FIELD)).filter_map(|issue| issue.source);
            ("Unknown field", unknown.map(|source| code(&writer.fields()[source].declared)).collect())
        } else {
            let missing = absent.map(|at| &reader.fields()[at]).filter(|field| field.default.is_none());
            ("Missing required field", missing.map(|field| code(&field.name)).collect())
        };
        let plural = if names.len() > 1 { "s" } else { "" };
        (!names.is_empty()).then(|| format!("{what}{plural} {} in {}.", list(names), code(reader.short_name())))
    }

    fn lost_source(&self, issue: &Issue, reader: Ty, writer: Ty) -> Option<usize> {
        let path = join(&self.path, &reader.fields()[issue.field?].name);
        let writer_path = join(&self.writer_path, &writer.fields()[issue.source?].declared);
        issue.source.filter(|_| issue.rename.is_none() || !self.resolver.is_declared(&path, &writer_path))
    }

    fn mark_skipped(&mut self, writer: Ty, issues: &[Issue], meant_for: &[Option<usize>]) {
        let lost: rustc_hash::FxHashSet<usize> = meant_for.iter().flatten().copied().collect();
        let unknown = issues.iter().filter(|issue| issue.is(&fields::UNKNOWN_FIELD)).filter_map(|issue| issue.source);
        for source in unknown.filter(|source| !lost.contains(source)) {
            let name = &writer.fields()[source].declared;
            let text = format!("{} was skipped", code(join(&self.writer_path, name)));
            self.mark(MarkKind::Skipped, pointer_to(&self.written, name), None, text);
        }
    }

    fn field(
        &mut self,
        (reader, at): (Ty<'a>, usize),
        (writer, source): (Ty<'a>, usize),
        datum: &Datum,
        rest: &[&str],
    ) -> Read {
        let (name, declared) = (&reader.fields()[at].name, &writer.fields()[source].declared);
        let pointers = (self.written.enter(declared), self.read.enter(name));
        let paths = (extend(&mut self.writer_path, declared), extend(&mut self.path, name));
        let read =
            self.value(reader.field_type(at), writer.field_type(source), datum, rest.get(1..).unwrap_or_default())?;
        self.written.leave(pointers.0);
        self.read.leave(pointers.1);
        self.writer_path.truncate(paths.0);
        self.path.truncate(paths.1);
        Ok(read)
    }

    /// Gives a field its default. `lost` is the written value that it should have had.
    fn fill_in(&mut self, reader: Ty, at: usize, lost: Option<(Ty, usize, &Datum)>, is_needed: bool) -> Read {
        let field = &reader.fields()[at];
        let fallback = self.resolver.library.fallback(field);
        let fails = matches!(fallback, Fallback::Unusable | Fallback::EmptyArrayInUnion);
        let built = self.defaults.value(field).ok().filter(|_| !fails || self.options.continues_after_errors);
        let is_stored = self.resolver.library.misreads_default(Quirk::LogicalDefault);
        let render = if is_stored { render::stored_json } else { render::json };
        let Some(value) = built.map(|datum| render(reader.at(field.ty), &datum)) else {
            if self.options.reading == Reading::Strict || field.default.is_none() {
                return Ok(Value::Null);
            }
            let reason = defaults::reason(self.resolver.library, reader.graph, field);
            return self.stop(format!("The field {} needs its default, but {reason}.", code(&field.name)));
        };
        let (path, shown) = (code(join(&self.path, &field.name)), render::brief(&value));
        let read = pointer_to(&self.read, &field.name);
        let defaulted = format!("{path} got its default, {shown}");
        match lost {
            Some((writer, source, datum)) => {
                let (name, ty) = (&writer.fields()[source].declared, writer.field_type(source));
                let written = render::json(ty, datum);
                // A message may happen to hold what the reader fills in. A field of type null can show nothing else.
                if written == value && !matches!(ty.kind, Kind::Null) {
                    self.mark(MarkKind::Defaulted, None, read, defaulted);
                } else {
                    let text = format!("{defaulted}, instead of {} from {}", render::brief(&written), code(name));
                    self.mark(MarkKind::Lost, pointer_to(&self.written, name), read, text);
                }
            }
            None if fallback == Fallback::Misread => {
                self.mark(
                    MarkKind::Changed,
                    None,
                    read,
                    format!("{path} got {shown}, which is not what its default means"),
                );
            }
            None => {
                let kind = if is_needed { MarkKind::Lost } else { MarkKind::Defaulted };
                self.mark(kind, None, read, defaulted);
            }
        }
        Ok(value)
    }
}

/// Adds a name to a dotted path, and returns the length that it had.
fn extend(path: &mut String, name: &str) -> usize {
    let before = path.len();
    if before > 0 {
        path.push('.');
    }
    path.push_str(name);
    before
}
