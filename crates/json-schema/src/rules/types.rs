//! A value of a type that the reader does not accept.

use skew_json_text::edit::quote;
use skew_model::{Example, Remedy, Role, Rule, text::code};

use super::{
    Check, Scene,
    definitions::{use_readers_definition, use_writers_definition},
};
use crate::{
    analysis::{Cause, Issue},
    base::types::Types,
    edits::{
        editor::{Editor, Patches, definition, lister, name},
        successor,
    },
};

pub static CHECKS: &[&Check] = &[&TYPE];

static TYPE: Check = Check {
    rule: Rule {
        id: "json-schema/type-mismatch",
        explanation: "The writer can send a type of value that the reader doesn't accept. Validators convert nothing: \
                      `\"12\"` is not a number, and `null` must be listed like any other type.",
        remedy: "Let the reader accept both types, or put the new type in a new property beside the old one.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"total": {"type": "integer"}}}"#,
            reader: r#"{"type": "object", "properties": {"total": {"type": "string"}}}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Type,
    say: wrong_type,
    fixes: &[
        keep_nullable,
        accept_both,
        |editor| add_beside(editor, Role::Reader, false),
        |editor| add_beside(editor, Role::Reader, true),
        |editor| add_beside(editor, Role::Writer, false),
        use_writers_definition,
        use_readers_definition,
        declare_in_free_form,
    ],
};

pub fn wrong_type(scene: &Scene) -> String {
    let (Scene { reader, writer, issue, pair, .. }, subject) = (scene, scene.subject());
    let accepted = pair.reader.schema.types(issue.reader);
    let declared = issue.writer.map_or(Types::ALL, |id| pair.writer.schema.types(id));
    let sent = match Some(declared & !accepted).filter(|&it| it != Types::NONE) {
        _ if declared == Types::ALL => "any type".into(),
        rejected => rejected.or(issue.value().map(Types::of)).unwrap_or(declared).phrase(),
    };
    let accepted =
        if accepted == Types::NONE { "no value there".into() } else { format!("only {}", accepted.phrase()) };
    let is_undeclared = issue.writer.is_none() && issue.route.last().is_some_and(|step| step.name().is_some());
    let cause = match is_undeclared && !pair.settings.undeclared_properties {
        true => format!(" An open object that declares no properties, as in {writer}, may hold anything."),
        false => String::new(),
    };
    format!("Producers on {writer} can send {subject} as {sent}, but {reader} accepts {accepted}.{cause}")
}

/// The types that the writer sends, and those that the reader accepts.
fn types(editor: &Editor) -> (Types, Types) {
    let (reader, writer, _) = editor.words();
    let sent = editor.issues.iter().filter_map(|issue| Some(writer.schema.types(issue.writer?)));
    (Types::union(sent), reader.schema.types(editor.issues[0].reader))
}

fn keep_nullable(editor: &Editor) -> Option<Remedy> {
    let (reader, writer, subject) = editor.words();
    editor.remedy(format!("Make {subject} `nullable` in {}", reader.name), |it, issue| {
        let written = issue.writer?;
        let is_own_spelling =
            reader.schema[issue.reader].is_openapi_30 || writer.schema.holder(written, "nullable").is_some();
        (is_own_spelling && writer.schema.types(written).meets(Types::NULL))
            .then(|| it.reader.set(issue.reader, "nullable", "true"))
    })
}

fn accept_both(editor: &Editor) -> Option<Remedy> {
    let ((reader, _, subject), (sent, accepted)) = (editor.words(), types(editor));
    let wider = sent | accepted;
    editor.remedy(format!("Accept {} for {subject} in {}", wider.phrase(), reader.name), |it, issue| {
        let words: Vec<String> = wider.words().into_iter().map(quote).collect();
        let is_openapi_30 = reader.schema[issue.reader].is_openapi_30;
        match (issue.keyword, &words[..]) {
            ("type", _) if wider == Types::ALL => it.reader.unset(issue.reader, "type"),
            _ if is_openapi_30 && (sent & !accepted).meets(Types::NULL) => return None,
            ("type", [only]) => it.reader.set(issue.reader, "type", only),
            ("type", _) if !is_openapi_30 => it.reader.set(issue.reader, "type", format!("[{}]", words.join(", "))),
            ("anyOf" | "oneOf", _) => {
                for word in (sent & !reader.schema.types(issue.reader)).words() {
                    it.reader.push(issue.reader, issue.keyword, format!("{{\"type\": \"{word}\"}}"));
                }
            }
            _ => return None,
        }
        Some(())
    })
}

fn declare_in_free_form(editor: &Editor) -> Option<Remedy> {
    let (reader, writer, subject) = editor.words();
    editor.remedy(format!("Declare {subject} in {} too", writer.name), |it, issue| {
        let (name, (read, written)) = (name(issue).filter(|_| issue.writer.is_none())?, issue.holders?);
        it.writer.add_property(writer.schema.meant[written?], name, definition(reader, read, name)?);
        Some(())
    })
}

/// One side keeps the other's property, and has its own definition under a new name.
fn add_beside(editor: &Editor, role: Role, under_lenient: bool) -> Option<Remedy> {
    let ((reader, writer, subject), (sent, accepted), first) = (editor.words(), types(editor), &editor.issues[0]);
    let (name, (read, written)) = (name(first).filter(|_| !(sent & accepted).meets(!Types::NULL))?, first.holders?);
    let written = lister(writer.schema, written?, name);
    let new_name = successor(name, |it| {
        reader.schema[read].properties.contains_key(it) || writer.schema[written].properties.contains_key(it)
    });
    let (edited, other) = editor.sides(role);
    let (id, other_id) = if role == Role::Reader { (read, written) } else { (written, read) };
    let (own_name, other_name, added) = (edited.name, other.name, code(&new_name));
    let title = format!("In {own_name}, keep {subject} as it is in {other_name}, and add {added} beside it");
    let edit = |it: &mut Patches, _: &Issue| {
        let own = edited.schema[*edited.schema[id].properties.get(name)?].span;
        it.of(role).replace(own, definition(other, other_id, name)?);
        it.of(role).add_property(id, &new_name, edited.source.slice(own));
        Some(())
    };
    match under_lenient {
        true if writer.schema[written].has("additionalProperties") => None,
        true => editor.lenient(format!("{title}, under the LENIENT policy"), edit),
        false => editor.remedy(title, edit),
    }
}
