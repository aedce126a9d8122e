//! New values, as JSON and as YAML.

use serde_json::Value;
use skew_json_text::{Kind, edit::quote};

use crate::yaml;

/// A member of an object, or with no key an item of an array.
pub(super) struct Entry {
    pub key: Option<String>,
    pub value: Value,
}

impl Entry {
    pub fn json(&self) -> String {
        one_line(self.key.as_deref(), &self.value, quote)
    }

    /// For inside YAML's braces or brackets.
    pub fn flow(&self) -> String {
        one_line(self.key.as_deref(), &self.value, scalar)
    }

    /// With its dash or its key. `new_line` is a line break and the indent of the entry's first line.
    pub fn block(&self, new_line: &str) -> String {
        block(self.key.as_deref(), &self.value, new_line)
    }
}

fn entries(value: &Value) -> Vec<(Option<&str>, &Value)> {
    let members = value.as_object().into_iter().flatten().map(|(key, value)| (Some(key.as_str()), value));
    members.chain(value.as_array().into_iter().flatten().map(|item| (None, item))).collect()
}

fn one_line(key: Option<&str>, value: &Value, text: fn(&str) -> String) -> String {
    let inside = || Vec::from_iter(entries(value).into_iter().map(|(key, it)| one_line(key, it, text))).join(", ");
    let value = match value {
        Value::String(string) => text(string),
        Value::Array(_) => format!("[{}]", inside()),
        Value::Object(_) => format!("{{{}}}", inside()),
        other => other.to_string(),
    };
    key.map_or_else(|| value.clone(), |key| format!("{}: {value}", text(key)))
}

fn block(key: Option<&str>, value: &Value, new_line: &str) -> String {
    let inside = entries(value);
    let is_flat = inside.iter().all(|(key, it)| key.is_none() && !it.is_object() && !it.is_array());
    let deeper = format!("{new_line}  ");
    let lines = || Vec::from_iter(inside.iter().map(|(key, it)| block(*key, it, &deeper))).join(&deeper);
    match (key, is_flat) {
        (Some(_), true) => one_line(key, value, scalar),
        (None, true) => format!("- {}", one_line(None, value, scalar)),
        (Some(key), false) => format!("{}:{deeper}{}", scalar(key), lines()),
        (None, false) => format!("- {}", lines()),
    }
}

/// Without quotes, if every version of YAML would still read it as this text.
fn scalar(text: &str) -> String {
    let is_word = text.starts_with(|first: char| first.is_alphabetic() || first == '$' || first == '_')
        && text.chars().all(|it| it.is_alphanumeric() || "$_-./".contains(it));
    let is_old_boolean = ["y", "n", "yes", "no", "on", "off"].contains(&text.to_lowercase().as_str());
    if is_word && !is_old_boolean && matches!(yaml::scalar(text), Kind::String(_)) { text.into() } else { quote(text) }
}
