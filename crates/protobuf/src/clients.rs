//! How each runtime decodes binary messages, where they differ. `tests/clients/protobuf` runs the real ones.

use skew_model::{Client, Encoding, Settings};

pub(crate) struct Runtime {
    pub client: Client,
    /// Otherwise the value is skipped as an unknown field.
    pub fails_on_wrong_wire_type: bool,
    /// Otherwise a number that a closed enum lacks is skipped as an unknown field.
    pub keeps_unknown_enum_numbers: bool,
    /// Otherwise the field reads as its default.
    pub checks_required_fields: bool,
    /// Otherwise only strings that are declared with that check, as in proto3.
    pub checks_all_strings_for_utf8: bool,
    /// Otherwise only the unknown part of the map's entry is skipped.
    pub drops_entries_with_unknown_parts: bool,
}

/// Google's own, and the default.
pub(crate) const PYTHON: Runtime = Runtime {
    client: Client::PythonProtobuf,
    fails_on_wrong_wire_type: false,
    keeps_unknown_enum_numbers: false,
    checks_required_fields: true,
    checks_all_strings_for_utf8: false,
    drops_entries_with_unknown_parts: true,
};

pub(crate) const ALL: &[Runtime] = &[
    PYTHON,
    Runtime {
        client: Client::Prost,
        fails_on_wrong_wire_type: true,
        keeps_unknown_enum_numbers: true,
        checks_required_fields: false,
        checks_all_strings_for_utf8: true,
        drops_entries_with_unknown_parts: false,
    },
    Runtime { client: Client::Protobufjs, drops_entries_with_unknown_parts: false, ..PYTHON },
];

/// JSON is read as the specification says, whatever the runtime.
pub(crate) fn of(settings: &Settings) -> &'static Runtime {
    let client = settings.client.filter(|_| settings.encoding == Encoding::Binary);
    ALL.iter().find(|it| Some(it.client) == client).unwrap_or(&PYTHON)
}

#[cfg(test)]
mod tests {
    use skew_model::FormatId;

    use super::*;

    #[test]
    fn every_client_has_a_row() {
        assert!(ALL.iter().map(|it| it.client).eq(Client::of(FormatId::Protobuf)));
    }

    #[test]
    fn the_manual_shows_this_table() {
        type Behaviour = (&'static str, fn(&Runtime) -> bool, [&'static str; 2]);
        let behaviours: [Behaviour; 5] = [
            ("A value with another wire type", |it| it.fails_on_wrong_wire_type, ["Skips it", "Fails"]),
            ("A number that a closed enum lacks", |it| it.keeps_unknown_enum_numbers, ["Skips it", "Keeps it"]),
            ("A missing `required` field", |it| it.checks_required_fields, ["Reads the default", "Fails"]),
            ("A proto2 string that is not UTF-8", |it| it.checks_all_strings_for_utf8, ["Garbles it", "Fails"]),
            (
                "A map entry with an unknown part",
                |it| it.drops_entries_with_unknown_parts,
                ["Keeps the rest", "Drops the entry"],
            ),
        ];
        let row = |name: &str, cell: &dyn Fn(&Runtime) -> String| {
            format!("| {name} | {} |\n", ALL.iter().map(cell).collect::<Vec<_>>().join(" | "))
        };
        let mut table = row("Case", &|it| format!("`{}`", it.client)) + &row("---", &|_| "---".into());
        table.extend(behaviours.map(|(name, holds, words)| row(name, &|it| words[usize::from(holds(it))].into())));
        assert!(include_str!("../../../docs/protobuf.md").contains(&table), "put this in docs/protobuf.md:\n{table}");
    }
}
