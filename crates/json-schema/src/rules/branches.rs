//! Unions and conditions.

use skew_model::{
    Example, Remedy, Rule,
    text::{code, list},
};

use super::{
    Check, Scene,
    definitions::{use_readers_definition, use_readers_keyword, use_writers_definition, use_writers_keyword},
    values::rejected,
};
use crate::{
    analysis::Cause,
    base::route::Step,
    edits::{
        editor::{Editor, name},
        patch::portable,
    },
};

pub static CHECKS: &[&Check] = &[&NO_BRANCH, &OVERLAP, &CONDITION];

static NO_BRANCH: Check = Check {
    rule: Rule {
        id: "json-schema/no-branch-fits",
        explanation: "The writer can send a value that matches none of the branches of the reader's `anyOf` or `oneOf`.",
        remedy: "Add the branch to the reader, and upgrade consumers before any producer sends it.",
        example: Example {
            writer: r#"{"oneOf": [{"const": "card"}, {"const": "bank"}, {"const": "cash"}]}"#,
            reader: r#"{"oneOf": [{"const": "card"}, {"const": "bank"}]}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::NoBranch,
    say: |scene| {
        let (Scene { reader, writer, issue, .. }, subject) = (scene, scene.subject());
        let (keyword, such_as) = (code(issue.keyword), scene.such_as());
        format!(
            "Producers on {writer} can send values for {subject} that match no branch of {reader}'s {keyword}{such_as}."
        )
    },
    fixes: &[add_branch, use_writers_definition, use_readers_definition],
};

fn add_branch(editor: &Editor) -> Option<Remedy> {
    let (reader, writer, subject) = editor.words();
    editor.remedy(format!("Add {}'s branch to {subject} in {}", writer.name, reader.name), |it, issue| {
        let is_one_branch =
            |id: &usize| ["oneOf", "anyOf"].iter().all(|word| writer.schema.holder(*id, word).is_none());
        it.reader.push(issue.reader, issue.keyword, portable(writer, issue.writer.filter(is_one_branch)?));
        Some(())
    })
}

static OVERLAP: Check = Check {
    rule: Rule {
        id: "json-schema/branches-overlap",
        explanation: "A value must match exactly one branch of a `oneOf`, and the writer can send one that matches \
                      two. Registries assume that adding a branch is harmless.",
        remedy: "Use `anyOf`, or tell the branches apart with a required `const` property.",
        example: Example {
            writer: r#"{"oneOf": [{"type": "integer"}, {"type": "string"}]}"#,
            reader: r#"{"oneOf": [{"type": "integer"}, {"type": "string"}, {"type": "number"}]}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Overlap,
    say: |scene| {
        let (Scene { reader, writer, .. }, subject, such_as) = (scene, scene.subject(), scene.such_as());
        format!(
            "Producers on {writer} can send values for {subject} that match two branches of {reader}'s `oneOf`{such_as}. \
             Only one may match."
        )
    },
    fixes: &[use_any_of, use_writers_definition, use_readers_definition],
};

fn use_any_of(editor: &Editor) -> Option<Remedy> {
    let (reader, _, subject) = editor.words();
    editor.remedy(format!("Use `anyOf` for {subject}"), |it, issue| {
        let written = reader.schema[issue.reader].keyword("oneOf")?;
        it.reader.replace(written.span, format!("\"anyOf\": {}", reader.source.slice(written.value)));
        Some(())
    })
}

static CONDITION: Check = Check {
    rule: Rule {
        id: "json-schema/condition-unmet",
        explanation: "The reader requires more when a condition holds (`if` and `then`, or a dependency between \
                      properties), and the writer doesn't guarantee it. Registries don't look inside `if` and `then`.",
        remedy: "Add the condition to the writer first, and to the reader once the older messages are gone.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"card": {"type": "string"}, "expiry": {"type": "string"}}}"#,
            reader: r#"{"type": "object", "if": {"required": ["card"]}, "then": {"required": ["expiry"]}}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Condition,
    say: condition,
    fixes: &[
        make_always_optional,
        remove_condition,
        |editor| use_writers_keyword(editor).filter(|_| editor.issues[0].condition.is_none()),
        |editor| use_readers_keyword(editor).filter(|_| editor.issues[0].condition.is_none()),
    ],
};

fn condition(scene: &Scene) -> String {
    let (Scene { reader, writer, issue, .. }, subject) = (scene, scene.subject());
    let Some((id, word)) = issue.condition else { return rejected(scene) };
    if let Some(name) = issue.route.last().and_then(Step::name).filter(|_| id == issue.reader) {
        let triggers = list(scene.node().dependent_names.iter().filter(|it| it.1.contains(name)).map(|it| code(it.0)));
        return format!("In a message with {triggers}, {reader} requires {subject}, but {writer} can leave it out.");
    }
    let demand = match issue.keyword {
        "required" => format!("requires {subject}"),
        "false" => format!("forbids {subject}"),
        _ => format!("has {} for {subject}", scene.keywords().0),
    };
    format!("Depending on its {}, {reader} {demand}, and {writer} doesn't guarantee that.", code(word))
}

fn make_always_optional(editor: &Editor) -> Option<Remedy> {
    editor.remedy(format!("Make {} optional in every case", editor.subject), |it, issue| {
        issue.condition.filter(|it| issue.keyword == "required" && it.0 != issue.reader)?;
        name(issue).map(|name| it.reader.set_required(issue.reader, name, false))
    })
}

fn remove_condition(editor: &Editor) -> Option<Remedy> {
    let (_, word) = editor.issues[0].condition?;
    editor.remedy(format!("Remove {} from {}", code(word), editor.pair.reader.name), |it, issue| {
        let (id, word) = issue.condition?;
        let outcomes = ["then", "else"].into_iter().filter(|_| word == "if");
        outcomes.chain([word]).for_each(|word| it.reader.unset(id, word));
        Some(())
    })
}
