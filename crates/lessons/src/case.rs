use serde::Deserialize;
use skew_model::Review;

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
