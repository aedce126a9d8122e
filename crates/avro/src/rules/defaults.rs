//! Defaults that a registry counts on and a decoder can't use.

use skew_model::{Example, Rule, Wire};

use super::{Check, Scope, fields, limits, order, read_by};
use crate::{
    clients::{DefaultUse, Library},
    schema::{
        Field, Graph,
        defaults::{DefaultError, Defaults, Fallback},
    },
};

pub static CHECKS: &[&Check] = &[&UNUSABLE_DEFAULT, &DEFAULT_MISREAD];

const ID: &str = order!(r#"{"name": "id", "type": "string"}"#);

pub static UNUSABLE_DEFAULT: Check = Check {
    rule: Rule {
        id: "avro/unusable-default",
        explanation: "The registry sees that the field has a default, but the consumer's library can't use it. It may \
            not be a symbol of the enum, or not fit the type. Most libraries expect a union's default to be for its \
            first branch. Java 1.12.1 also fails on a union whose default is an empty array.",
        remedy: "Put `\"null\"` first in the union and make null the default, or use a value that fits the first branch.",
        example: Example {
            writer: ID,
            reader: order!(
                r#"{"name": "id", "type": "string"}"#,
                r#"{"name": "size", "type": {"type": "enum", "name": "Size", "symbols": ["S", "L"]}, "default": "M"}"#
            ),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let reason = scene.field().map(|field| reason(scene.library, scene.reader.graph, field)).unwrap_or_default();
        format!("To read {} data, {} needs the default of {}, but {reason}.", scene.w, scene.r, scene.subject())
    },
    fixes: &[fields::add_default, fields::make_optional, fields::keep_writing],
};

pub static DEFAULT_MISREAD: Check = Check {
    rule: Rule {
        id: "avro/default-misread",
        explanation: "The consumer's library fills in another value than the default that the schema gives. It may \
            encode bytes as UTF-8, give a timestamp as a number, or use null for every union that starts with null.",
        remedy: "Make the field optional, with a default of null.",
        example: Example {
            writer: ID,
            reader: order!(
                r#"{"name": "id", "type": "string"}"#,
                r#"{"name": "retries", "type": ["null", "int"], "default": 3}"#
            ),
            ..read_by!(Rust)
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let quirk = scene.field().into_iter().flat_map(|it| &it.quirks).find(|&&it| scene.library.misreads_default(it));
        let (library, quirk) = (scene.library.name, quirk.map_or("it", |it| it.phrase()));
        format!(
            "To read {} data, {} needs the default of {}, but {library} misreads {quirk}.",
            scene.w,
            scene.r,
            scene.subject()
        )
    },
    fixes: &[fields::make_optional, fields::add_default, fields::keep_writing],
};

/// Why the default is of no use, as a clause.
pub fn reason(library: &'static Library, graph: &Graph, field: &Field) -> String {
    if let DefaultUse::OnDemand { fails_on, .. } = library.defaults
        && let Some(quirk) = field.quirks.iter().find(|it| fails_on.contains(it) || library.rejects.contains(it))
    {
        return format!("{} fails on {}", library.name, quirk.phrase());
    }
    match Defaults::of(library, &graph.types).value(field) {
        Err(DefaultError::Unusable(why)) => format!("{} can't use it: {why}", library.name),
        Err(DefaultError::TooLarge) => "it is too large to build".into(),
        Ok(_) => "Java 1.12.1 fails on a union whose default is an empty array".into(),
    }
}

/// For a field that the writer lacks.
pub fn check(fallback: Fallback) -> Option<(&'static Check, Wire)> {
    match fallback {
        Fallback::None | Fallback::Usable => None,
        Fallback::Misread => Some((&DEFAULT_MISREAD, Wire::Misreads)),
        Fallback::Unusable | Fallback::EmptyArrayInUnion => Some((&UNUSABLE_DEFAULT, Wire::Fails)),
        Fallback::TooLarge => Some((&limits::TOO_LARGE, Wire::Unknown)),
    }
}
