//! Records as Protobuf's canonical JSON.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Map, Value};
use skew_model::text::{clip, code};

use super::{Datum, Record, well_known};
use crate::schema::{Field, Kind, Message, Schema};

/// Which of a field's two names is its key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Names {
    Proto,
    Json,
}

impl Names {
    pub fn of(self, field: &Field) -> &str {
        if self == Names::Json || field.is_extension { &field.json_name } else { &field.name }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    pub schema: &'a Schema,
    pub names: Names,
    /// An `Any` inside another is left packed, which bounds the recursion.
    pub inside_any: bool,
}

impl<'a> Printer<'a> {
    pub fn new(schema: &'a Schema, names: Names) -> Self {
        Printer { schema, names, inside_any: false }
    }

    pub fn record(self, message: &Message, record: &Record) -> Value {
        let special = message.special.then(|| well_known::to_json(self, message, record)).flatten();
        special.unwrap_or_else(|| {
            let members =
                record.entries(message).map(|(field, values)| (self.names.of(field).into(), self.field(field, values)));
            Value::Object(members.collect())
        })
    }

    pub fn field(self, field: &Field, values: &[Datum]) -> Value {
        if let Some((_, value)) = self.schema.entry_of(field) {
            let member = |entry: &Record| (entry_key(self.schema, field, entry), self.field(value, entry.get(2)));
            Value::Object(values.iter().filter_map(Datum::as_record).map(member).collect::<Map<_, _>>())
        } else if field.is_repeated() {
            values.iter().map(|value| self.value(field, value)).collect()
        } else {
            self.value(field, values.last().unwrap_or(&field.default))
        }
    }

    pub fn value(self, field: &Field, value: &Datum) -> Value {
        match (value, &field.kind) {
            (Datum::Int(number), Kind::Bool) => (*number != 0).into(),
            (Datum::Int(_), Kind::Enum(it)) if it.head.full_name == well_known::NULL => Value::Null,
            (Datum::Int(number), Kind::Enum(it)) => {
                it.value(*number).map_or((*number as i64).into(), |it| it.name.as_str().into())
            }
            (Datum::Int(number), Kind::Int(int)) if int.bits == 64 => number.to_string().into(),
            (Datum::Int(number), _) => (*number as i64).into(),
            (Datum::Float(number), _) if number.is_nan() => "NaN".into(),
            (Datum::Float(number), _) if number.is_infinite() => {
                if *number > 0.0 { "Infinity" } else { "-Infinity" }.into()
            }
            // Through text, so that 0.1 does not become 0.10000000149011612.
            (Datum::Float(number), Kind::Float) => (*number as f32).to_string().parse().unwrap_or(*number).into(),
            (Datum::Float(number), _) => (*number).into(),
            (Datum::Text(text), _) => text.as_str().into(),
            (Datum::Bytes(bytes), Kind::String) => String::from_utf8_lossy(bytes).into(),
            (Datum::Bytes(bytes), _) => BASE64_STANDARD.encode(bytes).into(),
            (Datum::Record(record), _) => match self.schema.message_of(field) {
                Some(message) => self.record(message, record),
                None => Map::new().into(),
            },
        }
    }

    /// One value, for a sentence.
    pub fn show(self, field: &Field, value: &Datum) -> String {
        match (self.value(field, value), value) {
            (Value::String(word), Datum::Int(_) | Datum::Float(_)) => code(word),
            (Value::String(_), Datum::Bytes(bytes)) if matches!(field.kind, Kind::Bytes) && !bytes.is_empty() => {
                format!("the bytes {}", code(clip(&hex::encode(bytes), 24)))
            }
            (json, _) => code(clip(&json.to_string(), 60)),
        }
    }

    /// What a field that is not sent reads as.
    pub fn show_unset(self, field: &Field) -> String {
        let has_default = field.kind.is_scalar() && !field.is_repeated();
        if has_default { self.show(field, &field.default) } else { self.show_all(field, &[]) }
    }

    /// All that a field holds, for a sentence.
    pub fn show_all(self, field: &Field, values: &[Datum]) -> String {
        match values {
            _ if field.is_repeated() => code(clip(&self.field(field, values).to_string(), 60)),
            [] if !field.implicit => "not set".into(),
            _ => self.show(field, values.last().unwrap_or(&field.default)),
        }
    }
}

/// A JSON value as an object's key.
pub(crate) fn as_key(value: Value) -> String {
    if let Value::String(text) = value { text } else { value.to_string() }
}

pub(crate) fn entry_key(schema: &Schema, map: &Field, entry: &Record) -> String {
    let key = schema.entry_of(map).map(|(key, _)| Printer::new(schema, Names::Proto).field(key, entry.get(1)));
    key.map(as_key).unwrap_or_default()
}
