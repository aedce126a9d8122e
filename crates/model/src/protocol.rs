//! What the page asks of its worker. Both ship together, so unlike the rest of this crate's JSON, this may change.
//!
//! The worker holds one review, set by `Load`. Each request is answered with a [`Reply`] of the type that it names.

use serde::{Deserialize, Serialize};

use crate::{Answers, AuditModes, Block, EngineId, Framing, InputFile, Move, Review};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Answers [`Report`](crate::Report), with no findings, and with cells pending if there are many.
    Load {
        review: Box<Review>,
        /// Versions sent with no `text` or `files`, each with the index that it had in the last `Load`.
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
    /// Answers the loaded review as the part of a link that follows `#review=`.
    Link,
    /// Answers each version's main text, indented if it is JSON on one line.
    Indented,
    /// Leaves the loaded review alone. Answers [`Report`](crate::Report), whole but with no findings.
    Glance(Box<Review>),
    /// Leaves the loaded review alone. Answers [`SubjectAudit`](crate::SubjectAudit) for one subject of an export.
    Audit { review: Box<Review>, modes: AuditModes },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply<T> {
    Done(T),
    /// The request's review is for another engine. Send it there, with no versions `kept`.
    Needs(EngineId),
    /// The request made no sense, or the worker died.
    Failed(String),
}
