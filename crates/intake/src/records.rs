//! Reads what registries print (answers, lists of them, dumps of the `_schemas` topic) as one series of records.

use std::collections::BTreeMap;

use serde_json::Value;
use skew_model::{FormatId, Problem, limits, text::count};

use crate::{config::Config, pulsar, scan, sniff};

pub enum Record {
    Schema(Schema),
    /// The subject is `None` for the global setting, and the config is empty when the setting is removed.
    Config {
        subject: Option<String>,
        config: Config,
    },
    /// A setting that does not say what it is for: a `/config` answer, or a dump with no keys.
    LooseConfig(Config),
    /// An answer that is understood, and holds no schema that Skew reads.
    Unsupported(Problem),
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
    /// `owner` is the subject and the version number, if that much can be read.
    Damaged {
        line: u32,
        owner: Option<(String, i64)>,
    },
}

#[derive(Clone, Default)]
pub struct Schema {
    pub subject: Option<String>,
    pub number: Option<i64>,
    pub format: Option<FormatId>,
    pub text: String,
    pub references: Vec<Reference>,
    /// `None` if the answer does not say.
    pub deleted: Option<bool>,
    pub standing: Standing,
    pub metadata: BTreeMap<String, String>,
    pub rule_set: Option<String>,
}

impl Schema {
    pub fn is_deleted(&self) -> bool {
        self.deleted == Some(true)
    }
}

/// Whether the registry holds a schema.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Standing {
    /// The body of a request, or a version that Glue is still checking.
    Proposed,
    #[default]
    Registered,
    /// Glue lists the versions that it rejected.
    Rejected,
}

#[derive(Clone)]
pub struct Reference {
    pub name: String,
    pub subject: String,
    /// -1 for the latest.
    pub number: i64,
}

/// The schema of an answer that stands where one version should.
pub fn only_schema(text: &str) -> Result<Schema, Problem> {
    let (mut schemas, mut damaged, mut unsupported) = (Vec::new(), false, None);
    read(text, &mut |record| match record {
        Record::Schema(schema) => schemas.push(schema),
        Record::Damaged { .. } => damaged = true,
        Record::Unsupported(problem) => unsupported = Some(problem),
        _ => {}
    });
    if let Some(problem) = unsupported {
        return Err(problem);
    }
    let message = match schemas.len() {
        _ if damaged => "This is a registry's answer, but it is damaged or cut off.".into(),
        1 => return Ok(schemas.remove(0)),
        0 => "This is a registry's answer, but it holds no schema.".into(),
        many => {
            format!(
                "This is a registry's list of {}. One version can hold only one of them, so open the list instead.",
                count(many, "schema")
            )
        }
    };
    Err(Problem::error(message))
}

/// Whatever stands between records is passed over: commas, separators, offsets, a tool's closing remark.
pub fn read(text: &str, take: &mut dyn FnMut(Record)) {
    let (mut at, mut counted, mut line) = (0, 0, 1);
    let (mut key, mut key_start) = (None::<Value>, 0);
    // After damage, the next objects may be parts of the broken record.
    let (mut recovering, mut in_list) = (false, false);
    while let Some(gap) = text[at..].find('{') {
        let start = at + gap;
        let gap = &text[at..start];
        if !recovering {
            in_list = gap.trim_end().ends_with('[') || in_list && !gap.contains(']');
        }
        if let Some(key) = key.take_if(|_| gap.contains("null") || gap.contains("NULL")) {
            keyed(&key, Value::Null, take);
        }
        let record_start = if key.is_some() { key_start } else { start };
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
        let parsed = values.next().and_then(|parsed| {
            at = start
                + parsed.as_ref().map_or_else(|error| damaged_length(&text[start..], error), |_| values.byte_offset());
            parsed.ok()
        });
        let understood = match (parsed, key.take()) {
            (Some(value), earlier) if value.get("keytype").is_some() => {
                (key, key_start) = (Some(value), start);
                earlier.is_none_or(|earlier| keyed(&earlier, Value::Null, take))
            }
            (Some(value), Some(key)) => keyed(&key, value, take),
            (Some(value), None) => unkeyed(value, take),
            (None, _) => false,
        };
        if !understood && (!recovering || text[..start].ends_with('\n')) {
            line += scan::line_after(&text.as_bytes()[counted..start]) - 1;
            counted = start;
            take(Record::Damaged { line, owner: owner(&text[record_start..]) });
        }
        recovering = !understood;
    }
    // A last key with neither a value nor a line end, like a list with no `]`, was cut off.
    let tail = &text[at..];
    let is_tombstone = tail.contains('\n') || tail.contains("null") || tail.contains("NULL");
    let is_cut = match &key {
        Some(key) => !(is_tombstone && keyed(key, Value::Null, take)),
        None => !recovering && in_list && !tail.contains(']'),
    };
    if is_cut {
        take(Record::Damaged {
            line: scan::line_after(text.trim_end().as_bytes()),
            owner: key.and_then(|_| owner(&text[key_start..])),
        });
    }
}

