//! A property that is missing, or that should not be there.

use skew_model::{
    Example, Rule,
    text::{clip, code},
};

use super::Told;
use crate::{base::route::Step, schema::ROOT};

pub const MISSING: Rule = Rule {
    id: "json-schema/required-property-missing",
    explanation: "The reader requires a property that the writer may leave out, or does not have. A `default` does \
                  not help: validators do not fill it in, although Confluent's check assumes that they do.",
    remedy: "Keep the property optional in the reader until every message that it can meet has it.",
    example: Example {
        writer: r#"{"type": "object", "properties": {"crop": {"type": "string"}}}"#,
        reader: r#"{"type": "object", "properties": {"crop": {"type": "string"}}, "required": ["crop"]}"#,
        ..Example::PLAIN
    },
};

pub fn has_default(told: &Told) -> bool {
    let reader = told.pair.reader.schema;
    let own = told.issue.route.last().and_then(|step| reader.step(&reader.about([told.issue.reader]), step));
    reader.about(own.unwrap_or_default()).iter().any(|&id| reader[id].default.is_some())
}

pub fn missing(told: &Told) -> String {
    let (Told { reader, writer, issue, pair, .. }, subject) = (told, told.subject());
    let schema = pair.writer.schema;
    let declared =
        issue.writer.zip(issue.route.last()).is_some_and(|(id, step)| schema.step(&schema.about([id]), step).is_some());
    let in_another_branch = || issue.message.is_some() && schema.find(ROOT, &issue.path()).is_some();
    let declared = declared || in_another_branch();
    if schema.inferred {
        return format!(
            "Every {reader} sample has {subject}, so {reader} needs it, but {writer} {}.",
            if declared { "can leave it out" } else { "never sends it" }
        );
    }
    let aside = if has_default(told) { " Its default does not help: validators do not fill it in." } else { "" };
    format!(
        "{reader} requires {subject}, but {writer} {}.{aside}",
        if declared { "can leave it out" } else { "does not have it" }
    )
}

pub const FORBIDDEN: Rule = Rule {
    id: "json-schema/property-not-allowed",
    explanation: "The reader's object is closed (`additionalProperties: false`), so it rejects a message with any \
                  property that it does not list, even an optional one.",
    remedy: "List the property in the reader and deploy the readers first, or open the reader's object.",
    example: Example {
        writer: r#"{"type": "object", "properties": {"plot": {"type": "string"}, "crop": {"type": "string"}}}"#,
        reader: r#"{"type": "object", "properties": {"plot": {"type": "string"}}, "additionalProperties": false}"#,
        ..Example::PLAIN
    },
};

pub fn forbidden(told: &Told) -> String {
    let Told { reader, writer, issue, .. } = told;
    let sent = match issue.route.last() {
        Some(Step::Key(key)) => format!("further properties in {}, such as {}", told.holder(), code(clip(key, 60))),
        _ => told.subject(),
    };
    if told.node().property.is_some() {
        return format!("{writer} can send {sent}, which {reader} forbids.");
    }
    format!(
        "{writer} can send {sent}, but {reader}'s object is closed: it rejects any property that it does not list. \
         An open object would ignore it, so with closed ones the readers must learn of a property before it is sent."
    )
}

pub const NAME: Rule = Rule {
    id: "json-schema/property-name-rejected",
    explanation: "The writer can send a property whose name the reader's `propertyNames` rejects. Registries do not \
                  compare this keyword.",
    remedy: "Widen `propertyNames` so that it takes every name that the writer uses.",
    example: Example {
        writer: r#"{"type": "object", "properties": {"OrderId": {"type": "string"}}}"#,
        reader: r#"{"type": "object", "propertyNames": {"pattern": "^[a-z_]+$"}}"#,
        ..Example::PLAIN
    },
};

pub fn wrong_name(told: &Told) -> String {
    let Told { reader, writer, .. } = told;
    format!("{writer} can send a property in {} whose name {reader}'s {} rejects.", told.subject(), told.keywords().0)
}
