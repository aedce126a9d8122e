//! The rules for sample events. An inferred shape has only types and required properties, so there are few.

use serde_json::Value;
use skew_json_text::Node as Json;
use skew_model::{Example, Reading, Remedy, Role, Rule, text::code};

use super::{Check, Scene, objects::is_sometimes_sent, readings, renames, types::wrong_type};
use crate::{
    analysis::Cause,
    base::{
        Name,
        route::{self, Step},
        types::Types,
    },
    edits::{editor::Editor, successor},
    sample::edits::{Samples, first_value},
    schema::ROOT,
};

pub static CHECKS: &[&Check] = &[&TYPE, &MISSING, &HIDDEN_RENAME, &ABSENT, &UNKNOWN_FIELD];

/// The way to the object that the issue is in, and the field's name.
fn field<'a>(editor: &Editor<'a>) -> Option<(&'a [Step], &'a Name)> {
    let (last, parent) = editor.issues[0].route.split_last()?;
    Some((parent, last.name()?))
}

pub static TYPE: Check = Check {
    rule: Rule {
        id: "json-sample/type-mismatch",
        explanation: "The writer's samples hold a type of value that the reader's never do, so code written for the \
                      reader's events is not ready for it.",
        remedy: "Put the new type in a new field beside the old one. If the reader does handle it, add a sample that shows it.",
        example: Example { writer: r#"{"plan": {"code": "team"}}"#, reader: r#"{"plan": "team"}"#, ..Example::PLAIN },
    },
    scope: Cause::Type,
    say: |scene| if scene.issue.doubt.is_some() { readings::unproven(scene) } else { wrong_type(scene) },
    fixes: &[|editor| add_beside(editor, Role::Reader), |editor| add_beside(editor, Role::Writer), accept_both],
};

fn add_beside(editor: &Editor, role: Role) -> Option<Remedy> {
    let ((edited, other), (parent, name)) = (editor.sides(role), field(editor)?);
    let (samples, kept) = (Samples::of(edited), first_value(other, &editor.issues[0].route)?);
    let new_name = successor(name, |it| edited.schema.find(ROOT, &route::join(&route::path(parent), it)).is_some());
    let text = samples.rewriting(parent, name, |own| vec![(name, kept.into()), (&new_name, own.into())]);
    let (subject, added) = (&editor.subject, code(&new_name));
    let title = format!("In {}, keep {subject} as it is in {}, and add {added} beside it", edited.name, other.name);
    Some(Remedy::new(title, role, 0, text))
}

fn accept_both(editor: &Editor) -> Option<Remedy> {
    let ((reader, writer, _), issue) = (editor.words(), &editor.issues[0]);
    let unread = issue.writer.map_or(Types::ALL, |id| writer.schema.types(id)) & !reader.schema.types(issue.reader);
    let text = match issue.value().filter(|_| unread.words().len() == 1 && editor.issues.len() == 1) {
        Some(value) => Samples::of(reader).with_variant(&issue.route, |own| own.clone_from(value))?,
        None => {
            let events: Vec<Value> = Samples::of(writer).events.iter().map(Json::to_value).collect();
            Samples::of(reader).with_events(&events)
        }
    };
    Some(Remedy::new(format!("Let {} accept both types, with a sample of each", reader.name), Role::Reader, 0, text))
}

static MISSING: Check = Check {
    rule: Rule {
        id: "json-sample/field-missing",
        explanation: "A field that is in every one of the reader's samples counts as required, and the writer's events \
                      don't always have it.",
        remedy: "Keep sending the field. If the reader can do without it, add a sample that lacks it.",
        example: Example { writer: r#"{"id": "S-2"}"#, reader: r#"{"id": "S-2", "plan": "team"}"#, ..Example::PLAIN },
    },
    scope: Cause::Missing,
    say: |scene| {
        let (Scene { reader, writer, .. }, subject, aside) = (scene, scene.subject(), renames::aside(scene));
        let fate = if is_sometimes_sent(scene) { "can leave it out" } else { "never sends it" };
        format!("Every {reader} sample has {subject}, so it counts as required, but {writer} {fate}.{aside}")
    },
    fixes: &[
        |editor| use_other_name(editor, Role::Reader),
        send_too,
        |editor| use_other_name(editor, Role::Writer),
        make_optional,
    ],
};

fn send_too(editor: &Editor) -> Option<Remedy> {
    let ((reader, writer, subject), (parent, name), issue) = (editor.words(), field(editor)?, &editor.issues[0]);
    let text = match issue.old_name() {
        Some(old) => Samples::of(writer).rewriting(parent, old, |own| vec![(old, own.into()), (name, own.into())]),
        None => Samples::of(writer).adding(parent, name, first_value(reader, &issue.route)?),
    };
    Some(Remedy::new(format!("Send {subject} in {} too", writer.name), Role::Writer, 0, text))
}

/// A renamed field that is optional would lose its value with no error.
fn make_optional(editor: &Editor) -> Option<Remedy> {
    let ((reader, _, subject), (parent, name)) = (editor.words(), field(editor)?);
    editor.issues[0].rename.is_none().then_some(())?;
    let text = Samples::of(reader)
        .with_variant(parent, |object| _ = object.as_object_mut().map(|it| it.shift_remove(&**name)))?;
    let title = format!("Make {subject} optional in {}, with a sample that lacks it", reader.name);
    Some(Remedy::new(title, Role::Reader, 0, text))
}

static HIDDEN_RENAME: Check = Check {
    rule: Rule {
        id: "json-sample/hidden-rename",
        explanation: "An optional field seems to be renamed. The reader ignores the value under the other name, so \
                      nothing fails and the value is lost.",
        remedy: "Keep the old name, or send both names until every consumer reads the new one.",
        example: Example {
            writer: r#"{"id": "S-2", "promo_code": "SPRING"}"#,
            reader: r#"[{"id": "S-2", "promoCode": "SPRING"}, {"id": "S-3"}]"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Renamed,
    say: renames::hidden_rename,
    fixes: &[|editor| use_other_name(editor, Role::Reader), send_too, |editor| use_other_name(editor, Role::Writer)],
};

fn use_other_name(editor: &Editor, role: Role) -> Option<Remedy> {
    let ((parent, to), from, edited) = (field(editor)?, editor.issues[0].old_name()?, editor.sides(role).0);
    let (own, other) = if role == Role::Reader { (to, from) } else { (from, to) };
    let text = Samples::of(edited).rewriting(parent, own, |value| vec![(other, value.into())]);
    Some(Remedy::new(format!("Rename {} to {} in {}", code(own), code(other), edited.name), role, 0, text))
}

static ABSENT: Check = Check {
    rule: Rule {
        id: "json-sample/needed-field-absent",
        explanation: "A consumer depends on an optional field that none of the writer's samples has. Nothing fails, \
                      but the value is never there.",
        remedy: "Keep sending the field until no consumer depends on it.",
        example: Example {
            writer: r#"{"id": "S-2"}"#,
            reader: r#"[{"id": "S-2", "coupon": "SPRING"}, {"id": "S-3"}]"#,
            reading: Reading::Path("coupon"),
            ..Example::PLAIN
        },
    },
    scope: Cause::Absent,
    say: readings::absent,
    fixes: &[send_too],
};

static UNKNOWN_FIELD: Check = Check {
    rule: Rule {
        id: "json-sample/unknown-to-strict-reader",
        explanation: "The consumer rejects fields that it doesn't know, and the writer sends one that is in none of \
                      the reader's samples.",
        remedy: "Upgrade that consumer first, or make it ignore unknown fields.",
        example: Example {
            writer: r#"{"id": "S-2", "plan": "team"}"#,
            reader: r#"{"id": "S-2"}"#,
            reading: Reading::Strict,
            ..Example::PLAIN
        },
    },
    scope: Cause::UnknownProperty,
    say: readings::unknown_property,
    fixes: &[add_sample, remove_from_writer],
};

fn add_sample(editor: &Editor) -> Option<Remedy> {
    let ((reader, _, subject), (parent, name), value) = (editor.words(), field(editor)?, editor.issues[0].value()?);
    let insert = |object: &mut Value| _ = object.as_object_mut().map(|it| it.insert(name.to_string(), value.clone()));
    let text = Samples::of(reader).with_variant(parent, insert)?;
    Some(Remedy::new(format!("Add a sample with {subject} to {}", reader.name), Role::Reader, 0, text))
}

fn remove_from_writer(editor: &Editor) -> Option<Remedy> {
    let ((_, writer, subject), (parent, name)) = (editor.words(), field(editor)?);
    let text = Samples::of(writer).removing(parent, name);
    Some(Remedy::new(format!("Remove {subject} from {}", writer.name), Role::Writer, 0, text))
}
