//! Reads a live registry through Confluent's REST API, and gives what it holds as a dump of the `_schemas` topic.
//!
//! Only routes for one subject are used: Karapace's `/schemas` ignores its filters and does not mark deletions.

mod http;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, OnceLock},
};

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use skew_model::{InputFile, text::code};

use crate::{parallel, progress::Progress};

const PAGE: usize = 1000;
const LIST_ENTRIES: usize = 100_000;
const CONNECTIONS: usize = 4;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub struct Registry {
    client: http::Client,
    /// `--mode` is given, so credentials that may not read modes still work.
    has_fallback_mode: bool,
    /// `None` for a subject that it does not have.
    known: Mutex<BTreeMap<String, Option<History>>>,
    /// Why the very first request failed. Every other subject would wait for the same error.
    outage: OnceLock<String>,
}

#[derive(Clone)]
struct History {
    /// The registry's answers, each with `deleted`.
    versions: Vec<Value>,
    config: Option<Value>,
}

fn route(subject: &str) -> String {
    format!("/subjects/{}/versions", utf8_percent_encode(subject, ESCAPED))
}

impl Registry {
    pub fn new(url: &str, has_fallback_mode: bool) -> Result<Self> {
        Ok(Registry {
            client: http::Client::new(url)?,
            has_fallback_mode,
            known: Mutex::default(),
            outage: OnceLock::new(),
        })
    }

    /// Every subject, soft-deleted ones included.
    pub fn everything(&self) -> Result<InputFile> {
        let subjects = self.subjects()?;
        ensure!(!subjects.is_empty(), "The registry has no subjects, or none that these credentials may read.");
        self.dump(subjects)
    }

    pub fn has(&self, subject: &str) -> Result<bool> {
        Ok(self.history(subject)?.is_some())
    }

    /// One subject and what it refers to. `with_users` adds the subjects that refer to it, directly or not.
    pub fn subject(&self, subject: &str, with_users: bool) -> Result<InputFile> {
        if !self.has(subject)? {
            let others = self.subjects()?;
            let alike =
                others.iter().find(|other| other.starts_with(subject)).map(|it| format!(" Did you mean {}?", code(it)));
            bail!("The registry has no subject {} (404 Not Found).{}", code(subject), alike.unwrap_or_default());
        }
        let (mut subjects, mut unasked) = (BTreeSet::from([subject.to_owned()]), vec![subject.to_owned()]);
        while let Some(used) = unasked.pop().filter(|_| with_users) {
            unasked.extend(self.users(&used)?.into_iter().filter(|user| subjects.insert(user.clone())));
        }
        self.dump(subjects)
    }

    fn subjects(&self) -> Result<BTreeSet<String>> {
        Ok(self.list("/subjects?deleted=true")?.unwrap_or_default())
    }

    /// A registry may cap its pages, or ignore paging. So this goes on until a page brings nothing new.
    fn list<T: DeserializeOwned + Ord>(&self, route: &str) -> Result<Option<BTreeSet<T>>> {
        let (mut all, mut offset) = (BTreeSet::new(), 0);
        let joint = if route.contains('?') { '&' } else { '?' };
        loop {
            let Some(page) = self.client.get(&format!("{route}{joint}offset={offset}&limit={PAGE}"))? else {
                return Ok((offset > 0).then_some(all));
            };
            let page: Vec<T> = serde_json::from_value(page).ok().with_context(|| unexpected(route))?;
            let before = all.len();
            offset += page.len();
            all.extend(page);
            if all.len() == before {
                return Ok(Some(all));
            }
            ensure!(
                all.len() <= LIST_ENTRIES,
                "The list at {} passes the limit of {LIST_ENTRIES} entries.",
                code(route)
            );
        }
    }

    fn history(&self, subject: &str) -> Result<Option<History>> {
        let known = || self.known.lock().expect("nothing panics while it is held");
        if let Some(history) = known().get(subject) {
            return Ok(history.clone());
        }
        if let Some(outage) = self.outage.get() {
            bail!(outage.clone());
        }
        let versions = self.list(&format!("{}?deleted=true", route(subject))).inspect_err(|error| {
            if known().is_empty() && !error.is::<http::Forbidden>() {
                self.outage.get_or_init(|| format!("{error:#}"));
            }
        })?;
        let history = versions.map(|all| self.fetch(subject, &all)).transpose()?;
        known().insert(subject.into(), history.clone());
        Ok(history)
    }

