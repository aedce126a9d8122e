use serde_json::{Value, json};
use skew_engine::Engine;
use skew_model::{Assessment, Review};

pub fn load(review: Review) -> Engine {
    let format = review.format.unwrap_or_default();
    let mut engine = (skew_formats::ALL.iter().find(|it| it.format == format).unwrap().new)();
    engine.load(review);
    engine
}

/// A review of these texts. `keys` are its other keys, and `keys.versions` its versions' other keys.
pub fn review(texts: &[&str], mut keys: Value) -> Review {
    let version = |(index, text): (usize, &&str)| {
        let mut version = keys["versions"].get(index).cloned().unwrap_or(json!({}));
        version["text"] = (*text).into();
        version
    };
    keys["versions"] = texts.iter().enumerate().map(version).collect();
    keys["skew"] = 1.into();
    serde_json::from_value(keys).unwrap()
}

pub fn assess(texts: &[&str], keys: Value) -> Assessment {
    load(review(texts, keys)).assessment()
}

/// An Avro record with an `id` and these fields.
pub fn avro(fields: Value) -> String {
    let fields = [vec![json!({"name": "id", "type": "string"})], fields.as_array().unwrap().clone()].concat();
    json!({"type": "record", "name": "Order", "fields": fields}).to_string()
}

pub fn required(name: &str, kind: impl Into<Value>) -> Value {
    json!({"name": name, "type": kind.into()})
}

pub fn optional(name: &str, kind: &str) -> Value {
    json!({"name": name, "type": ["null", kind], "default": null})
}

pub fn proto(declarations: &str) -> String {
    format!("syntax = \"proto3\";\n{declarations}\n")
}
