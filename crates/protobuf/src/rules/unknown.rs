//! What Skew cannot tell.

use std::ptr;

use rustc_hash::FxHashMap;
use skew_model::{Example, Pair, Rule, Wire, text::code};

use super::{Check, Detail, Issue, RaisedFor, Scene};
use crate::{
    data::sample::MAX_DEPTH,
    edit::fixes,
    roots,
    schema::{Field, Kind, Message, Origin, Schema},
    wire::{Link, walk::MAX_NODES},
};

pub(super) static CHECKS: &[&Check] = &[&MISSING_TYPE, &NOT_COMPARED, &PACKED_TYPE_RENAMED];

const WITH_MONEY: &str = "syntax = \"proto3\";\nimport \"money.proto\";\n\nmessage Order {\n  Money total = 1;\n}\n";

macro_rules! with_any {
    ($name:literal) => {
        concat!(
            "syntax = \"proto3\";\nimport \"google/protobuf/any.proto\";\n\n",
            "message Order {\n  google.protobuf.Any details = 1;\n  message ",
            $name,
            " { string text = 1; }\n}\n"
        )
    };
}

pub(crate) static MISSING_TYPE: Check = Check {
    rule: Rule {
        id: "protobuf/type-in-missing-import",
        explanation: "The type is declared in a file that Skew doesn't have, so it may have changed in any way.",
        remedy: "Add the imported file to each version.",
        example: Example { writer: WITH_MONEY, reader: WITH_MONEY, ..Example::PLAIN },
    },
    scope: RaisedFor::Whole,
    say: say_missing_type,
    fixes: &[],
};

pub(crate) static NOT_COMPARED: Check = Check {
    rule: Rule {
        id: "protobuf/not-compared",
        explanation: "Skew can't tell which message reads which, or can't follow them to the end.",
        remedy: "Choose the message to follow, and test the rest with messages of your own.",
        example: Example {
            writer: "syntax = \"proto3\";\n\nmessage Order {}\nmessage Refund {}\n",
            reader: "syntax = \"proto3\";\n\nmessage Purchase {}\nmessage Return {}\n",
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_not_compared,
    fixes: &[],
};

pub(crate) static PACKED_TYPE_RENAMED: Check = Check {
    rule: Rule {
        id: "protobuf/any-type-renamed",
        explanation: "An `Any` holds the full name of the message inside it. A reader that has that message under \
                      another name or package can't unpack it. No schema says which messages an `Any` holds.",
        remedy: "Keep the name and the package of every message that is sent inside an `Any`.",
        example: Example { writer: with_any!("Note"), reader: with_any!("Remark"), ..Example::PLAIN },
    },
    scope: RaisedFor::Whole,
    say: say_packed_type_renamed,
    fixes: &[fixes::restore_package],
};

/// Why two versions were not compared in full.
#[derive(Clone, Copy)]
pub(crate) enum Doubt<'a> {
    NoCommonMessage,
    NothingDeclared,
    TooDeep(&'a Message),
    TooMany,
    /// One number has two names, in a built-in message and in the user's own.
    OtherName(&'a Field, &'a Field),
    /// No message that breaks was found, and none was ruled out.
    Unproven,
}

impl<'a> Doubt<'a> {
    pub fn issue(self) -> Issue<'a> {
        Issue::new(&NOT_COMPARED, Wire::Unknown).with(Detail::Doubt(self))
    }
}

pub(super) fn missing_type(link: Link) -> Option<Issue> {
    let is_missing = [link.reader, link.writer].iter().any(|field| matches!(field.kind, Kind::Missing));
    let issue = || Issue::new(&MISSING_TYPE, Wire::Unknown).of_field(Some(link.reader), link.writer);
    (is_missing && !ptr::eq(link.scope.pair.reader.schema, link.scope.pair.writer.schema)).then(issue)
}

/// A built-in message is never renamed, so a field with another name in its stand-in may be another field.
pub(super) fn built_in_replaced(Link { scope, reader, writer }: Link) -> Option<Issue> {
    let (reading, writing) = (scope.pair.reader.schema, scope.pair.writer.schema);
    let is_swapped = reading.is_built_in(&scope.reader.head) != writing.is_built_in(&scope.writer.head);
    (is_swapped && reader.name != writer.name)
        .then(|| Doubt::OtherName(reader, writer).issue().of_field(Some(reader), writer))
}

/// For versions in which no root matches. A writer without messages sends nothing that could be misread.
pub(crate) fn no_root<'a>(pair: &'a Pair<'a, Schema>) -> Option<Issue<'a>> {
    let (reader, writer) = (pair.reader.schema, pair.writer.schema);
    let doubt = match (reader.is_empty(), writer.roots.is_empty()) {
        _ if ptr::eq(reader, writer) => None,
        (true, _) if reader.digest != writer.digest => Some(Doubt::NothingDeclared),
        (_, false) => Some(Doubt::NoCommonMessage),
        (_, true) => None,
    };
    doubt.map(Doubt::issue)
}

/// Whether both fields hold an `Any`.
pub(crate) fn are_any(Link { scope, reader, writer }: Link) -> bool {
    let holds_any = |schema: &Schema, field| schema.message_of(field).is_some_and(Message::is_any);
    holds_any(scope.pair.reader.schema, reader) && holds_any(scope.pair.writer.schema, writer)
}

/// The first of the writer's messages that the reader has under another full name.
pub(crate) fn packed_type_renamed<'a>(link: Link<'a>) -> Option<Issue<'a>> {
    let only_in = |one: &'a Schema, other: &'a Schema| {
        let is_own = |it: &&Message| it.origin == Origin::Declared && !one.is_built_in(&it.head);
        one.messages.iter().filter(move |it| is_own(it) && !other.types.contains_key(&it.head.full_name)).collect()
    };
    let (reader, writer) = (link.scope.pair.reader.schema, link.scope.pair.writer.schema);
    let (gained, lost): (Vec<&Message>, Vec<&Message>) = (only_in(reader, writer), only_in(writer, reader));
    let by_name: FxHashMap<_, _> = gained.iter().map(|&it| (&it.head.name, it)).collect();
    let by_fields: FxHashMap<_, _> = gained.iter().map(|&it| (it.signature, it)).collect();
    let twins = |was: &'a Message| Some((*by_name.get(&was.head.name).or(by_fields.get(&was.signature))?, was));
    let (now, was) = lost.into_iter().find_map(twins)?;
    let issue = Issue::new(&PACKED_TYPE_RENAMED, Wire::Unknown).of_field(Some(link.reader), link.writer);
    Some(issue.with(Detail::Messages(now, was)))
}

