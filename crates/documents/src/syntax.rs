//! Recognises YAML and API documents from their top-level keys.

use skew_model::FormatId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// One schema in YAML.
    Yaml(FormatId),
    /// An AsyncAPI or OpenAPI document, in JSON or YAML.
    Api,
}

const API_KEYS: [&str; 3] = ["asyncapi", "openapi", "swagger"];
const JSON_TYPES: [&str; 6] = ["object", "array", "string", "number", "integer", "boolean"];
const JSON_KEYWORDS: [&str; 7] = ["properties", "allOf", "anyOf", "oneOf", "$defs", "$ref", "enum"];
const QUOTES: [char; 2] = ['"', '\''];

/// `None` for a text that its format reads as it is.
pub fn syntax(text: &str) -> Option<Syntax> {
    if is_json(text) {
        return json_names_version(text, &API_KEYS).then_some(Syntax::Api);
    }
    let entries: Vec<(&str, &str)> = top_level_entries(text).collect();
    let has = |is_sign: fn(&str, &str) -> bool| entries.iter().any(|(key, value)| is_sign(key, value));
    if has(|key, value| API_KEYS.contains(&key) && is_version(value)) {
        Some(Syntax::Api)
    } else if has(|key, value| key == "type" && ["record", "enum", "fixed"].contains(&value)) {
        Some(Syntax::Yaml(FormatId::Avro))
    } else {
        let is_json_schema = has(|key, value| match key {
            "$schema" => value.contains("json-schema"),
            "type" => value.starts_with('[') || JSON_TYPES.contains(&value),
            _ => JSON_KEYWORDS.contains(&key),
        });
        is_json_schema.then_some(Syntax::Yaml(FormatId::JsonSchema))
    }
}

pub fn is_openapi(text: &str) -> bool {
    const KEYS: [&str; 2] = ["openapi", "swagger"];
    if is_json(text) {
        return json_names_version(text, &KEYS);
    }
    top_level_entries(text).any(|(key, value)| KEYS.contains(&key) && is_version(value))
}

/// The files that a YAML text's `$ref`s name.
pub fn referenced_files(text: &str) -> impl Iterator<Item = &str> {
    text.split("$ref").skip(1).filter_map(|rest| {
        let value = rest.trim_start_matches(QUOTES).strip_prefix(':')?.trim_start().trim_start_matches(QUOTES);
        value.split(['#', '"', '\'', ',', '}', ' ', '\r', '\n']).next().filter(|file| !file.is_empty())
    })
}

pub(crate) fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[', '/'])
}

fn is_version(value: &str) -> bool {
    value.starts_with(|first: char| first.is_ascii_digit())
}

/// Whether one of these top-level keys holds a version number.
fn json_names_version(text: &str, keys: &[&str]) -> bool {
    // Most texts are spared the parse.
    let version = |key| skew_json_text::parse(text, 0).ok()?.root.get(key)?.as_str().map(is_version);
    keys.iter().any(|key| text.contains(key) && version(key) == Some(true))
}

/// The `key: value` lines that are indented as the first one is. Empty unless the text starts with such a line.
fn top_level_entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(['#', '%']);
    let mut lines = text.lines().filter(is_content).filter(|line| !line.starts_with("---")).peekable();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let top = lines.peek().filter(|first| entry(first).is_some()).map(|first| indent(first));
    lines.take_while(move |_| top.is_some()).filter(move |line| Some(indent(line)) == top).filter_map(entry)
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim().split_once(':').filter(|(key, _)| !key.trim_end().contains([' ', '/']))?;
    let value = value.split(" #").next().unwrap_or_default();
    Some((key.trim_end().trim_matches(QUOTES), value.trim().trim_matches(QUOTES)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn top_level_keys_tell_what_a_text_is() {
        let json_schema = Some(Syntax::Yaml(FormatId::JsonSchema));
        for (text, expected) in [
            ("# Shop\n---\nasyncapi: '3.0.0'\n", Some(Syntax::Api)),
            (r#"{"info": {}, "openapi": "3.1.0"}"#, Some(Syntax::Api)),
            (r#"{"properties": {"openapi": "3.1.0"}}"#, None),
            ("name: Order\r\ntype: record # the root\r\n", Some(Syntax::Yaml(FormatId::Avro))),
            ("  title: order\n  type: \"object\"\n", json_schema),
            ("version: v2\nlint:\n  type: object\n", None),
            ("syntax = \"proto3\";\n/*\ntype: object\n*/", None),
        ] {
            assert_eq!(syntax(text), expected, "{text}");
        }
    }

    #[test]
    fn references_name_their_files() {
        let text = "a: {$ref: 'money.yaml#/Money'}\nb:\n  $ref: '#/a'\n  \"$ref\": ../c.yml\n";
        assert_eq!(Vec::from_iter(referenced_files(text)), ["money.yaml", "../c.yml"]);
    }
}
