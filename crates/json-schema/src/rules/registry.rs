//! What only the registry minds.

use skew_model::{Example, Remedy, Rule, Wire, text::code};

use super::{
    Check, Scene,
    definitions::{use_readers_definition, use_readers_keyword, use_writers_definition, use_writers_keyword},
};
use crate::{
    analysis::Cause,
    edits::editor::{Editor, definition, name},
};

pub static CHECKS: &[&Check] = &[&OPEN_OBJECT, &REGISTRY_ONLY];

static OPEN_OBJECT: Check = Check {
    rule: Rule {
        id: "json-schema/property-added-to-open-object",
        explanation: "An object is open unless it says `additionalProperties: false`. Its messages may already hold \
                      the new property with any value, so giving that property a type can reject them. A closed object \
                      can gain optional properties, but then old consumers reject the messages that have them.",
        remedy: "If producers send only what they declare, switch the subject to Confluent's LENIENT policy. Otherwise \
                 close the object in every version, and upgrade consumers first.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"plot": {"type": "string"}}}"#,
            reader: r#"{"type": "object", "properties": {"plot": {"type": "string"}, "acres": {"type": "number"}}}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::OpenObject,
    say: open_object,
    fixes: &[switch_to_lenient, close_both, declare_in_writer],
};

fn open_object(scene: &Scene) -> String {
    let (Scene { reader, writer, issue, pair, .. }, subject) = (scene, scene.subject());
    let cause = format!("{writer}'s object is open, so its messages may already hold {subject} with any value");
    match issue.wire {
        Wire::Safe => format!(
            "{} rejects this because {cause}. Real messages are still read if producers send only the properties that \
             they declare.",
            pair.settings.registry.label()
        ),
        _ => format!("Consumers on {reader} accept only some values for {subject}, but {cause}."),
    }
}

fn switch_to_lenient(editor: &Editor) -> Option<Remedy> {
    editor.lenient("Switch the subject to the LENIENT policy".into(), |_, _| Some(()))
}

fn close_both(editor: &Editor) -> Option<Remedy> {
    let (reader, writer, _) = editor.words();
    editor.remedy(format!("Close the object in {} and {}", writer.name, reader.name), |it, issue| {
        it.reader.close(issue.reader)?;
        it.writer.close(issue.writer?)
    })
}

fn declare_in_writer(editor: &Editor) -> Option<Remedy> {
    let (reader, writer, subject) = editor.words();
    editor.remedy(format!("Declare {subject} in {} too", writer.name), |it, issue| {
        it.writer.add_property(issue.writer?, name(issue)?, definition(reader, issue.reader, name(issue)?)?);
        Some(())
    })
}

static REGISTRY_ONLY: Check = Check {
    rule: Rule {
        id: "json-schema/refused-by-registry",
        explanation: "The registry compares schemas keyword by keyword, so it rejects some changes that break no \
                      message, such as widening an `enum` to `string` or widening a `pattern`.",
        remedy: "Write the change in a form that the registry understands, or relax the mode for this one registration.",
        example: Example {
            writer: r#"{"type": "string", "pattern": "^a$"}"#,
            reader: r#"{"type": "string", "pattern": "^[ab]$"}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::RegistryOnly,
    say: |scene| {
        let (registry, name) = (scene.pair.settings.registry.label(), scene.issue.code.as_deref().unwrap_or_default());
        let aside = if scene.is_all_safe { ", but real messages would still be read" } else { "" };
        format!("{registry} rejects the change to {} as {}{aside}.", scene.subject(), code(name))
    },
    fixes: &[
        switch_to_lenient,
        use_writers_keyword,
        use_readers_keyword,
        use_writers_definition,
        use_readers_definition,
    ],
};
