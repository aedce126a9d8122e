//! Schemas that are beyond a library, or beyond Skew.

use skew_model::{Example, Role, Rule};

use super::{Check, Scope, fields, order, read_by};

pub static CHECKS: &[&Check] = &[&SCHEMA_REJECTED, &TOO_LARGE];

const ID: &str = order!(r#"{"name": "id", "type": "string"}"#);

pub static SCHEMA_REJECTED: Check = Check {
    rule: Rule {
        id: "avro/schema-rejected",
        explanation: "The consumer's library is stricter than Java, and can't load the reader's schema or the writer's. \
            Every message fails. The usual causes are a default that is not for a union's first branch, and a name \
            that is used before its definition.",
        remedy: "Put the default's type first in its union, and define each type where it is first used.",
        example: Example {
            writer: ID,
            reader: order!(
                r#"{"name": "id", "type": "string"}"#,
                r#"{"name": "note", "type": ["string", "null"], "default": null}"#
            ),
            ..read_by!(Avsc)
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let Some((role, found)) = scene.resolver.rejected else { return String::new() };
        let (version, library) = (if role == Role::Reader { scene.r } else { scene.w }, scene.library.name);
        let quirk = found.quirk.phrase();
        let place = if scene.path.is_empty() { String::new() } else { format!(" at {}", scene.subject()) };
        format!("No message can be read, because {library} can't load {version}{place}: it has {quirk}.")
    },
    fixes: &[fields::make_optional, fields::add_default],
};

pub static TOO_LARGE: Check = Check {
    rule: Rule {
        id: "avro/too-large",
        explanation: "Skew stopped before it had an answer. Either a default is enormous, which nested record defaults \
            can cause, or two recursive schemas have too many combinations of types. A real decoder may run out of \
            memory on it.",
        remedy: "Make the field optional, with a default of null.",
        example: Example {
            writer: ID,
            reader: order!(
                r#"{"name": "id", "type": "string"}"#,
                r#"{"name": "scan", "type": {"type": "fixed", "name": "Scan", "size": 100000000}, "default": ""}"#
            ),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| match scene.field() {
        Some(_) => format!("The default of {} in {} is too large for Skew to check.", scene.subject(), scene.r),
        None => format!("Skew can't compare {} with {}: they have too many combinations of types.", scene.r, scene.w),
    },
    fixes: &[fields::add_default, fields::make_optional, fields::keep_writing],
};
