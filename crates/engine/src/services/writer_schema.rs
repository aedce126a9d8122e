//! Consumers with no reader schema. Decoding never fails for them, and defaults and aliases do nothing: their code gets
//! each field as it was written.

use skew_model::{Example, Field, Reading, Rule, Wire, text::code};

use super::decoder::View;

pub(crate) const NEEDED_FIELD_CHANGED: Rule = Rule {
    id: "review/needed-field-changed",
    explanation: "A consumer with `uses_writer_schema` has no reader schema, so defaults and aliases don't help it. \
        Its code breaks when a field that it depends on, here `zip`, is absent or has another type or unit.",
    remedy: "Keep writing the old field beside the new one until that consumer's code has been changed.",
    example: Example {
        writer: r#"{"type":"record","name":"Order","fields":[{"name":"postcode","type":"string","aliases":["zip"]}]}"#,
        reader: r#"{"type":"record","name":"Order","fields":[{"name":"zip","type":"string","default":""}]}"#,
        ..Example::PLAIN
    },
};

/// What code that was written for `reader` finds at `path` in `writer`'s data.
pub(super) fn reading(view: View, path: &str, reader: usize, writer: usize) -> Wire {
    if !view.engine.has_path(writer, path) {
        return Wire::Misreads;
    }
    let (expected, written) = (types_at(view, reader, path), types_at(view, writer, path));
    if expected.is_empty() || written.is_empty() {
        // The path lies past the end of an outline, as in a recursive type.
        return view.ask(reader, writer, Reading::Path(path)).min(Wire::Unknown);
    }
    // Types that convert both ways, such as string and bytes, are different values to code that converts nothing.
    let only_narrower = || {
        let converts = |reader, writer| view.ask(reader, writer, Reading::Path(path));
        converts(reader, writer) == Wire::Safe && converts(writer, reader) == Wire::Fails
    };
    if written.iter().all(|it| expected.contains(it)) || only_narrower() { Wire::Safe } else { Wire::Misreads }
}

/// The types at a path, without the names of records and enums, which such code never sees.
fn types_at<'a>(view: View<'a>, version: usize, path: &str) -> Vec<&'a str> {
    let outline = view.engine.outline(version);
    let unnamed = |(index, field): (usize, &'a Field)| {
        let is_named = !field.members.is_empty() || outline.get(index + 1).is_some_and(|it| it.parent == Some(index));
        match field.kind.rsplit_once(' ') {
            _ if !is_named => field.kind.as_str(),
            Some((wrappers, _)) => wrappers,
            None if field.members.is_empty() => "record",
            None => "enum",
        }
    };
    outline.iter().enumerate().filter(|(_, it)| it.is_field && it.path == path).map(unnamed).collect()
}

pub(super) fn explanation(view: View, path: &str, reader: usize, writer: usize) -> String {
    let (engine, field) = (view.engine, code(path));
    let kind = |version| engine.field_at(version, path).map(|it| code(&it.kind));
    let (reader_name, writer_name) = (&engine.labels[reader], &engine.labels[writer]);
    let difference = match kind(reader).zip(kind(writer)) {
        Some((expected, written)) => format!("expects {field} as {expected}, but {writer_name} writes {written}"),
        None => format!("looks for {field}, which {writer_name} doesn't write"),
    };
    format!("Code written for {reader_name} {difference}. With no reader schema, defaults and aliases don't apply.")
}
