//! A schema's outline, and the changes between two outlines.

use serde::{Deserialize, Serialize};

use crate::{Answer, Location, Span, Wire, is_default};

/// One entry of a schema's outline. The engine compares outlines to list changes, so every edit that a user could
/// care about must show in some entry's `path`, `kind`, `doc`, `traits` or `members`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Field {
    /// As in [`Reading`](crate::Reading); empty for the root. For a declaration that is not a field, its name.
    pub path: String,
    /// Matches the entry across versions, and is unique in an outline: the path plus any union branches passed in
    /// Avro, field numbers in Protobuf.
    pub key: String,
    /// The index of the entry that holds this one, which comes earlier.
    pub parent: Option<usize>,
    /// The type as people say it: `string`, `optional long`, `array of Line`, `decimal(9,2)`.
    pub kind: String,
    /// False for the root and for declarations that no consumer can need, such as a Protobuf service.
    pub is_field: bool,
    pub doc: Option<String>,
    /// Whatever else is said of it, by name: `("default", "0")`, `("maximum", "10")`.
    pub traits: Vec<(String, String)>,
    /// An enum's symbols or values.
    pub members: Vec<String>,
    pub span: Span,
}

/// The names of the `traits` that the engine acts on.
impl Field {
    /// A root's own name.
    pub const NAME: &str = "the name";
    /// A number that identifies the field in messages.
    pub const NUMBER: &str = "the number";
    pub const ALIASES: &str = "aliases";
    pub const DEFAULT: &str = "default";
    /// What an enum reads an unknown symbol as.
    pub const ENUM_DEFAULT: &str = "enum default";

    pub fn trait_value(&self, name: &str) -> Option<&str> {
        self.traits.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// One difference between two outlines, as the engine puts it to a format. A doc is the engine's to ask about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Edit<'a> {
    Added(&'a Field),
    Removed(&'a Field),
    /// The same entry under another name, by its key, an alias or its spelling.
    Renamed {
        old: &'a Field,
        new: &'a Field,
    },
    /// Its `kind` differs.
    Retyped {
        old: &'a Field,
        new: &'a Field,
    },
    /// Its `members` differ, if only in order.
    Members {
        old: &'a Field,
        new: &'a Field,
    },
    /// One of its `traits` was added, removed or changed.
    Trait {
        name: &'a str,
        old: &'a Field,
        new: &'a Field,
    },
}

/// Whether a format vouches for an [`Edit`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scrutiny {
    /// The format's rules judge it, so it is harmless unless it has a finding.
    Judged,
    /// It lies outside the message that the review follows.
    NotFollowed,
    /// Only a person can tell. The sentence says why, and the change needs review until they have.
    Question(String),
    /// No rule looks at it, so the change needs review.
    #[default]
    Unjudged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeClass {
    Safe,
    Risky,
    Breaking,
}

impl ChangeClass {
    pub fn word(self) -> &'static str {
        match self {
            ChangeClass::Safe => "safe",
            ChangeClass::Risky => "risky",
            ChangeClass::Breaking => "breaking",
        }
    }
}

/// One line of a transition's change list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    pub message: String,
    pub class: ChangeClass,
    pub new_reads_old: Wire,
    pub old_reads_new: Wire,
    /// The direction in words, such as "v2 fails on v3 data". Empty for a change that harms neither.
    pub effect: String,
    /// Asks whether the meaning changed. A yes goes into the newer version's `meaning_changed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// For a guessed rename, the old path. An answer goes into the newer version's `renamed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guessed_from: Option<String>,
    /// The version that `at` lies in: the older one for a removal.
    pub version: usize,
    pub at: Option<Location>,
    /// Every path that it reaches. A change to a shared type has several.
    #[serde(default)]
    pub paths: Vec<String>,
    /// What it leads to, in a sentence: its worst finding's message, or why it needs review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub consequence: Option<String>,
    /// The findings that it causes, the worst first. Each has the example message and the fixes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<FindingKey>,
    /// The ways to answer `question`, or the guess at a rename.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
    /// It lies outside the message that the review follows, so it was not judged.
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_followed: bool,
}

impl Change {
    /// One or two words for its class.
    pub fn label(&self) -> &'static str {
        match self.class {
            _ if self.not_followed => "not followed",
            ChangeClass::Risky if !self.answers.is_empty() => "question",
            class => class.word(),
        }
    }
}

/// Names one [`Finding`](crate::Finding).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FindingKey {
    pub reader: usize,
    pub writer: usize,
    pub rule: String,
    pub path: String,
}

impl From<&crate::Finding> for FindingKey {
    fn from(finding: &crate::Finding) -> Self {
        let (rule, path) = (finding.rule.clone(), finding.path.clone());
        FindingKey { reader: finding.reader, writer: finding.writer, rule, path }
    }
}
