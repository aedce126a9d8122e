//! A reservation stands for a field or a value that is gone, and whose data may remain.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use skew_model::{
    Field as Entry, Scrutiny,
    text::{code, list},
};

use super::subject;
use crate::{outline::terms::traits, schema::Ranges};

pub(super) fn changed(old: &Entry, new: &Entry) -> Scrutiny {
    let (kept, numbers): (FxHashSet<&str>, _) = (items(new).collect(), Ranges::new(items(new).filter_map(range)));
    let is_kept = |item: &str| range(item).map_or_else(|| kept.contains(item), |range| numbers.covers(&range));
    let released: Vec<String> = items(old).filter(|item| !is_kept(item)).map(code).collect();
    if released.is_empty() {
        return Scrutiny::Judged;
    }
    Scrutiny::Question(format!(
        "In {}, the reservation of {} is gone or smaller. Whatever takes a reserved number or name reads the values of \
         what had it before. Are all the messages and programs from that time gone?",
        subject(new),
        list(released)
    ))
}

/// Each as `2`, `4 to 6` or `"name"`.
fn items(entry: &Entry) -> impl Iterator<Item = &str> {
    entry.trait_value(traits::RESERVED).into_iter().flat_map(|it| it.split(", "))
}

fn range(item: &str) -> Option<RangeInclusive<i32>> {
    let (start, end) = item.split_once(" to ").unwrap_or((item, item));
    Some(start.parse().ok()?..=end.parse().ok()?)
}
