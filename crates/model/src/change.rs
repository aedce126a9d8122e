//! A schema's outline, and the changes between two outlines.

use serde::{Deserialize, Serialize};

use crate::{Location, Span, Wire};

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
}
