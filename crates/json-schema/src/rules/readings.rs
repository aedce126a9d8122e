//! What cannot be told, and what only some consumers mind.

use skew_model::{Example, Reading, Rule, text::code};

use super::Told;
use crate::{base::route::Step, solve::Doubt};

pub const UNPROVEN: Rule = Rule {
    id: "json-schema/unproven",
    explanation: "Skew could neither prove that the reader accepts all that the writer sends, nor find a message that \
                  it rejects. The finding names the keyword that stood in the way.",
    remedy: "Check this part by hand, try real messages, or keep the keyword the same in both versions.",
    example: Example {
        writer: r#"{"type": "string", "pattern": "^(?!ab)[a-z]+$"}"#,
        reader: r#"{"type": "string", "pattern": "^(?!abc)[a-z]+$"}"#,
        ..Example::PLAIN
    },
};

pub fn unproven(told: &Told) -> String {
    let Told { reader, writer, issue, .. } = told;
    let word = match issue.doubt {
        Some(Doubt::Keyword(word)) => word,
        _ => issue.keyword,
    };
    let obstacle = match (issue.doubt, word) {
        (_, "") => "the schemas branch too much or nest too deeply".into(),
        (Some(Doubt::Effort), _) => format!("under {}, the schemas branch too much or nest too deeply", code(word)),
        _ => format!("that depends on {}", code(word)),
    };
    format!(
        "Skew can neither prove nor disprove that {reader} accepts all that {writer} sends for {}: {obstacle}.",
        told.subject()
    )
}

pub const ABSENT: Rule = Rule {
    id: "json-schema/needed-property-absent",
    explanation: "A consumer needs an optional property that the writer does not have. The message is valid, and the \
                  value is simply never there.",
    remedy: "Keep sending the property until no consumer needs it.",
    example: Example {
        writer: r#"{"type": "object", "properties": {"plot": {"type": "string"}}}"#,
        reader: r#"{"type": "object", "properties": {"plot": {"type": "string"}, "crop": {"type": "string"}}}"#,
        reading: Reading::Path("crop"),
        ..Example::PLAIN
    },
};

pub fn absent(told: &Told) -> String {
    let Told { reader, writer, .. } = told;
    format!("{writer} does not have {}, so {reader} gets nothing for it, with no error.", told.subject())
}

pub const STRANGE: Rule = Rule {
    id: "json-schema/unknown-to-strict-reader",
    explanation: "The consumer rejects properties that it does not know, whatever its schema allows, as Jackson does \
                  by default and serde does with `deny_unknown_fields`.",
    remedy: "Deploy that consumer with the new property first, or make it ignore unknown ones.",
    example: Example {
        writer: r#"{"type": "object", "properties": {"plot": {"type": "string"}, "crop": {"type": "string"}}}"#,
        reader: r#"{"type": "object", "properties": {"plot": {"type": "string"}}}"#,
        reading: Reading::Strict,
        ..Example::PLAIN
    },
};

pub fn strange(told: &Told) -> String {
    let Told { reader, writer, issue, .. } = told;
    let sent = match issue.route.last() {
        Some(Step::Key(_)) => format!("further properties in {}", told.holder()),
        _ => told.subject(),
    };
    format!("{writer} can send {sent}, which a strict reader of {reader} does not know and rejects.")
}
