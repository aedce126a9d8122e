//! How what was read differs from what was written.

use std::slice;

use rustc_hash::FxHashSet;
use serde_json::Value;
use skew_format_kit::pointer;
use skew_model::{Mark, MarkKind, Wire, text::code};

use super::{
    Link, Scope,
    between::Between,
    identity::{self, Fate, MixUp},
};
use crate::{
    data::{
        Datum, Record,
        encode::WireType,
        to_json::{as_key, entry_key},
    },
    rules::defaults,
    schema::{Coding, Field, Int, Kind, Schema, qualify},
};

/// A message may lack thousands of fields; naming a few makes the point.
const DEFAULTS_MARKED: usize = 12;

pub(crate) struct Difference {
    pub kind: MarkKind,
    pub place: Place,
    /// Such as "`5000000000` reads as `705032704`".
    pub what: String,
    /// Whether a strict reader would stop here.
    pub unrecognised: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Place {
    pub path: String,
    /// JSON pointers. They may point at nothing.
    written: String,
    read: String,
}

impl Difference {
    pub fn to_mark(&self, written: &Value, read: Option<&Value>) -> Mark {
        let within = |json: &Value, pointer: &String| json.pointer(pointer).map(|_| pointer.clone());
        Mark {
            kind: self.kind,
            written: within(written, &self.place.written),
            read: read.and_then(|read| within(read, &self.place.read)),
            text: format!("{}: {}", code(&self.place.path), self.what),
        }
    }
}

pub(crate) fn of_record(scope: Scope, written: &Record, read: &Record) -> Vec<Difference> {
    let mut marker = Marker::default();
    marker.record(scope, written, read, &Place::default());
    marker.found
}

pub(crate) fn of_field(link: Link, sent: &[Datum], read: &Record) -> Vec<Difference> {
    let mut marker = Marker::default();
    marker.field(link, sent, read, Place::default());
    marker.found
}

#[derive(Default)]
struct Marker {
    found: Vec<Difference>,
    between: Between,
}

impl Marker {
    fn add(&mut self, kind: MarkKind, place: Place, what: String, unrecognised: bool) {
        self.found.push(Difference { kind, place, what, unrecognised });
    }

    fn record(&mut self, scope: Scope, written: &Record, read: &Record, base: &Place) {
        let step = |base: &str, field: &Field| {
            if field.in_entry { base.into() } else { pointer::child(base, scope.names().of(field)) }
        };
        let place = |reader: &Field, writer: &Field| Place {
            path: if reader.in_entry { base.path.clone() } else { qualify(&base.path, &reader.name) },
            written: step(&base.written, writer),
            read: step(&base.read, reader),
        };
        for (writer, sent) in written.entries(scope.writer) {
            let shown = || scope.writer_printer().show_all(writer, sent);
            match (scope.mix_up(writer, &self.between), scope.link_from(writer)) {
                (Some(MixUp::Renumbered(meant) | MixUp::RenamedInJson(meant) | MixUp::Replaced(meant, _)), None) => {
                    self.add(MarkKind::Lost, place(meant, writer), format!("{} is lost", shown()), true);
                }
                (Some(_), Some(link)) => {
                    let place = Place { path: qualify(&base.path, &writer.name), ..place(link.reader, writer) };
                    let (arrives, stranger) = (read.has(link.reader), code(&link.reader.name));
                    let (kind, verb) =
                        if arrives { (MarkKind::Changed, "is read as") } else { (MarkKind::Lost, "does not fit") };
                    let unrecognised = of_field(link, sent, read).iter().any(|it| it.unrecognised);
                    self.add(kind, place, format!("{} {verb} the field {stranger}", shown()), unrecognised);
                }
                (None, Some(link)) => self.field(link, sent, read, place(link.reader, writer)),
                (_, None) => match scope.oneof_without(writer) {
                    Some(oneof) => {
                        let what = format!("skipped, so the oneof {} reads as not set", code(&oneof.name));
                        self.add(MarkKind::Rounded, place(writer, writer), what, true);
                    }
                    None => self.add(MarkKind::Skipped, place(writer, writer), "skipped as unknown".into(), true),
                },
            }
        }
        let mut defaulted = 0;
        for reader in &scope.reader.fields {
            match scope.link_to(reader) {
                Some(link) if !written.has(link.writer) && defaults::differ(link) => {
                    let (meant, read) = defaults::meanings(link);
                    let what = format!("left unset, it means {meant} to the writer and reads as {read}");
                    self.add(MarkKind::Changed, place(reader, link.writer), what, false);
                }
                link if reader.required && link.is_none_or(|it| !written.has(it.writer)) => {
                    let what =
                        format!("required but not sent, so it reads as {}", scope.reader_printer().show_unset(reader));
                    self.add(MarkKind::Rounded, place(reader, reader), what, false);
                }
                None if defaulted < DEFAULTS_MARKED && reader.oneof.is_none() && !reader.is_extension => {
                    defaulted += 1;
                    let shown = scope.reader_printer().show_unset(reader);
                    self.add(
                        MarkKind::Defaulted,
                        place(reader, reader),
                        format!("never written, so it reads as {shown}"),
                        false,
                    );
                }
                _ => {}
            }
        }
    }

