//! The values for which the writer and the reader differ, found by going down both schemas by name.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use skew_model::limits;

use super::Graphs;
use crate::{
    base::{
        graph::{self, Id, Print},
        route::{self, Step},
    },
    schema::{Graph, ROOT},
};

pub(super) struct Place {
    pub route: Vec<Step>,
    pub written: Described,
    pub read: Described,
}

/// One side's schemas for a value.
pub(super) struct Described {
    /// Those that the route leads to.
    pub ids: Vec<Id>,
    /// All that describe the value, in any branch.
    pub about: Vec<Id>,
    /// The same, less the branches that the other side has too.
    pub own: Vec<Id>,
}

impl Described {
    fn new(schema: &Graph, ids: Vec<Id>, about: Vec<Id>, shared: &FxHashSet<Print>) -> Described {
        let is_own = |id: &Id| !shared.contains(&schema.logic()[*id].print);
        let next = |id: Id| schema[id].conjuncts().chain(schema[id].branches().filter(is_own));
        Described { own: graph::reach(ids.iter().copied(), next), ids, about }
    }
}

fn branch_prints(schema: &Graph, about: &[Id]) -> FxHashSet<Print> {
    about.iter().flat_map(|&id| schema[id].branches()).map(|id| schema.logic()[id].print).collect()
}

/// The places at and below `focus`, outermost first. A pair of schemas that is used twice is listed once.
/// With `even_shared`, so are the places where both sides say the same.
pub(super) fn differing(pair: &Graphs, focus: &str, even_shared: bool) -> Vec<Place> {
    let (writer, reader) = (pair.writer.schema, pair.reader.schema);
    let prints = |schema: &Graph, ids: &[Id]| ids.iter().map(|&id| schema.logic()[id].print).collect::<Vec<_>>();
    let mut todo = VecDeque::from([(Vec::new(), vec![ROOT], vec![ROOT], focus)]);
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some((route, written, read, focus)) = todo.pop_front() {
        if (!even_shared && prints(writer, &written) == prints(reader, &read))
            || !seen.insert((writer.distinct(written.clone()), reader.distinct(read.clone()), focus))
        {
            continue;
        }
        let (sent, known) = (writer.about(written.clone()), reader.about(read.clone()));
        let mut shared = if even_shared { FxHashSet::default() } else { branch_prints(writer, &sent) };
        let read_branches = branch_prints(reader, &known);
        shared.retain(|print| read_branches.contains(print));
        let (written, read) =
            (Described::new(writer, written, sent, &shared), Described::new(reader, read, known, &shared));
        for (step, sent, known) in
            inside(pair, &written, &read).into_iter().filter(|_| route.len() < limits::JSON_DEPTH)
        {
            let rest = match &step {
                Step::Name(name) if !focus.is_empty() => route::below(focus, name),
                _ => Some(focus),
            };
            todo.extend(rest.map(|rest| (route::extended(&route, step), sent, known, rest)));
        }
        found.extend(focus.is_empty().then_some(Place { route, written, read }));
    }
    found
}

/// Each step that both sides describe, with the schemas that it leads to.
fn inside(pair: &Graphs, written: &Described, read: &Described) -> Vec<(Step, Vec<Id>, Vec<Id>)> {
    let (writer, reader) = (pair.writer.schema, pair.reader.schema);
    let (own, listed) = (reader.properties(&read.own), reader.properties(&read.about));
    let containers: Vec<Id> = read.about.iter().copied().filter(|&id| reader.has_elements(id)).collect();
    let mut found = Vec::new();
    for (name, sent) in writer.properties(&written.own) {
        let known = own.get(&name).or(listed.get(&name)).cloned();
        let step = Step::Name(name);
        found.extend(known.or_else(|| reader.step(&containers, &step)).map(|known| (step, sent, known)));
    }
    let mut elements: indexmap::IndexMap<Step, Vec<Id>> = indexmap::IndexMap::new();
    writer.elements(&written.own).into_iter().for_each(|(step, id)| elements.entry(step).or_default().push(id));
    for (step, sent) in elements {
        let known = reader.step(&read.own, &step).or_else(|| reader.step(&containers, &step));
        found.extend(known.map(|known| (step, sent, known)));
    }
    found
}
