//! The ways in which tools print a message.

use base64::{
    Engine as _, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use serde::{Deserialize, de::IgnoredAny};
use serde_bytes::ByteBuf;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Notation {
    Json,
    Hex,
    Base64,
    /// The message's own bytes, as `kcat -C` prints them.
    Raw,
    /// Inside a JSON object that describes the Kafka record.
    Record,
    /// After the record's key, as `kcat -K` prints it.
    Keyed,
    Container,
}

impl Notation {
    pub fn name(self) -> &'static str {
        match self {
            Notation::Json => "JSON",
            Notation::Hex => "hex",
            Notation::Base64 => "base64",
            Notation::Raw => "raw bytes",
            Notation::Record => "Kafka records in JSON",
            Notation::Keyed => "JSON after a key",
            Notation::Container => "an Avro container file",
        }
    }
}

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Hex as dump tools print it (`04 41`, `0x04, 0x41`, `04:41`, `\x04\x41`), or else base64 in either alphabet.
pub(super) fn decode(input: &str) -> Option<(Notation, Vec<u8>)> {
    if input.starts_with(['{', '[', '"']) {
        return None;
    }
    let packed: String = input.split_whitespace().collect();
    let digits = packed.replace("0x", "").replace("\\x", "").replace([',', ':'], "");
    let hex = hex::decode(digits).ok().map(|bytes| (Notation::Hex, bytes));
    hex.or_else(|| Some((Notation::Base64, BASE64.decode(packed.replace('-', "+").replace('_', "/")).ok()?)))
}

pub(super) fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// What to do about a JSON array of messages, or several messages that each span lines.
pub(super) fn one_per_line_advice(text: &str) -> Option<&'static str> {
    let values: Vec<Value> = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().ok()?;
    let are_messages = |values: &[Value]| !values.is_empty() && values.iter().all(Value::is_object);
    match &values[..] {
        [Value::Array(items)] if are_messages(items) => {
            Some("This is an array of messages. Put one message on each line, as `jq -c '.[]'` does.")
        }
        [_, _, ..] if are_messages(&values) => {
            Some("These are several messages. Put one message on each line, as `jq -c .` does.")
        }
        _ => None,
    }
}

/// The JSON object that follows a key and a separator, or that is the key.
pub(super) fn beside_key(line: &str, wants_key: bool) -> Option<&str> {
    let mut values = serde_json::Deserializer::from_str(line).into_iter::<IgnoredAny>();
    let key_end = if line.starts_with('{') && values.next()?.is_ok() { values.byte_offset() } else { 0 };
    let (key, rest) = line.split_at(key_end);
    let (before, value) = rest.split_at(rest.find('{')?);
    let is_keyed = before.ends_with(['\t', ' ', ':', '|', ',', ';', '=', '-']) && is_json(value);
    is_keyed.then_some(if wants_key { key } else { value }).filter(|text| !text.is_empty())
}

/// The key or the value of a Kafka record.
#[derive(Debug, PartialEq)]
pub(super) enum Content {
    Null,
    Bytes(Vec<u8>),
    /// The tool has decoded it already.
    Json(String),
}

/// What a line of `kcat -J` or `rpk topic consume` holds. `None` for any other line.
pub(super) fn record_content(line: &[u8], wants_key: bool) -> Option<Content> {
    #[derive(Deserialize)]
    struct Record<K, V> {
        #[serde(rename = "topic")]
        _topic: String,
        #[serde(rename = "partition")]
        _partition: i64,
        #[serde(rename = "offset")]
        _offset: i64,
        key: Option<K>,
        #[serde(alias = "value", deserialize_with = "Option::deserialize", bound = "V: Deserialize<'de>")]
        payload: Option<V>,
    }
    fn part<T: for<'de> Deserialize<'de>>(line: &[u8], wants_key: bool) -> serde_json::Result<Option<T>> {
        match wants_key {
            true => serde_json::from_slice(line).map(|record: Record<T, IgnoredAny>| record.key),
            false => serde_json::from_slice(line).map(|record: Record<IgnoredAny, T>| record.payload),
        }
    }
    // kcat leaves the bytes past ASCII as they are, so a string need not be UTF-8.
    match part::<ByteBuf>(line, wants_key) {
        Ok(bytes) => Some(bytes.map_or(Content::Null, |bytes| Content::Bytes(bytes.into_vec()))),
        Err(_) => part::<Value>(line, wants_key).ok()?.map(|value| Content::Json(value.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_are_read_as_tools_print_them() {
        for hex in ["044131", "04 41\n31", "0x04, 0x41, 0x31", "04:41:31", r"\x04\x41\x31"] {
            assert_eq!(decode(hex), Some((Notation::Hex, vec![4, 0x41, 0x31])), "{hex}");
        }
        for base64 in ["BP/+BA==", "BP_-BA", "BP/+\nBA"] {
            assert_eq!(decode(base64), Some((Notation::Base64, vec![4, 0xff, 0xfe, 4])), "{base64}");
        }
        assert_eq!(decode(r#"{"a": 1}"#), None);
    }

    #[test]
    fn a_record_gives_its_value_or_its_key() {
        let record = |rest: &[u8]| [br#"{"topic":"t","partition":0,"offset":7,"key":"k","#, rest, b"}"].concat();
        let value = |rest| record_content(&record(rest), false);
        assert_eq!(value(b"\"payload\":\"\\u0000\\n\xF0\""), Some(Content::Bytes(vec![0, 10, 0xF0])));
        assert_eq!(value(br#""payload":{"a":1}"#), Some(Content::Json(r#"{"a":1}"#.into())));
        assert_eq!(value(br#""value":null"#), Some(Content::Null));
        assert_eq!(value(br#""lag":3"#), None);
        assert_eq!(record_content(&record(br#""payload":null"#), true), Some(Content::Bytes(b"k".into())));
    }

    #[test]
    fn a_key_is_split_from_its_value() {
        assert_eq!(beside_key("A1\t{\"a\":1}", false), Some(r#"{"a":1}"#));
        assert_eq!(beside_key(r#"{"k":1}:{"a":1}"#, false), Some(r#"{"a":1}"#));
        assert_eq!(beside_key(r#"{"k":1}:{"a":1}"#, true), Some(r#"{"k":1}"#));
        for other in [r#"{"a":{"b":1}}"#, r#"{"a":{"b":1}"#, "A1\t{\"a\":"] {
            assert_eq!(beside_key(other, false), None, "{other}");
        }
    }
}
