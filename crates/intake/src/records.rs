//! Reads what registries print (answers, lists of them, dumps of the `_schemas` topic) as one series of records.

use serde_json::Value;
use skew_model::{
    FormatId, Problem,
    text::{clip, code, count},
};

use crate::{
    scan::{self, among},
    sniff,
};

pub enum Record {
    Schema(Schema),
    /// The subject is `None` for the global setting, and the value is null when the setting is removed.
    Config {
        subject: Option<String>,
        value: Value,
    },
    /// A setting that does not say what it is for: a `/config` answer, or a dump with no keys.
    LooseConfig(Value),
    HardDelete {
        subject: String,
        number: i64,
    },
    SoftDelete {
        subject: String,
        up_to: i64,
    },
    /// Forgets soft-deleted versions.
    Clear {
        subject: Option<String>,
    },
    Damaged {
        line: u32,
    },
}

#[derive(Clone)]
pub struct Schema {
    pub subject: Option<String>,
    pub number: Option<i64>,
    pub format: Option<FormatId>,
    pub text: String,
    pub references: Vec<Reference>,
    pub deleted: bool,
}

#[derive(Clone)]
pub struct Reference {
    pub name: String,
    pub subject: String,
    /// -1 for the latest.
    pub number: i64,
}

const ANSWER_KEYS: &str = "subject version id guid schemaType references schema metadata ruleSet schemaTags ts deleted \
    compatibility";

/// Whether one of the first records is plainly a registry's. An event with a `schema` field of its own is not.
pub fn is_from_registry(text: &str) -> bool {
    // A dump with no keys opens with the null values of the registry's own markers.
    let text = scan::skip_blank(text).trim_start_matches("null\n");
    if text.starts_with('[') {
        return scan::items(text).take(3).take_while(|item| !is_schema(item)).any(is_record);
    }
    // Tools print offsets and times before a record, and a dump cut with `tail` starts in the middle of one.
    let head = &text[..text.floor_char_boundary(1024)];
    !is_schema(text) && (is_record(text) || head.contains("{\"keytype\":\""))
}

/// The quick way out, for nearly every text.
fn is_schema(object: &str) -> bool {
    scan::members(object).take(1).any(|(key, _)| among(key, "type $schema $id name namespace doc fields title"))
}

fn is_record(object: &str) -> bool {
    let (mut holds_schema, mut marks, mut strangers) = (false, 0, 0);
    for (index, (key, value)) in scan::members(object).take(24).enumerate() {
        let opens_with = |start: &str| scan::string(value).is_some_and(|it| it.starts_with(start));
        match key {
            "keytype" => return scan::string(value).is_some_and(|it| it.bytes().all(|it| !it.is_ascii_lowercase())),
            "key" if opens_with("{\\\"keytype\\\"") || scan::get(value, "keytype").is_some() => return true,
            "topic" if scan::string(value) == Some("_schemas") => return true,
            "SchemaDefinition" | "SchemaArn" => return true,
            "compatibilityLevel" if index <= 1 => return true,
            "fields" | "properties" | "definitions" | "$defs" => return false,
            "schema" => holds_schema = scan::string(value).is_some_and(opens_as_escaped_code),
            "subject" | "version" => marks += 1,
            "schemaType" => marks += 2,
            _ => strangers += usize::from(!among(key, ANSWER_KEYS)),
        }
    }
    holds_schema && (marks >= 2 || strangers == 0)
}

fn opens_as_escaped_code(escaped: &str) -> bool {
    let head = escaped[..escaped.floor_char_boundary(256)].replace("\\n", "\n").replace("\\r", "").replace("\\t", " ");
    head.trim_start().starts_with("\\\"")
        || head.trim_start().starts_with("/*")
        || head.trim_start().starts_with("//")
        || sniff::opens_as_code(&head)
}