    fn fetch(&self, subject: &str, all: &BTreeSet<u32>) -> Result<History> {
        let route = route(subject);
        // A subject whose versions are all soft-deleted answers 404 here.
        let live = self.list::<u32>(&route)?.unwrap_or_default();
        let progress = Progress::new("versions", all.len());
        let mut versions = Vec::new();
        for number in all.union(&live) {
            let is_deleted = !live.contains(number);
            let route = format!("{route}/{number}");
            let answer = self.client.get(&(route.clone() + if is_deleted { "?deleted=true" } else { "" }))?;
            let mut version = answer
                .with_context(|| format!("The registry lists {}, but answers it with 404 Not Found.", code(&route)))?;
            ensure!(version["schema"].is_string(), unexpected(&route));
            (version["subject"], version["version"], version["deleted"]) =
                (json!(subject), json!(number), json!(is_deleted));
            versions.push(version);
            progress.advance(1);
        }
        let config = self
            .config(subject)
            .map(Some)
            .or_else(|error| if self.has_fallback_mode { Ok(None) } else { Err(error) })?;
        Ok(History { versions, config })
    }

    /// Older registries ignore `defaultToGlobal`, and answer 404 for a subject with no mode of its own.
    fn config(&self, subject: &str) -> Result<Value> {
        let ask = |route: &str| self.client.get(route).context("Cannot read the mode (`--mode` gives it instead)");
        let own = ask(&format!("/config/{}?defaultToGlobal=true", utf8_percent_encode(subject, ESCAPED)))?;
        let mut own = own.filter(Value::is_object).unwrap_or_else(|| json!({}));
        let mode_in = |config: &Value| config.get("compatibilityLevel").or(config.get("compatibility")).cloned();
        let mode = match mode_in(&own) {
            Some(mode) => Some(mode),
            None => ask("/config")?.as_ref().and_then(mode_in),
        };
        own["compatibilityLevel"] =
            mode.context("The registry does not say which mode is in force. Give it with `--mode`.")?;
        Ok(own)
    }

    /// The subjects with a version that refers to this one.
    fn users(&self, subject: &str) -> Result<BTreeSet<String>> {
        let mut users = BTreeSet::new();
        for version in self.history(subject)?.iter().flat_map(|it| &it.versions).filter(|it| it["deleted"] == false) {
            let route = format!("{}/{}/referencedby", route(subject), version["version"]);
            for id in self.list::<u64>(&route)?.unwrap_or_default() {
                let holders = self.client.get(&format!("/schemas/ids/{id}/versions"))?.unwrap_or_default();
                let names = holders.as_array().into_iter().flatten().filter_map(|it| it["subject"].as_str());
                users.extend(names.map(String::from));
            }
        }
        Ok(users)
    }

    /// These subjects, and all that they refer to.
    fn dump(&self, mut wanted: BTreeSet<String>) -> Result<InputFile> {
        let (mut text, mut done) = (String::new(), BTreeSet::new());
        while !wanted.is_empty() {
            let progress = Progress::new("subjects", wanted.len());
            let subjects: Vec<String> = std::mem::take(&mut wanted).into_iter().collect();
            done.extend(subjects.iter().cloned());
            let read = |subject: &String| self.history(subject).inspect(|_| progress.advance(1));
            for (subject, history) in
                subjects.iter().zip(parallel::try_map(subjects.iter().collect(), CONNECTIONS, read)?)
            {
                let Some(History { versions, config }) = history else { continue };
                for version in versions {
                    let references = version["references"].as_array().into_iter().flatten();
                    let used =
                        references.filter_map(|it| it["subject"].as_str()).map(|used| in_context_of(subject, used));
                    wanted.extend(used.filter(|used| !done.contains(used)));
                    let key =
                        json!({"keytype": "SCHEMA", "subject": subject, "version": version["version"], "magic": 1});
                    text += &format!("{key} {version}\n");
                }
                let key = json!({"keytype": "CONFIG", "subject": subject, "magic": 0});
                text.extend(config.map(|config| format!("{key} {config}\n")));
            }
        }
        Ok(InputFile { path: String::new(), bytes: text.into_bytes() })
    }
}

fn unexpected(route: &str) -> String {
    format!("The answer to {} is not what a schema registry gives.", code(format!("GET {route}")))
}

/// A reference stays in its user's context, such as `:.eu:`, unless it names one.
fn in_context_of(user: &str, used: &str) -> String {
    let context = user.strip_prefix(":.").and_then(|rest| rest.split_once(':')).filter(|_| !used.starts_with(":."));
    context.map_or_else(|| used.trim_start_matches(":.:").into(), |(context, _)| format!(":.{context}:{used}"))
}
