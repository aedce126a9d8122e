//! A field whose type differs. Real values are sent through it, and the types only choose the rule's name.

use std::mem::discriminant;

use skew_model::{Example, Rule, Wire, text::code};

use super::{Issue, enums, json, numbers};
use crate::{
    data::encode::WireType,
    schema::{Coding, Int, Kind},
    wire::{Link, trial::Trials},
};

pub(crate) const TRUNCATED: Rule = Rule {
    id: "protobuf/integer-truncated",
    explanation: "The reader's type is narrower than the writer's. Protobuf drops the bits that do not fit, and raises \
                  no error.",
    remedy: "Keep the wider type in every reader, or add a new field beside the old one.",
    example: Example { writer: proto3!("int64 amount = 1;"), reader: proto3!("int32 amount = 1;"), ..Example::PLAIN },
};

pub(crate) const SIGN_CHANGED: Rule = Rule {
    id: "protobuf/sign-changed",
    explanation: "Signed and unsigned integers share an encoding, so a negative number reads as a huge one, and a huge \
                  one as negative.",
    remedy: "Restore the type, or add a new field beside the old one.",
    example: Example { writer: proto3!("int32 delta = 1;"), reader: proto3!("uint32 delta = 1;"), ..Example::PLAIN },
};

pub(crate) const REINTERPRETED: Rule = Rule {
    id: "protobuf/bytes-reinterpreted",
    explanation: "The two types are framed alike but encoded differently, so the reader makes nonsense of the bytes, or \
                  fails on them.",
    remedy: "Restore the type, or add a new field beside the old one.",
    example: Example { writer: proto3!("int32 count = 1;"), reader: proto3!("sint32 count = 1;"), ..Example::PLAIN },
};

pub(crate) const WIRE_TYPE_CHANGED: Rule = Rule {
    id: "protobuf/wire-type-changed",
    explanation: "The two types are framed differently. The reader takes the value for an unknown field, and its own \
                  field stays unset.",
    remedy: "Restore the type, or add a new field beside the old one.",
    example: Example { writer: proto3!("float weight = 1;"), reader: proto3!("double weight = 1;"), ..Example::PLAIN },
};

pub(crate) const NOT_TEXT: Rule = Rule {
    id: "protobuf/bytes-not-text",
    explanation: "A string must be UTF-8, and bytes need not be. In proto3 one bad byte fails the whole message; in \
                  proto2 the text is garbled.",
    remedy: "Keep the field as `bytes`, or add a new field beside it.",
    example: Example { writer: proto3!("bytes token = 1;"), reader: proto3!("string token = 1;"), ..Example::PLAIN },
};

pub(super) const PROST_FAILS: &str =
    "Rust's prost fails on a value with another wire type, instead of putting it aside.";

/// Whether every value of the writer's type is known to be one of the reader's without trying any.
pub(super) fn is_plainly_kept(link: Link) -> bool {
    let (reader, writer, is_json) = (&link.reader.kind, &link.writer.kind, link.scope.is_json());
    let full_names =
        link.scope.pair.reader.schema.head_of(link.reader).zip(link.scope.pair.writer.schema.head_of(link.writer));
    match (reader, writer) {
        _ if link.inner().is_some() => true,
        _ if is_json && !link.has_one_shape() => false,
        (Kind::Int(reader), Kind::Int(writer)) => reader == writer,
        (Kind::Bytes, Kind::Message(_) | Kind::String) => !is_json,
        (Kind::Message(_), Kind::Message(_)) => {
            let is_special = link.scope.pair.reader.schema.message_of(link.reader).is_some_and(|it| it.special);
            is_special && full_names.is_some_and(|(reader, writer)| reader.full_name == writer.full_name)
        }
        (Kind::Enum(_) | Kind::Group(_) | Kind::Missing, _) => false,
        _ => discriminant(reader) == discriminant(writer),
    }
}

pub(super) fn check<'a>(link: Link<'a>, trials: &Trials) -> Option<Issue<'a>> {
    if is_plainly_kept(link) {
        return None;
    }
    let outcome = trials.of_type(link);
    if outcome.wire == Wire::Safe {
        return json::unproven(link);
    }
    let (wire, sent) = (outcome.wire, outcome.sent.clone());
    let rule = rule(link, wire);
    let say = move |path: &str| {
        let (reading, writing) = link.scope.versions();
        let (was, now) = (code(link.writer.declared_as()), code(link.reader.declared_as()));
        let subject = match (link.reader.in_entry, link.reader.number) {
            (true, 1) => format!("The key of {path} is {was}"),
            (true, _) => format!("The value of {path} is {was}"),
            _ if link.reader.name == link.writer.name => format!("{path} is {was}"),
            _ => {
                let (was, number) =
                    (code(format!("{} {}", link.writer.declared_as(), link.writer.name)), link.writer.number);
                let now = code(format!("{} {}", link.reader.declared_as(), link.reader.name));
                return format!("Number {number} is {was} in {writing} and {now} in {reading}, so {}.", outcome.effect);
            }
        };
        let quietly = if wire == Wire::Misreads { ", with no error" } else { "" };
        format!("{subject} in {writing} and {now} in {reading}, so {}{quietly}.", outcome.effect)
    };
    Some(Issue::new(rule, wire, say).shown_by(link, sent).noting(note(link)))
}

fn fits(link: Link) -> bool {
    WireType::sent_by(link.writer).fits(link.reader)
}

fn rule(link: Link, wire: Wire) -> &'static Rule {
    let as_int = |kind: &Kind| match kind {
        Kind::Int(int) => Some(*int),
        Kind::Enum(_) => Some(Int::INT32),
        Kind::Bool => Some(Int { coding: Coding::Varint, signed: false, bits: 1 }),
        _ => None,
    };
    let (reader, writer) = (&link.reader.kind, &link.writer.kind);
    let ints = as_int(reader).zip(as_int(writer)).filter(|(reader, writer)| reader.coding == writer.coding);
    match ints {
        _ if link.scope.is_json() => &json::TYPE_CHANGED,
        _ if !fits(link) && link.reader.name != link.writer.name => &numbers::REUSED,
        _ if !fits(link) => &WIRE_TYPE_CHANGED,
        _ if wire == Wire::Lossy => &enums::UNKNOWN_VALUE,
        Some(_) if WireType::of(reader) != WireType::of(writer) => &REINTERPRETED,
        Some((reader, writer)) if reader.bits < writer.bits => &TRUNCATED,
        Some((reader, writer)) if reader.signed != writer.signed => &SIGN_CHANGED,
        Some(_) => &enums::UNKNOWN_VALUE,
        None if matches!((reader, writer), (Kind::String, Kind::Bytes)) => &NOT_TEXT,
        None => &REINTERPRETED,
    }
}

fn note(link: Link) -> Option<&'static str> {
    match link.reader.kind {
        _ if link.scope.is_json() => None,
        _ if !fits(link) && link.reader.in_entry => {
            Some("Python drops the whole entry, as here. C++ and Java keep it, with a default in that place.")
        }
        _ if !fits(link) => Some(PROST_FAILS),
        Kind::String if !link.reader.checks_utf8 => {
            Some("Java replaces bytes that are not UTF-8, as here. Python and C++ hand them over as they are.")
        }
        _ => None,
    }
}
