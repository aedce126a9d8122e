//! Builds a message around what a finding asks for, sends it, and reports what the reader gets.

use std::slice;

use serde_json::Value;
use skew_model::{
    ByteRange, Mark, MarkKind, Pair, Reading, Witness,
    text::{clip, code},
};

use super::{Link, Scope, marks};
use crate::{
    clients::{self, Runtime},
    data::{
        Datum, Fault, Record,
        decode::{Decoder, byte_ranges},
        encode::encode,
        from_json::Parser,
        sample::{MAX_DEPTH, Sampler},
    },
    roots,
    rules::Proof,
    schema::{Field, Kind, Message, Schema},
};

/// How many unchanged fields an example shows, and how many skipped ones.
const EXAMPLE_FIELDS: usize = 4;

/// `place` is the root and the way to the message that the proof is about. `None` if the writer cannot send such a
/// message, because its required fields never end.
pub(crate) fn prove(place: Option<(Scope, Vec<Link>)>, proof: &Proof, reading: Reading) -> Option<Witness> {
    match proof {
        Proof::Elsewhere(root, route, proof) => prove(Some((*root, route.clone())), proof, reading),
        Proof::Undelivered(root, reason) => {
            let sent = send(*root, &build(*root, &[], &Proof::Without(None)), reading)?;
            let text = Fault::new(*reason).sentence();
            let marks = vec![Mark { kind: MarkKind::Error, written: None, read: None, text: text.clone() }];
            Some(Witness { read: None, error: Some(text), marks, ..sent })
        }
        _ => {
            let (root, route) = place?;
            let record = build(root, &route, proof);
            let mut witness = send(root, &record, reading)?;
            witness.notes.extend(in_other_runtimes(root, &record));
            Some(witness)
        }
    }
}

fn build(root: Scope, route: &[Link], proof: &Proof) -> Record {
    let sampler = Sampler::new(root.pair.writer.schema);
    let leaf = route.last().and_then(|link| link.inner()).unwrap_or(root);
    let (mut record, mut omitted) = (Record::default(), None);
    match proof {
        Proof::Elsewhere(..) | Proof::Undelivered(..) => {}
        Proof::Without(field) => omitted = *field,
        Proof::Values(field, values) => record.set(field, values.clone()),
        Proof::Samples(fields) => {
            for (at, field) in fields.iter().enumerate() {
                // Different texts are easier to tell apart; a second boolean would be `false`, which is not sent.
                let variant = if matches!(field.kind, Kind::String) { at % 2 } else { 0 };
                let arrives = |value: &Datum| {
                    let link = leaf.link_from(field).filter(|it| it.reader.kind.enumeration().is_some());
                    link.is_none_or(|it| it.carry(slice::from_ref(value)).is_ok_and(|read| read.has(it.reader)))
                };
                // A closed enum skips the values that it lacks, which would show something else.
                let plain = sampler.value(field, variant);
                let other = if arrives(&plain) { None } else { sampler.probes(field).into_iter().find(arrives) };
                record.set(field, vec![other.unwrap_or(plain)]);
            }
        }
    }
    furnish(leaf, &mut record, omitted, &sampler);
    for link in route.iter().rev() {
        record = Record::with(link.writer, vec![Datum::Record(record)]);
        furnish(link.scope, &mut record, None, &sampler);
    }
    record
}

fn read(scope: Scope, runtime: &Runtime, payload: &[u8], json: &Value) -> Result<Record, Fault> {
    let schema = scope.pair.reader.schema;
    let read = match scope.is_json() {
        true => Parser { schema, lenient: true }.record(scope.reader, json)?,
        false => Decoder { schema, runtime }.decode(scope.reader, payload)?,
    };
    if runtime.checks_required_fields {
        read.check_required(schema, scope.reader)?;
    }
    Ok(read)
}

