//! Logical types. Registries and Java's resolver ignore them, so the stored number arrives and its meaning changes.

use skew_model::{Example, Rule, Wire};

use super::{Check, Scene, Scope, order};
use crate::schema::{Kind, Logical, Ty};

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
};

pub static DECIMAL_PRECISION: Check = Check {
    rule: Rule {
        id: "avro/decimal-precision",
        explanation: "The writer's decimal can have more digits than the reader's allows. Java's decoder does not \
            check, so the value arrives intact; other libraries reject it, and so does Java when it is written again.",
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
    say: |scene| format!("{}. Java lets the extra digits through, but other libraries may not.", scene.both_types()),
};

pub static TIME_UNIT: Check = Check {
    rule: Rule {
        id: "avro/time-unit",
        explanation: "A time is stored as a bare count, and the reader applies its own unit to it.",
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
        format!("{}. The count is not converted, so it comes out {}.", scene.both_types(), off_by(shift))
    },
};

pub static LOGICAL_SWAPPED: Check = Check {
    rule: Rule {
        id: "avro/logical-type-changed",
        explanation: "The reader gives the stored value a meaning that the writer's cannot have had: a date is taken \
            for a time, an instant for a wall-clock time, text for a decimal, or any text for a UUID.",
        remedy: "Keep the logical type, and add a new field for the new one.",
        example: Example {
            writer: order!(r#"{"name": "placed_at", "type": {"type": "int", "logicalType": "date"}}"#),
            reader: MILLIS,
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| match (scene.writer.logical, scene.reader.logical) {
        (None, Some(Logical::Uuid)) => format!(
            "{}. Text that is no UUID gets through as one, or throws where conversions are on.",
            scene.both_types()
        ),
        _ => format!("{}. Nothing is converted, so the stored value takes on another meaning.", scene.both_types()),
    },
};

pub static LOGICAL_ADDED: Check = Check {
    rule: Rule {
        id: "avro/logical-type-added",
        explanation: "The reader has a logical type and the writer has none. The stored value arrives, but the schemas \
            cannot show that the writer meant the same by it: a `long` may count seconds as well as milliseconds.",
        remedy: "If the writer has always meant this, add the logical type to its schema too; that changes no bytes. \
            If not, add a new field.",
        example: Example { writer: BARE_LONG, reader: MILLIS, ..Example::PLAIN },
    },
    scope: Scope::Use,
    say: |scene| {
        let Scene { w, .. } = scene;
        format!("{}. That is right only if {w}'s values already mean this, which Skew cannot tell.", scene.both_types())
    },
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
    say: |scene| format!("{}, so it gets the stored value without its meaning.", scene.both_types()),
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

/// For two types whose stored values match or are promoted.
pub fn change(reader: Ty, writer: Ty) -> Option<(&'static Check, Wire)> {
    use Logical::*;
    let is_text = matches!(writer.kind, Kind::String);
    Some(match (writer.logical, reader.logical) {
        (written, read) if written == read => return None,
        (Some(Uuid), None) if is_text => return None,
        (_, None) => (&LOGICAL_DROPPED, Wire::Lossy),
        // An int cannot count the milliseconds of any date after January 1970.
        (None, Some(Timestamp(_) | LocalTimestamp(_))) if matches!(writer.kind, Kind::Int) => {
            (&LOGICAL_SWAPPED, Wire::Misreads)
        }
        (None, _) if !is_text => (&LOGICAL_ADDED, Wire::Unknown),
        (Some(Decimal { precision, scale }), Some(Decimal { precision: allowed, scale: applied })) => match () {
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
