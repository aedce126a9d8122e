//! Which differences between two outlines the rules judge. Anything else needs review.

use skew_model::{
    Edit, Field, Scrutiny, Settings,
    text::{clip, code},
};

use super::{
    Keyword, definitions, ignored,
    outline::{DECLARATIONS, IGNORED, OF_ELEMENTS},
};
use crate::validator::Formats;

/// How the names of Kafka Connect's and Debezium's logical types start.
const CONNECT_TYPES: [&str; 2] = ["org.apache.kafka.connect.data.", "io.debezium."];

pub fn scrutiny(edit: Edit, settings: &Settings) -> Scrutiny {
    let field = match edit {
        Edit::Added(field) | Edit::Removed(field) => field,
        Edit::Renamed { new, .. } | Edit::Retyped { new, .. } | Edit::Members { new, .. } | Edit::Trait { new, .. } => {
            new
        }
        _ => return Scrutiny::Unjudged,
    };
    match (field.kind.as_str(), edit) {
        (definitions::UNUSED, _) => Scrutiny::NotFollowed,
        (definitions::UNCHECKED, Edit::Added(_)) => Scrutiny::Judged,
        (definitions::UNCHECKED, _) => Scrutiny::Question(
            "This file holds only definitions, so Skew hasn't checked this one. Pick it with `message` to check it."
                .into(),
        ),
        (_, Edit::Trait { name, old, new }) => of_trait(name, [old, new], settings),
        // The solver compares the properties, types and values themselves.
        _ => Scrutiny::Judged,
    }
}

fn of_trait(name: &str, [old, new]: [&Field; 2], settings: &Settings) -> Scrutiny {
    let word = name.strip_prefix(OF_ELEMENTS).unwrap_or(name);
    let question = |sentence: &str| Scrutiny::Question(sentence.into());
    if let Some(key) = word.strip_prefix(IGNORED) {
        let key_text = code(clip(key, 60));
        let sentence = format!("Validators ignore {key_text} here, so Skew can't tell whether this change matters.");
        let is_judged = ignored::is_harmless(key) || counts_only_in(name, new, old) || counts_only_in(name, old, new);
        return if is_judged { Scrutiny::Judged } else { question(&sentence) };
    }
    let values = || [old, new].into_iter().filter_map(|it| it.trait_value(name)).flat_map(|it| it.split(", "));
    let is_set = |field: &Field| field.trait_value(name).is_some_and(|it| it.contains("true"));
    let is_limited = |field: &Field| field.trait_value(name).is_some_and(|it| !it.starts_with("true"));
    let is_null_anyway = word == name && new.kind.contains("null");
    match word {
        "format" if !settings.enforce_format => question(
            "The `format` changed. Skew doesn't enforce it unless you set `enforce_format`, but a consumer that \
             validates or parses the value may fail.",
        ),
        "format" if !values().all(|it| Formats::knows(it.trim_matches('"'))) => {
            question("Skew doesn't know this `format`. Check that consumers can still parse the value.")
        }
        // Where it counts, the type changes with it.
        "nullable" if is_set(old) != is_set(new) && old.kind == new.kind && !is_null_anyway => {
            question("Tools disagree on what `nullable` means here. Check whether `null` is sent.")
        }
        "contentEncoding" | "contentMediaType" | "connect.type" => {
            question("Validators don't check how a value is encoded. Check that consumers can still decode it.")
        }
        "readOnly" | "writeOnly" => {
            question("This may change which messages hold the property. No validator checks it.")
        }
        "title" if values().any(|it| CONNECT_TYPES.iter().any(|start| it.trim_matches('"').starts_with(start))) => {
            question(
                "Kafka Connect writes a value's logical type in `title`. Skew can't tell whether stored values mean the same \
             under the new one.",
            )
        }
        "default"
            if old.kind.starts_with("optional ") && [old, new].iter().all(|it| it.trait_value(name).is_some()) =>
        {
            question(
                "A message may leave this property out. A consumer that fills in defaults now reads another value.",
            )
        }
        "additionalProperties"
            if !settings.undeclared_properties && old.trait_value(name) == Some("true") && is_limited(new) =>
        {
            question(
                "The old version expressly allowed other properties. If a producer sends one, it may now be rejected.",
            )
        }
        "title" | "default" | "examples" | "deprecated" | "nullable" | DECLARATIONS => Scrutiny::Judged,
        _ if Keyword::named(word).is_some_and(Keyword::asserts) => Scrutiny::Judged,
        _ => Scrutiny::Unjudged,
    }
}

/// Whether a keyword that `other` ignores is in force in `one`, as under another draft. Then the solver has compared it.
fn counts_only_in(ignored: &str, one: &Field, other: &Field) -> bool {
    let enforced = ignored.replacen(IGNORED, "", 1);
    one.trait_value(ignored).is_none()
        && other.trait_value(&enforced).is_none()
        && other.trait_value(ignored) == one.trait_value(&enforced)
}
