//! Unions and conditions.

use skew_model::{
    Example, Rule,
    text::{code, list},
};

use super::Told;
use crate::base::route::Step;

pub const NO_BRANCH: Rule = Rule {
    id: "json-schema/no-branch-fits",
    explanation: "The writer can send a value that fits none of the branches of the reader's `anyOf` or `oneOf`.",
    remedy: "Add the branch to the reader, and deploy the readers before anything sends it.",
    example: Example {
        writer: r#"{"oneOf": [{"const": "card"}, {"const": "bank"}, {"const": "cash"}]}"#,
        reader: r#"{"oneOf": [{"const": "card"}, {"const": "bank"}]}"#,
        ..Example::PLAIN
    },
};

pub fn no_branch(told: &Told) -> String {
    let Told { reader, writer, issue, .. } = told;
    format!(
        "No branch of {reader}'s {} fits some values that {writer} can send for {}{}.",
        code(issue.keyword),
        told.subject(),
        told.such_as()
    )
}

pub const OVERLAP: Rule = Rule {
    id: "json-schema/branches-overlap",
    explanation: "`oneOf` demands that exactly one branch fits, and a value of the writer's fits two. Registries take \
                  an added branch for a harmless one.",
    remedy: "Use `anyOf`, or tell the branches apart with a required `const` property.",
    example: Example {
        writer: r#"{"oneOf": [{"type": "integer"}, {"type": "string"}]}"#,
        reader: r#"{"oneOf": [{"type": "integer"}, {"type": "string"}, {"type": "number"}]}"#,
        ..Example::PLAIN
    },
};

pub fn overlap(told: &Told) -> String {
    let Told { reader, writer, .. } = told;
    format!(
        "Two branches of {reader}'s `oneOf` fit some values that {writer} can send for {}{}, and only one may.",
        told.subject(),
        told.such_as()
    )
}

pub const CONDITION: Rule = Rule {
    id: "json-schema/condition-unmet",
    explanation: "The reader asks for more when a condition holds (`if` and `then`, or a dependency between \
                  properties), and the writer does not promise it. Registries do not look inside `if` and `then`.",
    remedy: "Give the writer the same condition first, and add it to the reader once the older data is gone.",
    example: Example {
        writer: r#"{"type": "object", "properties": {"card": {"type": "string"}, "expiry": {"type": "string"}}}"#,
        reader: r#"{"type": "object", "if": {"required": ["card"]}, "then": {"required": ["expiry"]}}"#,
        ..Example::PLAIN
    },
};

pub fn condition(told: &Told) -> String {
    let Told { reader, writer, issue, .. } = told;
    let Some((id, word)) = issue.condition else { return super::values::rejected(told) };
    let needed = issue.route.last().and_then(Step::name).filter(|_| id == issue.reader);
    if let Some(name) = needed {
        let triggers = told.node().dependent_names.iter().filter(|it| it.1.contains(name)).map(|it| code(it.0));
        return format!(
            "{reader} requires {} beside {}, but {writer} can leave it out.",
            told.subject(),
            list(triggers)
        );
    }
    let demand = match issue.keyword {
        "required" => format!("requires {}", told.subject()),
        "false" => format!("forbids {}", told.subject()),
        _ => format!("has {} for {}", told.keywords().0, told.subject()),
    };
    format!("Depending on its {}, {reader} {demand}, and {writer} does not promise that.", code(word))
}