fn say_missing_type(scene @ Scene { path, .. }: &Scene) -> String {
    let fields = [scene.reader.field, scene.writer.field].into_iter().flatten();
    let of_fields = fields.filter(|it| matches!(it.kind, Kind::Missing)).map(|it| &it.type_name);
    let bodies = if let Detail::Call(call) = scene.detail { call.bodies().to_vec() } else { Vec::new() };
    let of_bodies = bodies.into_iter().filter(|it| it.message.is_none()).map(|it| &it.type_name);
    let name = code(of_fields.chain(of_bodies).next().map_or("", String::as_str));
    format!("Skew can't check {path}, because the file that declares {name} is missing.")
}

fn say_not_compared(scene @ Scene { pair, reading, writing, .. }: &Scene) -> String {
    match (scene.detail, roots::chosen(pair.settings)) {
        (Detail::Doubt(Doubt::NothingDeclared), _) => {
            format!("There is no message, enum or service in {reading}, so Skew has nothing to compare with {writing}.")
        }
        (Detail::Doubt(Doubt::TooDeep(message)), _) => format!(
            "The message {} is nested over {MAX_DEPTH} deep, which is too deep to show. Choose it as the message to \
             follow.",
            code(&message.head.short_name)
        ),
        (Detail::Doubt(Doubt::OtherName(reader, writer)), _) => format!(
            "What {writing} writes as {} is read by {reading} as {}. Only one of the two messages is built in, so Skew \
             can't tell whether the fields mean the same.",
            code(&writer.name),
            code(&reader.name)
        ),
        (Detail::Doubt(Doubt::TooMany), _) => format!("Skew stopped after {MAX_NODES} comparisons of messages."),
        (Detail::Doubt(Doubt::Unproven), _) => {
            format!("{}. Skew found no message that breaks, but can't prove that there is none.", scene.retyped())
        }
        (_, Some(name)) => format!("The message {} is not in both {writing} and {reading}.", code(name)),
        (_, None) => format!("No message is in both {writing} and {reading}, so Skew can't tell which reads which."),
    }
}

fn say_packed_type_renamed(Scene { reading, writing, path, detail, .. }: &Scene) -> String {
    let names = if let Detail::Messages(now, was) = detail { Some([was, now]) } else { None };
    let [was, now] = names.map(|it| it.map(|it| code(&it.head.full_name))).unwrap_or_default();
    format!(
        "The message {was} of {writing} is {now} in {reading}. If it is sent inside the `Any` in {path}, it can't be \
         unpacked. Skew can't see what an `Any` holds."
    )
}
