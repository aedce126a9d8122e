//! Edits to a schema's text: remedies, migrations and typical changes. All keep the user's layout and comments.

pub mod migration;
mod patch;
pub mod remedies;
pub mod variations;

use skew_model::{Finding, Reading};

use crate::{
    analysis::{self, Graphs, Issue},
    rules,
};

/// The issues that have the finding's rule and path. A fix has to remove them all.
pub fn issues_behind(pair: &Graphs, finding: &Finding, whole: Vec<Issue>) -> Vec<Issue> {
    let others =
        [Reading::Strict, Reading::Path(&finding.path)].into_iter().map(|reading| analysis::issues(pair, reading));
    let matching = [whole].into_iter().chain(others).map(|mut issues| {
        issues.retain(|issue| rules::rule_of(pair, issue).id == finding.rule && issue.path() == finding.path);
        issues
    });
    matching.into_iter().find(|issues| !issues.is_empty()).unwrap_or_default()
}

/// `name_v2`, or the first such name that is free.
pub fn successor(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let is_camel_case = !name.contains('_') && name.chars().skip(1).any(char::is_uppercase);
    let mut names = (2..).map(|number| format!("{name}{}{number}", if is_camel_case { "V" } else { "_v" }));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
