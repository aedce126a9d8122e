use serde::Deserialize;
use skew_model::{Mode, Report, Review};

use crate::{Claims, Replacements, edit};

/// One format's table of common changes, or one section of the examples.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Group {
    pub id: String,
    pub title: String,
    pub text: String,
    /// Where the cases that have no review of their own start.
    pub review: Option<Review>,
    pub cases: Vec<Case>,
}

/// A row of a table, or an example.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    pub title: String,
    pub text: String,
    pub review: Option<Review>,
    /// Each adds a version: the newest, with these replacements.
    pub edits: Vec<Replacements>,
    pub claims: Claims,
}

impl Group {
    pub fn review_of(&self, case: &Case) -> Review {
        let mut review = case.review.as_ref().or(self.review.as_ref()).map_or(Review::new(Vec::new()), Review::clone);
        for replacements in &case.edits {
            edit::copy_newest(&mut review);
            edit::replace(&mut review, replacements);
        }
        review
    }
}

/// The reader and the writer that explain a mode's answer: of those that it checks, the rejected or else the worst.
pub fn checked_pair(report: &Report, mode: Mode) -> Option<(usize, usize)> {
    let newest = report.versions.len().checked_sub(1)?;
    let oldest = if mode.is_transitive() { 0 } else { newest.checked_sub(1)? };
    let directions =
        |old| [mode.checks_forward().then_some((old, newest)), mode.checks_backward().then_some((newest, old))];
    let checked = (oldest..newest).flat_map(directions).flatten();
    checked
        .max_by_key(|&(reader, writer)| (report.registry[reader][writer] == Some(false), report.wire[reader][writer]))
}
