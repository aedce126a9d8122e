//! The binary encoding, under the writer's own schema.
//!
//! Every byte is written by apache-avro. Avro lays values end to end with nothing between them, so it is handed one
//! stored value at a time, and needs no copy of a schema that its own parser might refuse.

use apache_avro::{Schema as Primitive, types::Value as Stored, writer::datum::GenericDatumWriter};
use skew_model::{ByteRange, Misfit, text::count};

use super::{Datum, MOST_DEPTH, MOST_VALUES, Pointer, render};
use crate::{
    issue::join,
    schema::{Kind, Ty},
};

pub fn encode(ty: Ty, datum: &Datum) -> Option<Vec<u8>> {
    let (text, bytes) = (Primitive::String, Primitive::Bytes);
    let writer = |schema| GenericDatumWriter::builder(schema).validate(false).build().ok();
    let mut encoder = Encoder { text: writer(&text)?, other: writer(&bytes)?, out: Vec::new() };
    encoder.value(ty, datum)?;
    Some(encoder.out)
}

struct Encoder<'s> {
    text: GenericDatumWriter<'s>,
    /// Of the other stored values, only bytes make apache-avro look at the schema.
    other: GenericDatumWriter<'s>,
    out: Vec<u8>,
}

impl Encoder<'_> {
    fn put(&mut self, value: Stored) -> Option<()> {
        let writer = if matches!(value, Stored::String(_)) { &self.text } else { &self.other };
        writer.write_value_ref(&mut self.out, &value).ok().map(drop)
    }

    fn count(&mut self, count: usize) -> Option<()> {
        self.put(Stored::Long(count as i64))
    }

    fn value(&mut self, ty: Ty, datum: &Datum) -> Option<()> {
        match datum {
            Datum::Null => self.put(Stored::Null),
            Datum::Boolean(value) => self.put(Stored::Boolean(*value)),
            Datum::Integer(number) => self.put(Stored::Long(*number)),
            Datum::Float(number) => self.put(Stored::Float(*number)),
            Datum::Double(number) => self.put(Stored::Double(*number)),
            Datum::Bytes(bytes) if ty.name.is_some() => self.put(Stored::Fixed(bytes.len(), bytes.clone())),
            Datum::Bytes(bytes) => self.put(Stored::Bytes(bytes.clone())),
            Datum::String(text) => self.put(Stored::String(text.clone())),
            Datum::Symbol(position) => self.count(*position),
            Datum::Branch(position, inner) => {
                self.count(*position)?;
                self.value(ty.branch(*position), inner)
            }
            Datum::Record(values) => {
                values.iter().enumerate().try_for_each(|(at, it)| self.value(ty.field_type(at), it))
            }
            Datum::Array(items) => self.block(ty, items.len(), &mut items.iter().map(|item| (None, item))),
            Datum::Map(entries) => self.block(ty, entries.len(), &mut entries.iter().map(|(key, it)| (Some(key), it))),
        }
    }

    fn block(
        &mut self,
        ty: Ty,
        count: usize,
        entries: &mut dyn Iterator<Item = (Option<&String>, &Datum)>,
    ) -> Option<()> {
        if count > 0 {
            self.count(count)?;
        }
        for (key, value) in entries {
            key.map_or(Some(()), |key| self.put(Stored::String(key.clone())))?;
            self.value(ty.at(ty.element()?), value)?;
        }
        self.count(0)
    }
}

pub struct Decoder<'b> {
    bytes: &'b [u8],
    offset: usize,
    values: usize,
    pointer: Pointer,
    /// Parents first.
    pub ranges: Vec<ByteRange>,
}

type Decoded<T> = Result<T, Box<Misfit>>;

fn misfit<T>(reason: String) -> Decoded<T> {
    Err(Box::new(Misfit { path: String::new(), reason }))
}

impl<'b> Decoder<'b> {
    pub fn new(bytes: &'b [u8]) -> Self {
        Decoder { bytes, offset: 0, values: 0, pointer: Pointer::default(), ranges: Vec::new() }
    }

    /// How many bytes have been read.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The one message that the bytes hold.
    pub fn only(&mut self, ty: Ty) -> Result<Datum, Misfit> {
        let datum = self.next(ty)?;
        match self.bytes.len() - self.offset {
            0 => Ok(datum),
            extra => {
                let reason = format!(
                    "The message ends with {} left over. Another schema may have written it.",
                    count(extra, "byte")
                );
                Err(Misfit { path: String::new(), reason })
            }
        }
    }

    pub fn next(&mut self, ty: Ty) -> Result<Datum, Misfit> {
        self.ranges.clear();
        self.ranged(ty, 0).map_err(|misfit| *misfit)
    }

