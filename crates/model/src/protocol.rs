//! What the page asks of its worker. Both ship together, so unlike the rest of this crate's JSON, this may change.
//!
//! The worker holds one review, set by `Load`. Each request is answered with a [`Reply`] of the type that it names.

use serde::{Deserialize, Serialize};

use crate::{Answers, Arrival, AuditModes, Block, EngineId, Framing, InputFile, Move, Review, Version};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Answers [`Report`](crate::Report), with no findings, and with cells pending if there are many.
    Load {
        review: Box<Review>,
        /// Versions sent with no `text` or `files`, each with the index that it had in the last `Load`.
        /// [`Request::load`] leaves them out, and [`restore_kept`] puts them back.
        kept: Vec<(usize, usize)>,
    },
    /// Computes more pending cells. Answers [`Report`](crate::Report).
    More,
    /// Answers [`Report`](crate::Report) as `skew check --json` prints it.
    FullReport,
    /// Answers [`VersionReport`](crate::VersionReport).
    Version(usize),
    /// Answers a list of [`Change`](crate::Change) between any two versions.
    Changes { old: usize, new: usize },
    /// Answers [`PairReport`](crate::PairReport).
    Pair { reader: usize, writer: usize },
    /// Answers a list of [`Fix`](crate::Fix) for the pair's finding with this rule and path.
    Fixes { reader: usize, writer: usize, rule: String, path: String },
    /// Answers [`Trial`](crate::Trial).
    Try { writer: usize, input: String, framing: Framing },
    /// Answers whether a file is for `FeedMessages` and not for `Try`. Its first 2 MB and one more byte are enough.
    HoldsManyMessages { start: InputFile, framing: Framing },
    /// Takes the bytes of a file of messages from `offset` on, and starts anew at 0. Chunks may end anywhere, but the
    /// first needs four bytes. Answers how many lines or records have been read.
    FeedMessages { chunk: InputFile, offset: usize, writer: Option<usize>, framing: Framing },
    /// Answers [`BatchReport`](crate::BatchReport) for what was fed since the last `Load`.
    FinishMessages,
    /// Answers a text, with one record to a line.
    Records(Block),
    /// Answers [`Plan`](crate::Plan).
    Plan,
    /// Plays moves in the user's own order. Answers a list of [`Step`](crate::Step).
    Rehearse(Vec<Move>),
    /// Answers [`Migration`](crate::Migration), or null if some order works.
    Migration,
    /// The answers count only if there are no services. Answers [`Advice`](crate::Advice).
    Advice(Answers),
    /// Answers the decision record as Markdown, or as HTML in which all of the user's text is escaped.
    Record { date: String, link: String, html: bool },
    /// Needs no loaded review. Answers [`Opened`](crate::Opened). A `#review=` link may be one of the files.
    Open(Vec<InputFile>),
    /// As `Open`, where plain schemas beside an export of several subjects belong to this one.
    OpenSubject { files: Vec<InputFile>, subject: String },
    /// Needs no loaded review. Answers [`Opened`](crate::Opened), with the subjects of this review's API documents.
    Subjects(Box<Review>),
    /// Needs no loaded review. Answers [`Placement`](crate::Placement).
    Place(Box<Arrival>),
    /// Answers the loaded review as the part of a link that follows `#review=`.
    Link,
    /// Answers each version's main text, indented if it is JSON on one line.
    Indented,
    /// Leaves the loaded review alone. Answers [`Report`](crate::Report), whole but with no findings.
    Glance(Box<Review>),
    /// Leaves the loaded review alone. Answers [`SubjectAudit`](crate::SubjectAudit) for one subject of an export.
    Audit { review: Box<Review>, modes: AuditModes },
}

impl Request {
    /// A `Load` that leaves out the texts that the worker has in `held`, so that a keystroke sends only one version.
    pub fn load(review: &Review, held: Option<&Review>) -> Request {
        let held = held.map_or(&[][..], |review| &review.versions);
        let mut review = Box::new(review.clone());
        let mut kept = Vec::new();
        for (index, version) in review.versions.iter_mut().enumerate() {
            let has_its_texts = |other: &Version| other.text == version.text && other.files == version.files;
            // Most edits move no version, so the search starts at the version's own index.
            let mut candidates = (index..held.len()).chain(0..index.min(held.len()));
            if let Some(earlier) = candidates.find(|&earlier| has_its_texts(&held[earlier])) {
                version.text.clear();
                version.files.clear();
                kept.push((index, earlier));
            }
        }
        Request::Load { review, kept }
    }
}

/// The whole review of a `Load`, given the one before it. `None` if `kept` names a version that does not exist.
pub fn restore_kept(mut review: Review, kept: &[(usize, usize)], held: &Review) -> Option<Review> {
    for &(index, earlier) in kept {
        let (version, source) = (review.versions.get_mut(index)?, held.versions.get(earlier)?);
        version.text.clone_from(&source.text);
        version.files.clone_from(&source.files);
    }
    Some(review)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply<T> {
    Done(T),
    /// The request's review is for another engine. Send it there, with no versions `kept`.
    Needs(EngineId),
    /// The request made no sense.
    Failed(String),
}
