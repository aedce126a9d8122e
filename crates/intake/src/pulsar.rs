//! Pulsar's schema answers: those of its REST API, and what `pulsar-admin schemas get` prints.

use serde_json::Value;
use skew_model::{FormatId, Problem, text::code};

use crate::{
    records::{Record, Schema, Standing},
    scan::{self, among},
};

const KEYS: &str = "version type timestamp data properties name schema schemaDefinition";
/// Whatever the messages' encoding, Pulsar stores an Avro schema for these, and checks it by Avro's rules.
const AVRO_TYPES: &str = "AVRO JSON PROTOBUF";
const OTHER_TYPES: &str = "PROTOBUF_NATIVE KEY_VALUE";

pub fn is_answer(object: &str) -> bool {
    let (mut has_type, mut has_schema, mut has_properties) = (false, false, false);
    for (key, value) in scan::members(object) {
        match key {
            "getSchemaResponses" => return scan::items(value).next().is_some_and(is_answer),
            "schemaInfo" => return is_answer(value),
            "type" if scan::string(value).is_some_and(is_type) => has_type = true,
            "data" | "schema" => has_schema = holds_schema(value),
            "properties" => has_properties = true,
            _ if key == "type" || !among(key, KEYS) => return false,
            _ => {}
        }
    }
    // An event may have a `type` of "JSON" and some `data`.
    has_type && has_schema && (has_properties || scan::get(object, "version").is_some())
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
            "This is a Pulsar schema of type {}. Skew reads only the types `AVRO`, `JSON` and `PROTOBUF`, so give it \
             the schema's source file instead.",
            code(kind)
        );
        return Some(Record::Unsupported(Problem::error(message)));
    }
    let text = match ["schemaDefinition", "data", "schema"].into_iter().find_map(|key| info.get(key))? {
        Value::String(text) => text.clone(),
        object => object.to_string(),
    };
    let number = answer["version"].as_i64();
    // A file for `pulsar-admin schemas upload` has neither a number nor the topic's name.
    let standing =
        if number.is_some() || info.get("name").is_some() { Standing::Registered } else { Standing::Proposed };
    Some(Record::Schema(Schema { number, format: Some(FormatId::Avro), text, standing, ..Schema::default() }))
}