/// The message for a registry's answer that holds no schema at all.
pub fn empty_answer(text: &str) -> Option<Problem> {
    if text.len() > 4096 {
        return None;
    }
    let message = match serde_json::from_str(text).ok()? {
        Value::Array(numbers)
            if !numbers.is_empty() && numbers.is_sorted_by_key(Value::as_u64) && numbers.iter().all(Value::is_u64) =>
        {
            "This is a list of version numbers, with no schemas. Ask the registry for `/schemas?subjectPrefix=` and \
             the subject's name, which gives every version in full."
                .into()
        }
        Value::Object(error)
            if error.len() == 2
                && error.get("error_code")?.as_u64().is_some_and(|it| it >= 40_000 || it == 401 || it == 403) =>
        {
            format!("This is a registry's error, not a schema: {}.", code(clip(error.get("message")?.as_str()?, 200)))
        }
        _ => return None,
    };
    Some(Problem::error(message))
}

/// The schema of an answer that stands where one version should.
pub fn only_schema(text: &str) -> Result<Schema, Problem> {
    let (mut schemas, mut damaged) = (Vec::new(), false);
    read(text, &mut |record| match record {
        Record::Schema(schema) => schemas.push(schema),
        Record::Damaged { .. } => damaged = true,
        _ => {}
    });
    let message = match schemas.len() {
        _ if damaged => "This is a registry's answer, but it is damaged or cut off.".into(),
        1 => return Ok(schemas.remove(0)),
        0 => "This is a registry's answer, but it holds no schema.".into(),
        many => {
            format!("This is a registry's list of {}. Open it as a file, not as one version.", count(many, "schema"))
        }
    };
    Err(Problem::error(message))
}

/// Whatever stands between records is passed over: commas, separators, offsets, a tool's closing remark.
pub fn read(text: &str, take: &mut dyn FnMut(Record)) {
    let (mut at, mut counted, mut line) = (0, 0, 1);
    let mut key: Option<Value> = None;
    // After damage, the next objects may be parts of the broken record.
    let mut recovering = false;
    while let Some(gap) = text[at..].find('{') {
        let start = at + gap;
        let gap = &text[at..start];
        if let Some(key) = key.take_if(|_| gap.contains("null") || gap.contains("NULL")) {
            keyed(&key, Value::Null, take);
        }
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
        let parsed = values.next().and_then(Result::ok);
        at = start + if parsed.is_some() { values.byte_offset() } else { 1 };
        let understood = match parsed {
            Some(value) if value.get("keytype").is_some() => {
                key.replace(value).is_none_or(|earlier| keyed(&earlier, Value::Null, take))
            }
            Some(value) => match key.take() {
                Some(key) => keyed(&key, value, take),
                None => unkeyed(value, take),
            },
            None => {
                key = None;
                false
            }
        };
        if !understood && (!recovering || text[..start].ends_with('\n')) {
            line += scan::line_after(&text.as_bytes()[counted..start]) - 1;
            counted = start;
            take(Record::Damaged { line });
        }
        recovering = !understood;
    }
    // A last key with neither a value nor a line end, like a list with no `]`, was cut off.
    let tail = &text[at..];
    let is_tombstone = tail.contains('\n') || tail.contains("null") || tail.contains("NULL");
    let is_cut = match key {
        Some(key) => !(is_tombstone && keyed(&key, Value::Null, take)),
        None => !recovering && text.trim_start().starts_with('[') && !tail.contains(']'),
    };
    if is_cut {
        take(Record::Damaged { line: scan::line_after(text.trim_end().as_bytes()) });
    }
}

fn text_of(value: &Value, key: &str) -> Option<String> {
    value[key].as_str().map(str::to_owned)
}

/// Some registries write a version's number as a string.
fn number_of(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.parse().ok())
}

