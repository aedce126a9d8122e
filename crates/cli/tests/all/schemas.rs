//! Small schemas to build histories from.

use serde_json::{Value, json};

pub const ID: &str = r#"{"name": "id", "type": "string"}"#;
pub const DEPOT: &str = r#"{"name": "depot", "type": "string"}"#;
pub const COUNT: &str = r#"{"name": "count", "type": "int"}"#;
pub const NOTE: &str = r#"{"name": "note", "type": "string", "default": ""}"#;
pub const MILLIS: &str = r#"{"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}}"#;
pub const MICROS: &str = r#"{"name": "at", "type": {"type": "long", "logicalType": "timestamp-micros"}}"#;

/// An Avro record whose first field is on line 5.
pub fn order(fields: &[&str]) -> String {
    let fields = fields.join(",\n    ");
    format!("{{\n  \"type\": \"record\",\n  \"name\": \"Order\",\n  \"fields\": [\n    {fields}\n  ]\n}}\n")
}

pub fn review(versions: &[&[&str]], services: Value) -> String {
    let versions: Vec<Value> = versions.iter().map(|fields| json!({"text": order(fields)})).collect();
    json!({"skew": 1, "subject": "orders", "versions": versions, "services": services}).to_string()
}

pub const ORDER_PROTO: &str =
    "syntax = \"proto3\";\nimport \"shop/money.proto\";\nmessage Order {\n  Money total = 1;\n}\n";

pub fn money_proto(kind: &str) -> String {
    format!("syntax = \"proto3\";\nmessage Money {{\n  {kind} cents = 1;\n}}\n")
}
