//! The open review, with where it came from.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use leptos::prelude::*;
use skew_model::{FormatId, Review, Version};

use super::State;
use crate::example;

/// Tells one opened review from another. Edits keep it, and undoing [`State::replace`] brings back the earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ReviewKey(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Own,
    Example,
}

#[derive(Clone)]
pub(super) struct Document {
    pub review: Arc<Review>,
    /// The review as it was opened.
    pub opened: Arc<Review>,
    pub key: ReviewKey,
    /// `None` for the blank that stands in while a review is on its way.
    pub origin: Option<Origin>,
}

impl Document {
    pub fn new(mut review: Review, origin: Origin) -> Self {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        if review.versions.is_empty() {
            review.versions.push(Version::default());
        }
        let (review, key) = (Arc::new(review), ReviewKey(OPENED.fetch_add(1, Ordering::Relaxed)));
        Document { opened: review.clone(), review, key, origin: Some(origin) }
    }

    pub fn awaited(format: Option<FormatId>) -> Self {
        Document { origin: None, ..Document::new(Review { format, ..example::blank() }, Origin::Own) }
    }
}

impl State {
    pub fn key(self) -> ReviewKey {
        self.document.read().key
    }

    /// Whether a review is on its way, and so there is nothing to edit yet.
    pub fn is_arriving(self) -> bool {
        self.document.read().origin.is_none()
    }

    pub fn is_example(self) -> bool {
        self.document.read().origin == Some(Origin::Example)
    }

    /// Whether this is an example with none of the user's own schemas or services. Trying another mode doesn't count.
    pub fn is_untouched_example(self) -> bool {
        let is_same =
            |it: &Document| it.review.versions == it.opened.versions && it.review.services == it.opened.services;
        self.is_example() && self.document.with(is_same)
    }
}
