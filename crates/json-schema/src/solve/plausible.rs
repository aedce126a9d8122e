//! Values that look like real ones, so that a witness reads like a message.

use serde_json::Value;

use super::{Solver, State};
use crate::base::{Name, decimal::Decimal};

const BY_FORMAT: &[(&str, &str)] = &[
    ("date-time", "2026-03-01T08:00:00Z"),
    ("date", "2026-03-01"),
    ("time", "08:00:00Z"),
    ("duration", "P3D"),
    ("period", "2026-03-01T08:00:00Z/P3D"),
    ("email", "ada@example.com"),
    ("hostname", "example.com"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
    ("uuid", "3f2b8c1e-7a4d-4e9b-9c55-0d6f1a2b3c4d"),
    ("uri", "https://example.com/a"),
    ("iri", "https://example.com/a"),
    ("json-pointer", "/a"),
    ("relative-json-pointer", "0/a"),
];

/// By the last word of the property's name.
const BY_NAME: &[(&str, &str)] = &[
    ("id", "A-1001"),
    ("sku", "SKU-42"),
    ("name", "Ada"),
    ("email", "ada@example.com"),
    ("url", "https://example.com/a"),
    ("at", "2026-03-01T08:00:00Z"),
    ("time", "2026-03-01T08:00:00Z"),
    ("timestamp", "2026-03-01T08:00:00Z"),
    ("date", "2026-03-01"),
    ("currency", "EUR"),
    ("country", "DE"),
    ("locale", "en-GB"),
    ("city", "Lisbon"),
    ("status", "open"),
    ("code", "A1"),
];

const ANY_TEXT: &[&str] = &["example", "Example-12!", "12345", "ABC", "two words", "a/b: %{("];

fn last_word(name: &str) -> String {
    let boundary =
        name.as_bytes().windows(2).rposition(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    name[boundary.map_or(0, |at| at + 1)..].rsplit(['_', '-', '.']).next().unwrap_or_default().to_ascii_lowercase()
}

impl Solver<'_> {
    /// What the writer's schema itself offers.
    pub(super) fn own_examples<'s>(&'s self, state: &'s State) -> impl Iterator<Item = &'s Value> {
        state.nodes.iter().flat_map(|&id| self.writer[id].examples.iter().chain(&self.writer[id].default))
    }

    fn property_name(&self, state: &State) -> Option<&Name> {
        state.nodes.iter().find_map(|&id| self.writer[id].property.as_ref()).map(|property| &property.0)
    }

    /// The likeliest first.
    pub(super) fn texts<'s>(&'s self, state: &'s State) -> impl Iterator<Item = &'s str> {
        let formats = state.nodes.iter().filter_map(|&id| self.writer[id].format.as_deref());
        let plain = formats.map(|format| format.trim_start_matches("idn-").trim_end_matches("-reference"));
        let by_format = plain.filter_map(|format| BY_FORMAT.iter().find(|it| it.0 == format));
        let word = self.property_name(state).map(|name| last_word(name));
        let by_name = BY_NAME.iter().filter(move |it| word.as_deref() == Some(it.0));
        let tabled = by_format
            .chain(by_name)
            .map(|it| it.1)
            .chain(ANY_TEXT.iter().copied())
            .chain(BY_FORMAT.iter().map(|it| it.1));
        self.own_examples(state).filter_map(Value::as_str).chain(tabled.map(|text| -> &'s str { text }))
    }

    /// Where to start looking for a number.
    pub(super) fn usual_number(&self, state: &State) -> Decimal {
        let own = self.own_examples(state).find_map(Value::as_number).map(Decimal::of);
        own.unwrap_or(Decimal::count(if self.property_name(state).is_some() { 12 } else { 1 }))
    }
}
