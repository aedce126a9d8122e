//! What readers get from many real messages.

use serde::{Deserialize, Serialize};

use crate::{Misfit, Wire, Witness};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BatchReport {
    /// The worst result, such as "37 of 10,000 messages fail for `billing`."
    pub summary: String,
    /// How the input was read, and which versions wrote it.
    pub understood: String,
    /// How many messages fit a writer. Every reader was given each of them.
    pub messages: usize,
    /// Records with no value, which delete a key.
    pub tombstones: usize,
    /// How many lines fit no writer.
    pub bad_lines: usize,
    /// Why, the most common first.
    pub misfits: Vec<BatchMisfit>,
    /// The worst first.
    pub readers: Vec<BatchReader>,
}

/// How one listed consumer, or one version, reads the messages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BatchReader {
    /// Absent for a version on its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    pub reader: usize,
    /// The worst that happens to any message.
    pub wire: Wire,
    pub summary: String,
    pub failed: usize,
    pub misread: usize,
    pub lossy: usize,
    /// The worst first, then the most common. Past a limit, further causes are counted but not listed.
    pub causes: Vec<BatchCause>,
}

/// The messages that go wrong in the same way at the same field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BatchCause {
    pub wire: Wire,
    /// Empty for the message as a whole.
    pub path: String,
    /// What happens to `example`.
    pub message: String,
    pub count: usize,
    /// The first few, from 1: lines of the input, or records of a container file.
    pub lines: Vec<usize>,
    /// The first of them, and the version that wrote it.
    pub example: Witness,
    pub writer: usize,
}

/// The lines that fit no writer, at the same field or for the same reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BatchMisfit {
    /// That of the first.
    pub misfit: Misfit,
    pub count: usize,
    /// The first few, from 1.
    pub lines: Vec<usize>,
}

impl BatchMisfit {
    pub fn new(misfit: Misfit) -> Self {
        BatchMisfit { misfit, count: 0, lines: Vec::new() }
    }
}
