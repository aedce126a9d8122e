//! Where an input goes when a review is already open: the question, and intake's answer.

use serde::{Deserialize, Serialize};

use crate::{Block, InputFile, Opened, Problem, Review};

/// What was pasted, dropped or chosen, and what it arrives in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Arrival {
    pub files: Vec<InputFile>,
    /// As it was before the input arrived.
    pub review: Review,
    /// The version whose whole text the input was pasted over.
    pub over: Option<usize>,
    /// It was pasted at a cursor in that version's text instead, so it may be just a part of a schema.
    pub at_cursor: bool,
    /// Whether the review is an example that the user has not changed.
    pub is_example: bool,
    /// The user's pick among an earlier answer's [`Placement::offers`].
    pub choice: Option<Choice>,
}

impl Arrival {
    pub fn new(files: Vec<InputFile>, review: Review) -> Self {
        Arrival { files, review, over: None, at_cursor: false, is_example: false, choice: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Choice {
    NewReview,
    /// After the review's versions.
    Append,
    /// Before the review's versions.
    Prepend,
    /// In place of the version that has its name or number.
    Replace,
    /// In place of the newest version, as another try at it.
    ReplaceNewest,
    /// In place of the version that it was pasted over.
    KeepHere,
    /// As the file that the review's versions ask for.
    Import,
    /// Each of several sample events as a version of its own.
    Split,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    pub landing: Landing,
    /// What was done, in order, or the question to ask. Empty if there is nothing to say.
    pub message: String,
    /// The answers to the question, or what could be done instead.
    pub offers: Vec<Offer>,
    pub problems: Vec<Problem>,
}

impl Placement {
    pub fn new(landing: Landing, message: impl Into<String>) -> Self {
        Placement { landing, message: message.into(), offers: Vec::new(), problems: Vec::new() }
    }

    pub fn offering(mut self, choice: Choice, label: impl Into<String>) -> Self {
        self.offers.push(Offer { choice, label: label.into() });
        self
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Landing {
    /// It stays in the editor, exactly as pasted.
    AsPasted,
    /// The open review becomes this one. `version` is the one to show.
    Edit { review: Box<Review>, version: usize },
    /// It is another review. The open one stays as it was before the input arrived.
    Open { review: Box<Review>, block: Option<Block> },
    /// It holds several subjects, to pick from.
    Subjects(Box<Opened>),
    /// Its contents don't say where it belongs.
    Question,
    /// It holds nothing that Skew can use.
    Rejected,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Offer {
    pub choice: Choice,
    pub label: String,
}
