//! A field and its type.

use std::{ops::RangeInclusive, rc::Rc};

use skew_model::Span;

use super::{Enum, Options};
use crate::data::Datum;

/// The label as it is written. A map is `Repeated`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    None,
    Optional,
    Required,
    Repeated,
}

impl Label {
    /// What stands before the type.
    pub fn prefix(self) -> &'static str {
        match self {
            Label::None => "",
            Label::Optional => "optional ",
            Label::Required => "required ",
            Label::Repeated => "repeated ",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Coding {
    Varint,
    Zigzag,
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Int {
    pub coding: Coding,
    pub signed: bool,
    pub bits: u32,
}

impl Int {
    pub const INT32: Int = Int { coding: Coding::Varint, signed: true, bits: 32 };

    pub fn range(self) -> RangeInclusive<i128> {
        if self.signed { -(1 << (self.bits - 1))..=(1 << (self.bits - 1)) - 1 } else { 0..=(1 << self.bits) - 1 }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Int(Int),
    Bool,
    Float,
    Double,
    String,
    Bytes,
    Enum(Rc<Enum>),
    Message(usize),
    Group(usize),
    /// Declared in an import that is missing.
    Missing,
}

impl Kind {
    pub fn message(&self) -> Option<usize> {
        match self {
            Kind::Message(id) | Kind::Group(id) => Some(*id),
            _ => None,
        }
    }

    pub fn enumeration(&self) -> Option<&Enum> {
        match self {
            Kind::Enum(it) => Some(it),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Kind::Int(_) | Kind::Bool | Kind::Float | Kind::Double | Kind::Enum(_))
    }

    pub fn is_scalar(&self) -> bool {
        self.is_number() || matches!(self, Kind::String | Kind::Bytes)
    }
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: String,
    pub json_name: String,
    pub number: i32,
    pub label: Label,
    pub kind: Kind,
    /// As it is written: `int32`, `Order.Line`, `map<string, int32>`.
    pub type_name: String,
    pub is_map: bool,
    pub is_extension: bool,
    /// Whether it is written with `group`. A feature can give a plain field the same encoding.
    pub is_group: bool,
    /// The key or the value of a map, which is always sent.
    pub in_entry: bool,
    /// Its zero is never sent, and cannot be told from no value.
    pub implicit: bool,
    /// By its label, or by a feature.
    pub required: bool,
    pub packed: bool,
    pub checks_utf8: bool,
    pub oneof: Option<usize>,
    /// What it means when it is not set.
    pub default: Datum,
    pub spans: FieldSpans,
    pub doc: Option<String>,
    pub options: Options,
    /// As [`Message::signature`](super::Message::signature). It leaves out what a message type holds.
    pub signature: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FieldSpans {
    pub whole: Span,
    pub kind: Span,
    pub name: Span,
    pub number: Span,
}

impl Field {
    pub fn is_repeated(&self) -> bool {
        self.label == Label::Repeated
    }

    pub fn is_always_sent(&self) -> bool {
        self.required || self.in_entry
    }

    /// The label that says what the field is, although editions leave it unwritten.
    pub fn effective_label(&self) -> Label {
        let has_presence = self.kind.is_scalar() && !self.implicit && !self.in_entry && self.oneof.is_none();
        match self.label {
            _ if self.required => Label::Required,
            Label::None if has_presence => Label::Optional,
            label => label,
        }
    }

    /// The label and the type: `repeated int32`.
    pub fn declared_as(&self) -> String {
        format!("{}{}", if self.is_map { "" } else { self.effective_label().prefix() }, self.type_name)
    }
}
