//! Real messages, and what readers get from them.

mod batch;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub use self::batch::*;
use crate::Wire;

/// A message that is valid for the writer, and what the reader gets from its bytes: `error` or `read`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    pub written: Value,
    /// The bare payload. Absent for JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hex: Option<String>,
    /// Protobuf: the writer's message, by full name.
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, deserialize_with = "null_is_a_value", skip_serializing_if = "Option::is_none")]
    pub read: Option<Value>,
    /// Where each written value lies in the payload.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bytes: Vec<ByteRange>,
    /// How `read` differs from `written`, or where the error strikes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
    /// Where other libraries differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

fn null_is_a_value<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(input).map(Some)
}

impl Witness {
    /// What happened to this one message.
    pub fn outcome(&self) -> Wire {
        let marked = self.marks.iter().map(|mark| mark.kind.wire()).max().unwrap_or_default();
        if self.error.is_some() { Wire::Fails } else { marked }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByteRange {
    /// A JSON pointer into `written`.
    pub pointer: String,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub kind: MarkKind,
    /// A JSON pointer into `written`, if the value is there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<String>,
    /// A JSON pointer into `read`, if the value is there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read: Option<String>,
    /// Such as "`total`: 12.50 read as 0.1250" or "`note` was skipped".
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MarkKind {
    /// The reader does not know the field.
    Skipped,
    /// The writer does not know the field.
    Defaulted,
    /// Rounded, or replaced by a fallback, as the format intends.
    Rounded,
    /// A wrong value.
    Changed,
    /// A value that the reader should have had.
    Lost,
    /// Where decoding stops.
    Error,
}

impl MarkKind {
    pub fn wire(self) -> Wire {
        match self {
            MarkKind::Skipped | MarkKind::Defaulted => Wire::Safe,
            MarkKind::Rounded => Wire::Lossy,
            MarkKind::Changed | MarkKind::Lost => Wire::Misreads,
            MarkKind::Error => Wire::Fails,
        }
    }
}

/// A user's own message, as the engine hands it to a format.
#[derive(Clone, Copy, Debug)]
pub enum Payload<'a> {
    Json(&'a str),
    Bare(&'a [u8]),
    /// What followed Confluent's five-byte header. For Protobuf, that starts with the message indexes.
    Framed(&'a [u8]),
}

/// A message that fits its writer.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// The bare payload; for JSON, the text.
    pub bytes: Vec<u8>,
    pub type_name: Option<String>,
}

/// Why a message does not fit its writer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Misfit {
    /// Empty for the message as a whole.
    pub path: String,
    pub reason: String,
}

/// Whether pasted bytes start with a header: Confluent's, AWS Glue's, or Avro's for a single object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Framing {
    #[default]
    Detect,
    Bare,
    Confluent,
}

/// What every version, and every listed consumer, reads from a user's own message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// How the input was taken, such as "Read as hex, with a Confluent header for schema id 17."
    pub understood: String,
    pub misfit: Option<Misfit>,
    pub reads: Vec<TrialRead>,
    /// What each listed consumer gets, the worst first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub consumers: Vec<ConsumerRead>,
}

/// One message as a listed consumer reads it: with its library, and weighed by the fields that it depends on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ConsumerRead {
    pub service: String,
    /// The version that it runs.
    pub reader: usize,
    pub wire: Wire,
    pub witness: Witness,
}

impl ConsumerRead {
    pub fn new(service: impl Into<String>, reader: usize, witness: Witness) -> Self {
        ConsumerRead { service: service.into(), reader, wire: witness.outcome(), witness }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrialRead {
    pub reader: usize,
    pub wire: Wire,
    pub witness: Witness,
}