    fn field(&mut self, link: Link, sent: &[Datum], read: &Record, place: Place) {
        let Link { scope, reader, writer } = link;
        let skipped = read.unknown.contains(&reader.number);
        let got = match read.get(reader.number) {
            [] if reader.implicit && !skipped => slice::from_ref(&reader.default),
            got => got,
        };
        let (printer, writer_printer) = (scope.reader_printer(), scope.writer_printer());
        let effect = || format!("{} reads as {}", writer_printer.show_all(writer, sent), printer.show_all(reader, got));
        if matches!(reader.kind, Kind::Missing) || matches!(writer.kind, Kind::Missing) {
            return;
        }
        if scope.is_json() && link.inner().is_none() && !(reader.kind.is_scalar() && writer.kind.is_scalar()) {
            let is_same =
                !got.is_empty() && same_json(&writer_printer.field(writer, sent), &printer.field(reader, got));
            if !is_same {
                self.add(MarkKind::Changed, place, effect(), false);
            }
        } else if got.len() == sent.len() {
            for (at, (sent, got)) in sent.iter().zip(got).enumerate() {
                let written = element(scope.pair.writer.schema, writer, sent, at, &place.written);
                let read = element(scope.pair.reader.schema, reader, got, at, &place.read);
                self.value(link, sent, got, Place { path: place.path.clone(), written, read });
            }
        } else {
            let kind = match sent {
                [one] if got.is_empty() && skipped => why_skipped(link, one),
                [_, _, ..] if reader.is_repeated() => why_fewer(link, sent),
                _ => MarkKind::Lost,
            };
            self.add(kind, place, effect(), skipped);
        }
    }

    fn value(&mut self, link: Link, sent: &Datum, got: &Datum, place: Place) {
        if let (Datum::Record(sent), Datum::Record(got), Some(inner)) = (sent, got, link.inner()) {
            return self.record(inner, sent, got, &place);
        }
        if let Some(kind) = judge(link, sent, got) {
            let (sent_text, got_text) = (
                link.scope.writer_printer().show(link.writer, sent),
                link.scope.reader_printer().show(link.reader, got),
            );
            let is_bare =
                matches!((&link.reader.kind, got), (Kind::Enum(it), Datum::Int(number)) if it.value(*number).is_none());
            let bare = if is_bare { "the bare number " } else { "" };
            self.add(kind, place, format!("{sent_text} reads as {bare}{got_text}"), is_bare);
        }
    }
}

fn element(schema: &Schema, field: &Field, value: &Datum, at: usize, base: &str) -> String {
    match value.as_record() {
        Some(entry) if field.is_map => pointer::child(base, &entry_key(schema, field, entry)),
        _ if field.is_repeated() => pointer::child(base, &at.to_string()),
        _ => base.into(),
    }
}

/// A number is the same with and without quotes, and with and without a fraction of zero.
fn same_json(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| same_json(a, b))
        }
        (Value::Object(one), Value::Object(other)) => {
            one.len() == other.len() && one.iter().all(|(key, a)| other.get(key).is_some_and(|b| same_json(a, b)))
        }
        _ => as_key(one.clone()).trim_end_matches(".0") == as_key(other.clone()).trim_end_matches(".0"),
    }
}

fn enum_fate<'a>(link: Link<'a>, number: i128) -> Option<Fate<'a>> {
    let (reader, writer) = (link.reader.kind.enumeration()?, link.writer.kind.enumeration()?);
    Some(identity::fate(link.scope.pair, reader, writer, writer.value(number)?, &Between::default()))
}

