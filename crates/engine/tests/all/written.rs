//! Reviews in the real formats, written briefly.

use serde_json::{Value, json};
use skew_engine::Engine;
use skew_model::{Action, Plan, Review};

pub fn load(review: Review) -> Engine {
    let format = review.format.unwrap_or_default();
    let mut engine = (skew_formats::ALL.iter().find(|backend| backend.format == format).unwrap().new)();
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

/// A version whose Avro record has an `id` and these fields.
pub fn with_id(fields: &[Value]) -> Value {
    json!({"text": avro([json!({"name": "id", "type": "string"})].iter().chain(fields).cloned().collect())})
}

pub fn required(name: &str, kind: &str) -> Value {
    json!({"name": name, "type": kind})
}

pub fn optional_text(name: &str) -> Value {
    json!({"name": name, "type": "string", "default": ""})
}

pub fn proto(body: &str) -> String {
    format!("syntax = \"proto3\";\nmessage Order {{\n  {body}\n}}\n")
}

pub fn json_schema(properties: Value, required: &[&str]) -> String {
    json!({"type": "object", "properties": properties, "required": required}).to_string()
}

/// `details` are added to a service with this name, role and version.
pub fn service(name: &str, role: &str, version: &str, details: Value) -> Value {
    let mut service = json!({"name": name, "role": role, "version": version});
    service.as_object_mut().unwrap().extend(details.as_object().unwrap().clone());
    service
}

/// The producer `shop`, on v1.
pub fn shop() -> Value {
    service("shop", "producer", "v1", json!({}))
}

/// The consumer `billing`, on v1.
pub fn billing(details: Value) -> Value {
    service("billing", "consumer", "v1", details)
}

/// Each as "service version".
pub fn deploys(plan: &Plan) -> Vec<String> {
    let deploys = plan.steps.iter().map(|step| &step.what).filter(|it| it.action == Action::Deploy);
    deploys.map(|it| format!("{} {}", it.service.as_ref().unwrap(), it.version.as_ref().unwrap())).collect()
}

pub fn actions(plan: &Plan) -> Vec<Action> {
    plan.steps.iter().map(|step| step.what.action).collect()
}

pub fn broken(plan: &Plan) -> Vec<&str> {
    plan.breaks.iter().map(|it| it.service.as_str()).collect()
}

/// The review with its migration inserted.
pub fn migrated(engine: &Engine) -> Engine {
    let (migration, mut review) = (engine.migration().unwrap(), engine.review().clone());
    assert!(!migration.versions.is_empty(), "{}", migration.summary);
    migration.apply(&mut review);
    load(review)
}
