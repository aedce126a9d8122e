//! The shape of `skew.toml`. It is public: add keys, and never rename or remove one.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, de::Error};
use skew_model::{
    Cleanup, Client, Decodes, Encoding, FormatId, Mode, Policy, Problem, Registry, Service, ServiceRole, Source, Span,
    Status, Version,
};

use super::waivers::Waiver;
use crate::review_settings::ReviewSettings;

pub const FILE_FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "skew")]
    _file_format: u32,
    pub playground: Option<String>,
    pub fail_on: Option<Status>,
    #[serde(default)]
    pub subjects: BTreeMap<String, SubjectConfig>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SubjectConfig {
    #[serde(default, deserialize_with = "one_or_more")]
    pub versions: Vec<String>,
    pub history: Option<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub references: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub include: Vec<String>,
    pub owner: Option<String>,
    pub reason: Option<String>,
    pub mode: Option<Mode>,
    format: Option<FormatId>,
    registry: Option<Registry>,
    policy: Option<Policy>,
    message: Option<String>,
    encoding: Option<Encoding>,
    strict_parse: Option<bool>,
    undeclared_properties: Option<bool>,
    enforce_format: Option<bool>,
    retention_days: Option<u32>,
    segment_days: Option<u32>,
    cleanup: Option<Cleanup>,
    key: Option<bool>,
    client: Option<Client>,
    pub fail_on: Option<Status>,
    #[serde(default)]
    pub facts: BTreeMap<String, Facts>,
    #[serde(default)]
    pub services: Vec<ServiceConfig>,
    #[serde(default)]
    pub waivers: Vec<Waiver>,
}

/// What a version's text does not say.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    deleted: Option<bool>,
    last_written_days_ago: Option<u32>,
    #[serde(default)]
    renamed: BTreeMap<String, String>,
    /// Old paths that were removed, whatever Skew guesses. TOML has no null to put in `renamed`.
    #[serde(default)]
    not_renamed: Vec<String>,
    #[serde(default)]
    meaning_changed: Vec<String>,
    #[serde(default)]
    reviewed: Vec<String>,
}

/// A review's service, except that a misspelt key is an error: in CI, an ignored `needs` would be a wrong pass.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServiceConfig {
    name: String,
    role: ServiceRole,
    version: String,
    owner: Option<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    needs: Vec<String>,
    #[serde(default)]
    decodes: Decodes,
    #[serde(default)]
    strict: bool,
    #[serde(default)]
    pinned: bool,
    share: Option<f64>,
    replay_days: Option<u32>,
    client: Option<Client>,
    #[serde(default)]
    uses_writer_schema: bool,
    #[serde(default)]
    tolerant: bool,
    /// The path of its own reader schema.
    pub schema: Option<String>,
}

fn one_or_more<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    match toml::Value::deserialize(input)? {
        toml::Value::String(one) => Ok(vec![one]),
        more => more.try_into().map_err(|_| D::Error::custom("expected a string, or a list of strings")),
    }
}

impl Config {
    pub fn parse(text: &str) -> Result<Config, Box<Problem>> {
        #[derive(Deserialize)]
        struct Stamp {
            skew: Option<u32>,
        }
        let located = |error: toml::de::Error| {
            let span = Span::new(0, error.span().unwrap_or_default());
            Box::new(Problem::error(error.message().trim()).at(&Source::alone(text), span))
        };
        // The stamp is read first, since a later format's keys would be unknown here.
        let message = match toml::from_str::<Stamp>(text).map_err(located)?.skew {
            Some(FILE_FORMAT) => return toml::from_str(text).map_err(located),
            Some(other) => {
                format!("This file has `skew = {other}`, and this release reads only {FILE_FORMAT}. Upgrade Skew.")
            }
            None => format!("Start the file with `skew = {FILE_FORMAT}`, the version of its format."),
        };
        Err(Problem::error(message).into())
    }
}

impl SubjectConfig {
    pub fn settings(&self) -> ReviewSettings {
        ReviewSettings {
            mode: self.mode,
            format: self.format,
            registry: self.registry,
            policy: self.policy,
            message: self.message.clone(),
            encoding: self.encoding,
            strict_parse: self.strict_parse,
            undeclared_properties: self.undeclared_properties,
            enforce_format: self.enforce_format,
            retention_days: self.retention_days,
            segment_days: self.segment_days,
            cleanup: self.cleanup,
            key: self.key,
            client: self.client,
        }
    }

    pub fn has_files(&self) -> bool {
        self.history.is_some() || !self.versions.is_empty()
    }
}

impl Facts {
    pub fn apply(&self, version: &mut Version) {
        version.deleted = self.deleted.unwrap_or(version.deleted);
        version.last_written_days_ago = self.last_written_days_ago.or(version.last_written_days_ago);
        version.renamed.extend(self.renamed.iter().map(|(old, new)| (old.clone(), Some(new.clone()))));
        version.renamed.extend(self.not_renamed.iter().map(|old| (old.clone(), None)));
        version.meaning_changed.extend_from_slice(&self.meaning_changed);
        version.reviewed.extend_from_slice(&self.reviewed);
    }
}

impl ServiceConfig {
    pub fn service(&self) -> Service {
        Service {
            owner: self.owner.clone(),
            needs: self.needs.clone(),
            decodes: self.decodes,
            strict: self.strict,
            pinned: self.pinned,
            share: self.share,
            replay_days: self.replay_days,
            client: self.client,
            uses_writer_schema: self.uses_writer_schema,
            tolerant: self.tolerant,
            ..Service::new(&self.name, self.role, &self.version)
        }
    }
}
