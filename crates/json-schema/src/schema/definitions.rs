//! The definitions at the top of a text, as far as no message reaches them.

use serde_json::Value;
use skew_format_kit::pointer;
use skew_json_text::{Member, Node as Json};
use skew_model::{Field, Source, text::code};

use super::{Graph, Keyword};

/// The outline's kind for a definition in a file that has nothing else, while none is picked.
pub const UNCHECKED: &str = "definition";
/// The outline's kind for a definition that the followed schema never refers to.
pub const UNUSED: &str = "unused definition";

pub fn definitions<'a>(document: &'a Json<'a>) -> impl Iterator<Item = &'a Member<'a>> {
    ["$defs", "definitions"].into_iter().filter_map(|word| document.get(word)?.as_object()).flatten()
}

/// Whether the text only holds definitions for other schemas, and describes no message itself.
pub fn is_library(document: &Json) -> bool {
    let mut keywords = document.as_object().into_iter().flatten().filter_map(|it| Keyword::named(&it.key));
    definitions(document).next().is_some() && keywords.all(|it| !it.asserts() || it.word == "type")
}

/// An outline entry for each. No rule reads them, so every value in one is a trait.
pub fn unreached(schema: &Graph, source: &Source) -> Vec<Field> {
    let Ok(document) = skew_json_text::parse(source.main(), 0) else { return Vec::new() };
    let root = &document.root;
    let kind = if is_library(root) && schema.nodes[0].span == root.span { UNCHECKED } else { UNUSED };
    let mut starts: Vec<u32> = schema.nodes.iter().filter(|it| it.span.file == 0).map(|it| it.span.start).collect();
    starts.sort_unstable();
    let is_reached = |definition: &Member| {
        let first_inside = starts.get(starts.partition_point(|&start| start < definition.span.start));
        first_inside.is_some_and(|&start| start < definition.span.end)
    };
    let mut entries = indexmap::IndexMap::new();
    for definition in definitions(root).filter(|it| !is_reached(it)) {
        let is_modern = root.get("$defs").is_some_and(|it| it.span.range().contains(&definition.span.range().start));
        let path = pointer::child(if is_modern { "#/$defs" } else { "#/definitions" }, &definition.key);
        let mut traits = Vec::new();
        flatten(&definition.value.to_value(), "", &mut traits);
        let (key, kind, span) = (format!("#{}", definition.key), kind.into(), definition.span);
        entries.insert(&definition.key, Field { path, key, kind, traits, span, ..Field::default() });
    }
    entries.into_values().collect()
}

fn flatten(value: &Value, at: &str, traits: &mut Vec<(String, String)>) {
    let is_prose = |(key, value): &(&String, &Value)| {
        value.is_string() && matches!(key.as_str(), "description" | "title" | "$comment")
    };
    let below = |token: &str| pointer::child(at, token);
    match value {
        Value::Object(members) if !members.is_empty() => {
            members.iter().filter(|it| !is_prose(it)).for_each(|(key, value)| flatten(value, &below(key), traits));
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            items.iter().enumerate().for_each(|(index, item)| flatten(item, &below(&index.to_string()), traits));
        }
        _ if at.is_empty() => traits.push(("the schema".into(), value.to_string())),
        _ => traits.push((code(at.trim_start_matches('/')), value.to_string())),
    }
}
