//! Properties that seem to be renamed. Where both names are optional, every message is valid and the value is lost.

use rustc_hash::FxHashMap;
use skew_format_kit::renames::{self, Candidate};
use skew_model::{Wire, limits};

use super::{
    Cause, Graphs, Issue, coverage,
    places::{self, Described, Place},
    sendable, solver,
};
use crate::{
    base::{
        ByName,
        graph::Id,
        route::{self, Step},
        types::Types,
    },
    schema::{Graph, ROOT, outline},
    solve::{Goal, Solver},
};

#[derive(Clone, Debug)]
pub struct Rename {
    /// Where the writer sends the value that the issue is about.
    pub from: Vec<Step>,
    pub is_guess: bool,
}

/// The properties that only this side has, and about which the review says nothing.
fn candidates<'a>(
    (schema, described): (&Graph, &Described),
    [own, other]: [&'a ByName<Vec<Id>>; 2],
    is_declared: impl Fn(&str) -> bool,
) -> Vec<Candidate<'a>> {
    let required = outline::always_required(schema, &described.ids);
    let (mut found, mut position) = (Vec::new(), 0);
    for (name, ids) in own {
        if other.contains_key(name) {
            position += 1;
        } else if !is_declared(name) {
            let kind = outline::field_kind(schema, ids, required.contains(name));
            found.push(Candidate { name, aliases: Vec::new(), kind, position });
        }
    }
    found
}

/// An issue for each rename at this place, before any message has shown it.
fn suspected(pair: &Graphs, place: &Place) -> Vec<Issue> {
    let (writer, reader) = (pair.writer.schema, pair.reader.schema);
    let (sent, known) = (writer.properties(&place.written.own), reader.properties(&place.read.own));
    if sent.keys().all(|name| known.contains_key(name)) || known.keys().all(|name| sent.contains_key(name)) {
        return Vec::new();
    }
    let path = route::path(&place.route);
    let is_declared = |name: &str| pair.declared.contains(&route::join(&path, name));
    let lost = candidates((writer, &place.written), [&sent, &known], is_declared);
    let gained = candidates((reader, &place.read), [&known, &sent], is_declared);
    let lister = |schema: &Graph, described: &Described, name: &str| {
        let lists = |id: &Id| schema[*id].properties.contains_key(name) || schema[*id].required.contains(name);
        described.own.iter().copied().find(lists).unwrap_or_default()
    };
    let issue = |found: renames::Rename| {
        let (from, to) = (lost[found.lost].name, gained[found.gained].name);
        let beside = |name: &str| route::extended(&place.route, Step::Name(name.into()));
        let (route, read) = (beside(to), lister(reader, &place.read, to));
        Issue {
            writer: Some(lister(writer, &place.written, from)),
            rename: Some(Rename { from: beside(from), is_guess: found.evidence.is_guess() }),
            ..Issue::new(Cause::Renamed, Wire::Misreads, route, "properties", read)
        }
    };
    renames::find(&lost, &gained).into_iter().map(issue).collect()
}

/// Adds the renames below `focus` to the pair's other issues. One that already makes messages fail explains that.
pub(super) fn add(pair: &Graphs, focus: &str, issues: &mut Vec<Issue>) {
    let suspects: Vec<Issue> =
        places::differing(pair, focus, false).iter().flat_map(|it| suspected(pair, it)).collect();
    let mut failing: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, issue) in issues.iter().enumerate().filter(|it| matches!(it.1.cause, Cause::Missing | Cause::Forbidden))
    {
        failing.entry(issue.path()).or_default().push(index);
    }
    let (solver, mut breaks) = (solver(pair), issues.iter().any(|issue| issue.wire.breaks()));
    for issue in suspects {
        let Some(old_route) = issue.old_route().map(<[Step]>::to_vec) else { continue };
        if let Some(missing) = failing.get(&issue.path()) {
            missing.iter().for_each(|&index| issues[index].rename.clone_from(&issue.rename));
        } else if !failing.contains_key(&route::path(&old_route)) {
            let has_enough = breaks && (issues.len() >= limits::WITNESSES_PER_PAIR || solver.is_tiring());
            let found = if has_enough { Some(issue) } else { shown(pair, &solver, issue, &old_route, breaks) };
            breaks |= found.as_ref().is_some_and(|issue| issue.wire.breaks());
            issues.extend(found);
        }
    }
}

/// `None` if no message can lose the value.
fn shown(pair: &Graphs, solver: &Solver, issue: Issue, old_route: &[Step], breaks: bool) -> Option<Issue> {
    let (last, parent) = issue.route.split_last()?;
    let goal = Goal::typed(!Types::NULL).under(old_route.last()?).lacking(last.name()?.clone()).at(parent);
    let outcome = coverage::never_read(pair, solver, old_route, &goal);
    // If the reader rejects every such message for another reason, the value is lost once that is fixed.
    let is_hidden = || {
        pair.reader.schema.find(ROOT, &route::path(old_route)).is_none()
            && matches!(sendable(pair, solver, goal.clone()), Ok(Some(_)))
    };
    if breaks && !matches!(outcome, Ok(Some(_))) && is_hidden() { Some(issue) } else { issue.shown_by(outcome) }
}