/// `None` if the value is the same.
fn judge(link: Link, sent: &Datum, got: &Datum) -> Option<MarkKind> {
    let (reader, writer) = (&link.reader.kind, &link.writer.kind);
    let changed_unless = |is_same: bool| (!is_same).then_some(MarkKind::Changed);
    let rounded = |sent: f64, got: f64| {
        Some(if (sent - got).abs() <= sent.abs() * 1e-6 { MarkKind::Rounded } else { MarkKind::Changed })
    };
    match (sent, got) {
        (&Datum::Int(sent), &Datum::Int(got)) => match enum_fate(link, sent) {
            Some(Fate::Kept) => None,
            Some(Fate::Unknown) => Some(MarkKind::Rounded),
            Some(_) => Some(MarkKind::Changed),
            None => {
                let is_new_to_enum =
                    writer.enumeration().is_none() && reader.enumeration().is_some_and(|it| it.value(got).is_none());
                changed_unless(sent == got).or(is_new_to_enum.then_some(MarkKind::Rounded))
            }
        },
        (&Datum::Float(sent), &Datum::Float(got)) => {
            let is_same = sent == got
                || sent.is_nan() && got.is_nan()
                || matches!(writer, Kind::Float) && sent as f32 == got as f32;
            if is_same { None } else { rounded(sent, got) }
        }
        (&Datum::Int(sent), &Datum::Float(got)) if got.fract() == 0.0 && got as i128 == sent => None,
        (&Datum::Int(sent), &Datum::Float(got)) => rounded(sent as f64, got),
        (&Datum::Float(sent), &Datum::Int(got)) => changed_unless(sent == got as f64),
        (Datum::Int(_) | Datum::Float(_), Datum::Text(_)) | (Datum::Text(_), Datum::Int(_) | Datum::Float(_))
            if link.scope.is_json() =>
        {
            changed_unless(same_json(
                &link.scope.writer_printer().value(link.writer, sent),
                &link.scope.reader_printer().value(link.reader, got),
            ))
        }
        (Datum::Record(_), Datum::Bytes(_)) => changed_unless(matches!(reader, Kind::Bytes)),
        (Datum::Bytes(_), Datum::Bytes(_)) if matches!((writer, reader), (Kind::Bytes, Kind::String)) => {
            Some(MarkKind::Changed)
        }
        _ => changed_unless(sent.as_bytes().is_some() && sent.as_bytes() == got.as_bytes()),
    }
}

/// The worst mark that these values get when they are sent on their own.
fn alone(link: Link, sent: &[Datum]) -> Option<MarkKind> {
    let Ok(read) = link.carry(sent) else { return Some(MarkKind::Lost) };
    of_field(link, sent, &read)
        .into_iter()
        .map(|it| it.kind)
        .filter(|kind| kind.wire() > Wire::Safe)
        .max_by_key(|kind| kind.wire())
}

/// Dropping a value that an enum lacks is as the format intends. Anything else is a loss.
fn why_skipped(link: Link, sent: &Datum) -> MarkKind {
    let is_intended = match (sent, link.inner()) {
        (Datum::Record(entry), Some(inner)) => entry.entries(inner.writer).all(|(part, sent)| {
            inner.link_from(part).is_some_and(|link| alone(link, sent).is_none_or(|kind| kind == MarkKind::Rounded))
        }),
        (&Datum::Int(number), _) => {
            let is_plain = match link.writer.kind {
                Kind::Int(int) => int.coding == Coding::Varint && Int::INT32.range().contains(&number),
                _ => true,
            };
            let arrives = match link.scope.is_json() {
                true => link.writer.kind.enumeration().is_some(),
                false => is_plain && WireType::sent_by(link.writer).fits(link.reader),
            };
            arrives
                && link.reader.kind.enumeration().is_some()
                && matches!(enum_fate(link, number), None | Some(Fate::Unknown))
        }
        _ => false,
    };
    if is_intended { MarkKind::Rounded } else { MarkKind::Lost }
}

/// A list arrives shorter because of its values one by one, or because a map keeps one entry for each key.
fn why_fewer(link: Link, sent: &[Datum]) -> MarkKind {
    let mut keys = FxHashSet::default();
    let repeats_a_key = link.reader.is_map && !sent.iter().all(|entry| keys.insert(entry.to_key()));
    let worst = sent.iter().filter_map(|one| alone(link, slice::from_ref(one))).max_by_key(|kind| kind.wire());
    match worst {
        Some(MarkKind::Rounded) => MarkKind::Rounded,
        None if repeats_a_key => MarkKind::Rounded,
        _ => MarkKind::Lost,
    }
}
