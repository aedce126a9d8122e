//! proto2's `required`, and `LEGACY_REQUIRED` in editions.

use skew_format_kit::check::Fix;
use skew_model::{Client, Example, Remedy, Rule, Wire, text::code};

use super::{Check, Checks, Issue, RaisedFor, Scene, numbers};
use crate::{
    edit::{View, fixes},
    schema::{Field, Label, Message},
    wire::Scope,
};

pub(super) static CHECKS: &[&Check] = &[&MISSING];

pub(super) const FIXES: &[Fix<Checks>] = &[make_optional, numbers::restore_numbers, fixes::restore, fixes::bring_back];

pub(crate) static MISSING: Check = Check {
    rule: Rule {
        id: "protobuf/required-missing",
        explanation: "The reader requires a field that the writer may leave out, and rejects a message without it. A \
                      runtime that doesn't check required fields reads the default instead.",
        remedy: "Make the field `optional`.",
        example: Example {
            writer: proto2!("optional string id = 1;", "optional string currency = 2;"),
            reader: proto2!("optional string id = 1;", "required string currency = 2;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say,
    fixes: FIXES,
};

const IN_PYTHON: &str = "Python raises no error while parsing. It reports the field through `IsInitialized()`.";

pub(super) fn check<'a>(scope: Scope<'a>, reader: &'a Field) -> Option<Issue<'a>> {
    let runtime = scope.runtime();
    // A map's entry without a value gets an empty message, which lacks whatever that message requires.
    let requires_any = |message: &Message| message.fields.iter().any(|it| it.required);
    let holds_required = reader.in_entry && scope.pair.reader.schema.message_of(reader).is_some_and(requires_any);
    // Unless every entry also has a part that a map has no room for, and so is dropped.
    let is_always_dropped = || {
        runtime.drops_entries_with_unknown_parts && scope.writer.fields.iter().any(|it| it.required && it.number > 2)
    };
    if !(reader.required || holds_required && runtime.checks_required_fields && !is_always_dropped()) {
        return None;
    }
    let writer = scope.link_to(reader).map(|link| link.writer);
    let wire = if runtime.checks_required_fields { Wire::Fails } else { Wire::Lossy };
    let note = (runtime.client == Client::PythonProtobuf).then_some(IN_PYTHON);
    let issue = || Issue::new(&MISSING, wire).shown_by_absence(reader, writer).noting(note);
    (!writer.is_some_and(Field::is_always_sent)).then(issue)
}

fn say(Scene { reading, writing, path, wire, writer, .. }: &Scene) -> String {
    let gap = if writer.field.is_some() { "may leave it out" } else { "never writes it" };
    let effect = if *wire == Wire::Fails { "" } else { " It then reads as its default, with no error." };
    format!("The field {path} is required in {reading}, and {writing} {gap}.{effect}")
}

fn make_optional(view: &View) -> Option<Remedy> {
    let (field, mut draft) = (view.here.field.filter(|it| it.required)?, view.draft());
    draft.replace(field.spans.whole, draft.spell(view.side, field, Label::Optional, &field.name, field.number));
    view.remedy(format!("Make {} optional", code(&field.name)), draft)
}
