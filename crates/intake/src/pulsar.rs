//! Pulsar's schema answers: those of its REST API, and what `pulsar-admin schemas get` prints.

use serde_json::Value;
use skew_model::{FormatId, Problem, text::code};

use crate::{
    records::{Record, Schema, Standing, number_of},
    scan::{self, among},
};

const KEYS: &str = "version type timestamp data properties name schema schemaDefinition";
/// Whatever the messages' encoding, Pulsar stores an Avro schema for these, and checks it by Avro's rules.
const AVRO_TYPES: &str = "AVRO JSON PROTOBUF";
const OTHER_TYPES: &str = "PROTOBUF_NATIVE KEY_VALUE NONE BYTES STRING BOOLEAN INT8 INT16 INT32 INT64 FLOAT DOUBLE DATE \
    TIME TIMESTAMP INSTANT LOCAL_DATE LOCAL_TIME LOCAL_DATE_TIME";

pub fn is_answer(object: &str) -> bool {
    let (mut has_type, mut has_schema, mut marks) = (false, false, 0);
    for (key, value) in scan::members(object) {
        match key {
            "getSchemaResponses" => return value.starts_with('['),
            "schemaInfo" => return is_answer(value),
            "type" if scan::string(value).is_some_and(is_type) => has_type = true,
            "data" | "schema" => has_schema = holds_schema(value),
            _ if key == "type" || !among(key, KEYS) => return false,
            _ => marks += 1,
        }
    }
    // An event may have a `type` of "JSON" and some `data`, but hardly the rest. A primitive type has no schema.
    has_type && marks >= if has_schema { 1 } else { 3 }
}

fn is_type(name: &str) -> bool {
    among(name, AVRO_TYPES) || among(name, OTHER_TYPES)
}

fn holds_schema(value: &str) -> bool {
    let text = scan::string(value).map(|it| it[..it.floor_char_boundary(4096)].replace('\\', ""));
    let object = text.as_deref().unwrap_or(value);
    ["\"type\"", "\"fileDescriptorSet\""].iter().any(|key| object.starts_with('{') && object.contains(key))
}

/// `None` if `value` is not one of Pulsar's answers.
pub fn records(value: &Value) -> Option<Vec<Record>> {
    match value["getSchemaResponses"].as_array() {
        Some(answers) => answers.iter().map(record).collect(),
        None => Some(vec![record(value)?]),
    }
}

fn record(answer: &Value) -> Option<Record> {
    let info = answer.get("schemaInfo").unwrap_or(answer);
    let kind = info["type"].as_str().filter(|kind| is_type(kind))?;
    if !among(kind, AVRO_TYPES) {
        let message = format!(
            "This is a Pulsar schema of type {}. Skew reads only the types `AVRO`, `JSON` and `PROTOBUF`. If the topic \
             has an `.avsc` or `.proto` file, open that instead.",
            code(kind)
        );
        return Some(Record::Unsupported(Problem::error(message)));
    }
    let text = match ["schemaDefinition", "data", "schema"].into_iter().find_map(|key| info.get(key))? {
        Value::String(text) => text.clone(),
        object => object.to_string(),
    };
    let number = number_of(&answer["version"]);
    // A file for `pulsar-admin schemas upload` has neither a number nor the topic's name.
    let standing =
        if number.is_some() || info.get("name").is_some() { Standing::Registered } else { Standing::Proposed };
    Some(Record::Schema(Schema { number, format: Some(FormatId::Avro), text, standing, ..Schema::default() }))
}