/// A sentence for each runtime that makes something else of the same bytes.
fn in_other_runtimes(scope: Scope, record: &Record) -> Vec<String> {
    if scope.is_json() {
        return Vec::new();
    }
    let payload = encode(scope.pair.writer.schema, scope.writer, record);
    let outcome = |runtime| {
        read(scope, runtime, &payload, &Value::Null).ok().map(|it| scope.reader_printer().record(scope.reader, &it))
    };
    let own = outcome(scope.runtime());
    let others = clients::ALL.iter().map(|it| (it.client.label(), outcome(it))).filter(|(_, outcome)| *outcome != own);
    let say = |(label, outcome): (&str, Option<Value>)| match outcome {
        Some(read) => format!("{label} reads this message as {}.", code(clip(&read.to_string(), 120))),
        None => format!("{label} fails on this message."),
    };
    others.map(say).collect()
}

fn is_unchanged(scope: Scope, field: &Field) -> bool {
    let is_twin = |link: Link| link.reader.signature == field.signature && link.reader.oneof.is_none();
    field.kind.is_scalar() && field.oneof.is_none() && scope.link_from(field).is_some_and(is_twin)
}

/// Adds what either side requires, and one unchanged field that makes the message look real.
fn furnish<'a>(scope: Scope<'a>, record: &mut Record, omitted: Option<&Field>, sampler: &Sampler) {
    let required = scope.reader.fields.iter().filter(|field| field.required);
    let required = required.filter_map(|field| scope.link_to(field)).map(|link| link.writer);
    let familiar = scope.writer.fields.iter().take(3).find(|field| is_unchanged(scope, field) && !scope.writer.special);
    for field in required.chain(familiar) {
        let is_omitted = omitted.is_some_and(|it| it.number == field.number);
        if !record.has(field) && !is_omitted && field.oneof.is_none() {
            record.set(field, vec![sampler.value(field, 0)]);
        }
    }
    sampler.complete(scope.writer, record, 0);
}

fn send(scope: Scope, record: &Record, reading: Reading) -> Option<Witness> {
    let schema = scope.pair.writer.schema;
    record.check_required(schema, scope.writer).ok()?;
    let payload = if scope.is_json() { Vec::new() } else { encode(schema, scope.writer, record) };
    Some(receive(scope, record, &payload, reading))
}

/// What the reader gets from `payload`, which holds `record`. JSON is printed from the record instead.
pub(crate) fn receive(scope: Scope, record: &Record, payload: &[u8], reading: Reading) -> Witness {
    let (reader, writer) = (scope.pair.reader.schema, scope.pair.writer.schema);
    let written = scope.writer_printer().record(scope.writer, record);
    let mut witness = Witness { written, type_name: Some(scope.writer.head.full_name.clone()), ..Witness::default() };
    if !scope.is_json() {
        witness.hex = Some(hex::encode(payload));
        witness.bytes = byte_ranges(writer, scope.writer, payload);
        witness.bytes.retain(|range| witness.written.pointer(&range.pointer).is_some());
    }
    match read(scope, scope.runtime(), payload, &witness.written) {
        Err(fault) => {
            let written = culprit(&fault, &witness.written, &witness.bytes);
            witness.marks.push(Mark { kind: MarkKind::Error, written, read: None, text: fault.sentence() });
            witness.error = Some(fault.sentence());
        }
        Ok(read) => {
            let differences = marks::of_record(scope, record, &read);
            if let Some(stop) = differences.iter().find(|it| it.unrecognised && reading == Reading::Strict) {
                let text = format!("{}: a strict consumer rejects what it doesn't know", code(&stop.place.path));
                witness.marks.push(Mark {
                    kind: MarkKind::Error,
                    text: text.clone(),
                    ..stop.to_mark(&witness.written, None)
                });
                witness.error = Some(text);
            } else {
                let json = scope.reader_printer().record(scope.reader, &read);
                witness.marks = differences.iter().map(|it| it.to_mark(&witness.written, Some(&json))).collect();
                witness.notes.extend(unchecked(reader, scope.reader, &read));
                witness.read = Some(json);
            }
        }
    }
    witness
}

