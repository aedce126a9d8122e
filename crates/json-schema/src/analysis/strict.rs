//! What a consumer that rejects unknown properties and values trips over.

use skew_model::{Wire, limits};

use super::{Cause, Graphs, Issue, coverage, places, rejections, sendable, solver};
use crate::{
    base::{
        graph::Id,
        route::{self, Step},
    },
    solve::{Doubt, Goal},
};

pub(super) fn issues(pair: &Graphs) -> Vec<Issue> {
    let (writer, reader, solver) = (pair.writer.schema, pair.reader.schema, solver(pair));
    let mut issues = rejections(pair, "");
    issues.retain(|issue| matches!(issue.keyword, "enum" | "const"));
    let sends_anything = pair.settings.undeclared_properties;
    for place in places::differing(pair, "", sends_anything) {
        let (written, read) = (&place.written.own, &place.read.about);
        if !reader.lists_properties(read) {
            continue;
        }
        let declared =
            writer.properties(written).into_iter().map(|(name, ids)| (Step::Name(name), ids.first().copied()));
        let keys = writer.elements(written).into_iter().filter(|it| it.0.name().is_some()).map(|it| (it.0, Some(it.1)));
        let is_free_form = !writer.inferred && !writer.lists_properties(written);
        let others = (sends_anything || is_free_form).then(|| (Step::Key("undeclared".into()), None));
        let listed = reader.properties(read);
        let maps: Vec<Id> = read.iter().copied().filter(|&id| reader.has_elements(id)).collect();
        for (step, sent) in declared.chain(keys).chain(others) {
            let is_known = step.name().is_some_and(|it| listed.contains_key(it)) || reader.step(&maps, &step).is_some();
            let route = route::extended(&place.route, step);
            let issue =
                Issue { writer: sent, ..Issue::new(Cause::UnknownProperty, Wire::Fails, route, "properties", read[0]) };
            let has_enough = (issues.len() >= limits::WITNESSES_PER_PAIR || solver.is_tiring())
                && issues.iter().any(|it| it.wire == Wire::Fails);
            if has_enough {
                issues.extend((!is_known).then_some(issue));
                continue;
            }
            let holding = Goal::default().at(&issue.route);
            let outcome = match is_known {
                true => coverage::never_read(pair, &solver, &issue.route, &holding),
                false => sendable(pair, &solver, holding),
            };
            // Once the effort has run out, it runs out everywhere.
            if outcome != Err(Doubt::Effort) || issues.last().is_none_or(|it| it.doubt != Some(Doubt::Effort)) {
                issues.extend(issue.shown_by(outcome));
            }
        }
    }
    issues
}
