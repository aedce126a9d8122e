//! Records to bytes, with fields in the order of their numbers.

use super::{Datum, Record};
use crate::schema::{Coding, Field, Int, Kind, Message, Schema};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WireType {
    Varint = 0,
    Fixed64 = 1,
    Delimited = 2,
    StartGroup = 3,
    EndGroup = 4,
    Fixed32 = 5,
}

impl WireType {
    /// Of one value, outside a packed list.
    pub fn of(kind: &Kind) -> WireType {
        match kind {
            Kind::Float | Kind::Int(Int { coding: Coding::Fixed, bits: 32, .. }) => WireType::Fixed32,
            Kind::Double | Kind::Int(Int { coding: Coding::Fixed, .. }) => WireType::Fixed64,
            Kind::Int(_) | Kind::Bool | Kind::Enum(_) => WireType::Varint,
            Kind::String | Kind::Bytes | Kind::Message(_) | Kind::Missing => WireType::Delimited,
            Kind::Group(_) => WireType::StartGroup,
        }
    }

    pub fn sent_by(field: &Field) -> WireType {
        if field.packed { WireType::Delimited } else { WireType::of(&field.kind) }
    }

    /// A list of numbers takes both the packed and the plain form.
    pub fn fits(self, field: &Field) -> bool {
        self == WireType::of(&field.kind)
            || self == WireType::Delimited && field.is_repeated() && field.kind.is_number()
    }
}

pub(crate) fn encode(schema: &Schema, message: &Message, record: &Record) -> Vec<u8> {
    let mut out = Vec::new();
    for (field, values) in record.entries(message) {
        let tag = |wire: WireType, out: &mut Vec<u8>| varint((field.number as u64) << 3 | wire as u64, out);
        let delimited = |body: &[u8], out: &mut Vec<u8>| {
            tag(WireType::Delimited, out);
            varint(body.len() as u64, out);
            out.extend(body);
        };
        if field.packed {
            let mut body = Vec::new();
            values.iter().for_each(|value| number(&field.kind, value, &mut body));
            delimited(&body, &mut out);
            continue;
        }
        for value in values {
            match (value, &field.kind) {
                (Datum::Record(inner), Kind::Group(id)) => {
                    tag(WireType::StartGroup, &mut out);
                    out.extend(encode(schema, &schema.messages[*id], inner));
                    tag(WireType::EndGroup, &mut out);
                }
                (Datum::Record(inner), Kind::Message(id)) => {
                    delimited(&encode(schema, &schema.messages[*id], inner), &mut out)
                }
                (Datum::Int(_) | Datum::Float(_), Kind::Missing) => {
                    tag(WireType::Varint, &mut out);
                    number(&field.kind, value, &mut out);
                }
                (Datum::Int(_) | Datum::Float(_), kind) => {
                    tag(WireType::of(kind), &mut out);
                    number(kind, value, &mut out);
                }
                _ => delimited(value.as_bytes().unwrap_or_default(), &mut out),
            }
        }
    }
    out
}

fn number(kind: &Kind, value: &Datum, out: &mut Vec<u8>) {
    match (value, kind) {
        (Datum::Float(number), Kind::Float) => out.extend((*number as f32).to_le_bytes()),
        (Datum::Float(number), _) => out.extend(number.to_le_bytes()),
        (Datum::Int(number), Kind::Int(Int { coding: Coding::Fixed, bits, .. })) => {
            out.extend(&number.to_le_bytes()[..*bits as usize / 8]);
        }
        (Datum::Int(number), Kind::Int(Int { coding: Coding::Zigzag, .. })) => {
            varint((number << 1 ^ number >> 127) as u64, out)
        }
        (Datum::Int(number), _) => varint(*number as u64, out),
        _ => {}
    }
}

fn varint(number: u64, out: &mut Vec<u8>) {
    prost::encoding::encode_varint(number, out);
}
