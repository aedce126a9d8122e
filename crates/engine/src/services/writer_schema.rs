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
    let converts = |reader, writer| view.ask(reader, writer, Reading::Path(path));
    let (expected, written) = (types_at(view, reader, path), types_at(view, writer, path));
    if expected.is_empty() || written.is_empty() {
        // The path lies past the end of an outline, as in a recursive type.
        return converts(reader, writer).min(Wire::Unknown);
    }
    let is_expected = |written: &Type| expected.iter().any(|it| it.kind == written.kind);
    let is_broken = match written.iter().all(is_expected) {
        // A unit can lie in an attribute. Only the format knows which ones matter.
        true => written.iter().any(|it| !expected.contains(it)) && converts(reader, writer) == Wire::Misreads,
        // Types that convert both ways, such as string and bytes, are different values to code that converts nothing.
        false => converts(reader, writer) != Wire::Safe || converts(writer, reader) != Wire::Fails,
    };
    if is_broken { Wire::Misreads } else { Wire::Safe }
}

/// A field's type as such code sees it: records and enums have no names there.
#[derive(PartialEq)]
struct Type<'a> {
    kind: &'a str,
    attributes: Vec<&'a (String, String)>,
}

fn types_at<'a>(view: View<'a>, version: usize, path: &str) -> Vec<Type<'a>> {
    let outline = view.engine.outline(version);
    let type_of = |index: usize| {
        let field = &outline[index];
        let is_named = !field.members.is_empty() || outline.get(index + 1).is_some_and(|it| it.parent == Some(index));
        let kind = match field.kind.rsplit_once(' ') {
            _ if !is_named => field.kind.as_str(),
            Some((wrappers, _)) => wrappers,
            None if field.members.is_empty() => "record",
            None => "enum",
        };
        let is_for_readers = |name: &str| [Field::DEFAULT, Field::ALIASES, Field::NUMBER].contains(&name);
        Type { kind, attributes: field.traits.iter().filter(|it| !is_named && !is_for_readers(&it.0)).collect() }
    };
    view.engine.entries_at(version, path).iter().copied().filter(|&it| outline[it].is_field).map(type_of).collect()
}

pub(super) fn explanation(view: View, path: &str, reader: usize, writer: usize) -> String {
    let (engine, field) = (view.engine, code(path));
    let kind = |version| engine.field_at(version, path).map(|it| code(&it.kind));
    let (reader_name, writer_name) = (&engine.labels[reader], &engine.labels[writer]);
    let difference = match kind(reader).zip(kind(writer)) {
        Some((expected, written)) if expected == written => {
            format!("expects {field} in another unit than {writer_name} writes")
        }
        Some((expected, written)) => format!("expects {field} as {expected}, but {writer_name} writes {written}"),
        None => format!("looks for {field}, which {writer_name} doesn't write"),
    };
    format!("Code written for {reader_name} {difference}. With no reader schema, defaults and aliases don't apply.")
}
