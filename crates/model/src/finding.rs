use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Location, Pair, Rule, Witness};

/// What happens to the data, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wire {
    /// Every message arrives as written.
    #[default]
    Safe,
    /// Something is dropped or rounded in a way that the format intends.
    Lossy,
    /// Neither proved nor disproved.
    Unknown,
    /// No error, and a value is wrong or has vanished.
    Misreads,
    /// Some message cannot be decoded.
    Fails,
}

impl Wire {
    /// `None` when it is unknown.
    pub fn can_read(self) -> Option<bool> {
        (self != Wire::Unknown).then_some(self <= Wire::Lossy)
    }

    pub fn breaks(self) -> bool {
        self >= Wire::Misreads
    }

    pub fn word(self) -> &'static str {
        match self {
            Wire::Safe => "safe",
            Wire::Lossy => "lossy",
            Wire::Unknown => "unknown",
            Wire::Misreads => "misreads",
            Wire::Fails => "fails",
        }
    }
}

impl fmt::Display for Wire {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.word())
    }
}

/// One reason why a reader and a writer do not fit, for the registry, on the wire, or both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub reader: usize,
    pub writer: usize,
    pub rule: String,
    /// The registry's own name for it.
    pub code: Option<String>,
    /// Whether it makes the chosen registry refuse the pair.
    pub refuses: bool,
    pub wire: Wire,
    /// As in [`Reading`](crate::Reading).
    pub path: String,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reader_at: Option<Location>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub writer_at: Option<Location>,
    /// For a guessed rename: the writer's path, which the user can confirm or deny. `path` is the reader's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guessed_from: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
}

impl Finding {
    /// A finding that the registry does not mind. Set the other fields with struct update syntax.
    pub fn new<S>(
        rule: &Rule,
        pair: &Pair<S>,
        wire: Wire,
        path: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        Finding {
            reader: pair.reader.index,
            writer: pair.writer.index,
            rule: rule.id.into(),
            code: None,
            refuses: false,
            wire,
            path: path.into(),
            message: message.into(),
            reader_at: None,
            writer_at: None,
            guessed_from: None,
            witness: None,
        }
    }

    /// The version and the place to show first: the reader's, if it has one.
    pub fn place(&self) -> Option<(usize, &Location)> {
        let reader = self.reader_at.as_ref().map(|at| (self.reader, at));
        reader.or(self.writer_at.as_ref().map(|at| (self.writer, at)))
    }
}
