//! Defaults that a registry counts on and Java's decoder cannot use.

use skew_model::{Example, Rule, Wire};

use super::{Check, Scope, order, size};
use crate::schema::{
    Field,
    defaults::{Defaults, Fallback, Trouble},
};

pub static UNUSABLE_DEFAULT: Check = Check {
    rule: Rule {
        id: "avro/unusable-default",
        explanation: "The registry sees that the field has a default, but Java cannot build it. It may not be a \
            symbol of the enum, or not fit the type. In a union, Java tries it on the first record, enum, array or \
            map, whichever branch it was meant for; and the default reader of Java 1.12.1 fails on an empty array there.",
        remedy: "Put `\"null\"` first in the union and default to null, or use a value that fits the first branch.",
        example: Example {
            writer: order!(r#"{"name": "id", "type": "string"}"#),
            reader: order!(
                r#"{"name": "id", "type": "string"}"#,
                r#"{"name": "size", "type": {"type": "enum", "name": "Size", "symbols": ["S", "L"]}, "default": "M"}"#
            ),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let reason = scene.field().map(|field| reason(field, &mut Defaults::new(&scene.reader.graph.types)));
        let reason = reason.unwrap_or_default();
        format!("{} needs its default for {} to read {}, and {reason}.", scene.r, scene.subject(), scene.w)
    },
};

/// Why the default is of no use, as a clause.
pub fn reason(field: &Field, defaults: &mut Defaults) -> String {
    match defaults.value(field) {
        Err(Trouble::Unusable(why)) => format!("Java cannot build that default: {why}"),
        Err(Trouble::TooLarge) => "that default is too large to build".into(),
        Ok(_) => "the default reader of Java 1.12.1 throws on a union that defaults to an empty array".into(),
    }
}

pub fn trouble(field: &Field) -> Option<(&'static Check, Wire)> {
    match field.fallback {
        Fallback::None | Fallback::Usable => None,
        Fallback::Unusable | Fallback::EmptyArrayInUnion => Some((&UNUSABLE_DEFAULT, Wire::Fails)),
        Fallback::TooLarge => Some((&size::TOO_LARGE, Wire::Unknown)),
    }
}
