//! Forwards to the standard library's stable sorts.

use std::cmp::Ordering;

#[deprecated(note = "use `slice::sort_by`")]
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    items.sort_by(compare);
}

#[deprecated(note = "use `slice::sort_by_key`")]
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    items.sort_by_key(key);
}
