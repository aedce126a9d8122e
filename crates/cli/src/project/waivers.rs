//! Findings that a team has accepted, each for a reason.

use std::{cell::Cell, rc::Rc};

use serde::Deserialize;
use skew_model::{FindingKey, text::code};

#[derive(Clone, Deserialize)]
#[serde(try_from = "Written")]
pub struct Waiver {
    covers: Covers,
    reason: String,
    is_used: Cell<bool>,
}

#[derive(Clone)]
enum Covers {
    Findings {
        rule: String,
        path: Option<String>,
        version: Option<String>,
    },
    /// A consumer may break for several causes at once, so it is waived whole, and for one version only.
    Consumer {
        service: String,
        version: String,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    rule: Option<String>,
    path: Option<String>,
    service: Option<String>,
    version: Option<String>,
    reason: String,
}

impl TryFrom<Written> for Waiver {
    type Error = &'static str;

    fn try_from(Written { rule, path, service, version, reason }: Written) -> Result<Self, Self::Error> {
        let covers = match (rule, path, service, version) {
            _ if reason.trim().is_empty() => return Err("a waiver needs a `reason`"),
            (Some(rule), path, None, version) => Covers::Findings { rule, path, version },
            (None, None, Some(service), Some(version)) => Covers::Consumer { service, version },
            _ => {
                return Err(
                    "a waiver has a `rule`, which `path` and `version` may narrow, or a `service` and a `version`",
                );
            }
        };
        Ok(Waiver { covers, reason, is_used: Cell::new(false) })
    }
}

/// Copies share the record of which waivers have been used.
#[derive(Clone)]
pub struct Waivers(pub Rc<[Waiver]>);

impl Waivers {
    /// The reason for which a finding is waived. `newer` is the name of the newer of its two versions.
    pub fn for_finding(&self, finding: &FindingKey, newer: &str) -> Option<&str> {
        let allows = |wanted: &Option<String>, actual: &str| wanted.as_ref().is_none_or(|wanted| wanted == actual);
        self.reason(|covers| {
            matches!(covers, Covers::Findings { rule, path, version }
                if *rule == finding.rule && allows(path, &finding.path) && allows(version, newer))
        })
    }

    pub fn for_service(&self, name: &str, newest: &str) -> Option<&str> {
        self.reason(|it| matches!(it, Covers::Consumer { service, version } if service == name && version == newest))
    }

    fn reason(&self, applies: impl Fn(&Covers) -> bool) -> Option<&str> {
        let waiver = self.0.iter().find(|waiver| applies(&waiver.covers))?;
        waiver.is_used.set(true);
        Some(&waiver.reason)
    }

    /// A sentence for each waiver that nothing has asked for.
    pub fn unused(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter(|waiver| !waiver.is_used.get()).map(|waiver| {
            let (Covers::Findings { rule: what, .. } | Covers::Consumer { service: what, .. }) = &waiver.covers;
            format!("The waiver for {} matches nothing. Correct it or remove it.", code(what))
        })
    }
}