/// A record of the topic. Returns whether it made sense.
fn keyed(key: &Value, value: Value, take: &mut dyn FnMut(Record)) -> bool {
    let subject = text_of(key, "subject");
    let record = match (key["keytype"].as_str().unwrap_or_default(), value.is_null()) {
        ("SCHEMA", true) => {
            subject.zip(number_of(&key["version"])).map(|(subject, number)| Record::HardDelete { subject, number })
        }
        ("SCHEMA", false) => schema(value).map(|it| {
            Record::Schema(Schema {
                subject: it.subject.or(subject),
                number: it.number.or(number_of(&key["version"])),
                ..it
            })
        }),
        ("CONFIG", _) => Some(Record::Config { subject, value }),
        ("DELETE_SUBJECT", false) => subject
            .map(|subject| Record::SoftDelete { subject, up_to: number_of(&value["version"]).unwrap_or(i64::MAX) }),
        ("CLEAR_SUBJECT", false) => Some(Record::Clear { subject }),
        _ => return true,
    };
    record.map(take).is_some()
}

/// An answer, a value with no key, or a record as rpk or kcat wraps it. Returns whether it made sense.
fn unkeyed(mut value: Value, take: &mut dyn FnMut(Record)) -> bool {
    let inner = |value: Value| match value {
        Value::String(text) if text.is_empty() => Some(Value::Null),
        Value::String(text) => serde_json::from_str(&text).ok(),
        other => Some(other),
    };
    if value.get("key").is_some() {
        let payload = if value.get("payload").is_some() { "payload" } else { "value" };
        let parts = inner(value["key"].take()).zip(inner(value[payload].take()));
        return parts.is_some_and(|(key, value)| key.get("keytype").is_some() && keyed(&key, value, take));
    }
    let subject = subject_of(&value);
    let has_mode = mode_in(&value).is_some();
    if has_mode {
        let setting =
            value.as_object().into_iter().flatten().filter(|(key, _)| key.to_lowercase().starts_with("compatibility"));
        let value = setting.map(|(key, value)| (key.clone(), value.clone())).collect();
        take(if subject.is_some() {
            Record::Config { subject: subject.clone(), value }
        } else {
            Record::LooseConfig(value)
        });
    }
    let is_pair = value.as_object().is_some_and(|it| it.len() == 2);
    if let Some((subject, up_to)) = subject.zip(value["version"].as_i64()).filter(|_| is_pair) {
        take(Record::SoftDelete { subject, up_to });
        return true;
    }
    let is_other_setting = value.get("mode").is_some() || value.get("context").is_some();
    schema(value).map(|schema| take(Record::Schema(schema))).is_some() || has_mode || is_other_setting
}

pub fn mode_in(config: &Value) -> Option<&str> {
    ["compatibilityLevel", "compatibility", "Compatibility"].into_iter().find_map(|key| config[key].as_str())
}

fn subject_of(value: &Value) -> Option<String> {
    text_of(value, "subject").or_else(|| Some(value["SchemaArn"].as_str()?.rsplit('/').next()?.to_owned()))
}

fn schema(mut value: Value) -> Option<Schema> {
    let key = if value.get("SchemaDefinition").is_some() { "SchemaDefinition" } else { "schema" };
    let Value::String(text) = value.get_mut(key)?.take() else { return None };
    let format = match value["schemaType"].as_str().or(value["DataFormat"].as_str()) {
        Some(name) if name.eq_ignore_ascii_case("JSON") => Some(FormatId::JsonSchema),
        Some(name) => name.parse().ok(),
        // No type means Avro, but a hand-made answer often just leaves it out.
        None => sniff::sniff(&text)
            .formats
            .first()
            .copied()
            .filter(|&it| it != FormatId::JsonSample)
            .or(Some(FormatId::Avro)),
    };
    let reference = |it: &Value| {
        let subject = text_of(it, "subject").or_else(|| text_of(it, "artifactId")).unwrap_or_default();
        Some(Reference { name: text_of(it, "name")?, subject, number: number_of(&it["version"]).unwrap_or(-1) })
    };
    Some(Schema {
        subject: subject_of(&value),
        number: number_of(&value["version"]).or_else(|| number_of(&value["VersionNumber"])),
        format,
        text,
        references: value["references"].as_array().into_iter().flatten().filter_map(reference).collect(),
        deleted: value["deleted"] == true || value["Status"] == "DELETING",
    })
}
