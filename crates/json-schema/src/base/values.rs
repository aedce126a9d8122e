//! JSON values as JSON Schema compares them: `1` equals `1.0`, and the order of members does not count.

use std::{
    fmt::Write,
    hash::{Hash, Hasher},
};

use rustc_hash::FxHashSet;
use serde_json::Value;
use skew_model::text::{clip, code};

use super::{
    decimal::Decimal,
    graph::{Print, print},
};

/// The same text exactly for equal values.
pub fn key(value: &Value) -> String {
    let mut out = String::new();
    write_key(value, &mut out);
    out
}

fn write_key(value: &Value, out: &mut String) {
    match value {
        Value::String(text) => _ = write!(out, "{}\"{text}", text.len()),
        Value::Number(number) => _ = write!(out, "{},", Decimal::of(number)),
        Value::Array(items) => {
            out.push('[');
            items.iter().for_each(|item| write_key(item, out));
            out.push(']');
        }
        Value::Object(members) => {
            let mut sorted: Vec<_> = members.iter().collect();
            sorted.sort_by_key(|member| member.0);
            out.push('{');
            for (name, member) in sorted {
                _ = write!(out, "{}\"{name}", name.len());
                write_key(member, out);
            }
            out.push('}');
        }
        other => _ = write!(out, "{other}"),
    }
}

/// Roughly what it costs to copy.
pub fn weight(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / 64,
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(members) => members.values().map(weight).sum(),
        _ => 0,
    }
}

/// How many arrays and objects lie one inside another.
pub fn nesting(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(nesting).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(nesting).max().unwrap_or(0),
        _ => 0,
    }
}

/// For a sentence.
pub fn quoted(value: &Value) -> String {
    code(clip(&value.to_string(), 60))
}

/// Distinct values, in the order written.
#[derive(Debug, Default)]
pub struct ValueSet {
    values: Vec<Value>,
    keys: FxHashSet<String>,
    print: Print,
}

impl ValueSet {
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub fn contains(&self, value: &Value) -> bool {
        self.keys.contains(&key(value))
    }

    pub fn missing_from<'a>(&'a self, other: &'a ValueSet) -> impl Iterator<Item = &'a Value> {
        self.values.iter().filter(|value| !other.contains(value))
    }
}

impl FromIterator<Value> for ValueSet {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut set = ValueSet::default();
        for value in values {
            let key = key(&value);
            let print = print(&key);
            if set.keys.insert(key) {
                set.print = set.print.wrapping_add(print);
                set.values.push(value);
            }
        }
        set
    }
}

impl PartialEq for ValueSet {
    fn eq(&self, other: &ValueSet) -> bool {
        self.print == other.print
    }
}

impl Eq for ValueSet {}

impl Hash for ValueSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.print.hash(state);
    }
}
