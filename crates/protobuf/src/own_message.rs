//! A user's own message: which of the writer's messages it is, and what a reader gets from it.

use serde_json::Value;
use skew_model::{Encoding, Message as Sent, Misfit, Pair, Payload, Reading, Settings, Witness, text::code};

use crate::{
    data::{
        Datum, Fault, Record,
        decode::{Cursor, decode},
        encode::encode,
        from_json::Parser,
        to_json::{Names, Printer},
    },
    roots,
    schema::{Message, Schema},
    wire::{Scope, witness},
};

pub(crate) fn write(schema: &Schema, settings: &Settings, payload: Payload) -> Result<Sent, Misfit> {
    let is_json = settings.encoding == Encoding::Json;
    let fitted = match payload {
        Payload::Json(text) => from_json(schema, settings, text.as_bytes(), is_json),
        Payload::Bare(bytes) if is_json => from_json(schema, settings, bytes, is_json),
        Payload::Bare(bytes) => first_fit(schema, settings, |message| from_bytes(schema, message, bytes, is_json)),
        Payload::Framed(bytes) => {
            indexed(schema, bytes).and_then(|(message, bytes)| from_bytes(schema, message, bytes, is_json))
        }
    };
    fitted.map_err(|fault| Misfit { path: fault.path, reason: fault.reason })
}

/// Tries each root. If none fits, the fault that lies deepest is likeliest to be in the one that was meant.
fn first_fit(
    schema: &Schema,
    settings: &Settings,
    fit: impl Fn(&Message) -> Result<Sent, Fault>,
) -> Result<Sent, Fault> {
    let mut faults = Vec::new();
    for root in roots::of(schema, settings) {
        match fit(root) {
            Ok(sent) => return Ok(sent),
            Err(fault) => {
                faults.push((root.for_key(fault.path.split('.').next().unwrap_or_default()).is_some(), fault))
            }
        }
    }
    let likeliest =
        faults.into_iter().rev().max_by_key(|(is_declared, fault)| (*is_declared, fault.path.matches('.').count()));
    Err(likeliest.map_or_else(|| Fault::new("this version declares no message"), |(_, fault)| fault))
}

fn finish(schema: &Schema, message: &Message, record: &Record, bytes: Vec<u8>, is_json: bool) -> Result<Sent, Fault> {
    record.check_required(schema, message)?;
    let bytes =
        if is_json { Printer::new(schema, Names::Json).record(message, record).to_string().into() } else { bytes };
    Ok(Sent { bytes, type_name: Some(message.head.full_name.clone()) })
}

fn from_json(schema: &Schema, settings: &Settings, text: &[u8], is_json: bool) -> Result<Sent, Fault> {
    let json: Value = serde_json::from_slice(text).map_err(|error| Fault::new(format!("this is not JSON: {error}")))?;
    first_fit(schema, settings, |message| {
        let record = Parser { schema, lenient: false }.record(message, &json)?;
        finish(schema, message, &record, encode(schema, message, &record), is_json)
    })
}

fn from_bytes(schema: &Schema, message: &Message, bytes: &[u8], is_json: bool) -> Result<Sent, Fault> {
    let record = decode(schema, message, bytes)?;
    check_known(schema, message, &record)?;
    finish(schema, message, &record, bytes.into(), is_json)
}

/// Bytes that the writer would skip were not written by it.
fn check_known(schema: &Schema, message: &Message, record: &Record) -> Result<(), Fault> {
    if let Some(&number) = record.unknown.first() {
        return Err(match message.field(number) {
            Some(field) => Fault::new(format!("the bytes hold no value of {}", code(&field.type_name))).within(field),
            None => {
                Fault::new(format!("the bytes hold field number {number}, which {} lacks", code(&message.head.name)))
            }
        });
    }
    for (field, values) in record.entries(message) {
        let Some(inner) = schema.message_of(field) else { continue };
        let mut records = values.iter().filter_map(Datum::as_record);
        records.try_for_each(|record| check_known(schema, inner, record)).map_err(|fault| fault.within(field))?;
    }
    Ok(())
}

/// Confluent's framing names the message by its position at each level, as a count and then the positions, all as
/// zigzag varints. A count of zero means the file's first message.
fn indexed<'s, 'b>(schema: &'s Schema, bytes: &'b [u8]) -> Result<(&'s Message, &'b [u8]), Fault> {
    let mut cursor = Cursor::new(bytes);
    let mut next = || {
        let zigzag = cursor.varint().ok().filter(|it| it % 2 == 0).and_then(|it| usize::try_from(it / 2).ok());
        zigzag.ok_or_else(|| Fault::new("the message indexes after the Confluent header are damaged"))
    };
    let nth = |level: &[usize], index: usize| {
        let message = level.get(index).map(|&id| &schema.messages[id]);
        message
            .ok_or_else(|| Fault::new(format!("the header points at message index {index}, which this version lacks")))
    };
    let count = next()?;
    let mut message = nth(&schema.top, if count == 0 { 0 } else { next()? })?;
    for _ in 1..count {
        message = nth(&message.nested, next()?)?;
    }
    Ok((message, cursor.bytes()))
}

pub(crate) fn read<'a>(pair: &'a Pair<'a, Schema>, sent: &Sent) -> Witness {
    let (schema, name) = (pair.writer.schema, sent.type_name.as_deref().unwrap_or_default());
    let failed = |written, error| Witness {
        written,
        type_name: sent.type_name.clone(),
        error: Some(error),
        ..Witness::default()
    };
    let Some(writer) = schema.message_named(name) else {
        return failed(Value::Null, format!("The message {} is not in {}", code(name), pair.writer.name));
    };
    let record = match pair.settings.encoding {
        Encoding::Json => {
            Parser { schema, lenient: true }.record(writer, &serde_json::from_slice(&sent.bytes).unwrap_or_default())
        }
        Encoding::Binary => decode(schema, writer, &sent.bytes),
    };
    let matched = roots::matched(pair).into_iter().find(|(_, root)| root.id == writer.id).map(|(reader, _)| reader);
    match (record, matched.or_else(|| pair.reader.schema.message_like(&writer.head))) {
        (Ok(record), Some(reader)) => {
            witness::receive(Scope { pair, reader, writer }, &record, &sent.bytes, Reading::Whole)
        }
        (Ok(record), None) => {
            let written = Printer::new(schema, Names::Proto).record(writer, &record);
            failed(written, format!("The message {} is not in {}", code(&writer.head.short_name), pair.reader.name))
        }
        (Err(fault), _) => failed(Value::Null, fault.sentence()),
    }
}
