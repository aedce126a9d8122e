//! The types in `google/protobuf` that have a JSON form of their own. prost-reflect knows all but `Any`'s content.

use prost::Message as _;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};
use serde_json::{Map, Value};
use skew_model::text::code;

use super::{Datum, Fault, Record, decode::decode, encode::encode, from_json::Parser, to_json::Printer};
use crate::schema::{Message, Schema};

pub(crate) const NULL: &str = "google.protobuf.NullValue";

pub(crate) fn has_own_json(name: &str) -> bool {
    is_one_scalar(name) || matches!(name, "Any" | "Struct" | "Value" | "ListValue")
}

/// Whether its JSON form is always one kind of string, number or boolean.
pub(crate) fn is_one_scalar(name: &str) -> bool {
    let wrapped = ["Double", "Float", "Int64", "UInt64", "Int32", "UInt32", "Bool", "String", "Bytes"];
    matches!(name, "Timestamp" | "Duration" | "FieldMask")
        || name.strip_suffix("Value").is_some_and(|it| wrapped.contains(&it))
}

pub(crate) fn takes_null(full_name: &str) -> bool {
    matches!(full_name, NULL | "google.protobuf.Value")
}

fn descriptor(message: &Message) -> Option<MessageDescriptor> {
    DescriptorPool::global().get_message_by_name(&message.head.full_name)
}

fn packed_type<'a>(schema: &'a Schema, url: &str) -> Option<&'a Message> {
    schema.message_named(url.rsplit('/').next()?)
}

/// `None` if the value has no such form, like a time after the year 9999.
pub(crate) fn to_json(printer: Printer, message: &Message, record: &Record) -> Option<Value> {
    if message.head.name == "Any" {
        return any_to_json(printer, record);
    }
    let bytes = encode(printer.schema, message, record);
    let dynamic = DynamicMessage::decode(descriptor(message)?, bytes.as_slice()).ok()?;
    let mut json: Value = serde_json::from_str(&serde_json::to_string(&dynamic).ok()?).ok()?;
    json.sort_all_objects();
    Some(json)
}

fn any_to_json(printer: Printer, any: &Record) -> Option<Value> {
    let Some(Datum::Text(url)) = any.get(1).first().filter(|_| !printer.inside_any) else { return None };
    let message = packed_type(printer.schema, url)?;
    let record =
        decode(printer.schema, message, any.get(2).first().and_then(Datum::as_bytes).unwrap_or_default()).ok()?;
    let mut members = Map::from_iter([("@type".to_owned(), url.as_str().into())]);
    match (Printer { inside_any: true, ..printer }).record(message, &record) {
        Value::Object(fields) if !message.special => members.extend(fields),
        value => drop(members.insert("value".into(), value)),
    }
    Some(members.into())
}

pub(crate) fn from_json(parser: Parser, message: &Message, json: &Value) -> Result<Record, Fault> {
    let misfit = |reason: &str| Fault::new(format!("not a valid {}: {reason}", code(&message.head.name)));
    if message.head.name != "Any" {
        let descriptor = descriptor(message).ok_or_else(|| misfit("it is not built in"))?;
        let dynamic = DynamicMessage::deserialize(descriptor, json).map_err(|error| misfit(&error.to_string()))?;
        return decode(parser.schema, message, &dynamic.encode_to_vec());
    }
    let mut members = json.as_object().ok_or_else(|| misfit("it must be an object"))?.clone();
    if members.is_empty() {
        return Ok(Record::default());
    }
    let Some(Value::String(url)) = members.shift_remove("@type") else { return Err(misfit("it needs a `@type`")) };
    let packed = packed_type(parser.schema, &url).ok_or_else(|| misfit(&format!("{} is not declared", code(&url))))?;
    let content = if packed.special { members.shift_remove("value").unwrap_or_default() } else { members.into() };
    let bytes = encode(parser.schema, packed, &parser.record(packed, &content)?);
    let mut any = Record::with(&message.fields[0], vec![Datum::Text(url)]);
    any.set(&message.fields[1], vec![Datum::Bytes(bytes)]);
    Ok(any)
}
