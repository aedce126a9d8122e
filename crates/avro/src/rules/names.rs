//! The names of records, enums and fixed types.

use skew_model::{Example, Rule, text::code};

use super::{Check, Scene, Scope};
use crate::schema::{Ty, short};

pub static NAME_MISMATCH: Check = Check {
    rule: Rule {
        id: "avro/name-mismatch",
        explanation: "A record, enum or fixed type has another name on each side, and the reader has no alias for the \
            writer's. Java's decoder overlooks this for records, but the specification and other libraries do not. \
            An alias renames every use of a type, so it can also cause this where the old name is still in use.",
        remedy: "Add the writer's full name to the reader's `aliases`, or keep the name.",
        example: Example {
            writer: r#"{"type": "record", "name": "Order", "fields": [{"name": "id", "type": "string"}]}"#,
            reader: r#"{"type": "record", "name": "Purchase", "fields": [{"name": "id", "type": "string"}]}"#,
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say,
};

fn say(scene: &Scene) -> String {
    let Scene { r, w, reader, writer, .. } = scene;
    let (kind, within) = (reader.kind.word(), scene.within());
    let (written, wanted) = (code(writer.declared_label()), code(reader.label()));
    let alias = reader.aliases().iter().find(|alias| short(&alias.full) == short(writer.declared_label()));
    let opening = format!("{w}'s {kind}{within} is called {written}, and {r}'s is called {wanted}");
    match alias {
        _ if writer.label() != writer.declared_label() && writer.label() != reader.label() => format!(
            "An alias in {r} renames every {written} of {w} to {}, so{within} it no longer matches {wanted}.",
            code(writer.label())
        ),
        Some(alias) if *alias.full != *writer.declared_label() => {
            format!("{opening}. Its alias means {}, in another namespace.", code(&alias.full))
        }
        Some(alias) if alias.spelled.starts_with('.') => {
            format!("{opening}. The registry's check overlooks an alias with a leading dot.")
        }
        Some(_) => format!("{opening}. Karapace only heeds an alias that spells out the namespace."),
        None => format!("{opening}, with no alias."),
    }
}

/// Java's decoder takes any two records; the specification wants a name or an alias in common.
pub fn records_match(reader: Ty, writer: Ty) -> bool {
    reader.short_name() == writer.short_name()
        || reader.short_name() == short(writer.declared_label())
        || reader.aliases().iter().any(|alias| *alias.full == *writer.declared_label())
}

/// For two types of one kind.
pub fn mismatch(reader: Ty, writer: Ty) -> Option<&'static Check> {
    let matches =
        if reader.is_record() { records_match(reader, writer) } else { reader.short_name() == writer.short_name() };
    (!matches).then_some(&NAME_MISMATCH)
}
