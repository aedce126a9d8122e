//! From a place where the reader might reject a value to an issue with a whole message.

use skew_model::{Wire, limits};

use super::{Spot, Walk};
use crate::{
    analysis::{Cause, Issue, breaking},
    base::{
        Name,
        graph::Id,
        route::{self, Step},
    },
    logic::Kind,
    solve::{Claim, Doubt, Goal, Outcome},
};

impl Walk<'_, '_> {
    /// The innermost that was chosen.
    pub(super) fn writer_node(&self, spot: &Spot) -> Option<Id> {
        let nodes =
            spot.sent.claims.iter().filter(|claim| claim.declares() && claim.id < self.pair.writer.schema.nodes.len());
        nodes.map(|claim| claim.id).max()
    }

    pub(super) fn ask_whole(&self, spot: &Spot, here: Goal) -> Outcome {
        let levels = spot.above.iter().zip(&spot.route).rev();
        breaking(
            self.pair,
            &self.solver,
            levels.fold(here.and(&spot.sent), |goal, (sent, step)| goal.under(step).and(sent)),
        )
    }

    /// Asks for a whole message in which `term` fails here, or in which a name is `missing`.
    pub(super) fn confirm(&mut self, spot: &Spot, term: Id, cause: Cause, missing: Option<&Name>) {
        let goal = missing.map_or(Goal::of([!Claim::reader(term)]), |name| Goal::default().lacking(name.clone()));
        let issue = self.issue(spot, term, cause, missing);
        let has_enough =
            self.witnesses >= limits::WITNESSES_PER_PAIR || (self.witnesses > 0 && self.solver.is_tiring());
        if self.failing.contains(&(issue.path(), issue.keyword, issue.reader)) {
            self.failures += 1;
        } else if !has_enough || !spot.exact {
            self.record(spot, term, cause, missing, self.ask_whole(spot, goal));
        } else if missing.is_some() || matches!(self.solver.find(&goal.and(&spot.sent)), Ok(Some(_))) {
            self.list(issue);
        }
    }

    fn issue(&self, spot: &Spot, term: Id, cause: Cause, missing: Option<&Name>) -> Issue {
        let own = &self.pair.reader.schema.logic()[term];
        let route = spot.route.iter().cloned().chain(missing.cloned().map(Step::Name)).collect();
        let cause = match cause {
            _ if spot.condition.is_some() => Cause::Condition,
            Cause::Forbidden if spot.route.is_empty() => Cause::Type,
            Cause::Forbidden if matches!(spot.route.last(), Some(Step::Index(_))) => Cause::Items,
            cause => cause,
        };
        let issue = Issue::new(cause, Wire::Fails, route, own.keyword, own.node);
        Issue { writer: self.writer_node(spot), holders: spot.holders, condition: spot.condition, ..issue }
    }

    pub(super) fn record(&mut self, spot: &Spot, term: Id, cause: Cause, missing: Option<&Name>, outcome: Outcome) {
        let mut issue = self.issue(spot, term, cause, missing);
        self.doubts += usize::from(outcome.is_err());
        match outcome {
            Ok(None) => {}
            Ok(Some(message)) => {
                let overlaps = |value| self.solver.ask(|| self.fits_a_branch(term, value));
                if issue.cause == Cause::NoBranch && route::follow(&spot.route, &message).is_some_and(overlaps) {
                    issue.cause = Cause::Overlap;
                }
                self.witnesses += 1;
                self.list(Issue { message: Some(message), ..issue });
            }
            // Once the effort has run out, it runs out everywhere.
            Err(Doubt::Effort) if self.is_spent && !self.issues.is_empty() => {}
            Err(doubt) => {
                self.is_spent |= doubt == Doubt::Effort;
                let is_alike = |it: &Issue| {
                    it.doubt.is_some()
                        && (it.reader, it.keyword, &it.route) == (issue.reader, issue.keyword, &issue.route)
                };
                if !self.issues.iter().rev().take(8).any(is_alike) {
                    self.issues.push(issue.doubted(doubt));
                }
            }
        }
    }

    fn fits_a_branch(&self, term: Id, value: &serde_json::Value) -> bool {
        let logic = self.pair.reader.schema.logic();
        let Kind::One(union) = &logic[term].kind else { return false };
        let fits = |at: usize| self.solver.check(Claim::reader(union.branches[at]), value) == Some(true);
        union.candidates(logic, value).into_iter().any(fits)
    }

    fn list(&mut self, issue: Issue) {
        self.failures += 1;
        if self.failing.insert((issue.path(), issue.keyword, issue.reader)) {
            self.issues.push(issue);
        }
    }
}
