//! What cannot be told, and what only some consumers mind.

use skew_model::{Example, Reading, Remedy, Rule, text::code};

use super::{
    Check, Scene,
    definitions::{use_readers_definition, use_readers_keyword, use_writers_definition, use_writers_keyword},
    objects::{declare_in_reader, remove_from_writer},
};
use crate::{
    analysis::Cause,
    base::route::Step,
    edits::{
        editor::{Editor, lister, name},
        patch::portable,
    },
    schema::ROOT,
    solve::Doubt,
};

pub static CHECKS: &[&Check] = &[&UNPROVEN, &ABSENT, &UNKNOWN_PROPERTY];

static UNPROVEN: Check = Check {
    rule: Rule {
        id: "json-schema/unproven",
        explanation: "Skew couldn't prove that the reader accepts everything that the writer sends, and it found no \
                      message that the reader rejects. The finding names the keyword that it couldn't compare.",
        remedy: "Check this part yourself, try real messages, or keep the keyword the same in both versions.",
        example: Example {
            writer: r#"{"type": "string", "pattern": "^(?!ab)[a-z]+$"}"#,
            reader: r#"{"type": "string", "pattern": "^(?!abc)[a-z]+$"}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Unproven,
    say: unproven,
    fixes: &[use_writers_keyword, use_readers_keyword, use_writers_definition, use_readers_definition],
};

pub fn unproven(scene: &Scene) -> String {
    let (Scene { reader, writer, issue, .. }, subject) = (scene, scene.subject());
    let obstacle = match (issue.doubt, issue.keyword) {
        (Some(Doubt::Effort), _) | (Some(Doubt::Unconfirmed) | None, "") => {
            "The schemas have too many branches or are nested too deeply".into()
        }
        (Some(Doubt::Keyword(word)), _) | (_, word) => format!("That depends on {}", code(word)),
    };
    format!("Skew can't tell whether {reader} reads everything that {writer} sends for {subject}. {obstacle}.")
}

static ABSENT: Check = Check {
    rule: Rule {
        id: "json-schema/needed-property-absent",
        explanation: "A consumer depends on an optional property that the writer doesn't have, or has only in other \
                      branches. The message is valid, but the value is never there.",
        remedy: "Keep sending the property until no consumer depends on it.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"plot": {"type": "string"}}}"#,
            reader: r#"{"type": "object", "properties": {"plot": {"type": "string"}, "crop": {"type": "string"}}}"#,
            reading: Reading::Path("crop"),
            ..Example::PLAIN
        },
    },
    scope: Cause::Absent,
    say: absent,
    fixes: &[declare_in_writer],
};

pub fn absent(scene: &Scene) -> String {
    let (Scene { reader, writer, issue, pair, .. }, subject) = (scene, scene.subject());
    let place = if pair.writer.schema.find(ROOT, &issue.path()).is_some() { " in one of its branches" } else { "" };
    format!("Consumers on {reader} get no value and no error for {subject}, because {writer} doesn't have it{place}.")
}

fn declare_in_writer(editor: &Editor) -> Option<Remedy> {
    let (reader, writer, subject) = editor.words();
    editor.remedy(format!("Declare {subject} in {}", writer.name), |it, issue| {
        let (schema, name, parents) = (writer.schema, name(issue)?, &issue.route[..issue.route.len() - 1]);
        let holders = parents.iter().try_fold(vec![ROOT], |ids, step| schema.step(&schema.about(ids), step))?;
        // Where only some branches have it, it goes into the others.
        let objects = schema.about(holders.clone()).into_iter().filter(|&id| schema[id].has("properties"));
        let (having, lacking): (Vec<_>, _) = objects.partition(|&id| schema[id].properties.contains_key(name));
        for id in if having.is_empty() { vec![lister(schema, *holders.first()?, name)] } else { lacking } {
            it.writer.add_property(id, name, portable(reader, issue.reader));
        }
        Some(())
    })
}

static UNKNOWN_PROPERTY: Check = Check {
    rule: Rule {
        id: "json-schema/unknown-to-strict-reader",
        explanation: "The consumer rejects properties that it doesn't know, whatever its schema allows. Jackson does \
                      that by default, and serde does with `deny_unknown_fields`.",
        remedy: "Upgrade that consumer first, or make it ignore unknown properties.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"plot": {"type": "string"}, "crop": {"type": "string"}}}"#,
            reader: r#"{"type": "object", "properties": {"plot": {"type": "string"}}}"#,
            reading: Reading::Strict,
            ..Example::PLAIN
        },
    },
    scope: Cause::UnknownProperty,
    say: unknown_property,
    fixes: &[declare_in_reader, remove_from_writer],
};

pub fn unknown_property(scene: &Scene) -> String {
    let Scene { reader, writer, issue, pair, .. } = scene;
    let (sent, place) = match issue.route.last() {
        Some(Step::Key(_)) => (format!("other properties in {}", scene.holder()), ""),
        _ if pair.reader.schema.find(ROOT, &issue.path()).is_some() => (scene.subject(), " in that branch"),
        _ => (scene.subject(), ""),
    };
    format!(
        "Producers on {writer} can send {sent}, which a strict consumer on {reader} doesn't know{place} and rejects."
    )
}