    fn take(&mut self, length: usize) -> Decoded<&'b [u8]> {
        let Some(taken) = self.bytes[self.offset..].get(..length) else {
            let left = self.bytes.len() - self.offset;
            return misfit(format!(
                "The bytes end too soon: this value needs {}, but the message has {left} left.",
                count(length, "byte")
            ));
        };
        self.offset += length;
        Ok(taken)
    }

    fn array<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|at| bytes[at]))
    }

    fn long(&mut self) -> Decoded<i64> {
        let mut zigzag = 0u64;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            zigzag |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64));
            }
        }
        misfit("This number is longer than ten bytes.".into())
    }

    fn index(&mut self, options: usize, what: &str) -> Decoded<usize> {
        let index = self.long()?;
        let valid = usize::try_from(index).ok().filter(|&index| index < options);
        valid.map_or_else(
            || misfit(format!("The bytes ask for {what} {index}, but the schema has only {options}, numbered from 0.")),
            Ok,
        )
    }

    fn sized(&mut self) -> Decoded<&'b [u8]> {
        let length = self.long()?;
        usize::try_from(length)
            .map_or_else(|_| misfit(format!("The bytes give a negative length, {length}.")), |it| self.take(it))
    }

    fn text(&mut self) -> Decoded<String> {
        std::str::from_utf8(self.sized()?)
            .map_or_else(|_| misfit("This string is not UTF-8.".into()), |it| Ok(it.into()))
    }

    fn ranged(&mut self, ty: Ty, depth: usize) -> Decoded<Datum> {
        self.values += 1;
        if depth > MOST_DEPTH || self.values > MOST_VALUES {
            return misfit(super::own::too_large());
        }
        let range = self.ranges.len();
        self.ranges.push(ByteRange { pointer: self.pointer.0.clone(), start: self.offset, end: 0 });
        let datum = self.value(ty, depth)?;
        self.ranges[range].end = self.offset;
        Ok(datum)
    }

    fn inside(&mut self, key: &str, ty: Ty, depth: usize) -> Decoded<Datum> {
        let before = self.pointer.enter(key);
        let datum = self.ranged(ty, depth + 1);
        self.pointer.leave(before);
        datum
    }

    fn value(&mut self, ty: Ty, depth: usize) -> Decoded<Datum> {
        Ok(match &ty.get().kind {
            Kind::Record(record) => {
                let mut values = Vec::with_capacity(record.fields.len());
                for field in &record.fields {
                    values.push(
                        self.inside(&field.declared, ty.at(field.ty), depth)
                            .map_err(|it| below(&field.declared, it))?,
                    );
                }
                Datum::Record(values)
            }
            Kind::Union(union) => {
                let position = self.index(union.branches.len(), "union branch")?;
                let inner = match render::branch_key(ty, position) {
                    Some(key) => self.inside(key, ty.branch(position), depth)?,
                    None => self.value(ty.branch(position), depth)?,
                };
                Datum::Branch(position, Box::new(inner))
            }
            &Kind::Array(items) => {
                Datum::Array(self.entries(ty.at(items), false, depth)?.into_iter().map(|it| it.1).collect())
            }
            &Kind::Map(values) => Datum::Map(self.entries(ty.at(values), true, depth)?),
            kind => self.scalar(kind)?,
        })
    }

    fn entries(&mut self, element: Ty, has_keys: bool, depth: usize) -> Decoded<Vec<(String, Datum)>> {
        let mut entries = Vec::new();
        loop {
            let count = self.long()?;
            if count == 0 {
                return Ok(entries);
            }
            if count < 0 {
                // A negative count is followed by the block's size in bytes.
                self.long()?;
            }
            for _ in 0..count.unsigned_abs() {
                let key = if has_keys { self.text()? } else { entries.len().to_string() };
                let value = self.inside(&key, element, depth)?;
                entries.push((key, value));
            }
        }
    }

    fn scalar(&mut self, kind: &Kind) -> Decoded<Datum> {
        Ok(match kind {
            Kind::Boolean => match self.array()? {
                [byte @ (0 | 1)] => Datum::Boolean(byte == 1),
                [byte] => return misfit(format!("A boolean is 00 or 01, not {byte:02x}.")),
            },
            Kind::Int => match self.long()? {
                number if i32::try_from(number).is_ok() => Datum::Integer(number),
                number => return misfit(format!("The number {number} is too large for an int.")),
            },
            Kind::Long => Datum::Integer(self.long()?),
            Kind::Float => Datum::Float(f32::from_le_bytes(self.array()?)),
            Kind::Double => Datum::Double(f64::from_le_bytes(self.array()?)),
            Kind::Bytes => Datum::Bytes(self.sized()?.into()),
            Kind::String => Datum::String(self.text()?),
            Kind::Fixed(size) => Datum::Bytes(self.take(*size)?.into()),
            Kind::Enum(enumeration) => Datum::Symbol(self.index(enumeration.symbols.len(), "symbol")?),
            _ => Datum::Null,
        })
    }
}

/// A misfit inside the field `name`, as its record sees it.
pub fn below(name: &str, mut misfit: Box<Misfit>) -> Box<Misfit> {
    misfit.path = if misfit.path.is_empty() { name.into() } else { join(name, &misfit.path) };
    misfit
}
