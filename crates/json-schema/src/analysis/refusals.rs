//! Joins what the registry rejects to the issues that it is about, so that one change is one finding.

use rustc_hash::FxHashMap;
use skew_format_kit::findings::Join;
use skew_model::{Wire, limits};

use super::{Cause, Graphs, Issue, breaking, solver};
use crate::{
    base::route::{self, Step},
    registry::Refusal,
    solve::{Claim, Doubt, Goal, Solver},
};

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    At(String),
    AtOrBelow(String),
}

/// The route's own path and those above it, the innermost first.
fn paths(route: &[Step]) -> Vec<String> {
    let mut paths: Vec<String> = (0..=route.len()).rev().map(|depth| route::path(&route[..depth])).collect();
    paths.dedup();
    paths
}

/// The refusals' nodes are the pair's own.
pub fn with_refusals(pair: &Graphs, issues: Vec<Issue>, refusals: Vec<Refusal>) -> Vec<Issue> {
    // The walk says only once that its effort ran out, so that doubt holds for the whole message.
    let doubted =
        |issue: &Issue| issue.doubt.map(|it| (if it == Doubt::Effort { String::new() } else { issue.path() }, it));
    let doubts: FxHashMap<String, Doubt> = issues.iter().filter_map(doubted).collect();
    let (mut join, mut listed) = (Join::default(), issues.len());
    for issue in issues {
        let subjects = paths(&issue.route).into_iter().map(Subject::AtOrBelow).chain([Subject::At(issue.path())]);
        join.push(issue, subjects);
    }
    let mut unmatched = Vec::new();
    for refusal in refusals {
        let is_about = |issue: &Issue| {
            issue.keyword == refusal.keyword || issue.condition.is_some_and(|it| it.1 == refusal.keyword)
        };
        match join.claim(&Subject::At(route::path(&refusal.route)), is_about) {
            Some(issue) => issue.code = Some(refusal.code),
            None => unmatched.push(refusal),
        }
    }
    let solver = solver(pair).sending_undeclared();
    for refusal in unmatched {
        // Some codes only say that something in here changed.
        let is_vague =
            !matches!(Cause::of(refusal.keyword), Cause::Bound | Cause::Text | Cause::Items | Cause::Missing);
        match join.claim(&Subject::AtOrBelow(route::path(&refusal.route)), |_| is_vague) {
            Some(issue) if refusal.keyword == "properties" && issue.wire == Wire::Fails => {
                *issue = Issue { wire: Wire::Fails, message: issue.message.take(), ..alone(refusal) };
            }
            Some(issue) => issue.code = Some(refusal.code),
            None if let Some(&doubt) = paths(&refusal.route).iter().find_map(|path| doubts.get(path)) => {
                join.push(alone(refusal).doubted(doubt), None);
            }
            None => {
                let shows_why =
                    refusal.keyword == "properties" && listed < limits::WITNESSES_PER_PAIR && !solver.is_tiring();
                let message = shows_why.then(|| undeclared_message(pair, &solver, &refusal)).flatten();
                join.push(Issue { message, ..alone(refusal) }, None);
                listed += 1;
            }
        }
    }
    join.finish()
}

fn alone(refusal: Refusal) -> Issue {
    let cause = if refusal.keyword == "properties" { Cause::OpenObject } else { Cause::RegistryOnly };
    let issue = Issue::new(cause, Wire::Safe, refusal.route, refusal.keyword, refusal.reader);
    Issue { writer: Some(refusal.writer), code: Some(refusal.code), ..issue }
}

/// The message that the registry is afraid of: the new property, sent all along with a value that does not fit.
fn undeclared_message(pair: &Graphs, solver: &Solver, refusal: &Refusal) -> Option<serde_json::Value> {
    let property = pair.reader.schema[refusal.reader].properties.get(refusal.route.last().and_then(Step::name)?)?;
    breaking(pair, solver, Goal::of([!Claim::reader(*property)]).at(&refusal.route)).ok()?
}
