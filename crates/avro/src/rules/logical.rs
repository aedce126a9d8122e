//! Logical types, and Kafka Connect's. Registries and Java's resolver ignore them,
//! so the stored number arrives and its meaning changes.

use std::mem::discriminant;

use skew_json_text::edit::{self, quote};
use skew_model::{
    Example, Remedy, Rule, Wire,
    text::{code, count},
};

use super::{Check, Scene, Scope, order, read_by, types::add_beside};
use crate::{
    clients::{Library, LogicalTypes},
    edits::{Editor, End},
    schema::{Kind, LOGICAL_KEYS, Logical, Ty},
};

pub static CHECKS: &[&Check] = &[
    &DECIMAL_SCALE,
    &DECIMAL_PRECISION,
    &TIME_UNIT,
    &LOGICAL_SWAPPED,
    &LOGICAL_ADDED,
    &LOGICAL_DROPPED,
    &WRITERS_LOGICAL,
    &LOGICAL_REJECTED,
];

const CENTS: &str =
    order!(r#"{"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}}"#);
const MILLIS: &str = order!(r#"{"name": "placed_at", "type": {"type": "long", "logicalType": "timestamp-millis"}}"#);
const BARE_LONG: &str = order!(r#"{"name": "placed_at", "type": "long"}"#);

pub static DECIMAL_SCALE: Check = Check {
    rule: Rule {
        id: "avro/decimal-scale",
        explanation: "A decimal is stored without its scale, and the reader applies its own. The decimal point moves.",
        remedy: "Keep the scale, and add a new field for the new one.",
        example: Example {
            writer: CENTS,
            reader: order!(
                r#"{"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 4}}"#
            ),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| {
        let scale = |ty: Ty| if let Some(Logical::Decimal { scale, .. }) = ty.logical { i64::from(scale) } else { 0 };
        format!("{}, so every value is {}.", scene.both_types(), off_by(scale(scene.writer) - scale(scene.reader)))
    },
    fixes: &[add_beside, match_writer, match_reader],
};

pub static DECIMAL_PRECISION: Check = Check {
    rule: Rule {
        id: "avro/decimal-precision",
        explanation: "The writer's decimal can have more digits than the reader's allows. Java's decoder doesn't \
            check, so the value arrives intact, but Java rejects it when it is written again.",
        remedy: "Raise the reader's precision first.",
        example: Example {
            writer: CENTS,
            reader: order!(
                r#"{"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 2}}"#
            ),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| match scene.issue.wire {
        Wire::Fails => format!("{}, and {} fails on the extra digits.", scene.both_types(), scene.library.name),
        _ => {
            format!("{}. The extra digits still arrive, but can't be written again with this type.", scene.both_types())
        }
    },
    fixes: &[match_writer, match_reader, add_beside],
};

pub static TIME_UNIT: Check = Check {
    rule: Rule {
        id: "avro/time-unit",
        explanation: "A time is stored as a plain number, and the reader applies its own unit to it.",
        remedy: "Keep the unit, and add a new field for the new one.",
        example: Example {
            writer: MILLIS,
            reader: order!(r#"{"name": "placed_at", "type": {"type": "long", "logicalType": "timestamp-micros"}}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| {
        let digits = |ty: Ty| match ty.logical {
            Some(Logical::Time(unit) | Logical::Timestamp(unit) | Logical::LocalTimestamp(unit)) => {
                unit.per_second().ilog10()
            }
            _ => 0,
        };
        let shift = i64::from(digits(scene.writer)) - i64::from(digits(scene.reader));
        format!("{}. The number is not converted, so the time comes out {}.", scene.both_types(), off_by(shift))
    },
    fixes: &[add_beside, match_writer, match_reader],
};

pub static LOGICAL_SWAPPED: Check = Check {
    rule: Rule {
        id: "avro/logical-type-changed",
        explanation: "The reader gives the stored value another meaning than the writer did. It reads a date \
            as a time, an instant as a local time, text as a decimal, or any text as a UUID.",
        remedy: "Keep the logical type, and add a new field for the new one.",
        example: Example {
            writer: order!(r#"{"name": "placed_at", "type": {"type": "int", "logicalType": "date"}}"#),
            reader: MILLIS,
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| match (scene.writer.logical, scene.reader.logical) {
        _ if scene.issue.wire == Wire::Fails => {
            format!("{}, and {} fails on text that is not a UUID.", scene.both_types(), scene.library.name)
        }
        (None, Some(Logical::Uuid)) => format!("{}. Text that is not a UUID is treated as one.", scene.both_types()),
        _ => format!("{}. Nothing is converted, so the stored value gets another meaning.", scene.both_types()),
    },
    fixes: &[add_beside, match_writer, match_reader],
};

pub static LOGICAL_ADDED: Check = Check {
    rule: Rule {
        id: "avro/logical-type-added",
        explanation: "The reader has a logical type and the writer has none. The stored value arrives, but the schemas \
            can't show that the writer meant the same by it: a `long` may count seconds as well as milliseconds.",
        remedy: "If the writer has always meant this, add the logical type to its schema too; that changes no bytes. \
            If not, add a new field.",
        example: Example { writer: BARE_LONG, reader: MILLIS, ..Example::PLAIN },
    },
    scope: Scope::Use,
    say: |scene| {
        let Scene { w, .. } = scene;
        format!(
            "{}. That is only right if the values in {w} already mean this, and Skew can't tell.",
            scene.both_types()
        )
    },
    fixes: &[match_writer, match_reader, add_beside],
};

pub static LOGICAL_DROPPED: Check = Check {
    rule: Rule {
        id: "avro/logical-type-dropped",
        explanation: "The writer has a logical type and the reader has none. The reader gets the stored value without \
            its unit or scale.",
        remedy: "Give the reader the same logical type, or make sure that its code knows what the value means.",
        example: Example { writer: MILLIS, reader: BARE_LONG, ..Example::PLAIN },
    },
    scope: Scope::Use,
    say: |scene| format!("{}, so it gets the stored value without its unit or scale.", scene.both_types()),
    fixes: &[match_writer, match_reader, add_beside],
};

pub static WRITERS_LOGICAL: Check = Check {
    rule: Rule {
        id: "avro/writer-logical-type",
        explanation: "The consumer's library converts a value by the writer's logical type, and ignores the reader's. \
            A changed scale or time unit reads correctly. After any other change the code gets another kind of value \
            than its schema says, such as a number instead of a timestamp.",
        remedy: "Keep the logical type and add a new field, or make the consumer's code accept both kinds of value.",
        example: Example { writer: BARE_LONG, reader: MILLIS, ..read_by!(Fastavro) },
    },
    scope: Scope::Use,
    say: |scene| {
        let Scene { writer, library, .. } = *scene;
        let got = if library.converts(&writer) { writer.words() } else { writer.kind.word().into() };
        format!(
            "{}. The code still gets a {} value, because {} follows the writer's type.",
            scene.both_types(),
            code(got),
            library.name
        )
    },
    fixes: &[add_beside, match_writer, match_reader],
};

pub static LOGICAL_REJECTED: Check = Check {
    rule: Rule {
        id: "avro/logical-type-rejected",
        explanation: "The writer has a logical type, and the reader has another one or none. The registry ignores \
            logical types, but the consumer's library fails.",
        remedy: "Keep the logical type, and add a new field for the new one.",
        example: Example { writer: MILLIS, reader: BARE_LONG, ..read_by!(Rust) },
    },
    scope: Scope::Use,
    say: |scene| format!("{}, and {} can't convert between the two.", scene.both_types(), scene.library.name),
    fixes: &[add_beside, match_writer, match_reader],
};

/// "100 times too small"
fn off_by(power_of_ten: i64) -> String {
    let digits = power_of_ten.unsigned_abs() as usize;
    let factor = match digits {
        ..=9 => format!("1{}{}", "0".repeat(digits % 3), ",000".repeat(digits / 3)),
        _ => format!("10^{digits}"),
    };
    format!("{factor} times too {}", if power_of_ten > 0 { "large" } else { "small" })
}

/// `None` unless the library itself acts on one of the two logical types. Then it alone decides, perhaps that all is well.
pub fn by_library(library: &Library, reader: Ty, writer: Ty) -> Option<Option<(&'static Check, Wire)>> {
    let [written, wanted] = [writer, reader].map(|ty| ty.get().standard_logical_name());
    if library.logical_types == LogicalTypes::MustAgree {
        return (written.is_some() && written != wanted).then_some(Some((&LOGICAL_REJECTED, Wire::Fails)));
    }
    let converted = [writer, reader].map(|ty| ty.logical.filter(|_| library.converts(&ty)).map(|it| discriminant(&it)));
    converted
        .iter()
        .any(Option::is_some)
        .then(|| (converted[0] != converted[1]).then_some((&WRITERS_LOGICAL, Wire::Misreads)))
}

/// For two types whose stored values match or are promoted.
pub fn change(library: &Library, reader: Ty, writer: Ty) -> Option<(&'static Check, Wire)> {
    use Logical::*;
    let is_text = matches!(writer.kind, Kind::String);
    let validates = library.logical_types == LogicalTypes::MustAgree && !reader.is_connect_only;
    Some(match (writer.logical, reader.logical) {
        (written, read) if written == read => return None,
        (Some(Uuid), None) if is_text => return None,
        (_, None) => (&LOGICAL_DROPPED, Wire::Lossy),
        // An int cannot count the milliseconds of any date after January 1970.
        (None, Some(Timestamp(_) | LocalTimestamp(_))) if matches!(writer.kind, Kind::Int) => {
            (&LOGICAL_SWAPPED, Wire::Misreads)
        }
        (None, Some(Uuid)) if is_text && validates => (&LOGICAL_SWAPPED, Wire::Fails),
        (None, _) if !is_text => (&LOGICAL_ADDED, Wire::Unknown),
        (Some(Decimal { precision, scale }), Some(Decimal { precision: allowed, scale: applied })) => match () {
            _ if precision > allowed && validates => (&DECIMAL_PRECISION, Wire::Fails),
            _ if scale != applied => (&DECIMAL_SCALE, Wire::Misreads),
            _ if precision > allowed => (&DECIMAL_PRECISION, Wire::Safe),
            _ => return None,
        },
        (Some(Time(_)), Some(Time(_)))
        | (Some(Timestamp(_)), Some(Timestamp(_)))
        | (Some(LocalTimestamp(_)), Some(LocalTimestamp(_))) => (&TIME_UNIT, Wire::Misreads),
        _ => (&LOGICAL_SWAPPED, Wire::Misreads),
    })
}

/// Gives the reader the writer's size or logical type.
pub fn match_writer(editor: &Editor) -> Option<Remedy> {
    match_type(editor, editor.reader, editor.writer.ty)
}

pub fn match_reader(editor: &Editor) -> Option<Remedy> {
    match_type(editor, editor.writer, editor.reader.ty)
}

fn match_type(editor: &Editor, end: End, other: Ty) -> Option<Remedy> {
    let wanted = match other.kind {
        Kind::Fixed(size) if other.logical.is_none() => count(size, "byte"),
        _ => code(other.words()),
    };
    let title = match (end.is_generated(), editor.is_newer(end)) {
        (true, true) => format!("Change the source column {} back, so that it is sent as {wanted}", end.subject()),
        (true, false) => return None,
        (false, _) => format!("Declare {} as {wanted}", end.subject()),
    };
    editor.edit(end, end.ty.span, title, |draft| {
        let node = draft.node(end.ty.span)?;
        if end.ty.name.is_none() {
            let json = draft.printer.ty(other, None)?;
            draft.replace(node, json);
            return Some(());
        }
        let Kind::Fixed(size) = other.kind else { return None };
        let logical = other.props.iter().filter(|(key, _)| LOGICAL_KEYS.contains(&key.as_str()));
        let logical: String = logical.map(|(key, value)| format!(", {}: {value}", quote(key))).collect();
        let gone = node.as_object()?.iter().enumerate().filter(|(_, it)| LOGICAL_KEYS.contains(&&*it.key));
        let gone: Vec<usize> = gone.map(|(at, _)| at).collect();
        draft.replace(node.get("size")?, format!("{size}{logical}"));
        draft.edits.extend(edit::remove(draft.text, node, &gone));
        Some(())
    })
}
