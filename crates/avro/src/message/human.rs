//! Logical types as people write them, and back.

use apache_avro::Uuid;
use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, Timelike};
use num_bigint::{BigInt, Sign};

use super::Datum;
use crate::schema::{Kind, Logical, Type, Unit};

/// A decimal with more digits or places than this is shown as its bytes.
const MOST_DIGITS: usize = 400;
const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// `None` if the stored value says it best, or has no meaning under this type.
pub fn show(logical: Logical, datum: &Datum) -> Option<String> {
    Some(match (logical, datum) {
        (Logical::Decimal { scale, .. }, Datum::Bytes(bytes)) => show_decimal(bytes, scale as usize)?,
        (Logical::Uuid, Datum::Bytes(bytes)) => Uuid::from_slice(bytes).ok()?.to_string(),
        (Logical::Date, &Datum::Integer(days)) => {
            DateTime::from_timestamp(days.checked_mul(86_400)?, 0)?.date_naive().to_string()
        }
        (Logical::Time(unit), &Datum::Integer(count)) if (0..86_400 * unit.per_second()).contains(&count) => {
            instant(count, unit)?.time().to_string()
        }
        (Logical::Timestamp(unit), &Datum::Integer(count)) => {
            instant(count, unit)?.to_rfc3339_opts(SecondsFormat::AutoSi, true)
        }
        (Logical::LocalTimestamp(unit), &Datum::Integer(count)) => format!("{:?}", instant(count, unit)?.naive_utc()),
        _ => return None,
    })
}

fn instant(count: i64, unit: Unit) -> Option<DateTime<chrono::Utc>> {
    let nanos = count.rem_euclid(unit.per_second()) * (NANOS_PER_SECOND / unit.per_second());
    DateTime::from_timestamp(count.div_euclid(unit.per_second()), nanos as u32)
}

fn show_decimal(bytes: &[u8], scale: usize) -> Option<String> {
    if bytes.is_empty() || bytes.len().max(scale) > MOST_DIGITS {
        return None;
    }
    let unscaled = BigInt::from_signed_bytes_be(bytes);
    let digits = format!("{:0>1$}", unscaled.magnitude().to_string(), scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let sign = if unscaled.sign() == Sign::Minus { "-" } else { "" };
    Some(format!("{sign}{whole}{}{fraction}", if scale > 0 { "." } else { "" }))
}

/// `None` if the text is not in the form that [`show`] gives; `Err` if it is, and does not fit.
pub fn parse(ty: &Type, text: &str) -> Option<Result<Datum, String>> {
    let count = |moment: NaiveDateTime, unit: Unit| {
        let (utc, step) = (moment.and_utc(), NANOS_PER_SECOND / unit.per_second());
        let nanos = Some(i64::from(utc.nanosecond())).filter(|nanos| nanos % step == 0);
        let count = nanos.and_then(|nanos| utc.timestamp().checked_mul(unit.per_second())?.checked_add(nanos / step));
        count
            .map(Datum::Integer)
            .ok_or_else(|| format!("This time is more precise than its type, which counts {}.", unit.word()))
    };
    let epoch = DateTime::UNIX_EPOCH.date_naive();
    Some(match ty.logical? {
        Logical::Decimal { precision, scale } => return parse_decimal(ty, text, precision as usize, scale as usize),
        Logical::Uuid if ty.name.is_some() => Ok(Datum::Bytes(Uuid::try_parse(text).ok()?.into_bytes().into())),
        Logical::Date => Ok(Datum::Integer((text.parse::<NaiveDate>().ok()? - epoch).num_days())),
        Logical::Time(unit) => count(epoch.and_time(text.parse::<NaiveTime>().ok()?), unit),
        Logical::Timestamp(unit) => count(DateTime::parse_from_rfc3339(text).ok()?.naive_utc(), unit),
        Logical::LocalTimestamp(unit) => count(text.parse().ok()?, unit),
        _ => return None,
    })
}

fn parse_decimal(ty: &Type, text: &str, precision: usize, scale: usize) -> Option<Result<Datum, String>> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let (sign, whole) = whole.strip_prefix('-').map_or(("", whole), |whole| ("-", whole));
    let is_number = !whole.is_empty() && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    if !is_number || text.len().max(scale) > MOST_DIGITS {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let digits = format!("{whole}{fraction:0<scale$}");
    if fraction.len() > scale || digits.trim_start_matches('0').len() > precision {
        return Some(Err(format!("The number {text} doesn't fit in {precision} digits with {scale} after the point.")));
    }
    unscaled(ty, &format!("{sign}{digits}")).map(Ok)
}

/// The stored form of a decimal's digits.
pub fn unscaled(ty: &Type, digits: &str) -> Option<Datum> {
    let number: BigInt = digits.parse().ok()?;
    let bytes = number.to_signed_bytes_be();
    let Kind::Fixed(size) = ty.kind else { return Some(Datum::Bytes(bytes)) };
    let padding = size.checked_sub(bytes.len()).filter(|&padding| padding <= super::MOST_VALUES)?;
    let filler = if number.sign() == Sign::Minus { 0xFF } else { 0 };
    Some(Datum::Bytes(std::iter::repeat_n(filler, padding).chain(bytes).collect()))
}
