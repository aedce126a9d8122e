//! Messages as values, and their two encodings.

pub(crate) mod decode;
pub(crate) mod encode;
pub(crate) mod from_json;
pub(crate) mod sample;
pub(crate) mod to_json;
pub(crate) mod well_known;

use std::collections::BTreeMap;

use skew_format_kit::pointer;
use skew_model::text::code;

use crate::schema::{Field, Message, Schema, qualify};

/// One value. Booleans and enums are integers; a proto2 string that is not UTF-8 is bytes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    Int(i128),
    Float(f64),
    Text(String),
    Bytes(Vec<u8>),
    Record(Record),
}

impl Datum {
    pub fn is_zero(&self) -> bool {
        match self {
            Datum::Int(number) => *number == 0,
            Datum::Float(number) => number.to_bits() == 0,
            Datum::Text(_) | Datum::Bytes(_) => self.as_bytes().is_some_and(<[u8]>::is_empty),
            Datum::Record(_) => false,
        }
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Datum::Text(text) => Some(text.as_bytes()),
            Datum::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub fn as_record(&self) -> Option<&Record> {
        match self {
            Datum::Record(record) => Some(record),
            _ => None,
        }
    }

    /// A form to hash: of a scalar, its value; of a map's entry, its key.
    pub fn to_key(&self) -> Vec<u8> {
        match self {
            Datum::Int(number) => number.to_le_bytes().into(),
            Datum::Float(number) => number.to_le_bytes().into(),
            Datum::Text(_) | Datum::Bytes(_) => self.as_bytes().unwrap_or_default().into(),
            Datum::Record(entry) => entry.get(1).first().map(Datum::to_key).unwrap_or_default(),
        }
    }
}

/// A message's values. It holds no empty list, and no zero in a field without presence.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    pub fields: BTreeMap<i32, Vec<Datum>>,
    /// The numbers of what a decoder skipped: undeclared fields, and values that did not fit their field.
    pub unknown: Vec<i32>,
}

impl Record {
    pub fn with(field: &Field, values: Vec<Datum>) -> Self {
        let mut record = Record::default();
        record.set(field, values);
        record
    }

    pub fn get(&self, number: i32) -> &[Datum] {
        self.fields.get(&number).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, field: &Field) -> bool {
        self.fields.contains_key(&field.number)
    }

    pub fn set(&mut self, field: &Field, values: Vec<Datum>) {
        if values.iter().all(|value| field.implicit && value.is_zero()) {
            self.fields.remove(&field.number);
        } else {
            self.fields.insert(field.number, values);
        }
    }

    /// The fields that are set, by ascending number.
    pub fn entries<'a, 'm>(&'a self, message: &'m Message) -> impl Iterator<Item = (&'m Field, &'a [Datum])> {
        self.fields.iter().filter_map(|(number, values)| Some((message.field(*number)?, values.as_slice())))
    }

    /// Fails at the first `required` field that is not set.
    pub fn check_required(&self, schema: &Schema, message: &Message) -> Result<(), Fault> {
        if let Some(field) = message.fields.iter().find(|field| field.required && !self.has(field)) {
            return Err(Fault::new("a required field is missing").within(field));
        }
        for (field, values) in self.entries(message) {
            let Some(inner) = schema.message_of(field) else { continue };
            let mut records = values.iter().filter_map(Datum::as_record);
            records.try_for_each(|record| record.check_required(schema, inner)).map_err(|fault| fault.within(field))?;
        }
        Ok(())
    }
}

/// Why a message cannot be decoded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fault {
    /// The decoder's field names.
    pub path: String,
    pub reason: String,
    /// In binary data, where the offending field starts.
    pub offset: Option<usize>,
    /// In JSON, a pointer to the offending value.
    pub pointer: String,
}

impl Fault {
    pub fn new(reason: impl Into<String>) -> Self {
        Fault { reason: reason.into(), ..Fault::default() }
    }

    pub fn within(self, field: &Field) -> Self {
        if field.in_entry { self } else { Fault { path: qualify(&field.name, &self.path), ..self } }
    }

    pub fn under(self, key: &str) -> Self {
        Fault { pointer: pointer::child("", key) + &self.pointer, ..self }
    }

    pub fn sentence(&self) -> String {
        let subject = if self.path.is_empty() { "The message".into() } else { code(&self.path) };
        format!("{subject}: {}", self.reason)
    }
}
