//! Values that look like real ones, so that an example reads like a real message.

use serde_json::Value;

use skew_format_kit::plausible::{self, DATES, EMAILS, MOMENTS, URLS, UUIDS};

use super::{Solver, State};
use crate::base::{Name, decimal::Decimal};

/// The third of a format, where there is one, is as unlike the others as the format allows.
const BY_FORMAT: &[(&str, &[&str])] = &[
    ("date-time", &[MOMENTS[0], MOMENTS[1], "2024-05-17T11:30:00.123456789+02:00"]),
    ("date", &DATES),
    ("time", &["09:30:00Z", "14:05:00Z", "11:30:00.123456789+02:00"]),
    ("duration", &["P3D", "PT15M", "P1Y2M3DT4H5M6S"]),
    ("period", &["2024-05-17T09:30:00Z/P3D"]),
    ("email", &[EMAILS[0], EMAILS[1], "Ada.Lin+orders_2024@mail.north-depot.example.org"]),
    ("hostname", &["example.com", "example.org", "mail-2.north-depot.example.org"]),
    ("ipv4", &["192.0.2.7", "192.0.2.8", "198.51.100.254"]),
    ("ipv6", &["2001:db8::1", "2001:db8::2", "2001:DB8:1111:2222:3333:4444:5555:6666"]),
    ("uuid", &[UUIDS[0], UUIDS[1], "3F2B8C1E-7A4D-1E9B-9C55-0D6F1A2B3C4D"]),
    ("uri", &[URLS[0], URLS[1], "urn:example:Order:1042"]),
    ("iri", &URLS),
    ("json-pointer", &["/a", "/b"]),
    ("relative-json-pointer", &["0/a", "0/b"]),
];

/// Between them they miss most patterns.
const VARIED_TEXTS: &[&str] = &["sample", "Example-12!", "12345", "ABC", "two words", "a/b: %{("];

impl Solver<'_> {
    /// What the writer's schema itself offers.
    pub(super) fn own_examples<'s>(&'s self, state: &'s State) -> impl Iterator<Item = &'s Value> {
        state.nodes.iter().flat_map(|&id| self.writer[id].examples.iter().chain(&self.writer[id].default))
    }

    fn property_name(&self, state: &State) -> Option<&Name> {
        state.nodes.iter().find_map(|&id| self.writer[id].property.as_ref()).map(|property| &property.0)
    }

    /// Values of the formats that the writer names here, in any branch. A producer keeps to its `format` whether or not
    /// a validator checks it.
    pub(super) fn formatted_texts<'s>(&'s self, state: &State) -> impl Iterator<Item = &'s str> {
        let nodes = state.nodes.iter().copied().chain(self.writer.about(state.nodes.clone()));
        let formats = nodes.filter_map(|id| self.writer[id].format.as_deref());
        let plain = formats.map(|format| format.trim_start_matches("idn-").trim_end_matches("-reference"));
        plain.filter_map(|format| BY_FORMAT.iter().find(|it| it.0 == format)).flat_map(|it| it.1.iter().copied())
    }

    /// The likeliest first.
    pub(super) fn texts<'s>(&'s self, state: &'s State) -> impl Iterator<Item = &'s str> {
        let by_name = self.property_name(state).map(|name| plausible::texts(name)[0]);
        let others = by_name.into_iter().chain(VARIED_TEXTS.iter().copied()).chain(BY_FORMAT.iter().map(|it| it.1[0]));
        let own = self.own_examples(state).filter_map(Value::as_str);
        own.chain(self.formatted_texts(state).take(1)).chain(others.map(|text| -> &'s str { text }))
    }

    /// Where to start looking for a number.
    pub(super) fn usual_number(&self, state: &State) -> Decimal {
        let own = self.own_examples(state).find_map(Value::as_number).map(Decimal::of);
        own.unwrap_or_else(|| {
            Decimal::new(self.property_name(state).map_or(1, |name| plausible::integer(name)).into(), 0)
        })
    }
}
