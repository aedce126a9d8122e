//! Texts that would pass for sample events, and are something else. Comparing two of them as events would call any
//! change to what they describe safe.

use serde::de::IgnoredAny;
use serde_json::Value;
use skew_model::{
    FormatId, Problem,
    text::{clip, code},
};

use crate::{
    scan::{self, among, get, items, members, string},
    sniff::{Sniffed, sniff},
};

const SUPPORTED: &str = "Skew reads Avro, Protobuf and JSON Schema";
const IF_EVENT: &str = "If it really is a sample event, set the format to `json-sample`.";
const COLUMN_TYPES: &str = "string bytes integer int int32 int64 long bigint smallint float float64 double number numeric \
    bignumeric decimal boolean bool timestamp date time datetime varchar char text record struct array map json geography \
    object keyword binary uuid int8 int16 uint8 uint16 uint32 uint64 float32 short byte objectid";
/// How the key of a list or a map of fields ends.
const FIELD_LISTS: [&str; 5] = ["properties", "fields", "columns", "specs", "attributes"];
const FIELD_LIST_DEPTH: usize = 8;
/// How many members or items of each container are looked at.
const LOOKED_AT: usize = 32;
const ENVELOPE_DEPTH: usize = 3;

/// The error for a schema in a language that Skew does not read, or in a wrapping that it does not know.
pub fn unsupported_schema(text: &str, sniffed: Sniffed) -> Option<Problem> {
    let text = scan::skip_blank(text);
    let is_sample = sniffed.formats.first() == Some(&FormatId::JsonSample);
    let is_struct = members(text).take(2).any(|(key, value)| key == "type" && string(value) == Some("struct"));
    let message = if !is_sample && !is_struct {
        return None;
    } else if get(text, "payload").is_some() && get(text, "schema").and_then(table_schema).is_some() {
        format!(
            "This is a Kafka Connect message with its schema inside. {SUPPORTED}, and not Connect's own form. To \
             compare the messages as sample events, keep only their `payload`, or set the format to `json-sample`."
        )
    } else if let Some(kind) = table_schema(text).or_else(|| get(text, "schema").and_then(table_schema)) {
        format!("This is {kind}. {SUPPORTED}, so convert it to one of those. {IF_EVENT}")
    } else {
        let path = code(clip(&wrapped_schema(text, ENVELOPE_DEPTH)?.join("."), 80));
        format!("This holds a schema at {path}, in a wrapper that Skew doesn't know. Copy out that schema. {IF_EVENT}")
    };
    // Half of an Avro record can look like a list of columns.
    let is_whole = !scan::is_container(text)
        || serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|it| it.is_ok());
    is_whole.then(|| Problem::error(message))
}

/// The error for a text that would be taken for a sample event, although it gives types to fields and no values.
pub fn unknown_schema(text: &str) -> Option<Problem> {
    let text = scan::skip_blank(text);
    let place = match text.starts_with('{') && typed_share(text) == Some(1.0) {
        true => String::new(),
        false => format!(" under {}", code(clip(&field_list(text, FIELD_LIST_DEPTH)?.join("."), 80))),
    };
    Some(Problem::error(format!(
        "This looks like a schema, because it gives a type to each field{place}. {SUPPORTED}, and doesn't recognise \
         this as one of those. Convert it, or name its format. {IF_EVENT}"
    )))
}

fn entries(value: &str) -> impl Iterator<Item = (&str, &str)> {
    members(value).chain(items(value).map(|item| ("0", item))).take(LOOKED_AT)
}

/// The keys that lead to the first list or map of fields, most of which have a type.
fn field_list(value: &str, depth: usize) -> Option<Vec<&str>> {
    entries(value).filter(|(_, inner)| depth > 0 && inner.starts_with(['{', '['])).find_map(|(key, inner)| {
        let is_list = FIELD_LISTS.iter().any(|end| key.to_ascii_lowercase().ends_with(end));
        let mut path =
            if is_list && typed_share(inner) >= Some(0.5) { Vec::new() } else { field_list(inner, depth - 1)? };
        path.insert(0, key);
        Some(path)
    })
}

/// The share of a container's entries that name a type under a key such as `type` or `dataType`, and hold no value.
fn typed_share(container: &str) -> Option<f32> {
    let names_type = |(key, value): (&str, &str)| {
        let is_type_name = |name: &str| among(&scan::word(name).0.to_ascii_lowercase(), COLUMN_TYPES);
        key.to_ascii_lowercase().ends_with("type")
            && string(value).is_some_and(|it| is_type_name(it) && !it.contains('/'))
    };
    let holds_value =
        |(key, _): (&str, &str)| among(&key.to_ascii_lowercase(), "value values text data content answer");
    let is_typed = |field| entries(field).any(names_type) && !entries(field).any(holds_value);
    let (typed, all) =
        entries(container).fold((0u8, 0u8), |(typed, all), it| (typed + u8::from(is_typed(it.1)), all + 1));
    (all > 0).then(|| f32::from(typed) / f32::from(all))
}

