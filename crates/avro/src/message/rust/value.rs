//! Between Skew's values and apache-avro's.

use apache_avro::{Decimal, Uuid, types::Value};

use crate::{
    message::Datum,
    schema::{Kind, Logical, Ty, Unit},
};

/// What its decoder yields under the writer's schema.
pub fn to_rust(ty: Ty, datum: &Datum) -> Option<Value> {
    let element = || ty.at(ty.element().unwrap_or(ty.id));
    Some(match (datum, ty.logical, &ty.kind) {
        (Datum::Record(values), ..) => {
            let fields = ty.fields().iter().zip(values);
            Value::Record(
                fields
                    .map(|(field, it)| Some((field.declared.to_string(), to_rust(ty.at(field.ty), it)?)))
                    .collect::<Option<_>>()?,
            )
        }
        (Datum::Branch(at, inner), ..) => Value::Union(*at as u32, to_rust(ty.branch(*at), inner)?.into()),
        (Datum::Array(items), ..) => {
            Value::Array(items.iter().map(|it| to_rust(element(), it)).collect::<Option<_>>()?)
        }
        (Datum::Map(entries), ..) => Value::Map(
            entries.iter().map(|(key, it)| Some((key.clone(), to_rust(element(), it)?))).collect::<Option<_>>()?,
        ),
        (&Datum::Symbol(at), _, Kind::Enum(enumeration)) => Value::Enum(at as u32, enumeration.symbols[at].to_string()),
        (&Datum::Integer(number), logical, kind) => integer(number, logical, kind),
        (Datum::Bytes(bytes), Some(Logical::Decimal { .. }), _) => Value::Decimal(Decimal::new(bytes).ok()?),
        (Datum::Bytes(bytes), Some(Logical::Uuid), _) => Value::Uuid(Uuid::from_slice(bytes).ok()?),
        (Datum::Bytes(bytes), Some(Logical::Duration), _) => {
            Value::Duration(<[u8; 12]>::try_from(&bytes[..]).ok()?.into())
        }
        (Datum::String(text), Some(Logical::Uuid), _) => Value::Uuid(Uuid::try_parse(text).ok()?),
        (_, Some(_), _) => return None,
        (Datum::Bytes(bytes), _, &Kind::Fixed(size)) => Value::Fixed(size, bytes.clone()),
        (Datum::Bytes(bytes), ..) => Value::Bytes(bytes.clone()),
        (Datum::String(text), ..) => Value::String(text.clone()),
        (&Datum::Boolean(value), ..) => Value::Boolean(value),
        (&Datum::Float(number), ..) => Value::Float(number),
        (&Datum::Double(number), ..) => Value::Double(number),
        (Datum::Null | Datum::Symbol(_), ..) => Value::Null,
    })
}

fn integer(number: i64, logical: Option<Logical>, kind: &Kind) -> Value {
    match (logical, kind) {
        (Some(Logical::Date), _) => Value::Date(number as i32),
        (Some(Logical::Time(Unit::Millis)), _) => Value::TimeMillis(number as i32),
        (Some(Logical::Time(_)), _) => Value::TimeMicros(number),
        (Some(Logical::Timestamp(Unit::Millis)), _) => Value::TimestampMillis(number),
        (Some(Logical::Timestamp(Unit::Micros)), _) => Value::TimestampMicros(number),
        (Some(Logical::Timestamp(Unit::Nanos)), _) => Value::TimestampNanos(number),
        (Some(Logical::LocalTimestamp(Unit::Millis)), _) => Value::LocalTimestampMillis(number),
        (Some(Logical::LocalTimestamp(Unit::Micros)), _) => Value::LocalTimestampMicros(number),
        (Some(Logical::LocalTimestamp(Unit::Nanos)), _) => Value::LocalTimestampNanos(number),
        (_, Kind::Int) => Value::Int(number as i32),
        _ => Value::Long(number),
    }
}

/// A value that it has resolved to the reader's type.
pub fn from_rust(ty: Ty, value: Value) -> Option<Datum> {
    let element = || ty.at(ty.element().unwrap_or(ty.id));
    Some(match value {
        Value::Record(values) => {
            let fields = ty.fields().iter().zip(values);
            Datum::Record(fields.map(|(field, (_, it))| from_rust(ty.at(field.ty), it)).collect::<Option<_>>()?)
        }
        Value::Union(at, inner) => Datum::Branch(at as usize, from_rust(ty.branch(at as usize), *inner)?.into()),
        Value::Array(items) => {
            Datum::Array(items.into_iter().map(|it| from_rust(element(), it)).collect::<Option<_>>()?)
        }
        Value::Map(entries) => {
            // Its maps come in no fixed order.
            let sorted: std::collections::BTreeMap<String, Value> = entries.into_iter().collect();
            Datum::Map(
                sorted.into_iter().map(|(key, it)| Some((key, from_rust(element(), it)?))).collect::<Option<_>>()?,
            )
        }
        Value::Null => Datum::Null,
        Value::Boolean(value) => Datum::Boolean(value),
        Value::Int(number) | Value::Date(number) | Value::TimeMillis(number) => Datum::Integer(number.into()),
        Value::Long(number)
        | Value::TimeMicros(number)
        | Value::TimestampMillis(number)
        | Value::TimestampMicros(number)
        | Value::TimestampNanos(number)
        | Value::LocalTimestampMillis(number)
        | Value::LocalTimestampMicros(number)
        | Value::LocalTimestampNanos(number) => Datum::Integer(number),
        Value::Float(number) => Datum::Float(number),
        Value::Double(number) => Datum::Double(number),
        Value::Bytes(bytes) | Value::Fixed(_, bytes) => Datum::Bytes(bytes),
        Value::String(text) => Datum::String(text),
        Value::Enum(at, _) => Datum::Symbol(at as usize),
        Value::Decimal(decimal) => Datum::Bytes(decimal.try_into().ok()?),
        Value::Duration(duration) => Datum::Bytes(<[u8; 12]>::from(duration).into()),
        Value::Uuid(uuid) if ty.name.is_some() => Datum::Bytes(uuid.into_bytes().into()),
        Value::Uuid(uuid) => Datum::String(uuid.to_string()),
        Value::BigDecimal(_) => return None,
    })
}
