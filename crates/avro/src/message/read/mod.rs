//! What a reader gets from a decoded message, and how that differs from what was written.

mod record;

use serde_json::Value;
use skew_model::{Mark, MarkKind, Reading, Wire, text::code};

use super::{Datum, Pointer, render};
use crate::{
    paths,
    rules::{self, defaults, logical, types},
    schema::{Kind, Ty, defaults::Defaults},
    wire::Resolver,
};

/// How to read.
#[derive(Clone, Copy)]
pub struct Manner<'a> {
    pub reading: Reading<'a>,
    /// As Java does: any record can be read as any other whose fields fit.
    pub overlooks_record_names: bool,
    /// Goes on past whatever cannot be read, to see what else would happen.
    pub perseveres: bool,
}

pub struct Reader<'a> {
    resolver: &'a Resolver<'a>,
    manner: Manner<'a>,
    defaults: Defaults<'a>,
    written: Pointer,
    read: Pointer,
    path: String,
    writer_path: String,
    pub marks: Vec<Mark>,
    /// The first record that Java would read as one with another name, and that name.
    pub misnamed: Option<(&'a str, &'a str)>,
}

type Read = Result<Value, String>;

impl<'a> Reader<'a> {
    pub fn new(resolver: &'a Resolver<'a>, manner: Manner<'a>) -> Self {
        Reader {
            resolver,
            manner,
            defaults: Defaults::new(&resolver.reader.types),
            written: Pointer::default(),
            read: Pointer::default(),
            path: String::new(),
            writer_path: String::new(),
            marks: Vec::new(),
            misnamed: None,
        }
    }

    pub fn message(&mut self, datum: &Datum) -> Read {
        let resolver = self.resolver;
        if let Some(issue) = resolver.setup_failure(self.manner.reading).filter(|_| !self.manner.perseveres) {
            let reader = resolver.reader.at(issue.reader);
            let cause = match issue.field.map(|at| &reader.fields()[at]) {
                Some(field) => format!("for {}, {}", code(&field.name), defaults::reason(field, &mut self.defaults)),
                None if issue.is(&rules::aliases::ALIAS_COLLISION) => {
                    "its aliases give two parts of the writer's schema one name".into()
                }
                None => "with its aliases applied, a default in the writer's schema is invalid".into(),
            };
            return self.stop(format!("The reader cannot be set up: {cause}."));
        }
        self.value(resolver.reader.root(), resolver.writer.root(), datum, &paths::segments(self.manner.reading))
    }

    fn mark(&mut self, kind: MarkKind, written: Option<String>, read: Option<String>, text: String) {
        self.marks.push(Mark { kind, written, read, text });
    }

    /// A sentence about the current place.
    fn here(&self, text: &str) -> String {
        if self.path.is_empty() { text.into() } else { format!("{}: {text}", code(&self.path)) }
    }

    fn stop(&mut self, reason: String) -> Read {
        if self.manner.perseveres {
            return Ok(Value::Null);
        }
        let error = self.here(&reason);
        self.mark(MarkKind::Error, Some(self.written.0.clone()), None, error.clone());
        Err(error)
    }

    /// `rest` is what remains of the one path that the consumer looks at.
    fn value(&mut self, reader: Ty<'a>, writer: Ty<'a>, datum: &Datum, rest: &[&str]) -> Read {
        if let Datum::Branch(position, inner) = datum {
            let before = self.written.enter_branch(writer, *position);
            let branch = writer.branch(*position);
            let read = match self.resolver.by_position(reader, writer) {
                true => self.as_branch(reader, *position, branch, inner, rest),
                false => self.value(reader, branch, inner, rest),
            };
            self.written.leave(before);
            return read;
        }
        if reader.is_union() {
            return self.choose(reader, writer, datum, rest);
        }
        if let Some(error) = self.mismatch(reader, writer) {
            return self.stop(error);
        }
        match datum {
            Datum::Record(values) => self.record(reader, writer, values, rest),
            Datum::Array(items) => {
                let items = items
                    .iter()
                    .enumerate()
                    .map(|(at, item)| self.element(&at.to_string(), reader, writer, item, rest));
                items.collect()
            }
            Datum::Map(entries) => {
                let entries =
                    entries.iter().map(|(key, it)| Ok((key.clone(), self.element(key, reader, writer, it, rest)?)));
                entries.collect::<Result<_, _>>().map(Value::Object)
            }
            Datum::Symbol(position) => self.symbol(reader, writer, *position),
            scalar => Ok(self.scalar(reader, writer, scalar)),
        }
    }

    fn choose(&mut self, union: Ty<'a>, writer: Ty<'a>, datum: &Datum, rest: &[&str]) -> Read {
        let java = self.resolver.java_branch(union, writer);
        let branch = if self.manner.overlooks_record_names { java } else { self.resolver.meant_branch(union, writer) };
        if let Some(taken) = java.filter(|_| java != branch) {
            self.misnamed.get_or_insert((writer.get().short_name(), union.branch(taken).get().short_name()));
        }
        match branch {
            Some(position) => self.as_branch(union, position, writer, datum, rest),
            None => {
                let has_namesake = !union.branches_called(writer.short_name()).is_empty();
                let found = code(if has_namesake { writer.label() } else { writer.short_name() });
                self.stop(format!("Found {found}, and the union has no branch for it."))
            }
        }
    }

