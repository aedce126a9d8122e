//! Tells a registry's output from a schema or a sample that only resembles it.

use crate::{
    config, pulsar,
    scan::{self, among},
    sniff,
};

const ANSWER_KEYS: &str = "subject version id guid schemaType references schema metadata ruleSet schemaTags ts deleted \
    compatibility";

/// Whether one of the first records is plainly a registry's. An event with a `schema` field of its own is not.
pub fn is_from_registry(text: &str) -> bool {
    // A dump with no keys opens with the null values of the registry's own markers.
    let text = scan::skip_blank(text).trim_start_matches("null\n");
    if pulsar::is_answer(scan::items(text).next().unwrap_or(text)) {
        return true;
    }
    if text.starts_with('[') {
        return scan::items(text).take(3).take_while(|item| !is_schema(item)).any(is_record);
    }
    // Tools print offsets and times before a record, and a dump cut with `tail` starts in the middle of one.
    let head = &text[..text.floor_char_boundary(1024)];
    !is_schema(text)
        && (config::is_answer(text)
            || text.lines().take(3).chain([text]).any(is_record)
            || head.contains("{\"keytype\":\""))
}

/// The quick way out, for nearly every text.
fn is_schema(object: &str) -> bool {
    scan::members(object).take(1).any(|(key, _)| among(key, "type $schema $id name namespace doc fields title"))
}

fn is_record(object: &str) -> bool {
    let (mut schema, mut marks, mut strangers) = (None, 0, 0);
    for (key, value) in scan::members(object).take(24) {
        let opens_with = |start: &str| scan::string(value).is_some_and(|it| it.starts_with(start));
        match key {
            "keytype" => return scan::string(value).is_some_and(|it| it.bytes().all(|it| !it.is_ascii_lowercase())),
            "key" if opens_with("{\\\"keytype\\\"") || scan::get(value, "keytype").is_some() => return true,
            "topic" if scan::string(value) == Some("_schemas") => return true,
            "SchemaDefinition" | "SchemaArn" => return true,
            "compatibilityLevel" if scan::string(value).is_some_and(config::is_mode) => return true,
            "fields" | "properties" | "definitions" | "$defs" => return false,
            "schema" => schema = scan::string(value),
            "subject" | "version" | "id" => marks += 1,
            "schemaType" => marks += 3,
            _ => strangers += usize::from(!among(key, ANSWER_KEYS)),
        }
    }
    // A schema need not look like one: it may be `true`, or a Protobuf descriptor in base64.
    schema.is_some_and(|schema| match (marks, strangers) {
        (3.., 0) => true,
        (2.., _) | (_, 0) => opens_as_escaped_code(schema),
        _ => false,
    })
}

fn opens_as_escaped_code(escaped: &str) -> bool {
    let head = escaped[..escaped.floor_char_boundary(256)].replace("\\n", "\n").replace("\\r", "").replace("\\t", " ");
    head.trim_start().starts_with("\\\"")
        || head.trim_start().starts_with("/*")
        || head.trim_start().starts_with("//")
        || sniff::opens_as_code(&head)
}
