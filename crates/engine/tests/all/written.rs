//! Reviews in the real formats, written briefly.

use serde_json::{Value, json};
use skew_engine::Engine;
use skew_model::{FormatId, Review};

pub fn load(review: Review) -> Engine {
    let mut engine = match review.format.unwrap_or_default() {
        FormatId::Avro => Engine::new(skew_avro::Avro::default()),
        FormatId::Protobuf => Engine::new(skew_protobuf::Protobuf::default()),
        FormatId::JsonSchema => Engine::new(skew_json_schema::JsonSchema::default()),
        FormatId::JsonSample => Engine::new(skew_json_schema::JsonSample::default()),
    };
    engine.load(review);
    engine
}

/// `review` needs no `skew` key.
pub fn open(mut review: Value) -> Engine {
    review["skew"] = 1.into();
    load(serde_json::from_value(review).unwrap())
}

/// An Avro record with these fields.
pub fn avro(fields: Value) -> String {
    json!({"type": "record", "name": "Order", "fields": fields}).to_string()
}

pub fn proto(body: &str) -> String {
    format!("syntax = \"proto3\";\nmessage Order {{\n  {body}\n}}\n")
}

pub fn json_schema(properties: Value, required: &[&str]) -> String {
    json!({"type": "object", "properties": properties, "required": required}).to_string()
}