    fn as_branch(&mut self, union: Ty<'a>, position: usize, writer: Ty<'a>, datum: &Datum, rest: &[&str]) -> Read {
        let before = self.read.enter_branch(union, position);
        let read = self.value(union.branch(position), writer, datum, rest)?;
        self.read.leave(before);
        Ok(render::wrap(union, position, read))
    }

    fn mismatch(&mut self, reader: Ty<'a>, writer: Ty<'a>) -> Option<String> {
        let issue = rules::mismatches(reader, writer).next()?;
        let is_record_name = reader.is_record() && writer.is_record();
        if is_record_name {
            self.misnamed.get_or_insert((writer.get().short_name(), reader.get().short_name()));
        }
        if is_record_name && self.manner.overlooks_record_names || reader.same_kind(&writer) && self.manner.perseveres {
            return None;
        }
        Some(match (&writer.kind, &reader.kind) {
            (Kind::Fixed(size), Kind::Fixed(wanted)) if issue.is(&types::FIXED_SIZE) => {
                format!("Found {size} bytes, expecting {wanted}.")
            }
            _ => format!("Found {}, expecting {}.", code(writer.label()), code(reader.label())),
        })
    }

    fn element(&mut self, key: &str, reader: Ty<'a>, writer: Ty<'a>, datum: &Datum, rest: &[&str]) -> Read {
        let before = (self.written.enter(key), self.read.enter(key));
        let inner = |ty: Ty<'a>| ty.at(ty.element().unwrap_or(ty.id));
        let read = self.value(inner(reader), inner(writer), datum, rest)?;
        self.written.leave(before.0);
        self.read.leave(before.1);
        Ok(read)
    }

    fn symbol(&mut self, reader: Ty, writer: Ty, position: usize) -> Read {
        let (Kind::Enum(known), Kind::Enum(written)) = (&reader.kind, &writer.kind) else { return Ok(Value::Null) };
        let symbol = &*written.symbols[position];
        match known.default.filter(|_| self.manner.reading != Reading::Strict) {
            _ if known.positions.contains_key(symbol) => Ok(symbol.into()),
            Some(default) => {
                self.mark_value(MarkKind::Rounded, symbol, &known.symbols[default]);
                Ok((&*known.symbols[default]).into())
            }
            None => self.stop(format!("No match for {} in {}.", code(symbol), code(reader.short_name()))),
        }
    }

    fn mark_value(&mut self, kind: MarkKind, written: &str, read: &str) {
        let text = self.here(&format!("{written} read as {read}"));
        self.mark(kind, Some(self.written.0.clone()), Some(self.read.0.clone()), text);
    }

    fn scalar(&mut self, reader: Ty, writer: Ty, datum: &Datum) -> Value {
        let (read, is_intact) = promote(datum, &reader.kind);
        if let Some(issue) = rules::value_change(reader, writer) {
            let (before, mut after) = (render::brief_scalar(writer, datum), render::brief_scalar(reader, &read));
            let is_uuid = matches!(&read, Datum::String(text) if apache_avro::Uuid::try_parse(text).is_ok());
            let shows = match () {
                _ if issue.is(&types::ROUNDED) || issue.is(&types::NOT_TEXT) => !is_intact || writer.logical.is_some(),
                _ if issue.is(&logical::LOGICAL_SWAPPED) => !is_uuid,
                _ => before != after || issue.is(&logical::LOGICAL_DROPPED),
            };
            if before == after {
                after = format!("a {}, which it is not", code(reader.words()));
            }
            match issue.wire {
                Wire::Lossy if shows => self.mark_value(MarkKind::Rounded, &before, &after),
                Wire::Misreads if shows => self.mark_value(MarkKind::Changed, &before, &after),
                _ => {}
            }
        }
        render::json(reader, &read)
    }
}

/// The value under the reader's type, and whether it is still the same.
fn promote(datum: &Datum, kind: &Kind) -> (Datum, bool) {
    match (datum, kind) {
        (&Datum::Integer(number), Kind::Float) => (Datum::Float(number as f32), number as f32 as i128 == number.into()),
        (&Datum::Integer(number), Kind::Double) => {
            (Datum::Double(number as f64), number as f64 as i128 == number.into())
        }
        (&Datum::Float(number), Kind::Double) => (Datum::Double(number.into()), true),
        (Datum::String(text), Kind::Bytes) => (Datum::Bytes(text.clone().into()), true),
        (Datum::Bytes(bytes), Kind::String) => {
            (Datum::String(String::from_utf8_lossy(bytes).into()), str::from_utf8(bytes).is_ok())
        }
        _ => (datum.clone(), true),
    }
}
