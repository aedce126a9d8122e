//! Reading a single value: promotions and logical types.

use num_bigint::BigInt;
use skew_model::{MarkKind, Wire, text::code};

use super::{Read, Reader};
use crate::{
    issue::Issue,
    message::{Datum, render},
    rules::{self, logical, types},
    schema::{Kind, Logical, Ty, quirks::LARGEST_SAFE_LONG},
};

impl Reader<'_> {
    pub(super) fn scalar(&mut self, reader: Ty, writer: Ty, datum: &Datum) -> Read {
        let library = self.resolver.library;
        let mut datum = datum.clone();
        if let (Datum::Integer(number), Kind::Long, true) = (&mut datum, &writer.kind, library.has_only_doubles) {
            let decoded = through_double(*number);
            if matches!(reader.kind, Kind::Long) && decoded.unsigned_abs() > LARGEST_SAFE_LONG {
                return self.stop(format!("The number {number} is too large for {}.", library.name));
            }
            if decoded.signum() != number.signum() {
                self.mark_value(MarkKind::Changed, &number.to_string(), &decoded.to_string());
                *number = decoded;
            }
        }
        let follows_writer = library.converts(&writer) || library.converts(&reader);
        let ty = if follows_writer { writer } else { reader };
        let (read, is_intact) = promote(&datum, &library.promoted(&writer.kind, &ty.kind));
        if let Some(issue) = rules::value_change(library, reader, writer) {
            let before = render::brief_scalar(writer, &datum);
            let after = match render::brief_scalar(ty, &read) {
                _ if follows_writer => format!("{}, not {}", code(writer.words()), code(reader.words())),
                after if after == before => format!("a {}, which it is not", code(reader.words())),
                after => after,
            };
            match issue.wire {
                _ if !affects(issue, reader, writer, &read, is_intact) => {}
                Wire::Fails => {
                    return self.stop(format!("The value {before} can't be read as {}.", code(reader.words())));
                }
                Wire::Misreads => self.mark_value(MarkKind::Changed, &before, &after),
                Wire::Lossy => self.mark_value(MarkKind::Rounded, &before, &after),
                Wire::Safe | Wire::Unknown => {}
            }
        }
        Ok(render::json(ty, &read))
    }
}

/// A long is stored with its sign in the lowest bit, which is the first that a double loses.
fn through_double(number: i64) -> i64 {
    let stored = ((number << 1) ^ (number >> 63)) as u64 as f64;
    (if stored % 2.0 == 0.0 { stored } else { -stored - 1.0 } / 2.0) as i64
}

/// Whether an issue between two types shows in this value.
fn affects(issue: Issue, reader: Ty, writer: Ty, read: &Datum, is_intact: bool) -> bool {
    match (read, reader.logical) {
        _ if issue.is(&types::ROUNDED) || issue.is(&types::NOT_TEXT) => {
            !is_intact || writer.logical.is_some() && issue.wire != Wire::Fails
        }
        (Datum::String(text), _) if issue.is(&logical::LOGICAL_SWAPPED) => apache_avro::Uuid::try_parse(text).is_err(),
        (Datum::Bytes(bytes), Some(Logical::Decimal { precision, .. })) if issue.is(&logical::DECIMAL_PRECISION) => {
            let number = BigInt::from_signed_bytes_be(bytes);
            // A digit takes under four bits, so a huge value needs no conversion to text.
            number.bits() > 4 * u64::from(precision) || number.magnitude().to_string().len() > precision as usize
        }
        // Zero is the same in any unit.
        (Datum::Integer(0), _) if issue.is(&logical::TIME_UNIT) => false,
        _ => true,
    }
}

/// The value under the reader's type, and whether it is still the same.
fn promote(datum: &Datum, kind: &Kind) -> (Datum, bool) {
    match (datum, kind) {
        (&Datum::Integer(number), Kind::Float) => (Datum::Float(number as f32), number as f32 as i128 == number.into()),
        (&Datum::Integer(number), Kind::Double) => {
            (Datum::Double(number as f64), number as f64 as i128 == number.into())
        }
        (&Datum::Float(number), Kind::Double) => (Datum::Double(number.into()), true),
        (Datum::String(text), Kind::Bytes) => (Datum::Bytes(text.clone().into()), true),
        (Datum::Bytes(bytes), Kind::String) => {
            (Datum::String(String::from_utf8_lossy(bytes).into()), str::from_utf8(bytes).is_ok())
        }
        _ => (datum.clone(), true),
    }
}
