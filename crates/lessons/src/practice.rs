//! The practice round: changes drawn from a table of common changes, for the engine to mark.

use skew_model::{Mode, Order, Report, Review, Wire};

use crate::{Case, Group, changed_lines, edit, newest_text};

const MODES: [Mode; 3] = [Mode::Backward, Mode::Forward, Mode::Full];

/// One or two changes in a mode.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exercise {
    pub review: Review,
    /// The titles of its changes.
    pub changes: Vec<String>,
}

/// What a learner predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    pub accepted: bool,
    pub order: Order,
}

impl Solution {
    /// `None` if the engine has no sure answer, and so the exercise is not fit to ask.
    pub fn of(report: &Report) -> Option<Solution> {
        let order = report.transitions.last()?.order;
        let is_guessed = report.changes.iter().any(|change| change.guessed_from.is_some());
        // Whether a loss that the format intends calls for an order is a matter of judgement.
        let is_lossy = report.wire.iter().flatten().any(|&wire| wire == Some(Wire::Lossy));
        (order != Order::Unknown && !is_guessed && !is_lossy).then_some(Solution { accepted: report.accepted?, order })
    }
}

impl Group {
    /// Draws an exercise with none of the changes in `used`, while others are left. `pick(n)` is a number below `n`.
    pub fn exercise(&self, two_changes: bool, used: &[String], mut pick: impl FnMut(usize) -> usize) -> Exercise {
        let all: Vec<_> = self.cases.iter().filter(|case| case.edits.len() == 1).collect();
        let fresh: Vec<_> = all.iter().copied().filter(|case| !used.contains(&case.title)).collect();
        let cases = if fresh.is_empty() { all } else { fresh };
        let first = cases[pick(cases.len())];
        let mut review = Review { mode: MODES[pick(MODES.len())], ..self.review_of(first) };
        let mut changes = vec![first.title.clone()];
        let partners: Vec<_> = cases.into_iter().filter(|other| two_changes && self.are_apart(first, other)).collect();
        if !partners.is_empty() {
            let second = partners[pick(partners.len())];
            edit::replace(&mut review, &second.edits[0]);
            changes.push(second.title.clone());
        }
        Exercise { review, changes }
    }

    /// Whether two changes are to the same schema, and give the same result in either order, each with its own lines.
    fn are_apart(&self, first: &Case, second: &Case) -> bool {
        let lines = |case: &Case| {
            let review = self.review_of(case);
            let (old, new) = (&review.versions[0].text, newest_text(&review));
            changed_lines(old, new).chain(changed_lines(new, old)).map(str::to_owned).collect::<Vec<_>>()
        };
        let both = |first: &Case, second: &Case| {
            let mut review = self.review_of(first);
            edit::replace(&mut review, &second.edits[0]);
            review
        };
        let second_lines = lines(second);
        first.review.is_none()
            && second.review.is_none()
            && lines(first).iter().all(|line| !second_lines.contains(line))
            && both(first, second) == both(second, first)
    }
}
