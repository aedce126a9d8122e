//! The logical types that Java knows.

use std::fmt;

use serde_json::Value;

use super::{Kind, Props, types::prop};

/// The attributes that make up a logical type.
pub const LOGICAL_KEYS: [&str; 3] = ["logicalType", "precision", "scale"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Logical {
    Decimal { precision: u32, scale: u32 },
    BigDecimal,
    Uuid,
    Date,
    Time(Unit),
    Timestamp(Unit),
    LocalTimestamp(Unit),
    Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Millis,
    Micros,
    Nanos,
}

impl Unit {
    pub fn per_second(self) -> i64 {
        match self {
            Unit::Millis => 1_000,
            Unit::Micros => 1_000_000,
            Unit::Nanos => 1_000_000_000,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Unit::Millis => "millis",
            Unit::Micros => "micros",
            Unit::Nanos => "nanos",
        }
    }
}

impl Logical {
    /// `Ok(None)` for no logical type or a custom one; `Err` says why Java ignores one that it knows.
    pub fn of(kind: &Kind, props: &Props) -> Result<Option<Logical>, &'static str> {
        let prop = |key: &str| prop(props, key);
        let Some(name) = prop("logicalType").and_then(Value::as_str) else { return Ok(None) };
        let on_long = |logical| (logical, matches!(kind, Kind::Long), "it needs `long`");
        let (logical, fits, why_not) = match name {
            "decimal" => return decimal(kind, prop("precision"), prop("scale")).map(Some),
            "big-decimal" => (Logical::BigDecimal, matches!(kind, Kind::Bytes), "it needs `bytes`"),
            "uuid" => (Logical::Uuid, matches!(kind, Kind::String | Kind::Fixed(16)), "it needs `string` or 16 bytes"),
            "duration" => (Logical::Duration, matches!(kind, Kind::Fixed(12)), "it needs a `fixed` of 12 bytes"),
            "date" => (Logical::Date, matches!(kind, Kind::Int), "it needs `int`"),
            "time-millis" => (Logical::Time(Unit::Millis), matches!(kind, Kind::Int), "it needs `int`"),
            "time-micros" => on_long(Logical::Time(Unit::Micros)),
            "timestamp-millis" => on_long(Logical::Timestamp(Unit::Millis)),
            "timestamp-micros" => on_long(Logical::Timestamp(Unit::Micros)),
            "timestamp-nanos" => on_long(Logical::Timestamp(Unit::Nanos)),
            "local-timestamp-millis" => on_long(Logical::LocalTimestamp(Unit::Millis)),
            "local-timestamp-micros" => on_long(Logical::LocalTimestamp(Unit::Micros)),
            "local-timestamp-nanos" => on_long(Logical::LocalTimestamp(Unit::Nanos)),
            _ => return Ok(None),
        };
        if fits { Ok(Some(logical)) } else { Err(why_not) }
    }
}

fn decimal(kind: &Kind, precision: Option<&Value>, scale: Option<&Value>) -> Result<Logical, &'static str> {
    let whole = |value: &Value| value.as_u64().filter(|&number| number <= i32::MAX as u64).map(|number| number as u32);
    let most_digits = match *kind {
        Kind::Bytes => f64::MAX,
        Kind::Fixed(size) => std::f64::consts::LOG10_2 * (8.0 * size as f64 - 1.0),
        _ => return Err("it needs `bytes` or `fixed`"),
    };
    let precision = precision.and_then(whole).filter(|&it| it > 0).ok_or("`precision` must be a positive number")?;
    let scale = scale.map_or(Some(0), whole).filter(|&it| it <= precision);
    let scale = scale.ok_or("`scale` must be a number from 0 to the precision")?;
    if f64::from(precision) > most_digits {
        return Err("that many digits do not fit in this size");
    }
    Ok(Logical::Decimal { precision, scale })
}

impl fmt::Display for Logical {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Logical::Decimal { precision, scale } => write!(out, "decimal({precision},{scale})"),
            Logical::BigDecimal => out.write_str("big-decimal"),
            Logical::Uuid => out.write_str("uuid"),
            Logical::Date => out.write_str("date"),
            Logical::Time(unit) => write!(out, "time-{}", unit.word()),
            Logical::Timestamp(unit) => write!(out, "timestamp-{}", unit.word()),
            Logical::LocalTimestamp(unit) => write!(out, "local-timestamp-{}", unit.word()),
            Logical::Duration => out.write_str("duration"),
        }
    }
}
