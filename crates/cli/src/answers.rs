//! What to write, and where, to answer a question about a change.

use serde_json::json;
use skew_model::{Answer, Declaration, text::code};

use crate::{
    checked::Checked,
    project::{toml_key, toml_string as quoted},
};

/// The line that keeps an answer: in `skew.toml` for its subjects, and otherwise in a review file.
pub fn line(checked: &Checked, answer: &Answer) -> Option<String> {
    let (fact, key, value) = match &answer.declaration {
        Declaration::Renamed { from, to } => {
            (format!("renamed.{} = {}", toml_key(from), quoted(to)), "renamed", json!({from: to}))
        }
        Declaration::NotRenamed { from } => {
            (format!("not_renamed = [{}]", quoted(from)), "renamed", json!({from: null}))
        }
        Declaration::MeaningChanged { path } => {
            (format!("meaning_changed = [{}]", quoted(path)), "meaning_changed", json!([path]))
        }
        Declaration::Reviewed { key } => (format!("reviewed = [{}]", quoted(key)), "reviewed", json!([key])),
        _ => return None,
    };
    Some(match checked.waivers {
        Some(_) => format!("facts.{}.{fact}", toml_key(&checked.report.versions[answer.version])),
        None => format!("\"{key}\": {value}"),
    })
}

/// Where [`line`] goes.
pub fn destination(checked: &Checked, answer: &Answer) -> String {
    match checked.waivers {
        Some(_) => format!(
            "under {} in skew.toml",
            code(format!(
                "[subjects.{}]",
                toml_key(&checked.subject.document.clone().unwrap_or_else(|| checked.subject.name()))
            ))
        ),
        None if checked.subject.is_saved_review => {
            format!("to {} in the review file", checked.report.versions[answer.version])
        }
        None => {
            format!("to {} in a review file (`skew link --review` writes one)", checked.report.versions[answer.version])
        }
    }
}
