//! All that an outline's entry says besides its type, and which of it Skew can vouch for.

use serde_json::Value;
use skew_model::{Edit, Field as Entry, Scrutiny, text::code};

use crate::schema::{LOGICAL_KEYS, Props, Ty, connect, spelling::sorted};

pub const NAMESPACE: &str = "namespace";
pub const TYPE_ALIASES: &str = "type aliases";
pub const TYPE_DOC: &str = "type doc";
pub const SIZE: &str = "size";
pub const ERROR: &str = "error record";

/// What the specification defines, and the rules therefore judge.
const JUDGED: [&str; 8] =
    [Entry::DEFAULT, Entry::ALIASES, NAMESPACE, TYPE_ALIASES, TYPE_DOC, Entry::ENUM_DEFAULT, SIZE, ERROR];

/// Attributes that change neither the bytes nor what they mean.
const HARMLESS: [&str; 12] = [
    "order",
    "avro.java.string",
    "javaAnnotation",
    "description",
    "example",
    "examples",
    "deprecated",
    "symbolDocs",
    "connect.version",
    "connect.doc",
    "connect.default",
    "connect.index",
];

/// Attributes that name a type which only some programs know.
const CUSTOM_TYPES: [&str; 6] =
    ["logicalType", connect::NAME, "connect.type", "java-class", "java-key-class", "java-element-class"];

/// Whether a trait is `known`, of the entry itself or of one of its union's named branches.
fn is_called(name: &str, known: &str) -> bool {
    name.strip_suffix(known).is_some_and(|branch| branch.is_empty() || branch.ends_with(' '))
}

fn is_among(name: &str, table: &[&str]) -> bool {
    table.iter().any(|known| is_called(name, known))
}

pub fn scrutiny(edit: Edit) -> Scrutiny {
    match edit {
        Edit::Added(_) | Edit::Removed(_) | Edit::Renamed { .. } | Edit::Retyped { .. } | Edit::Members { .. } => {
            Scrutiny::Judged
        }
        Edit::Trait { name, .. } if is_among(name, &JUDGED) || is_among(name, &HARMLESS) => Scrutiny::Judged,
        Edit::Trait { name, old, new } if is_among(name, &CUSTOM_TYPES) => {
            let shown = |entry: &Entry| entry.trait_value(name).map_or("none".into(), code);
            Scrutiny::Question(format!(
                "The custom type in {} changed from {} to {}. Skew can't tell whether stored values mean the same.",
                code(name),
                shown(old),
                shown(new)
            ))
        }
        _ => Scrutiny::Unjudged,
    }
}

/// A field and each type in it can have the same attribute, and none may hide another.
pub fn add(entry: &mut Entry, name: String, value: String) {
    match entry.traits.iter_mut().find(|(known, _)| *known == name) {
        Some((_, earlier)) => *earlier = format!("{earlier}; {value}"),
        None => entry.traits.push((name, value)),
    }
}

/// Adds the attributes that Avro doesn't interpret. Those of `ty` that its `kind` already shows are left out.
pub fn add_attributes(entry: &mut Entry, prefix: &str, props: &Props, ty: Option<Ty>) {
    let logical = ty.and_then(|ty| ty.logical);
    let is_standard = logical.is_some() && ty.is_some_and(|ty| !ty.is_connect_only);
    let connect_agrees = logical.is_some() && ty.and_then(|ty| connect::meaning(&ty.kind, props)) == logical;
    let repeats_name = |value: &Value| ty.is_some_and(|ty| ty.name.is_some() && value == ty.declared_label());
    let mut add = |key: &str, value: &Value| {
        let suffix = if is_among(key, &JUDGED) { " attribute" } else { "" };
        add(entry, format!("{prefix}{key}{suffix}"), value.as_str().map_or_else(|| sorted(value), str::to_owned));
    };
    for (key, value) in props {
        match (key.as_str(), value) {
            (key, _) if is_standard && LOGICAL_KEYS.contains(&key) => {}
            // Java uses strings anyway.
            ("java-class" | "java-key-class", Value::String(class)) if class == "java.lang.String" => {}
            (connect::NAME, _) if connect_agrees || repeats_name(value) => {}
            (connect::PARAMETERS, Value::Object(parameters)) => {
                let is_shown = |name: &str| connect_agrees && [connect::SCALE, connect::PRECISION].contains(&name);
                for (name, value) in parameters.iter().filter(|(name, _)| !is_shown(name)) {
                    add(&format!("{key}.{name}"), value);
                }
            }
            _ => add(key, value),
        }
    }
}
