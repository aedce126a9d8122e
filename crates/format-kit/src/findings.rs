//! Joins what a registry rejects with what happens to real messages, so that one change is one finding.

use std::{cmp::Reverse, collections::VecDeque, hash::Hash};

use rustc_hash::FxHashMap;
use skew_model::{Finding, Wire, Witness, limits::WITNESSES_PER_PAIR};

/// How many of a subject's findings one rejection is tried against. It keeps a join linear.
const CANDIDATES: usize = 100;
/// An example of a very wide record is as large as the record, so such a pair gets fewer examples.
const EXAMPLE_VALUES_PER_PAIR: usize = 100_000;

/// A finding, or what a format holds before it has put one into words.
pub trait Ranked {
    fn wire(&self) -> Wire;
    fn is_rejected(&self) -> bool;
}

impl Ranked for Finding {
    fn wire(&self) -> Wire {
        self.wire
    }

    fn is_rejected(&self) -> bool {
        self.refuses
    }
}

/// The order in which every format lists its findings. Equal ones keep their order.
pub fn sort_worst_first<T: Ranked>(findings: &mut [T]) {
    findings.sort_by_key(|it| Reverse((it.wire(), it.is_rejected())));
}

/// A pair's findings, filed by what each is about. `S` is the format's own notion of that, such as a path.
///
/// Push the findings about real messages first. Then [`claim`](Join::claim) one for each of the registry's
/// rejections, and push the rejection as a finding of its own if there is none.
pub struct Join<S, T> {
    findings: Vec<T>,
    by_subject: FxHashMap<S, Filed>,
}

#[derive(Default)]
struct Filed {
    first: usize,
    unclaimed: VecDeque<usize>,
}

impl<S, T> Default for Join<S, T> {
    fn default() -> Self {
        Join { findings: Vec::new(), by_subject: FxHashMap::default() }
    }
}

impl<S: Eq + Hash, T: Ranked> Join<S, T> {
    /// A finding with no subject cannot be claimed.
    pub fn push(&mut self, finding: T, subjects: impl IntoIterator<Item = S>) {
        let index = self.findings.len();
        self.findings.push(finding);
        for subject in subjects {
            let filed = self.by_subject.entry(subject).or_insert_with(|| Filed { first: index, ..Filed::default() });
            filed.unclaimed.push_back(index);
        }
    }

    /// The worst finding about `subject` that `fits` and is not rejected yet. The caller marks it as rejected.
    pub fn claim(&mut self, subject: &S, fits: impl Fn(&T) -> bool) -> Option<&mut T> {
        let (findings, unclaimed) = (&mut self.findings, &mut self.by_subject.get_mut(subject)?.unclaimed);
        while unclaimed.front().is_some_and(|&index| findings[index].is_rejected()) {
            unclaimed.pop_front();
        }
        let is_free = |index: &usize| !findings[*index].is_rejected() && fits(&findings[*index]);
        let candidates = unclaimed.iter().copied().take(CANDIDATES).filter(is_free);
        let index = candidates.min_by_key(|&index| Reverse(findings[index].wire()))?;
        Some(&mut findings[index])
    }

    /// The first finding about `subject`, whether it is rejected or not.
    pub fn first(&self, subject: &S) -> Option<&T> {
        self.by_subject.get(subject).map(|filed| &self.findings[filed.first])
    }

    /// Every finding, the worst first.
    pub fn finish(mut self) -> Vec<T> {
        sort_worst_first(&mut self.findings);
        self.findings
    }
}

/// Gives the first findings their example messages, within the limits on their number and their size. `build` gets a
/// finding's index, and may add to its message.
pub fn add_examples(findings: &mut [Finding], mut build: impl FnMut(usize, &mut Finding) -> Option<Witness>) {
    let mut values = 0;
    for (index, finding) in findings.iter_mut().enumerate().take(WITNESSES_PER_PAIR) {
        if values >= EXAMPLE_VALUES_PER_PAIR {
            return;
        }
        finding.witness = build(index, finding);
        values += finding.witness.as_ref().map_or(0, |witness| witness.bytes.len() + witness.marks.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq)]
    struct Item(&'static str, Wire, bool);

    impl Ranked for Item {
        fn wire(&self) -> Wire {
            self.1
        }

        fn is_rejected(&self) -> bool {
            self.2
        }
    }

    #[test]
    fn each_rejection_claims_the_worst_finding_that_is_left() {
        let mut join = Join::default();
        join.push(Item("rounded", Wire::Lossy, false), ["price"]);
        join.push(Item("garbled", Wire::Misreads, false), ["price", "order"]);
        join.push(Item("other", Wire::Misreads, false), None);
        let mut claim = |subject| {
            join.claim(&subject, |_| true).map(|it| {
                it.2 = true;
                it.0
            })
        };
        assert_eq!(
            ["price", "order", "price", "price"].map(&mut claim),
            [Some("garbled"), None, Some("rounded"), None]
        );
        assert_eq!(join.first(&"price").map(|it| it.0), Some("rounded"));
        assert_eq!(join.finish().iter().map(|it| it.0).collect::<Vec<_>>(), ["garbled", "other", "rounded"]);
    }

    #[test]
    fn a_finding_that_does_not_fit_is_left_alone() {
        let mut join = Join::default();
        join.push(Item("pattern", Wire::Fails, false), ["sku"]);
        join.push(Item("length", Wire::Fails, false), ["sku"]);
        assert_eq!(join.claim(&"sku", |it| it.0 == "length").map(|it| it.0), Some("length"));
        assert_eq!(join.claim(&"sku", |_| false), None);
    }
}
