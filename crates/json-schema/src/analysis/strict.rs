//! What a consumer that rejects unknown properties and values trips over.

use rustc_hash::FxHashSet;
use skew_model::{Wire, limits};

use super::{Cause, Graphs, Issue, rejections, sendable, solver};
use crate::{
    base::{
        graph::Id,
        route::{self, Step},
    },
    schema::{Graph, ROOT},
    solve::Goal,
};

/// Whether code made from these schemas has a fixed set of properties, as opposed to a map or any JSON.
pub fn lists_properties(schema: &Graph, about: &[Id]) -> bool {
    about.iter().any(|&id| schema[id].has("properties"))
}

pub(super) fn issues(pair: &Graphs) -> Vec<Issue> {
    let (writer, reader, solver) = (pair.writer.schema, pair.reader.schema, solver(pair));
    let mut issues = rejections(pair, "");
    issues.retain(|issue| matches!(issue.keyword, "enum" | "const"));
    let mut todo = std::collections::VecDeque::from([(Vec::new(), vec![ROOT], vec![ROOT])]);
    let mut seen = FxHashSet::default();
    while let Some((route, written, read)) = todo.pop_front() {
        let (written, read) = (writer.about(written), reader.about(read));
        let mut inner: Vec<_> =
            writer.properties(&written).into_iter().map(|(name, ids)| (Step::Name(name), ids)).collect();
        inner.extend(writer.elements(&written).into_iter().map(|(step, id)| (step, vec![id])));
        inner.extend(pair.settings.undeclared_properties.then(|| (Step::Key("undeclared".into()), Vec::new())));
        let (listed, is_fixed) = (reader.properties(&read), lists_properties(reader, &read));
        let containers: Vec<Id> = read.iter().copied().filter(|&id| !reader.elements(&[id]).is_empty()).collect();
        for (step, sent) in inner {
            let is_strange = step.name().is_some() && is_fixed;
            let known =
                step.name().and_then(|name| listed.get(name).cloned()).or_else(|| reader.step(&containers, &step));
            let route = route::extended(&route, step);
            if let Some(known) = known {
                if route.len() < limits::JSON_DEPTH
                    && seen.insert((writer.distinct(sent.clone()), reader.distinct(known.clone())))
                {
                    todo.push_back((route, sent, known));
                }
            } else if is_strange {
                let issue = Issue {
                    writer: sent.first().copied(),
                    ..Issue::new(Cause::Strange, Wire::Fails, route, "properties", read[0])
                };
                let has_enough = (issues.len() >= limits::WITNESSES_PER_PAIR || solver.is_tiring())
                    && issues.iter().any(|it| it.wire == Wire::Fails);
                issues.extend(match has_enough {
                    true => Some(issue),
                    false => match sendable(pair, &solver, Goal::default().at(&issue.route)) {
                        Ok(message) => message.map(|message| Issue { message: Some(message), ..issue }),
                        Err(doubt) => {
                            Some(Issue { cause: Cause::Unproven, wire: Wire::Unknown, doubt: Some(doubt), ..issue })
                        }
                    },
                });
            }
        }
    }
    issues
}
