//! A review as the part of a link that follows `#review=`: its JSON, deflated, in URL-safe base64 with no padding.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use miniz_oxide::{deflate, inflate};
use skew_model::{Problem, Review, limits};

use crate::review_file;

const MARKER: &str = "#review=";

pub fn encode(review: &Review) -> String {
    let json = serde_json::to_vec(review).expect("a review holds only strings, numbers and lists");
    BASE64_URL_SAFE_NO_PAD.encode(deflate::compress_to_vec(&json, 9))
}

/// Takes a whole link, its fragment, or what [`encode`] returned. [`open`](crate::open) takes a whole link too, and
/// also warns of unknown keys.
pub fn decode(link: &str) -> Result<Review, Problem> {
    read(link).map(|(review, _)| review)
}

pub(crate) fn is_link(text: &str) -> bool {
    let text = text.trim_start();
    !text.starts_with(['{', '[', '/']) && text.split_once(MARKER).is_some_and(|it| !it.0.contains(char::is_whitespace))
}

pub(crate) fn read(link: &str) -> Result<(Review, Vec<Problem>), Problem> {
    let payload = link.split_once(MARKER).map_or(link.trim_start_matches("review="), |it| it.1);
    // Mail wraps long lines, and sentences put brackets and full stops after a link.
    let mut payload = payload.split('&').next().unwrap_or_default().to_owned();
    if !payload.bytes().all(|byte| byte.is_ascii_graphic()) {
        payload.retain(|character| !character.is_whitespace());
    }
    let payload = payload.trim_end_matches(['=', '.', ',', ')', '>', '"', '\'']);
    let damaged = || {
        Problem::error(
            "This link is damaged or cut off. Chat tools and email often shorten long links. Ask the sender for the \
             review as a file.",
        )
    };
    let deflated = BASE64_URL_SAFE_NO_PAD.decode(payload).map_err(|_| damaged())?;
    let json = inflate::decompress_to_vec_with_limit(&deflated, limits::REVIEW_BYTES).map_err(|error| {
        if error.status == inflate::TINFLStatus::HasMoreOutput {
            Problem::error("The review in this link is larger than the limit of 64 MB.")
        } else {
            damaged()
        }
    })?;
    let json = str::from_utf8(&json).map_err(|_| damaged())?;
    review_file::read(json).map_err(|problem| match problem.line {
        // Deflate has no checksum, so damage often shows only here.
        Some(_) => Problem::error(format!("This link may be damaged. {}", problem.message)),
        None => problem,
    })
}
