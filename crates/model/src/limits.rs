//! The stated limits. Past one, Skew refuses quickly and names it.

use crate::{Problem, Review};

pub const VERSIONS: usize = 500;
/// A version's text and its files together.
pub const VERSION_BYTES: usize = 2 * 1024 * 1024;
pub const REVIEW_BYTES: usize = 64 * 1024 * 1024;
pub const JSON_DEPTH: usize = 128;
pub const SERVICES: usize = 500;
/// A pair lists every finding, but only this many carry a witness, the worst first. A witness is as large as its
/// schema, so one for each finding would grow with the square of the input.
pub const WITNESSES_PER_PAIR: usize = 100;
/// An outline stops repeating reused types past this many entries.
pub const OUTLINE_FIELDS: usize = 20_000;

/// The first limit that `review` exceeds.
pub fn exceeded_by(review: &Review) -> Option<Problem> {
    let refuse = |what: String, limit: String| Problem::error(format!("{what}; the limit is {limit}."));
    if review.versions.len() > VERSIONS {
        return Some(refuse(format!("This review has {} versions", review.versions.len()), VERSIONS.to_string()));
    }
    if review.services.len() > SERVICES {
        return Some(refuse(format!("This review has {} services", review.services.len()), SERVICES.to_string()));
    }
    if let Some(index) = review.versions.iter().position(|version| version.bytes() > VERSION_BYTES) {
        let what = format!("{} holds {} bytes", review.name_of(index), review.versions[index].bytes());
        return Some(refuse(what, "2 MB a version".into()).in_version(index));
    }
    let bytes: usize = review.versions.iter().map(|version| version.bytes()).sum();
    (bytes > REVIEW_BYTES).then(|| refuse(format!("This review holds {bytes} bytes"), "64 MB a review".into()))
}
