//! Random schemas and messages over a few names and values, so that they often meet.

use fastrand::Rng;
use serde_json::{Value, json};

const NAMES: [&str; 4] = ["a", "b", "c", "x_1"];
const PATTERNS: [&str; 5] = ["^a", "b$", "^[a-z]+$", "^x_", "^.{2}$"];
const TYPES: [&str; 9] = ["string", "integer", "number", "null", "boolean", "array", "object", "object", "object"];

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

pub fn message(rng: &mut Rng, depth: usize) -> Value {
    match if depth == 0 { 0 } else { rng.u8(..5) } {
        0 | 1 => {
            pick(rng, json!([null, true, 0, 1, 2, 3, -1, 0.5, 2.5, "", "a", "b", "ab", "x_1"]).as_array().unwrap())
        }
        2 => (0..rng.usize(..4)).map(|_| message(rng, depth - 1)).collect(),
        _ => (0..rng.usize(..4)).map(|_| (pick(rng, &NAMES), message(rng, depth - 1))).collect(),
    }
}

/// In draft 2020-12.
pub fn schema(rng: &mut Rng, depth: usize) -> Value {
    let kind = pick(rng, if depth == 0 { &TYPES[..5] } else { &TYPES });
    let mut schema = if rng.u8(..6) == 0 { json!({}) } else { json!({"type": kind}) };
    (0..rng.usize(..=depth + 1)).for_each(|_| add_keyword(rng, &mut schema, depth));
    schema
}

fn add_keyword(rng: &mut Rng, schema: &mut Value, depth: usize) {
    let words = match schema["type"].as_str().filter(|_| depth == 0 || rng.u8(..6) > 0) {
        Some("string") => "minLength maxLength pattern",
        Some("integer" | "number") => "minimum maximum exclusiveMinimum multipleOf",
        Some("array") => "items prefixItems minItems maxItems uniqueItems contains maxContains unevaluatedItems",
        Some("object") => {
            "properties properties properties required required additionalProperties patternProperties minProperties \
             maxProperties propertyNames dependentRequired unevaluatedProperties"
        }
        _ if depth == 0 => "enum",
        _ => "enum anyOf oneOf allOf not if then else",
    };
    let word = pick(rng, &words.split(' ').collect::<Vec<_>>());
    let inner = |rng: &mut Rng| self::schema(rng, depth.saturating_sub(1));
    let member = |rng: &mut Rng| if rng.u8(..10) == 0 { json!({"$ref": "#"}) } else { inner(rng) };
    schema[word] = match word {
        "pattern" => pick(rng, &PATTERNS).into(),
        "multipleOf" => pick(rng, &[0.5, 2.0, 3.0]).into(),
        "uniqueItems" => true.into(),
        "required" => json!([pick(rng, &NAMES)]),
        "dependentRequired" => json!({pick(rng, &NAMES): [pick(rng, &NAMES)]}),
        "propertyNames" => json!({"pattern": pick(rng, &PATTERNS)}),
        "properties" => (0..rng.usize(1..4)).map(|_| (pick(rng, &NAMES), member(rng))).collect(),
        "patternProperties" => json!({pick(rng, &PATTERNS): member(rng)}),
        "enum" => json!([message(rng, 1), "b2"]),
        "anyOf" | "oneOf" | "allOf" | "prefixItems" => (0..rng.usize(1..4)).map(|_| inner(rng)).collect(),
        "not" | "if" | "then" | "else" => inner(rng),
        "items" | "contains" => member(rng),
        _ if word.starts_with("additional") || word.starts_with("unevaluated") => {
            if rng.bool() {
                false.into()
            } else {
                member(rng)
            }
        }
        _ => rng.u8(..4).into(),
    };
}

/// Adds or drops one keyword somewhere.
pub fn mutate(rng: &mut Rng, schema: &mut Value) {
    let Some(members) = schema.as_object_mut().filter(|it| !it.contains_key("$ref")) else { return };
    let word = members.keys().nth(rng.usize(..members.len().max(1))).cloned().unwrap_or_default();
    match (&*word, members.get_mut(&word), rng.u8(..4)) {
        ("properties", Some(Value::Object(inner)), 1..) => inner.values_mut().take(1).for_each(|it| mutate(rng, it)),
        ("anyOf" | "oneOf" | "allOf" | "prefixItems", Some(inner), 1..) => mutate(rng, &mut inner[0]),
        ("items" | "not" | "if" | "then", Some(inner), 1..) => mutate(rng, inner),
        (_, Some(_), 0 | 1) => _ = members.shift_remove(&word),
        _ => add_keyword(rng, schema, 1),
    }
}

/// Drops the properties that the schema does not list, so that what is left is surely declared.
pub fn declared(schema: &Value, message: Value) -> Value {
    match message {
        Value::Object(members) => {
            let listed = members
                .into_iter()
                .filter_map(|(name, it)| Some((name.clone(), declared(schema["properties"].get(name)?, it))));
            listed.collect()
        }
        Value::Array(items) => {
            let own = if schema["prefixItems"].is_null() { &schema["items"] } else { &Value::Null };
            items.into_iter().map(|item| declared(own, item)).collect()
        }
        other => other,
    }
}
