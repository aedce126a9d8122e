//! What the model's source does not show.

use serde::Serialize;
use skew_model::{Cleanup, Client, Decodes, Encoding, FormatId, Mode, Policy, Registry, ServiceRole};

/// The values of an enum that spells itself in code, as JSON strings.
pub fn of(name: &str) -> Option<Vec<String>> {
    fn spelled(values: impl IntoIterator<Item = impl Serialize>) -> Option<Vec<String>> {
        Some(values.into_iter().map(|value| serde_json::to_string(&value).expect("a word")).collect())
    }
    match name {
        "Cleanup" => spelled(Cleanup::ALL),
        "Client" => spelled(Client::all()),
        "CommonMode" => spelled(Mode::SEVEN),
        "Decodes" => spelled(Decodes::ALL),
        "Encoding" => spelled(Encoding::ALL),
        "FormatId" => spelled(FormatId::ALL),
        "Mode" => spelled(Mode::SEVEN.into_iter().chain([Mode::Disabled])),
        "Policy" => spelled(Policy::ALL),
        "Registry" => spelled(Registry::ALL),
        "ServiceRole" => spelled(ServiceRole::ALL),
        _ => None,
    }
}

/// A type's name in TypeScript.
pub fn released_name(name: &str) -> &str {
    if name == "FormatId" { "Format" } else { name }
}

/// Whether a field that has a default may be left out. In an answer it is always there.
pub fn is_input(name: &str) -> bool {
    matches!(name, "Review" | "Version" | "Answers" | "Service")
}

/// Whether a field is only ever set in the page's own answers.
pub fn is_for_the_page(name: &str, field: &str) -> bool {
    (name, field) == ("Report", "pending")
}

/// For a field that has fewer values than its Rust type: its TypeScript type, and a type that this names.
pub fn narrower_type(name: &str, field: &str) -> Option<(&'static str, Option<&'static str>)> {
    match (name, field) {
        ("Review", "skew") => Some(("1", None)),
        ("Report" | "Transition", "modes") => Some(("Record<CommonMode, boolean | null>", Some("CommonMode"))),
        _ => None,
    }
}
