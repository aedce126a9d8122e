//! New pieces of YAML. Lines after the first are indented as if the first began in column 0.

use super::read::plain;
use crate::{Kind, Node, edit::quote};

/// Words that YAML 1.1, which many tools still read, takes for booleans.
const OLD_BOOLEANS: [&str; 6] = ["y", "n", "yes", "no", "on", "off"];

pub fn text(text: &str) -> String {
    let is_word = text.starts_with(|it: char| it.is_alphabetic() || "$_".contains(it))
        && text.chars().all(|it| it.is_alphanumeric() || "$_-./".contains(it))
        && !OLD_BOOLEANS.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_word && matches!(plain(text.into()), Kind::String(_)) { text.into() } else { quote(text) }
}

/// On one line.
pub fn flow(node: &Node) -> String {
    match &node.kind {
        Kind::Null => "null".into(),
        Kind::Bool(value) => value.to_string(),
        Kind::Number(number) => number.to_string(),
        Kind::String(string) => text(string),
        Kind::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Kind::Object(members) => {
            let members: Vec<_> = members.iter().map(|it| format!("{}: {}", text(&it.key), flow(&it.value))).collect();
            format!("{{{}}}", members.join(", "))
        }
    }
}

/// `None` for what reads better on one line.
fn block(node: &Node) -> Option<String> {
    let entries: Vec<String> = match &node.kind {
        Kind::Object(members) => members.iter().map(|it| member(&it.key, &it.value)).collect(),
        Kind::Array(items) if items.iter().any(|it| it.as_object().is_some()) => items.iter().map(item).collect(),
        _ => Vec::new(),
    };
    (!entries.is_empty()).then(|| entries.join("\n").replace('\n', "\n  "))
}

pub fn member(key: &str, value: &Node) -> String {
    let value = block(value).map_or_else(|| format!(" {}", flow(value)), |block| format!("\n  {block}"));
    format!("{}:{value}", text(key))
}

pub fn item(value: &Node) -> String {
    format!("- {}", block(value).unwrap_or_else(|| flow(value)))
}
