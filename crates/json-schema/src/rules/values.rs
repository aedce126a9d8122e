//! A value of the right type that the reader does not accept.

use serde_json::Value;
use skew_model::{Example, Remedy, Rule, text::list};

use super::{
    Check, Scene,
    definitions::{use_readers_definition, use_readers_keyword, use_writers_definition, use_writers_keyword},
};
use crate::{
    analysis::{Cause, Issue},
    base::{route::Step, values::quoted},
    edits::editor::Editor,
};

pub static CHECKS: &[&Check] = &[&ENUM, &BOUND, &TEXT, &ITEMS, &REJECTED];

static ENUM: Check = Check {
    rule: Rule {
        id: "json-schema/unknown-value",
        explanation: "The writer can send a value that is not in the reader's `enum` or `const`. JSON Schema has no \
                      fallback value, so the whole message is rejected.",
        remedy: "Add the value to the reader, and upgrade consumers before any producer sends it.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"soil": {"enum": ["clay", "loam", "peat"]}}}"#,
            reader: r#"{"type": "object", "properties": {"soil": {"enum": ["clay", "loam"]}}}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Value,
    say: unknown_value,
    fixes: &[
        add_values,
        remove_values,
        |editor| use_writers_keyword(editor).filter(|_| new_values(editor, &editor.issues[0]).is_none()),
        |editor| use_readers_keyword(editor).filter(|_| new_values(editor, &editor.issues[0]).is_none()),
    ],
};

fn unknown_value(scene: &Scene) -> String {
    let (Scene { reader, writer, issue, pair, .. }, subject) = (scene, scene.subject());
    let known = scene.node().values.as_deref().filter(|_| issue.keyword == "enum").or(scene.node().constant.as_deref());
    match issue.writer.and_then(|id| pair.writer.schema.logic().values(id)).zip(known) {
        Some((sent, known)) => {
            let values = list(sent.missing_from(known).map(quoted));
            format!("Producers on {writer} can send {values} for {subject}, which {reader} doesn't list.")
        }
        None => format!(
            "Producers on {writer} can send values for {subject} that {reader} doesn't list{}.",
            scene.such_as()
        ),
    }
}

/// The values that only the writer lists. `None` if it lists none.
fn new_values(editor: &Editor, issue: &Issue) -> Option<Vec<Value>> {
    let (reader, writer, _) = editor.words();
    let (sent, known) = (writer.schema.logic().values(issue.writer?)?, reader.schema.logic().values(issue.reader)?);
    Some(sent.missing_from(known).cloned().collect())
}

fn add_values(editor: &Editor) -> Option<Remedy> {
    let (reader, _, subject) = editor.words();
    let shown = list(new_values(editor, &editor.issues[0])?.iter().map(quoted));
    editor.remedy(format!("Add {shown} to {subject} in {}", reader.name), |it, issue| {
        let constant = reader.schema[issue.reader].constant.as_ref().filter(|_| issue.keyword == "const");
        if constant.is_some() {
            it.reader.unset(issue.reader, "const");
        }
        let values = constant.into_iter().flat_map(|set| set.values().to_vec()).chain(new_values(editor, issue)?);
        values.for_each(|value| it.reader.push(issue.reader, "enum", value.to_string()));
        Some(())
    })
}

fn remove_values(editor: &Editor) -> Option<Remedy> {
    let (_, writer, subject) = editor.words();
    let shown = list(new_values(editor, &editor.issues[0])?.iter().map(quoted));
    editor.remedy(format!("Remove {shown} from {subject} in {}", writer.name), |it, issue| {
        let id = writer.schema.holder(issue.writer?, "enum")?;
        new_values(editor, issue)?.iter().for_each(|value| it.writer.pull(id, "enum", value.to_string()));
        Some(())
    })
}

static BOUND: Check = Check {
    rule: Rule {
        id: "json-schema/out-of-bounds",
        explanation: "The reader limits a number, a length or a count more tightly than the writer does.",
        remedy: "Keep the wider limit in the reader until no message can exceed the new one.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"sku": {"type": "string", "maxLength": 12}}}"#,
            reader: r#"{"type": "object", "properties": {"sku": {"type": "string", "maxLength": 8}}}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Bound,
    say: |scene| {
        let (Scene { reader, writer, .. }, (limit, own)) = (scene, scene.keywords());
        let own = own.map_or("has no such limit".into(), |own| format!("has {own}"));
        format!("For {}, {reader} has {limit}, but {writer} {own}.", scene.subject())
    },
    fixes: &[use_writers_keyword, use_readers_keyword],
};

static TEXT: Check = Check {
    rule: Rule {
        id: "json-schema/string-mismatch",
        explanation: "The writer can send a string that doesn't match the reader's `pattern`, or its `format` where \
                      that is enforced. Skew compares patterns by the strings that they match, not by their text.",
        remedy: "Widen the reader's pattern so that it matches the old strings too, or remove it.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"zip": {"type": "string", "pattern": "^\\d{4,5}$"}}}"#,
            reader: r#"{"type": "object", "properties": {"zip": {"type": "string", "pattern": "^\\d{5}$"}}}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Text,
    say: |scene| {
        let (Scene { reader, writer, .. }, subject, keyword) = (scene, scene.subject(), scene.keywords().0);
        format!(
            "Producers on {writer} can send strings for {subject} that don't match {reader}'s {keyword}{}.",
            scene.such_as()
        )
    },
    fixes: &[use_writers_keyword, use_readers_keyword],
};

static ITEMS: Check = Check {
    rule: Rule {
        id: "json-schema/array-mismatch",
        explanation: "The reader requires something of a whole array that the writer doesn't guarantee: unique items, \
                      an item of some kind, or no items past the end of a tuple.",
        remedy: "Remove the requirement from the reader, or add it to the writer first.",
        example: Example {
            writer: r#"{"type": "array", "items": {"type": "string"}}"#,
            reader: r#"{"type": "array", "items": {"type": "string"}, "uniqueItems": true}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Items,
    say: wrong_items,
    fixes: &[use_writers_keyword, use_readers_keyword, use_writers_definition, use_readers_definition],
};

fn wrong_items(scene: &Scene) -> String {
    let Scene { reader, writer, issue, .. } = scene;
    match (issue.keyword, issue.route.last()) {
        ("false", Some(Step::Index(index))) => {
            let (nth, array) = (index + 1, scene.holder());
            format!("Producers on {writer} can send an item number {nth} in {array}, which {reader} doesn't allow.")
        }
        ("uniqueItems", _) => {
            format!(
                "Producers on {writer} can repeat an item in {}, but {reader} requires unique items.",
                scene.subject()
            )
        }
        _ => rejected(scene),
    }
}

pub static REJECTED: Check = Check {
    rule: Rule {
        id: "json-schema/value-rejected",
        explanation: "The writer can send a value that another of the reader's keywords, such as `not`, rejects.",
        remedy: "Remove the keyword from the reader, or add it to the writer first.",
        example: Example {
            writer: r#"{"type": "string"}"#,
            reader: r#"{"type": "string", "not": {"const": "none"}}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Other,
    say: rejected,
    fixes: &[use_writers_keyword, use_readers_keyword, use_writers_definition, use_readers_definition],
};

pub fn rejected(scene: &Scene) -> String {
    let Scene { reader, writer, issue, .. } = scene;
    let judge =
        if scene.node().has(issue.keyword) { format!("{reader}'s {}", scene.keywords().0) } else { reader.to_string() };
    format!("Producers on {writer} can send values for {} that {judge} rejects{}.", scene.subject(), scene.such_as())
}
