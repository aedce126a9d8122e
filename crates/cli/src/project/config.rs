//! The shape of `skew.toml`. It is public: add keys, and never rename or remove one.

use std::{collections::BTreeMap, mem, num::NonZeroUsize};

use glob::Pattern;
use serde::{Deserialize, Deserializer, de::Error};
use skew_model::{
    Cleanup, Client, Decodes, Encoding, FormatId, Mode, Policy, Problem, Registry, Service, ServiceRole, Source, Span,
    Status, Version,
};

use super::waivers::Waiver;
use crate::review_settings::ReviewSettings;

pub const FILE_FORMAT: u32 = 1;

/// Declares the file's top level and a subject's table, with the keys that both may have. Serde's `flatten` would do
/// that too, but it accepts misspelt keys and loses the lines of errors.
macro_rules! tables {
    (
        top { $($top:tt)* }
        subject { $($subject:tt)* }
        settings { $($setting:ident: $setting_type:ty,)* }
        shared { $($key:ident: $key_type:ty,)* }
        shared_lists { $($list:ident,)* }
    ) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Config {
            $($top)*
            $(pub $setting: Option<$setting_type>,)*
            $(pub $key: Option<$key_type>,)*
            $(#[serde(default, deserialize_with = "one_or_more")] $list: Vec<String>,)*
        }

        #[derive(Clone, Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct SubjectConfig {
            $($subject)*
            $(pub $setting: Option<$setting_type>,)*
            $(pub $key: Option<$key_type>,)*
            $(#[serde(default, deserialize_with = "one_or_more")] pub $list: Vec<String>,)*
        }

        impl SubjectConfig {
            pub fn settings(&self) -> ReviewSettings {
                ReviewSettings { $($setting: self.$setting.to_owned(),)* }
            }

            /// Fills in what it leaves out from the top level, and adds the top level's lists to its own.
            fn inherit(&mut self, top: &Config) {
                $(self.$setting = self.$setting.take().or(top.$setting.to_owned());)*
                $(self.$key = self.$key.take().or(top.$key.to_owned());)*
                $(self.$list.extend_from_slice(&top.$list);)*
            }
        }
    };
}

tables! {
    top {
        #[serde(rename = "skew")]
        _file_format: u32,
        pub playground: Option<String>,
        /// The default for `--against`.
        pub against: Option<String>,
        /// Files that are checked without being listed.
        #[serde(default, deserialize_with = "patterns")]
        pub schemas: Vec<Pattern>,
        #[serde(default, deserialize_with = "patterns")]
        pub exclude: Vec<Pattern>,
        #[serde(default)]
        pub subjects: BTreeMap<String, SubjectConfig>,
    }
    subject {
        #[serde(default, deserialize_with = "one_or_more")]
        pub versions: Vec<String>,
        pub history: Option<String>,
        #[serde(default)]
        pub facts: BTreeMap<String, Facts>,
        #[serde(default)]
        pub services: Vec<ServiceConfig>,
        #[serde(default)]
        pub waivers: Vec<Waiver>,
    }
    settings {
        mode: Mode,
        format: FormatId,
        registry: Registry,
        policy: Policy,
        message: String,
        encoding: Encoding,
        strict_parse: bool,
        undeclared_properties: bool,
        enforce_format: bool,
        retention_days: u32,
        segment_days: u32,
        cleanup: Cleanup,
        key: bool,
        client: Client,
    }
    shared {
        owner: String,
        reason: String,
        fail_on: Status,
        last: NonZeroUsize,
    }
    shared_lists {
        references,
        include,
    }
}

/// What a version's text does not say.
#[derive(Clone, Deserialize)]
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
#[derive(Clone, Deserialize)]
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

fn patterns<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Pattern>, D::Error> {
    let parse = |text: &String| {
        let pattern = Pattern::new(text.trim_start_matches("./").trim_end_matches('/'));
        pattern.map_err(|error| D::Error::custom(format!("`{text}` is not a valid pattern: {}", error.msg)))
    };
    one_or_more(input)?.iter().map(parse).collect()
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
            Some(FILE_FORMAT) => return toml::from_str(text).map(Config::with_defaults).map_err(located),
            Some(other) => {
                format!("This file has `skew = {other}`, and this release reads only {FILE_FORMAT}. Upgrade Skew.")
            }
            None => format!("Start the file with `skew = {FILE_FORMAT}`, the version of its format."),
        };
        Err(Problem::error(message).into())
    }

    fn with_defaults(mut self) -> Self {
        let mut subjects = mem::take(&mut self.subjects);
        subjects.values_mut().for_each(|subject| subject.inherit(&self));
        Config { subjects, ..self }
    }

    /// The table of a subject that is not listed.
    pub fn unlisted(&self) -> SubjectConfig {
        let mut subject = SubjectConfig::default();
        subject.inherit(self);
        subject
    }
}

impl SubjectConfig {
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

/// A key as TOML spells it, in quotes if it needs them.
pub fn toml_key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    if is_bare { name.into() } else { toml_string(name) }
}

/// A string on one line. Every JSON string is a TOML string too, and TOML's own writer may use several lines.
pub fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
