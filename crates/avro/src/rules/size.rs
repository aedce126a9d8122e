//! What is too large to follow.

use skew_model::{Example, Rule};

use super::{Check, Scope, order};

pub static TOO_LARGE: Check = Check {
    rule: Rule {
        id: "avro/too-large",
        explanation: "A default is enormous, as it can get through the defaults of nested records, or the two schemas' \
            cycles lead to more pairs of types than Skew compares. Java may well run out of stack or memory on it.",
        remedy: "Make the field optional, with a default of null.",
        example: Example {
            writer: order!(r#"{"name": "id", "type": "string"}"#),
            reader: order!(
                r#"{"name": "id", "type": "string"}"#,
                r#"{"name": "scan", "type": {"type": "fixed", "name": "Scan", "size": 100000000}, "default": ""}"#
            ),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| match scene.field() {
        Some(_) => format!("{}'s default for {} expands too far for Skew to build it.", scene.r, scene.subject()),
        None => format!("{} and {} lead to more pairs of types than Skew compares.", scene.r, scene.w),
    },
};
