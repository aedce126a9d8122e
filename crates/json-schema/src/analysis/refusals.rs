//! Joins the registry's refusals to the issues that they are about, so that one change is one finding.

use rustc_hash::FxHashMap;
use skew_model::{Wire, limits};

use super::{Cause, Graphs, Issue, breaking, solver};
use crate::{
    base::route::{self, Step},
    registry::Refusal,
    solve::{Claim, Goal, Solver},
};

/// The refusals' nodes are the pair's own.
pub fn with_refusals(pair: &Graphs, mut issues: Vec<Issue>, refusals: Vec<Refusal>) -> Vec<Issue> {
    // Each issue is under its own path, first, and under those above it.
    let mut by_path: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, issue) in issues.iter().enumerate() {
        by_path.entry(issue.path()).or_default().push(index);
    }
    let mut below = by_path.clone();
    for (index, issue) in issues.iter().enumerate() {
        (0..issue.route.len())
            .for_each(|depth| below.entry(route::path(&issue.route[..depth])).or_default().push(index));
    }
    let solver = solver(pair).sending_undeclared();
    let mut unmatched = Vec::new();
    for refusal in refusals {
        let here = by_path.get(&route::path(&refusal.route)).into_iter().flatten();
        let is_about = |issue: &Issue| {
            issue.keyword == refusal.keyword || issue.condition.is_some_and(|it| it.1 == refusal.keyword)
        };
        match here.copied().find(|&index| issues[index].code.is_none() && is_about(&issues[index])) {
            Some(index) => issues[index].code = Some(refusal.code),
            None => unmatched.push(refusal),
        }
    }
    for refusal in unmatched {
        // Some codes only say that something in here changed.
        let is_vague =
            !matches!(Cause::of(refusal.keyword), Cause::Bound | Cause::Text | Cause::Items | Cause::Missing);
        let near = below.get(&route::path(&refusal.route)).map_or(&[][..], Vec::as_slice);
        match near.iter().take(limits::WITNESSES_PER_PAIR).find(|&&index| is_vague && issues[index].code.is_none()) {
            Some(&index) if refusal.keyword == "properties" && issues[index].wire == Wire::Fails => {
                let (wire, message) = (Wire::Fails, issues[index].message.take());
                issues[index] = Issue { wire, message, ..alone(refusal) };
            }
            Some(&index) => issues[index].code = Some(refusal.code),
            None => {
                let shows_why =
                    refusal.keyword == "properties" && issues.len() < limits::WITNESSES_PER_PAIR && !solver.is_tiring();
                let message = shows_why.then(|| undeclared_message(pair, &solver, &refusal)).flatten();
                issues.push(Issue { message, ..alone(refusal) });
            }
        }
    }
    issues
}

fn alone(refusal: Refusal) -> Issue {
    let cause = if refusal.keyword == "properties" { Cause::OpenObject } else { Cause::Refused };
    let issue = Issue::new(cause, Wire::Safe, refusal.route, refusal.keyword, refusal.reader);
    Issue { writer: Some(refusal.writer), code: Some(refusal.code), ..issue }
}

/// The message that the registry is afraid of: the new property, sent all along with a value that does not fit.
fn undeclared_message(pair: &Graphs, solver: &Solver, refusal: &Refusal) -> Option<serde_json::Value> {
    let property = pair.reader.schema[refusal.reader].properties.get(refusal.route.last().and_then(Step::name)?)?;
    breaking(pair, solver, Goal::of([!Claim::reader(*property)]).at(&refusal.route)).ok()?
}
