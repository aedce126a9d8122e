//! Aliases that do not do what their author meant. The registry matches by alias field by field, but the decoder
//! renames the writer's whole schema first, so the two disagree.

use skew_model::{Example, Rule, text::code};

use super::{Check, Scene, Scope, order};
use crate::{issue::within, parse::link::repeated_branch};

const PRICE: &str = order!(r#"{"name": "price", "type": "long"}"#);
const PRICE_AND_AMOUNT: &str = order!(r#"{"name": "price", "type": "long"}"#, r#"{"name": "amount", "type": "long"}"#);
const AMOUNT_FOR_PRICE: &str = order!(r#"{"name": "amount", "type": "long", "aliases": ["price"]}"#);

pub static AMBIGUOUS_ALIAS: Check = Check {
    rule: Rule {
        id: "avro/ambiguous-alias",
        explanation: "A reader's field matches more than one of the writer's, by its name and aliases, or lists its \
            own name as an alias. Java's checker throws, and Confluent reports that as incompatible.",
        remedy: "Remove the alias.",
        example: Example { writer: PRICE_AND_AMOUNT, reader: AMOUNT_FOR_PRICE, ..Example::PLAIN },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (Scene { r, w, .. }, subject, rival) = (scene, scene.subject(), scene.source_name());
        if scene.field().zip(scene.source()).is_some_and(|(field, source)| field.name == source.declared) {
            format!("{r} lists {subject} as an alias of itself, which makes the registry's check throw.")
        } else {
            format!(
                "{r}'s {subject} matches more than one field of {w}, with its alias {rival}. The registry's check throws."
            )
        }
    },
};

pub static ALIAS_COLLISION: Check = Check {
    rule: Rule {
        id: "avro/alias-collision",
        explanation: "The reader's aliases give two of the writer's fields, or two branches of one of its unions, the \
            same name. Java cannot set up a reader, so every message fails.",
        remedy: "Remove the alias for as long as data with both is read.",
        example: Example { writer: PRICE_AND_AMOUNT, reader: AMOUNT_FOR_PRICE, ..Example::PLAIN },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (parts, name) = match scene.source() {
            Some(field) => ("fields", &*field.name),
            None => ("branches", repeated_branch(&scene.writer.graph.types, &scene.writer).map_or("", |it| it.label())),
        };
        let (Scene { r, w, .. }, within) = (scene, within(&scene.place.path));
        format!(
            "{r}'s aliases give two {parts} of {w}{within} the name {}, so Java can read no message at all.",
            code(name)
        )
    },
};

pub static ALIAS_BREAKS_DEFAULT: Check = Check {
    rule: Rule {
        id: "avro/alias-breaks-default",
        explanation: "If the reader has any alias, Java rebuilds the writer's schema and checks its defaults. That \
            fails on a default that was never valid, on a record default that still uses a renamed field's old \
            name, and on a default that holds a record inside itself. Every message then fails.",
        remedy: "Do without aliases while this writer's data is read, or add a new field beside the old one.",
        example: Example {
            writer: order!(r#"{"name": "price", "type": "long", "default": null}"#),
            reader: AMOUNT_FOR_PRICE,
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (Scene { r, w, .. }, subject) = (scene, scene.subject());
        let is_record =
            scene.source().is_some_and(|it| it.default.as_ref().is_some_and(|it| it.is_object() || it.is_array()));
        let fault = if is_record { "does not pass" } else { "does not fit its type" };
        format!(
            "{r} has aliases, so Java checks {w}'s schema again, and the default of {subject} {fault}. No message can be read."
        )
    },
};

pub static ALIAS_DIVERTS: Check = Check {
    rule: Rule {
        id: "avro/alias-takes-field",
        explanation: "An alias renames a writer's field that another of the reader's fields also wants. The decoder \
            gives the value to only one of them; the other gets its default, or fails.",
        remedy: "Remove the alias while the reader has both fields.",
        example: Example {
            writer: PRICE,
            reader: order!(
                r#"{"name": "price", "type": "long", "default": 0}"#,
                r#"{"name": "amount", "type": "long", "aliases": ["price"]}"#
            ),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (Scene { r, w, .. }, taker) = (scene, code(scene.source().map_or("", |field| &field.name)));
        format!("An alias in {r} hands {w}'s {} to {taker}, so {}.", scene.source_name(), left_empty(scene))
    },
};

pub static ALIAS_IGNORED: Check = Check {
    rule: Rule {
        id: "avro/alias-ignored",
        explanation: "Java applies a field's aliases only to a writer's record with the same full name, or one that \
            the reader's record has as an alias. After a move to another namespace, they silently stop working.",
        remedy: "Add the writer's full record name to the reader's `aliases`.",
        example: Example {
            writer: r#"{"type": "record", "name": "shop.Order", "fields": [{"name": "price", "type": "long"}]}"#,
            reader: AMOUNT_FOR_PRICE,
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (Scene { r, w, .. }, alias) = (scene, scene.source_name());
        let (written, wanted) = (code(scene.writer.label()), code(scene.reader.label()));
        format!(
            "{r}'s alias {alias} does not apply, because {w}'s record is {written} and not {wanted}, so {}.",
            left_empty(scene)
        )
    },
};

fn left_empty(scene: &Scene) -> String {
    let has_default = scene.field().is_some_and(|field| field.default.is_some());
    format!(
        "{} {}",
        scene.subject(),
        if has_default { "gets its default instead" } else { "gets nothing and has no default" }
    )
}
