//! A subject's compatibility settings, as a registry prints them.

use serde_json::Value;
use skew_model::{Mode, Problem, Review, text::code};

use crate::scan::{self, among};

const KEYS: &str = "compatibilityLevel compatibility compatibilityPolicy compatibilityGroup alias aliasForDeks normalize \
    validateFields validateNewSchemas validateRules defaultMetadata overrideMetadata defaultRuleSet overrideRuleSet";

#[derive(Clone, Default, PartialEq)]
pub struct Config {
    pub mode: Option<String>,
    policy: Option<String>,
    group: Option<String>,
}

impl Config {
    pub fn of(value: &Value) -> Config {
        let text = |key: &str| value[key].as_str().map(str::to_owned);
        Config {
            mode: ["compatibilityLevel", "compatibility", "Compatibility"].into_iter().find_map(text),
            policy: text("compatibilityPolicy"),
            group: text("compatibilityGroup"),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Config::default()
    }

    /// Takes each setting that it lacks from `wider`.
    pub fn or(self, wider: &Config) -> Config {
        let Config { mode, policy, group } = wider.clone();
        Config { mode: self.mode.or(mode), policy: self.policy.or(policy), group: self.group.or(group) }
    }

    /// Gives the review the settings that are stated. Returns a warning for each one that Skew does not know.
    pub fn apply(&self, review: &mut Review) -> Vec<Problem> {
        let of_subject = review.subject.as_ref().map(|it| format!(" of {}", code(it))).unwrap_or_default();
        let ignored = |what: &str, cause| Problem::warning(format!("The {what}{of_subject} is ignored: {cause}."));
        let mode = self.mode.as_ref().map(|text| text.parse().map(|mode| review.mode = mode));
        let policy = self.policy.as_ref().map(|text| text.parse().map(|policy| review.policy = policy));
        review.compatibility_group = self.group.clone().or(review.compatibility_group.take());
        let results = [("mode", mode), ("policy", policy)];
        results.into_iter().filter_map(|(what, result)| Some(ignored(what, result?.err()?))).collect()
    }
}

pub fn is_mode(text: &str) -> bool {
    text.parse::<Mode>().is_ok()
}

/// Whether `object` holds nothing but the settings of a `/config` answer, in any order.
pub fn is_answer(object: &str) -> bool {
    let is_setting = |(key, value)| match key {
        "compatibility" => scan::string(value).is_some_and(is_mode),
        _ => key.starts_with("compatibility") && value.starts_with('"'),
    };
    scan::members(object).all(|(key, _)| among(key, KEYS)) && scan::members(object).any(is_setting)
}
