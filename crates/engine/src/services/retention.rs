//! How long a topic keeps data, and how much of it a consumer can meet.

use skew_model::{Cleanup, Review, Service};

/// In place of a number of days.
pub(crate) const FOREVER: u32 = u32::MAX;

/// `None` if the topic never deletes old data.
pub(super) fn days_kept(review: &Review) -> Option<u32> {
    let retention = review.retention_days.filter(|_| review.cleanup == Cleanup::Delete)?;
    Some(retention.saturating_add(review.segment_days))
}

/// Data this many days old, or older, is out of a consumer's reach. Replaying a compacted topic means loading the last
/// value of every key, however old.
pub(crate) fn reach(review: &Review, consumer: &Service) -> u32 {
    match consumer.replay_days.unwrap_or(0) {
        1.. if review.cleanup == Cleanup::Compact => FOREVER,
        days => days.min(days_kept(review).unwrap_or(days)).min(FOREVER - 1),
    }
}
