//! The rules for sample events. An inferred shape has only types and required properties, so there are few.

use skew_model::{Example, Reading, Rule};

use crate::analysis::Cause;

const TYPE: Rule = Rule {
    id: "json-sample/type-mismatch",
    explanation: "The writer's samples hold a type of value that the reader's never do, so code written for the \
                  reader's events is not ready for it.",
    remedy: "Put the new type in a new field beside the old one. If the reader does handle it, add a sample that shows it.",
    example: Example { writer: r#"{"plan": {"code": "team"}}"#, reader: r#"{"plan": "team"}"#, ..Example::PLAIN },
};

const MISSING: Rule = Rule {
    id: "json-sample/field-missing",
    explanation: "A field that is in every one of the reader's samples is taken as required, and the writer's events \
                  do not always have it.",
    remedy: "Keep sending the field. If the reader can do without it, add a sample that lacks it.",
    example: Example { writer: r#"{"id": "S-2"}"#, reader: r#"{"id": "S-2", "plan": "team"}"#, ..Example::PLAIN },
};

const ABSENT: Rule = Rule {
    id: "json-sample/needed-field-absent",
    explanation: "A consumer needs an optional field that none of the writer's samples has. Nothing fails, and the \
                  value is never there.",
    remedy: "Keep sending the field until no consumer needs it.",
    example: Example {
        writer: r#"{"id": "S-2"}"#,
        reader: r#"[{"id": "S-2", "coupon": "SPRING"}, {"id": "S-3"}]"#,
        reading: Reading::Path("coupon"),
        ..Example::PLAIN
    },
};

const STRANGE: Rule = Rule {
    id: "json-sample/unknown-to-strict-reader",
    explanation: "The consumer rejects fields that it does not know, and the writer sends one that is in none of the \
                  reader's samples.",
    remedy: "Deploy that consumer with the new field first, or make it ignore unknown ones.",
    example: Example {
        writer: r#"{"id": "S-2", "plan": "team"}"#,
        reader: r#"{"id": "S-2"}"#,
        reading: Reading::Strict,
        ..Example::PLAIN
    },
};

pub fn all() -> Vec<&'static Rule> {
    vec![&TYPE, &MISSING, &ABSENT, &STRANGE]
}

pub fn rule(cause: Cause) -> &'static Rule {
    match cause {
        Cause::Missing => &MISSING,
        Cause::Absent => &ABSENT,
        Cause::Strange => &STRANGE,
        _ => &TYPE,
    }
}