/// A list of typed columns, bare or under `fields`.
fn table_schema(value: &str) -> Option<&'static str> {
    let list = ["fields", "columns", "Columns"].into_iter().find_map(|key| get(value, key)).unwrap_or(value);
    let first = items(list).next()?;
    let has = |key| get(first, key).is_some();
    if get(value, "type").and_then(string) == Some("struct") && has("type") {
        return Some(match () {
            () if has("field") => "a Kafka Connect schema",
            () if has("nullable") => "a Spark schema",
            () if has("id") => "an Iceberg schema",
            () => "a table's schema",
        });
    }
    let is_bigquery = || get(first, "type").and_then(string).is_some_and(|it| it == it.to_ascii_uppercase());
    items(list)
        .take(LOOKED_AT)
        .all(is_column)
        .then(|| if is_bigquery() { "a BigQuery schema" } else { "a table's schema" })
}

/// A column describes a value, and holds none.
fn is_column(object: &str) -> bool {
    let member = |name: &str| members(object).find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|it| it.1);
    let type_name = member("type").and_then(string).map(|it| scan::word(it).0.to_ascii_lowercase());
    member("name").is_some() && member("value").is_none() && type_name.is_some_and(|it| among(&it, COLUMN_TYPES))
}

/// The keys that lead to the first whole schema inside `value`, written out or escaped as a string.
fn wrapped_schema(value: &str, depth: usize) -> Option<Vec<&str>> {
    if depth == 0 {
        return None;
    }
    let mut entries = members(value).chain(items(value).take(1).map(|item| ("0", item))).take(LOOKED_AT);
    entries.find_map(|(key, inner)| {
        let mut path = if is_whole_schema(inner) { Vec::new() } else { wrapped_schema(inner, depth - 1)? };
        path.insert(0, key);
        Some(path)
    })
}

fn is_whole_schema(value: &str) -> bool {
    let is_certain = |text: &str| matches!(sniff(text).formats, [FormatId::Avro | FormatId::JsonSchema]);
    match string(value) {
        Some(escaped) if escaped.starts_with('{') => {
            serde_json::from_str::<String>(&value[..escaped.len() + 2]).is_ok_and(|text| is_certain(&text))
        }
        Some(escaped) => escaped.contains("syntax") && escaped.replace(' ', "").contains("syntax=\\\"proto"),
        None => value.starts_with('{') && is_certain(value),
    }
}

/// The error for what people copy by mistake when they look for a schema.
pub fn no_schema(text: &str) -> Option<Problem> {
    const ASK_FOR_ALL: &str =
        "Ask the registry for `/schemas?subjectPrefix=SUBJECT`, which gives every version in full.";
    let text = text.trim();
    let is_address = ["http://", "https://"].iter().any(|it| text.starts_with(it)) && !text.contains('\n');
    let opening = text[..text.floor_char_boundary(16)].to_ascii_lowercase();
    let message = if is_address {
        "This is an address, and Skew doesn't download it. Open it yourself, and give Skew what it shows.".into()
    } else if opening.starts_with("<!doctype html") || opening.starts_with("<html") {
        "This is a web page, not a schema. The registry may have answered with a login page or an error.".into()
    } else if text.len() > 64 * 1024 || get(text, "type").is_some() {
        // No such answer has a `type`. Most schemas start with one, and so are spared the parse.
        return None;
    } else {
        match serde_json::from_str(text).ok()? {
            Value::Array(items) if are_version_numbers(&items) => {
                format!("This is a list of version numbers, with no schemas. {ASK_FOR_ALL}")
            }
            Value::Array(items) if are_subjects(&items) => {
                format!("This is a list of subjects, with no schemas. {ASK_FOR_ALL}")
            }
            answer => other_answer(&answer)?,
        }
    };
    Some(Problem::error(message))
}

fn are_version_numbers(items: &[Value]) -> bool {
    !items.is_empty() && items.is_sorted_by_key(Value::as_u64) && items.iter().all(Value::is_u64)
}

/// An Avro union is a list of names too, but its names have no hyphens.
fn are_subjects(items: &[Value]) -> bool {
    let is_topics = |name: &str| name.ends_with("-value") || name.ends_with("-key");
    items.iter().all(Value::is_string) && items.iter().filter_map(Value::as_str).any(is_topics)
}

fn other_answer(answer: &Value) -> Option<String> {
    let keys = answer.as_object()?.keys();
    let has_only = |known: &str| keys.clone().all(|key| among(key, known));
    let is_failure = answer["error_code"].as_u64().is_some_and(|it| it >= 40_000 || (400..600).contains(&it));
    let is_exception = answer["name"].as_str().is_some_and(|name| name.ends_with("Exception"));
    if (is_failure || is_exception) && has_only("error_code message detail name title status causes") {
        let said = answer["message"].as_str().or(answer["title"].as_str())?;
        Some(format!(
            "This is an error from the registry, not a schema: {}.",
            code(clip(said.trim_end_matches('.'), 200))
        ))
    } else if answer["is_compatible"].is_boolean() && has_only("is_compatible messages") {
        Some("This is the registry's verdict on a schema. Skew needs the schemas themselves.".into())
    } else if answer["artifactId"].is_string() && answer["artifactType"].is_string() {
        Some("This is Apicurio's description of an artifact. Ask it for `/versions/VERSION/content`.".into())
    } else {
        None
    }
}
