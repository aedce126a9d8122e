//! proto2's `required`.

use skew_model::{Example, Rule, Wire};

use super::Issue;
use crate::{
    schema::{Field, Message},
    wire::Scope,
};

pub(crate) const MISSING: Rule = Rule {
    id: "protobuf/required-missing",
    explanation: "The reader requires a field that the writer may leave out, and rejects a message without it.",
    remedy: "Make the field `optional`.",
    example: Example {
        writer: proto2!("optional string id = 1;", "optional string currency = 2;"),
        reader: proto2!("optional string id = 1;", "required string currency = 2;"),
        ..Example::PLAIN
    },
};

const NOTE: &str =
    "C++, Java and Go fail to parse it. Python parses it, and reports the field through `IsInitialized()`.";

pub(super) fn check<'a>(scope: Scope<'a>, reader: &'a Field) -> Option<Issue<'a>> {
    // A map's entry without a value gets an empty message, which lacks whatever that message requires.
    let requires_any = |message: &Message| message.fields.iter().any(Field::is_required);
    if !(reader.is_required()
        || reader.in_entry && scope.pair.reader.schema.message_of(reader).is_some_and(requires_any))
    {
        return None;
    }
    // Unless every entry also has a part that a map has no room for, and so is put aside.
    if reader.in_entry && scope.writer.fields.iter().any(|it| it.is_required() && it.number > 2) {
        return None;
    }
    let writer = scope.link_to(reader).map(|link| link.writer);
    let say = move |path: &str| {
        let (reading, writing) = scope.versions();
        let gap = if writer.is_some() { "may leave it out" } else { "never writes it" };
        format!("{reading} requires {path}, and {writing} {gap}.")
    };
    let issue = || Issue::new(&MISSING, Wire::Fails, say).shown_by_absence(reader, writer).noting(Some(NOTE));
    (!writer.is_some_and(Field::is_always_sent)).then(issue)
}
