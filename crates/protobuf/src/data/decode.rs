//! Bytes to records, as one of the runtimes decodes them.

use std::ops::Range;

use rustc_hash::FxHashSet;
use skew_format_kit::pointer;
use skew_model::ByteRange;

use super::{
    Datum, Fault, Record,
    encode::WireType,
    to_json::{self, Names},
};
use crate::{
    clients::{self, Runtime},
    schema::{Coding, Field, Int, Kind, Message, Schema},
};

/// Google's limit on nested messages and groups.
const MAX_DEPTH: usize = 100;

/// A part of a payload that is still to be read.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    payload: &'a [u8],
    rest: Range<usize>,
    depth: usize,
}

/// One field as the bytes have it.
struct Piece<'a> {
    number: i32,
    wire: WireType,
    /// With its tag.
    whole: Range<usize>,
    body: Cursor<'a>,
}

impl<'a> Cursor<'a> {
    pub fn new(payload: &'a [u8]) -> Self {
        Cursor { payload, rest: 0..payload.len(), depth: 0 }
    }

    pub fn bytes(&self) -> &'a [u8] {
        &self.payload[self.rest.clone()]
    }

    fn take(&mut self, count: u64) -> Result<&'a [u8], Fault> {
        let bytes = usize::try_from(count).ok().and_then(|count| self.bytes().get(..count));
        let bytes = bytes.ok_or_else(|| Fault::new("the bytes end in the middle of a value"))?;
        self.rest.start += bytes.len();
        Ok(bytes)
    }

    pub fn varint(&mut self) -> Result<u64, Fault> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.take(1)?[0];
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Fault::new("a number is longer than ten bytes"))
    }

    fn number(&mut self, wire: WireType) -> Result<u64, Fault> {
        let little_endian = |bytes: &[u8]| bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));
        match wire {
            WireType::Fixed32 => self.take(4).map(little_endian),
            WireType::Fixed64 => self.take(8).map(little_endian),
            _ => self.varint(),
        }
    }

    fn tag(&mut self) -> Result<(i32, WireType), Fault> {
        use WireType::*;
        let start = self.rest.start;
        let tag = self.varint()?;
        let wire = [Varint, Fixed64, Delimited, StartGroup, EndGroup, Fixed32].get(tag as usize & 7);
        let is_valid = (8..=u32::MAX.into()).contains(&tag) && self.rest.start - start <= 5;
        wire.filter(|_| is_valid)
            .map(|&wire| ((tag >> 3) as i32, wire))
            .ok_or_else(|| Fault::new("the bytes hold no valid field tag"))
    }

    /// Passes over a value, and returns where its content lies.
    fn skip(&mut self, number: i32, wire: WireType, depth: usize) -> Result<Range<usize>, Fault> {
        let start = self.rest.start;
        match wire {
            WireType::Delimited => {
                let length = self.varint()?;
                let length = self.take(length)?.len();
                Ok(self.rest.start - length..self.rest.start)
            }
            WireType::StartGroup if depth >= MAX_DEPTH => Err(too_deep()),
            WireType::StartGroup => loop {
                let end = self.rest.start;
                match self.tag()? {
                    (closed, WireType::EndGroup) if closed == number => return Ok(start..end),
                    (inner, wire) => self.skip(inner, wire, depth + 1)?,
                };
            },
            WireType::EndGroup => Err(Fault::new("a group ends that never began")),
            _ => self.number(wire).map(|_| start..self.rest.start),
        }
    }

    fn piece(&mut self) -> Result<Option<Piece<'a>>, Fault> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let start = self.rest.start;
        let located = |fault| Fault { offset: Some(start), ..fault };
        let (number, wire) = self.tag().map_err(located)?;
        let rest = self.skip(number, wire, self.depth).map_err(located)?;
        let body = Cursor { payload: self.payload, rest, depth: self.depth + 1 };
        Ok(Some(Piece { number, wire, whole: start..self.rest.start, body }))
    }
}

fn too_deep() -> Fault {
    Fault::new(format!("messages nest deeper than {MAX_DEPTH} levels"))
}

/// As Google's runtime decodes it.
pub(crate) fn decode(schema: &Schema, message: &Message, payload: &[u8]) -> Result<Record, Fault> {
    Decoder { schema, runtime: &clients::PYTHON }.decode(message, payload)
}

#[derive(Clone, Copy)]
pub(crate) struct Decoder<'a> {
    pub schema: &'a Schema,
    pub runtime: &'a Runtime,
}

