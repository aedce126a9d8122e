//! What a reader gets from a decoded message, and how that differs from what was written.

mod record;
mod scalar;
mod union;

use serde_json::Value;
use skew_model::{Mark, MarkKind, Reading, Wire, text::code};

use super::{Datum, Pointer};
use crate::{
    clients::Items,
    issue::Issue,
    paths,
    rules::{self, aliases, defaults, types},
    schema::{Kind, Ty, defaults::Defaults},
    wire::Resolver,
};

const MOST_TRIALS: usize = 10_000;

/// How to read.
#[derive(Clone, Copy)]
pub struct ReadOptions<'a> {
    pub reading: Reading<'a>,
    /// As Java does: any record can be read as any other whose fields fit.
    pub overlooks_record_names: bool,
    /// Goes on past whatever cannot be read, to see what else would happen.
    pub continues_after_errors: bool,
}

pub struct Reader<'a> {
    resolver: &'a Resolver<'a>,
    options: ReadOptions<'a>,
    defaults: Defaults<'a>,
    written: Pointer,
    read: Pointer,
    path: String,
    writer_path: String,
    /// Each with the path of the value or the record that it is about.
    pub marks: Vec<(String, Mark)>,
    /// How many more branches may be tried in vain. Nested unions would otherwise take exponential time.
    trials: usize,
    /// The first record that Java would read as one with another name, and that name.
    pub misnamed: Option<(&'a str, &'a str)>,
}

type Read = Result<Value, String>;

impl<'a> Reader<'a> {
    pub fn new(resolver: &'a Resolver<'a>, options: ReadOptions<'a>) -> Self {
        Reader {
            resolver,
            options,
            defaults: Defaults::of(resolver.library, &resolver.reader.types),
            written: Pointer::default(),
            read: Pointer::default(),
            path: String::new(),
            writer_path: String::new(),
            marks: Vec::new(),
            trials: MOST_TRIALS,
            misnamed: None,
        }
    }

    pub fn message(&mut self, datum: &Datum) -> Read {
        let (resolver, reading) = (self.resolver, self.options.reading);
        let (reader, writer) = (resolver.reader.root(), resolver.writer.root());
        if let Some(issue) = resolver.setup_failure(reading) {
            self.stop(format!("The reader can't be created: {}.", self.setup_error(issue)))?;
        }
        let read = self.value(reader, writer, datum, &paths::segments(reading))?;
        if resolver.library.checks_up_front
            && reading == Reading::Whole
            && resolver.effects(reader, writer).worst() == Wire::Fails
        {
            self.stop(format!(
                "The schemas don't match elsewhere, so {} reads no message at all.",
                resolver.library.name
            ))?;
        }
        Ok(read)
    }

    fn setup_error(&self, issue: Issue) -> String {
        let Resolver { library, reader, rejected, .. } = *self.resolver;
        match (rejected, issue.field.map(|at| &reader.at(issue.reader).fields()[at])) {
            (Some((_, found)), _) => format!("{} rejects {}", library.name, found.quirk.phrase()),
            (_, Some(field)) => format!(
                "it needs the default of {}, but {}",
                code(&field.name),
                defaults::reason(library, reader, field)
            ),
            _ if issue.is(&aliases::ALIAS_COLLISION) => {
                "its aliases give two parts of the writer's schema one name".into()
            }
            _ => "with its aliases applied, a default in the writer's schema is invalid".into(),
        }
    }

    fn mark(&mut self, kind: MarkKind, written: Option<String>, read: Option<String>, text: String) {
        self.marks.push((self.path.clone(), Mark { kind, written, read, text }));
    }

    /// A sentence about the current place.
    fn here(&self, text: &str) -> String {
        if self.path.is_empty() { text.into() } else { format!("{}: {text}", code(&self.path)) }
    }

    fn stop(&mut self, reason: String) -> Read {
        if self.options.continues_after_errors {
            return Ok(Value::Null);
        }
        let error = self.here(&reason);
        self.mark(MarkKind::Error, Some(self.written.0.clone()), None, error.clone());
        Err(error)
    }

    /// `rest` is what remains of the one path that the consumer looks at.
    fn value(&mut self, reader: Ty<'a>, writer: Ty<'a>, datum: &Datum, rest: &[&str]) -> Read {
        if let Datum::Branch(position, inner) = datum {
            if !reader.is_union() && !self.resolver.library.reads_union_as_plain_type {
                self.stop(format!("Found a union, but expected {}.", code(reader.label())))?;
            }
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
            scalar => self.scalar(reader, writer, scalar),
        }
    }

    fn mismatch(&mut self, reader: Ty<'a>, writer: Ty<'a>) -> Option<String> {
        let library = self.resolver.library;
        let Some(issue) = rules::mismatches(library, reader, writer).next() else {
            let (wanted, written) = (reader.at(reader.element()?), writer.at(writer.element()?));
            let is_checked = library.items != Items::Resolved && !wanted.is_union() && !written.is_union();
            let compares_kinds_only = library.items == Items::SameKind && wanted.same_kind(&written);
            return (is_checked && !compares_kinds_only && !self.options.continues_after_errors)
                .then(|| self.mismatch(wanted, written))?;
        };
        let is_record_name = reader.is_record() && writer.is_record();
        if is_record_name {
            self.misnamed.get_or_insert((writer.get().short_name(), reader.get().short_name()));
        }
        if is_record_name && self.options.overlooks_record_names
            || reader.same_kind(&writer) && self.options.continues_after_errors
        {
            return None;
        }
        Some(match (&writer.kind, &reader.kind) {
            (Kind::Fixed(size), Kind::Fixed(wanted)) if issue.is(&types::FIXED_SIZE) => {
                format!("Found {size} bytes, but expected {wanted}.")
            }
            _ if reader.element().is_some() => {
                format!("Found {}, but expected {}.", code(writer.words()), code(reader.words()))
            }
            _ => format!("Found {}, but expected {}.", code(writer.label()), code(reader.label())),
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
        match known
            .default
            .filter(|_| self.options.reading != Reading::Strict && self.resolver.library.uses_enum_default)
        {
            _ if known.positions.contains_key(symbol) => Ok(symbol.into()),
            Some(default) => {
                self.mark_value(MarkKind::Rounded, symbol, &known.symbols[default]);
                Ok((&*known.symbols[default]).into())
            }
            None => self.stop(format!("The symbol {} is not in {}.", code(symbol), code(reader.short_name()))),
        }
    }

    fn mark_value(&mut self, kind: MarkKind, written: &str, read: &str) {
        let text = self.here(&format!("{written} read as {read}"));
        self.mark(kind, Some(self.written.0.clone()), Some(self.read.0.clone()), text);
    }
}
