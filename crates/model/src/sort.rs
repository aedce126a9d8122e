//! Stable sorting that is compiled once. The standard library's is compiled again for each type and closure, at about
//! 4 KB of WebAssembly each time.

use std::cmp::Ordering;

/// As [`slice::sort_by`].
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (at, from) in swaps(items.len(), &|one, other| compare(&items[one], &items[other])).into_iter().enumerate() {
        items.swap(at, from);
    }
}

/// As [`slice::sort_by_key`].
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |one, other| key(one).cmp(&key(other)));
}

/// For each position in turn, the one to swap it with. Empty if all are in order.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&one, &other| compare(one, other));
    // Where each item lies by now, and which item lies at each position.
    let mut place: Vec<usize> = (0..count).collect();
    let mut item = place.clone();
    for (at, wanted) in order.iter_mut().enumerate() {
        let (from, displaced) = (place[*wanted], item[at]);
        (place[displaced], item[from], *wanted) = (from, displaced, from);
    }
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_short_list_sorts_as_the_standard_library_has_it() {
        for length in 0..=5 {
            for digits in 0..5_usize.pow(length) {
                let mut ours: Vec<_> = (0..length).map(|at| (digits / 5_usize.pow(at) % 5, at)).collect();
                let mut theirs = ours.clone();
                super::by_key(&mut ours, |it| it.0);
                theirs.sort_by_key(|it| it.0);
                assert_eq!(ours, theirs);
            }
        }
    }
}
