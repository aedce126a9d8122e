//! Values that suit a field's name.

use skew_format_kit::plausible::{self, MOMENT_SECONDS, UUIDS};

use super::{Datum, human};
use crate::{
    clients::{Library, LogicalTypes},
    rules::enums,
    schema::{Kind, Logical, Ty, Type},
};

/// A value of a type that holds no other. `other` asks for a second one that differs from the first.
pub fn scalar(ty: &Type, name: &str, other: bool) -> Datum {
    let step = i64::from(other);
    match (ty.logical, &ty.kind) {
        (Some(Logical::Decimal { precision, scale }), _) => decimal(ty, precision, scale, other),
        (Some(Logical::BigDecimal), _) => Datum::Bytes(vec![4, 0x04, 0xE2 + u8::from(other), 4]),
        (Some(Logical::Uuid), Kind::String) => Datum::String(UUIDS[usize::from(other)].into()),
        (Some(Logical::Date), _) => Datum::Integer(MOMENT_SECONDS / 86_400 + step),
        (Some(Logical::Time(unit)), _) => Datum::Integer((MOMENT_SECONDS % 86_400 + step) * unit.per_second()),
        (Some(Logical::Timestamp(unit) | Logical::LocalTimestamp(unit)), _) => {
            Datum::Integer((MOMENT_SECONDS + step) * unit.per_second())
        }
        (_, Kind::Boolean) => Datum::Boolean(!other),
        (_, Kind::Int) => Datum::Integer(plausible::integer(name) + step),
        (_, Kind::Long) => Datum::Integer(plausible::long(name) + step),
        (_, Kind::Float) => Datum::Float(12.5 + step as f32),
        (_, Kind::Double) => Datum::Double(plausible::real(name) + step as f64),
        (_, Kind::String) => Datum::String(plausible::texts(name)[usize::from(other)].into()),
        (_, Kind::Bytes) => Datum::Bytes(if other { b"more" } else { b"data" }.into()),
        (_, &Kind::Fixed(size)) => {
            Datum::Bytes(b"0123456789abcdef".iter().cycle().skip(other.into()).take(size).copied().collect())
        }
        (_, Kind::Enum(enumeration)) => Datum::Symbol(usize::from(other) % enumeration.symbols.len().max(1)),
        _ => Datum::Null,
    }
}

/// 12.50, or as much of it as fits.
fn decimal(ty: &Type, precision: u32, scale: u32, other: bool) -> Datum {
    let length = (scale + 2).min(precision).min(30) as usize;
    let digits = format!("{:0<length$}", if other { "375" } else { "125" });
    human::unscaled(ty, &digits[..length]).unwrap_or(Datum::Bytes(Vec::new()))
}

/// A value of the writer's that shows what this reader does to it, where an ordinary one would not.
pub fn revealing(library: &Library, reader: Ty, writer: Ty) -> Option<Datum> {
    match (&writer.kind, library.promoted(&writer.kind, &reader.kind), writer.logical, reader.logical) {
        (Kind::Int | Kind::Long, Kind::Float, None, _) => Some(Datum::Integer((1 << 24) + 1)),
        (Kind::Long, Kind::Double, None, _) => Some(Datum::Integer((1 << 53) + 1)),
        (Kind::Long, Kind::Int, None, _) => Some(Datum::Integer(3_000_000_000)),
        (Kind::Bytes, Kind::String, None, _) => Some(Datum::Bytes(vec![0xFF, 0xD8, 0xFF, 0xE0])),
        (Kind::String, _, None, Some(Logical::Uuid)) => Some(Datum::String("A1042".into())),
        (
            ..,
            Some(Logical::Decimal { precision, scale }),
            Some(Logical::Decimal { precision: allowed, scale: applied }),
        ) if scale == applied || precision > allowed && library.logical_types == LogicalTypes::MustAgree => {
            human::unscaled(
                &writer,
                &"1234567890".chars().cycle().take(precision.min(200) as usize).collect::<String>(),
            )
        }
        _ => enums::unknown(reader, writer).next().map(|(position, _)| Datum::Symbol(position)),
    }
}
