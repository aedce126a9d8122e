//! The types of Kafka Connect and Debezium. They say what a value means in `connect.name`, often with no `logicalType`.

use serde_json::Value;

use super::{
    Kind,
    Logical::{self, Date, Time, Timestamp, Uuid},
    Props,
    Unit::{Micros, Millis, Nanos},
    types::prop,
};

pub const NAME: &str = "connect.name";
pub const PARAMETERS: &str = "connect.parameters";
pub const SCALE: &str = "scale";
pub const PRECISION: &str = "connect.decimal.precision";

const DECIMAL: &str = "org.apache.kafka.connect.data.Decimal";
/// What Confluent's converter assumes when the source gives no precision.
const DEFAULT_PRECISION: u32 = 64;

/// Each name, with the Avro type that stores it and the logical type that means the same.
const TYPES: [(&str, &str, Logical); 11] = [
    ("org.apache.kafka.connect.data.Date", "int", Date),
    ("org.apache.kafka.connect.data.Time", "int", Time(Millis)),
    ("org.apache.kafka.connect.data.Timestamp", "long", Timestamp(Millis)),
    ("io.debezium.time.Date", "int", Date),
    ("io.debezium.time.Time", "int", Time(Millis)),
    ("io.debezium.time.MicroTime", "long", Time(Micros)),
    ("io.debezium.time.NanoTime", "long", Time(Nanos)),
    ("io.debezium.time.Timestamp", "long", Timestamp(Millis)),
    ("io.debezium.time.MicroTimestamp", "long", Timestamp(Micros)),
    ("io.debezium.time.NanoTimestamp", "long", Timestamp(Nanos)),
    ("io.debezium.data.Uuid", "string", Uuid),
];

pub fn name(props: &Props) -> Option<&str> {
    prop(props, NAME)?.as_str()
}

/// `None` for a name that Skew doesn't know, or that doesn't suit the stored type.
pub fn meaning(kind: &Kind, props: &Props) -> Option<Logical> {
    let name = name(props)?;
    if name == DECIMAL && matches!(kind, Kind::Bytes) {
        let precision = parameter(props, PRECISION).unwrap_or(DEFAULT_PRECISION);
        return Some(Logical::Decimal { precision, scale: parameter(props, SCALE)? });
    }
    TYPES.iter().find(|&&(known, stored, _)| known == name && stored == kind.word()).map(|&(.., logical)| logical)
}

/// Connect writes its numbers as text.
fn parameter(props: &Props, key: &str) -> Option<u32> {
    let number = match prop(props, PARAMETERS)?.get(key)? {
        Value::String(text) => text.parse().ok()?,
        other => other.as_i64()?,
    };
    i32::try_from(number).ok()?.try_into().ok()
}