/// How far to go before trying again. A cut-off record can swallow the next, so that is usually one byte; but each
/// level of a nest that is too deep would only fail again.
fn damaged_length(record: &str, error: &serde_json::Error) -> usize {
    let lines: usize = record.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let read = &record[..record.ceil_char_boundary((lines + error.column()).max(1))];
    let depth = read.matches(['{', '[']).count().saturating_sub(read.matches(['}', ']']).count());
    if depth >= limits::JSON_DEPTH { read.len() } else { 1 }
}

fn owner(record: &str) -> Option<(String, i64)> {
    let head = &record[..record.floor_char_boundary(1024)];
    let subject = scan::string(scan::get(head, "subject")?)?;
    Some((subject.into(), scan::word(scan::get(head, "version")?).0.parse().ok()?))
}

fn text_of(value: &Value, key: &str) -> Option<String> {
    value[key].as_str().map(str::to_owned)
}

/// Some registries write a version's number as a string, and some tools rewrite it as `10.0`.
pub fn number_of(value: &Value) -> Option<i64> {
    let whole = || value.as_f64().filter(|it| it.fract() == 0.0).map(|it| it as i64);
    value.as_i64().or_else(whole).or_else(|| value.as_str()?.parse().ok())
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
        ("CONFIG", _) => Some(Record::Config { subject, config: Config::of(&value) }),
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
    if let Some(records) = pulsar::records(&value) {
        records.into_iter().for_each(take);
        return true;
    }
    let (subject, config) = (subject_of(&value), Config::of(&value));
    let has_config = !config.is_empty();
    if has_config {
        take(if subject.is_some() {
            Record::Config { subject: subject.clone(), config }
        } else {
            Record::LooseConfig(config)
        });
    }
    let is_pair = value.as_object().is_some_and(|it| it.len() == 2);
    if let Some((subject, up_to)) = subject.zip(number_of(&value["version"])).filter(|_| is_pair) {
        take(Record::SoftDelete { subject, up_to });
        return true;
    }
    let is_other_setting = value.get("mode").is_some() || value.get("context").is_some();
    schema(value).map(|schema| take(Record::Schema(schema))).is_some() || has_config || is_other_setting
}

/// Registries spell "no rules" as nothing, as `null` or as empty lists.
fn rule_set(value: &Value) -> Option<String> {
    let has_rules = |(_, rules): &(&String, &Value)| rules.as_array().is_some_and(|it| !it.is_empty());
    let mut lists: Value =
        value.as_object()?.iter().filter(has_rules).map(|(key, it)| (key.clone(), it.clone())).collect();
    lists.sort_all_objects();
    Some(lists.to_string()).filter(|text| text != "{}")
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
    let number = number_of(&value["version"]).or_else(|| number_of(&value["VersionNumber"]));
    let standing = match value["Status"].as_str() {
        Some("FAILURE") => Standing::Rejected,
        Some("PENDING") => Standing::Proposed,
        _ if number.is_some() || value.get("id").is_some() => Standing::Registered,
        _ => Standing::Proposed,
    };
    let properties = value["metadata"]["properties"].as_object().into_iter().flatten();
    Some(Schema {
        subject: subject_of(&value),
        number,
        format,
        text,
        references: value["references"].as_array().into_iter().flatten().filter_map(reference).collect(),
        deleted: value["deleted"].as_bool().or_else(|| Some(value["Status"].as_str()? == "DELETING")),
        standing,
        rule_set: rule_set(&value["ruleSet"]),
        metadata: properties.filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned()))).collect(),
    })
}
