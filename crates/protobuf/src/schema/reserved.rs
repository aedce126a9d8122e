//! Numbers and names that a message or an enum sets aside.

use std::ops::RangeInclusive;

use skew_model::Span;

/// One item of a `reserved` statement.
#[derive(Debug)]
pub(crate) struct Reserved {
    pub what: Reservation,
    pub span: Span,
    pub statement: Span,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Reservation {
    Numbers(RangeInclusive<i32>),
    Name(String),
}

/// Sets of numbers, sorted and merged so that a lookup is a binary search.
#[derive(Debug, Default)]
pub(crate) struct Ranges(Vec<RangeInclusive<i32>>);

impl Ranges {
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<i32>>) -> Self {
        let mut sorted: Vec<_> = ranges.into_iter().collect();
        sorted.sort_by_key(|range| *range.start());
        sorted.dedup_by(|next, kept| {
            let overlaps = next.start() <= kept.end();
            if overlaps {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            overlaps
        });
        Ranges(sorted)
    }

    pub fn iter(&self) -> impl Iterator<Item = &RangeInclusive<i32>> {
        self.0.iter()
    }

    /// Neighbouring ranges may cover it between them.
    pub fn covers(&self, range: &RangeInclusive<i32>) -> bool {
        let next = |held: &&RangeInclusive<i32>| self.holding(held.end().checked_add(1)?);
        std::iter::successors(self.holding(*range.start()), next).any(|held| held.end() >= range.end())
    }

    pub fn holding(&self, number: i32) -> Option<&RangeInclusive<i32>> {
        self.0.get(self.0.partition_point(|range| *range.end() < number)).filter(|range| range.contains(&number))
    }
}
