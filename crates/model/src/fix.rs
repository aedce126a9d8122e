//! Edits: those that a format proposes, and those that the engine offers once it has checked them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Mode, Policy, Review, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Reader,
    Writer,
}

/// A format's unchecked idea for removing a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    /// A button's label, such as "Give `currency` a default".
    pub title: String,
    pub edits: Vec<RemedyEdit>,
    /// A registry policy to switch to.
    pub policy: Option<Policy>,
}

impl Remedy {
    /// A remedy that replaces one text of one side.
    pub fn new(title: impl Into<String>, role: Role, file: u32, text: String) -> Self {
        Remedy { title: title.into(), edits: vec![RemedyEdit { role, file, text }], policy: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RemedyEdit {
    pub role: Role,
    /// As in [`Span`](crate::Span).
    pub file: u32,
    /// The whole new text, with the user's formatting and comments kept.
    pub text: String,
}

/// A checked remedy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<FixEdit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy: Option<Policy>,
    /// The modes that reject the pair's newer version now and accept it afterwards, and come to reject no other.
    pub mends: Vec<Mode>,
    /// What it achieves, in a sentence.
    pub effect: String,
    /// Present if it edits an older version, doesn't help a listed consumer, or has another cost. Show it beside the button.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caution: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixEdit {
    pub version: usize,
    /// Absent for the main text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The whole new text.
    pub text: String,
}

/// A typical next change to a schema, used to show what a mode lets through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// In the imperative and in lower case, such as "remove `depot_code`".
    pub title: String,
    /// The new main text.
    pub text: String,
}

/// A format's unchecked way from an old version to a new one in two steps. Each step is the new version with some of
/// its files replaced: it maps a file's number, as in [`Span`](crate::Span), to its whole new text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MigrationDraft {
    /// The new fields beside the old ones.
    pub expand: BTreeMap<u32, String>,
    /// The old fields gone.
    pub contract: BTreeMap<u32, String>,
    /// Each old path with the path that takes over from it. A field that changes type gets a new name.
    pub moved: Vec<(String, String)>,
}

impl MigrationDraft {
    pub fn new(
        expand: impl IntoIterator<Item = (u32, String)>,
        contract: impl IntoIterator<Item = (u32, String)>,
        moved: Vec<(String, String)>,
    ) -> Self {
        MigrationDraft { expand: expand.into_iter().collect(), contract: contract.into_iter().collect(), moved }
    }
}

impl From<ExpandContract> for MigrationDraft {
    fn from(ExpandContract { expand, contract, moved }: ExpandContract) -> Self {
        MigrationDraft::new([(0, expand)], [(0, contract)], moved)
    }
}

/// A [`MigrationDraft`] that edits only the main text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExpandContract {
    /// A main text with the new fields beside the old ones. It goes with the new version's files.
    pub expand: String,
    /// A main text with the old fields gone.
    pub contract: String,
    /// Each old path with the path that takes over from it. A field that changes type gets a new name.
    pub moved: Vec<(String, String)>,
}

/// A way to make a change that can't be rolled out in one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Migration {
    pub summary: String,
    /// The index of the version that `versions` take the place of.
    pub replaces: usize,
    /// The checked expand version, and the contract version unless some service can't follow it or one version does it all. Before them comes the
    /// replaced version, soft-deleted, if it is already in use. Empty if Skew found none that have a plan.
    pub versions: Vec<Version>,
    /// The plan that the review has with these versions.
    pub steps: Vec<String>,
    /// The steps of the route through a new topic, where the mode forbids the others or there are none.
    pub new_topic: Vec<String>,
}

impl Migration {
    /// Puts the versions into the review that the migration was made for.
    pub fn apply(&self, review: &mut Review) {
        if self.versions.is_empty() || self.replaces >= review.versions.len() {
            return;
        }
        // A name that came from a position must not shift.
        for index in self.replaces..review.versions.len() {
            review.versions[index].name = Some(review.name_of(index));
        }
        review.versions.splice(self.replaces..=self.replaces, self.versions.iter().cloned());
    }
}
