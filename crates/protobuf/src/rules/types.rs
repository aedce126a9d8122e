//! A field whose type differs. Real values are sent through it, and the types only choose the rule's name.

use std::mem::discriminant;

use skew_model::{Example, Rule, Wire, text::code};

use super::{Check, Detail, Issue, RaisedFor, Scene, enums, json, numbers};
use crate::{
    data::encode::WireType,
    edit::fixes,
    schema::{Coding, Field, Int, Kind},
    wire::{Link, trial::Trials},
};

pub(super) static CHECKS: &[&Check] = &[&TRUNCATED, &SIGN_CHANGED, &REINTERPRETED, &WIRE_TYPE_CHANGED, &NOT_TEXT];

pub(crate) static TRUNCATED: Check = Check {
    rule: Rule {
        id: "protobuf/integer-truncated",
        explanation: "The reader's type is narrower than the writer's. Protobuf drops the bits that don't fit, with no \
                      error.",
        remedy: "Keep the wider type in every consumer, or add a new field beside the old one.",
        example: Example {
            writer: proto3!("int64 amount = 1;"),
            reader: proto3!("int32 amount = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say,
    fixes: fixes::FOR_A_CHANGED_TYPE,
};

pub(crate) static SIGN_CHANGED: Check = Check {
    rule: Rule {
        id: "protobuf/sign-changed",
        explanation: "Signed and unsigned integers share an encoding, so a negative number reads as a huge one, and a \
                      huge one as negative.",
        remedy: "Restore the type, or add a new field beside the old one.",
        example: Example {
            writer: proto3!("int32 delta = 1;"),
            reader: proto3!("uint32 delta = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say,
    fixes: fixes::FOR_A_CHANGED_TYPE,
};

pub(crate) static REINTERPRETED: Check = Check {
    rule: Rule {
        id: "protobuf/bytes-reinterpreted",
        explanation: "The two types have the same wire type but different encodings, so the reader gets a wrong value \
                      or fails.",
        remedy: "Restore the type, or add a new field beside the old one.",
        example: Example {
            writer: proto3!("int32 count = 1;"),
            reader: proto3!("sint32 count = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say,
    fixes: fixes::FOR_A_CHANGED_TYPE,
};

pub(crate) static WIRE_TYPE_CHANGED: Check = Check {
    rule: Rule {
        id: "protobuf/wire-type-changed",
        explanation: "The two types have different wire types. The reader skips the value as an unknown field, and its \
                      own field stays unset. Some runtimes fail instead.",
        remedy: "Restore the type, or add a new field beside the old one.",
        example: Example {
            writer: proto3!("float weight = 1;"),
            reader: proto3!("double weight = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say,
    fixes: fixes::FOR_A_CHANGED_TYPE,
};

pub(crate) static NOT_TEXT: Check = Check {
    rule: Rule {
        id: "protobuf/bytes-not-text",
        explanation: "A string must be UTF-8, but bytes can hold anything. In proto3 one bad byte fails the whole \
                      message. In proto2 the text is garbled.",
        remedy: "Keep the field as `bytes`, or add a new field beside it.",
        example: Example {
            writer: proto3!("bytes token = 1;"),
            reader: proto3!("string token = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say,
    fixes: fixes::FOR_A_CHANGED_TYPE,
};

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
    let issue = Issue::new(rule(link, outcome.wire), outcome.wire);
    Some(issue.shown_by(link, outcome.sent.clone()).with(Detail::Trial(outcome)))
}

pub(super) fn say(scene @ Scene { reading, writing, .. }: &Scene) -> String {
    let quietly = if scene.wire == Wire::Misreads { ", with no error" } else { "" };
    let change = match scene.link().filter(|it| !it.reader.in_entry && it.reader.name != it.writer.name) {
        Some(Link { reader, writer, .. }) => {
            let [was, now] = [writer, reader].map(|it: &Field| code(format!("{} {}", it.declared_as(), it.name)));
            format!("Number {} is {was} in {writing} and {now} in {reading}", writer.number)
        }
        None => scene.retyped(),
    };
    format!("{change}, so {}{quietly}.", scene.effect())
}

fn fits(link: Link) -> bool {
    WireType::sent_by(link.writer).fits(link.reader)
}

fn rule(link: Link, wire: Wire) -> &'static Check {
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