impl Decoder<'_> {
    /// It leaves `required` fields unchecked: see [`Record::check_required`].
    pub fn decode(self, message: &Message, payload: &[u8]) -> Result<Record, Fault> {
        self.merge(message, Cursor::new(payload), Record::default())
    }

    fn merge(self, message: &Message, mut cursor: Cursor, mut record: Record) -> Result<Record, Fault> {
        if cursor.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        while let Some(piece) = cursor.piece()? {
            let located =
                |field, fault: Fault| Fault { offset: fault.offset.or(Some(piece.whole.start)), ..fault.within(field) };
            match message.field(piece.number) {
                Some(field) if piece.wire.fits(field) || matches!(field.kind, Kind::Missing) => {
                    self.take_in(message, field, &piece, &mut record).map_err(|fault| located(field, fault))?;
                }
                Some(field) if self.runtime.fails_on_wrong_wire_type => {
                    return Err(located(field, Fault::new("the value has another wire type")));
                }
                _ if message.is_entry() && !self.runtime.drops_entries_with_unknown_parts => {}
                _ => record.unknown.push(piece.number),
            }
        }
        for (number, entries) in &mut record.fields {
            if entries.len() > 1 && message.field(*number).is_some_and(|field| field.is_map) {
                let mut keys = FxHashSet::default();
                entries.reverse();
                entries.retain(|entry| keys.insert(entry.to_key()));
                entries.reverse();
            }
        }
        Ok(record)
    }

    fn take_in(self, message: &Message, field: &Field, piece: &Piece, record: &mut Record) -> Result<(), Fault> {
        let mut body = piece.body.clone();
        let value = match &field.kind {
            Kind::Message(id) | Kind::Group(id) => {
                let earlier = if field.is_repeated() { None } else { record.fields.remove(&field.number) };
                let earlier = match earlier.and_then(|mut values| values.pop()) {
                    Some(Datum::Record(earlier)) => earlier,
                    _ => Record::default(),
                };
                let inner = self.merge(&self.schema.messages[*id], body, earlier)?;
                if field.is_map { entry(&self.schema.messages[*id], inner) } else { Some(Datum::Record(inner)) }
            }
            Kind::String => match std::str::from_utf8(body.bytes()) {
                Ok(text) => Some(Datum::Text(text.into())),
                Err(_) if field.checks_utf8 || self.runtime.checks_all_strings_for_utf8 => {
                    return Err(Fault::new("the string is not valid UTF-8"));
                }
                Err(_) => Some(Datum::Bytes(body.bytes().into())),
            },
            Kind::Missing if piece.wire == WireType::Varint => Some(Datum::Int(body.varint()?.into())),
            Kind::Bytes | Kind::Missing => Some(Datum::Bytes(body.bytes().into())),
            kind => {
                let closed = kind.enumeration().filter(|it| it.closed && !self.runtime.keeps_unknown_enum_numbers);
                while !body.rest.is_empty() {
                    let value = from_bits(kind, body.number(WireType::of(kind))?);
                    let is_skipped = matches!((closed, &value), (Some(it), Datum::Int(n)) if it.value(*n).is_none());
                    store(message, field, (!is_skipped).then_some(value), record);
                }
                return Ok(());
            }
        };
        store(message, field, value, record);
        Ok(())
    }
}

/// `None` if a part of the entry was skipped, which drops all of it.
fn entry(message: &Message, mut entry: Record) -> Option<Datum> {
    for part in &message.fields {
        entry.fields.entry(part.number).or_insert_with(|| vec![part.default.clone()]);
    }
    entry.unknown.is_empty().then_some(Datum::Record(entry))
}

fn store(message: &Message, field: &Field, value: Option<Datum>, record: &mut Record) {
    let Some(value) = value else { return record.unknown.push(field.number) };
    if let Some(oneof) = message.oneof_of(field) {
        record.fields.retain(|number, _| oneof.numbers.binary_search(number).is_err());
    }
    match field.is_repeated() {
        true => record.fields.entry(field.number).or_default().push(value),
        false => record.set(field, vec![value]),
    }
}

fn from_bits(kind: &Kind, bits: u64) -> Datum {
    let integer = |int: Int| {
        let unsigned = i128::from(bits) & ((1 << int.bits) - 1);
        match int {
            Int { coding: Coding::Zigzag, .. } => unsigned >> 1 ^ -(unsigned & 1),
            _ if int.range().contains(&unsigned) => unsigned,
            _ => unsigned - (1 << int.bits),
        }
    };
    match kind {
        Kind::Int(int) => Datum::Int(integer(*int)),
        Kind::Enum(_) => Datum::Int(integer(Int::INT32)),
        Kind::Float => Datum::Float(f32::from_bits(bits as u32).into()),
        Kind::Double => Datum::Float(f64::from_bits(bits)),
        _ => Datum::Int((bits != 0).into()),
    }
}

/// Where each value of a payload lies, parents first.
pub(crate) fn byte_ranges(schema: &Schema, message: &Message, payload: &[u8]) -> Vec<ByteRange> {
    let mut ranges = Vec::new();
    add_ranges(schema, message, Cursor::new(payload), "", &mut ranges);
    ranges
}

fn add_ranges(schema: &Schema, message: &Message, mut cursor: Cursor, base: &str, ranges: &mut Vec<ByteRange>) {
    let mut counts = rustc_hash::FxHashMap::<i32, usize>::default();
    while let Ok(Some(piece)) = cursor.piece() {
        let Some(field) = message.field(piece.number).filter(|_| !message.special) else { continue };
        if field.in_entry && field.number == 1 {
            continue;
        }
        let mut at = if field.in_entry { base.into() } else { pointer::child(base, Names::Proto.of(field)) };
        let inner = schema.message_of(field);
        if let Some(entry) = inner.filter(|_| field.is_map) {
            let entry = decode(schema, entry, piece.body.bytes()).unwrap_or_default();
            at = pointer::child(&at, &to_json::entry_key(schema, field, &entry));
        } else if field.is_repeated() && piece.wire == WireType::of(&field.kind) {
            let count = counts.entry(field.number).or_default();
            at = pointer::child(&at, &count.to_string());
            *count += 1;
        }
        if !field.in_entry {
            ranges.push(ByteRange { pointer: at.clone(), start: piece.whole.start, end: piece.whole.end });
        }
        if let Some(inner) = inner {
            add_ranges(schema, inner, piece.body, &at, ranges);
        }
    }
}
