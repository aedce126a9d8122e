//! The review: the one saved form, for files, links, embeds, browser storage and the API.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Answers, Cleanup, Client, Decodes, Encoding, FormatId, Mode, Policy, Registry, ServiceRole, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// The version of the file format.
    pub skew: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub subject: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<String>,
    /// Detected when absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<FormatId>,
    #[serde(default)]
    pub mode: Mode,
    /// Why the team chose this mode.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    /// What the team decided about the newest version, for the decision record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decision: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub registry: Registry,
    /// Confluent's policy for JSON Schema.
    #[serde(default, skip_serializing_if = "is_default")]
    pub policy: Policy,
    /// The name of a `metadata` property. Confluent compares a version only with those that have the same value for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub compatibility_group: Option<String>,
    /// Whether the registry rejects a schema that only lenient parsers read. Absent means true.
    #[serde(default, skip_serializing_if = "is_default")]
    pub strict_parse: Option<bool>,
    /// The Protobuf message, or the record of an Avro IDL file or protocol, to follow.
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: Option<String>,
    /// How Protobuf is sent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub encoding: Encoding,
    /// Whether JSON writers may send properties that their schema does not declare.
    #[serde(default, skip_serializing_if = "is_default")]
    pub undeclared_properties: bool,
    /// Whether JSON Schema's `format` is asserted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub enforce_format: bool,
    /// Absent means that data is kept for ever.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retention_days: Option<u32>,
    /// Kafka deletes whole segments, so data can outlive `retention_days` by this long.
    #[serde(default, skip_serializing_if = "is_default")]
    pub segment_days: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cleanup: Cleanup,
    /// Whether the schema is a message key. Absent means that the subject decides: see [`Review::is_key`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: Option<bool>,
    /// The library that consumers decode with. Absent means the format's default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub client: Option<Client>,
    /// Oldest first.
    pub versions: Vec<Version>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub services: Vec<Service>,
    /// The answers to the three questions about the mode, for a review that lists no services.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deployment: Answers,
}

impl Review {
    pub const FILE_FORMAT: u32 = 1;

    pub fn new(versions: Vec<Version>) -> Self {
        Review {
            skew: Self::FILE_FORMAT,
            subject: None,
            owner: None,
            format: None,
            mode: Mode::default(),
            reason: None,
            decision: None,
            registry: Registry::default(),
            policy: Policy::default(),
            compatibility_group: None,
            strict_parse: None,
            message: None,
            encoding: Encoding::default(),
            undeclared_properties: false,
            enforce_format: false,
            retention_days: None,
            segment_days: 0,
            cleanup: Cleanup::default(),
            key: None,
            client: None,
            versions,
            services: Vec::new(),
            deployment: Answers::default(),
        }
    }

    /// A version's own name, or `v1`, `v2`… by position.
    pub fn name_of(&self, index: usize) -> String {
        let name = self.versions[index].name.as_deref().filter(|name| !name.trim().is_empty());
        name.map_or_else(|| format!("v{}", index + 1), str::to_owned)
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        (0..self.versions.len()).find(|&index| self.name_of(index) == name)
    }

    pub fn is_key(&self) -> bool {
        self.key.unwrap_or_else(|| self.subject.as_ref().is_some_and(|subject| subject.ends_with("-key")))
    }

    pub fn settings(&self) -> Settings {
        Settings {
            registry: self.registry,
            policy: self.policy,
            strict_parse: self.strict_parse.unwrap_or(true),
            message: self.message.clone(),
            encoding: self.encoding,
            undeclared_properties: self.undeclared_properties,
            enforce_format: self.enforce_format,
            client: self.client,
            tolerant: false,
        }
    }
}

/// The part of a review that a format may see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Settings {
    pub registry: Registry,
    pub policy: Policy,
    /// Whether the registry refuses a schema that only lenient parsers take.
    pub strict_parse: bool,
    /// The root to follow: a Protobuf message, or a record of an Avro IDL file or protocol.
    pub message: Option<String>,
    /// How Protobuf is sent.
    pub encoding: Encoding,
    /// Whether JSON writers may send properties that their schema does not declare.
    pub undeclared_properties: bool,
    /// Whether JSON Schema's `format` is asserted.
    pub enforce_format: bool,
    /// The library that decodes. `None`, or another format's library, means the format's default.
    pub client: Option<Client>,
    /// Whether a JSON reader ignores unknown properties even where its schema is closed.
    pub tolerant: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Review::new(Vec::new()).settings()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// Absent means `v1`, `v2`… by position.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    pub text: String,
    /// References or imports, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: BTreeMap<String, String>,
    /// Soft-deleted: the registry skips it, but its data and its readers still exist.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleted: bool,
    /// The registry already holds it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub registered: bool,
    /// The properties that the registry stores beside it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub metadata: BTreeMap<String, String>,
    /// The registry's `ruleSet` for it, as JSON. Skew runs no rules, and only notices that they changed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rule_set: Option<String>,
    /// Where the registry holds each reference that `files` lacks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub missing_references: BTreeMap<String, SubjectVersion>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub last_written_days_ago: Option<u32>,
    /// Old path to new path. `None` denies a guessed rename.
    #[serde(default, skip_serializing_if = "is_default")]
    pub renamed: BTreeMap<String, Option<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub meaning_changed: Vec<String>,
    /// The keys of the differences that the user looked at and found harmless.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reviewed: Vec<String>,
}

/// One version of a subject in a registry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SubjectVersion {
    pub subject: String,
    /// Absent means the latest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub version: Option<i64>,
}

impl SubjectVersion {
    pub fn new(subject: impl Into<String>, version: Option<i64>) -> Self {
        SubjectVersion { subject: subject.into(), version }
    }
}

impl Version {
    pub fn new(text: impl Into<String>) -> Self {
        Version { text: text.into(), ..Version::default() }
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + self.files.values().map(String::len).sum::<usize>()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Service {
    pub name: String,
    pub role: ServiceRole,
    /// The name of the version that it runs, or [`Service::LATEST`].
    pub version: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<String>,
    /// Dotted paths whose real values it must get.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub decodes: Decodes,
    /// It rejects unknown fields and unknown enum values.
    #[serde(default, skip_serializing_if = "is_default")]
    pub strict: bool,
    /// We cannot deploy it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned: bool,
    /// Its part of the traffic, from 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub share: Option<f64>,
    /// How far back it may read, by replay or backlog.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replay_days: Option<u32>,
    /// The library that it decodes with. Absent means the review's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub client: Option<Client>,
    /// It decodes each message with the writer's schema, and has no reader schema.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uses_writer_schema: bool,
    /// Its own reader schema, which is never registered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub schema: Option<String>,
    /// It ignores unknown JSON properties even where its schema is closed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tolerant: bool,
}

impl Service {
    /// The `version` of a service that follows the newest version.
    pub const LATEST: &str = "latest";

    pub fn new(name: impl Into<String>, role: ServiceRole, version: impl Into<String>) -> Self {
        Service {
            name: name.into(),
            role,
            version: version.into(),
            owner: None,
            needs: Vec::new(),
            decodes: Decodes::All,
            strict: false,
            pinned: false,
            share: None,
            replay_days: None,
            client: None,
            uses_writer_schema: false,
            schema: None,
            tolerant: false,
        }
    }
}
