//! A message as JSON for people: logical types spelled out, and a union's branch named only where that is needed.

use serde_json::Value;
use skew_model::text::clip;

use super::{Datum, human};
use crate::schema::{Kind, Ty};

/// The key that wraps a named branch of a union with more than one branch besides null.
pub fn branch_key(union: Ty<'_>, position: usize) -> Option<&str> {
    let is_optional = union.branch_ids().len() == 2 && union.is_nullable();
    let name = union.branch(position).get().name.as_ref()?;
    (union.branch_ids().len() > 1 && !is_optional).then_some(&*name.declared)
}

pub fn wrap(union: Ty, position: usize, value: Value) -> Value {
    match branch_key(union, position) {
        Some(key) => Value::Object([(key.into(), value)].into_iter().collect()),
        None => value,
    }
}

pub fn json(ty: Ty, datum: &Datum) -> Value {
    with(ty, datum, |ty, scalar| {
        ty.logical.and_then(|logical| human::show(logical, scalar)).map_or_else(|| stored(ty, scalar), Value::String)
    })
}

/// With each logical type as the value that stores it.
pub fn stored_json(ty: Ty, datum: &Datum) -> Value {
    with(ty, datum, stored)
}

fn with(ty: Ty, datum: &Datum, scalar: fn(Ty, &Datum) -> Value) -> Value {
    let element = |it| with(ty.at(ty.element().unwrap_or(ty.id)), it, scalar);
    match datum {
        Datum::Record(values) => {
            let fields = ty.fields().iter().zip(values);
            Value::Object(
                fields.map(|(field, it)| (field.declared.to_string(), with(ty.at(field.ty), it, scalar))).collect(),
            )
        }
        Datum::Branch(position, inner) => wrap(ty, *position, with(ty.branch(*position), inner, scalar)),
        Datum::Array(items) => items.iter().map(element).collect(),
        Datum::Map(entries) => Value::Object(entries.iter().map(|(key, it)| (key.clone(), element(it))).collect()),
        _ => scalar(ty, datum),
    }
}

fn stored(ty: Ty, datum: &Datum) -> Value {
    match (datum, &ty.kind) {
        (Datum::Boolean(value), _) => (*value).into(),
        (Datum::Integer(number), _) => (*number).into(),
        // By way of its shortest decimal form, so that 0.1 does not show as 0.10000000149.
        (Datum::Float(number), _) if number.fract() != 0.0 => {
            real(number.to_string().parse().unwrap_or(f64::from(*number)))
        }
        (Datum::Float(number), _) => real((*number).into()),
        (Datum::Double(number), _) => real(*number),
        (Datum::Bytes(bytes), _) => bytes.iter().map(|&byte| char::from(byte)).collect::<String>().into(),
        (Datum::String(text), _) => text.as_str().into(),
        (Datum::Symbol(position), Kind::Enum(enumeration)) => (&*enumeration.symbols[*position]).into(),
        _ => Value::Null,
    }
}

fn real(number: f64) -> Value {
    match number {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ if number.is_nan() => "NaN".into(),
        _ => number.into(),
    }
}

/// A value in a sentence.
pub fn brief(value: &Value) -> String {
    clip(&value.to_string(), 60).replace('`', "ˋ")
}

/// A single value in a sentence: bytes in hex, and no quotes around a decimal, a time or a symbol.
pub fn brief_scalar(ty: Ty, datum: &Datum) -> String {
    match (ty.logical.and_then(|logical| human::show(logical, datum)), datum, json(ty, datum)) {
        (Some(text), ..) => clip(&text, 60),
        (None, Datum::Bytes(bytes), _) => format!("bytes {}", clip(&hex::encode(bytes), 40)),
        (None, Datum::Symbol(_), Value::String(symbol)) => symbol,
        (None, _, value) => brief(&value),
    }
}