fn culprit(fault: &Fault, written: &Value, ranges: &[ByteRange]) -> Option<String> {
    let innermost = |offset| ranges.iter().rfind(|range| (range.start..range.end).contains(&offset));
    match fault.offset {
        Some(offset) => innermost(offset).map(|range| range.pointer.clone()),
        None => Some(fault.pointer.clone()).filter(|it| !it.is_empty() && written.pointer(it).is_some()),
    }
}

/// A note on the first value that was taken on trust.
fn unchecked(schema: &Schema, message: &Message, record: &Record) -> Option<String> {
    record.entries(message).find_map(|(field, values)| match schema.message_of(field) {
        Some(inner) => values.iter().find_map(|value| unchecked(schema, inner, value.as_record()?)),
        None => matches!(field.kind, Kind::Missing).then(|| {
            format!("The field {} was not decoded, because its type is in a missing import.", code(&field.name))
        }),
    })
}

/// A plausible message with some of the fields that the reader skips. `through` is a path of the writer to include.
pub(crate) fn example<'a>(pair: &'a Pair<'a, Schema>, through: Option<&str>) -> Option<Witness> {
    let schema = pair.writer.schema;
    let mut roots = roots::matched(pair).into_iter().map(|(reader, writer)| Scope { pair, reader, writer });
    let (scope, steps) = match through {
        Some(path) => roots.find_map(|scope| Some((scope, roots::steps(schema, scope.writer, path)?)))?,
        None => (roots.clone().find(|it| it.reader.signature != it.writer.signature).or(roots.next())?, Vec::new()),
    };
    let sampler = Sampler::new(schema);
    let mut record = holding(schema, scope.writer, steps.get(..steps.len().min(MAX_DEPTH / 2))?, &sampler);
    illustrate(scope, &mut record, &sampler, 2);
    send(scope, &record, Reading::Whole)
}

/// A record with a value at this path.
fn holding(schema: &Schema, message: &Message, steps: &[&str], sampler: &Sampler) -> Record {
    let next = match steps.split_first() {
        Some(_) if message.is_entry() => Some((&message.fields[1], steps)),
        Some((name, rest)) => message.named(name).map(|field| (field, rest)),
        None => None,
    };
    let Some((field, rest)) = next else { return Record::default() };
    let value = match schema.message_of(field).filter(|_| !rest.is_empty()) {
        Some(inner) => {
            let mut record = holding(schema, inner, rest, sampler);
            sampler.complete(inner, &mut record, 0);
            Datum::Record(record)
        }
        None => sampler.value(field, 0),
    };
    Record::with(field, vec![value])
}

fn illustrate(scope: Scope, record: &mut Record, sampler: &Sampler, depth: usize) {
    let fields = || scope.writer.fields.iter().filter(|field| !matches!(field.kind, Kind::Missing));
    let is_changed = |field: &&Field| match scope.link_from(field) {
        Some(link) => {
            link.reader.signature != field.signature
                || link.inner().is_some_and(|it| it.reader.signature != it.writer.signature)
        }
        None => true,
    };
    let shown = fields().filter(is_changed).take(EXAMPLE_FIELDS).chain(fields().take(EXAMPLE_FIELDS));
    for field in shown {
        let is_taken = record
            .entries(scope.writer)
            .any(|(it, _)| it.number == field.number || it.oneof.is_some() && it.oneof == field.oneof);
        if is_taken {
            continue;
        }
        let mut value = sampler.value(field, 0);
        let inner = scope.link_from(field).and_then(Link::inner).filter(|it| depth > 0 && !it.writer.special);
        if let (Datum::Record(record), Some(inner)) = (&mut value, inner.filter(|_| is_changed(&field))) {
            illustrate(inner, record, sampler, depth - 1);
        }
        record.set(field, vec![value]);
    }
    furnish(scope, record, None, sampler);
}
