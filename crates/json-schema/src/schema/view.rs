//! A schema as people see it: named properties inside named properties, whichever branch declares them.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Graph;
use crate::base::{
    ByName, Name, automata,
    graph::{self, Id},
    pattern::Pattern,
    route::{self, Step},
    types::Types,
};

/// The key that stands for any key of a map.
const SOME_KEY: &str = "key";

impl Graph {
    /// `ids` and the schemas that describe the same value, in any branch.
    pub fn about(&self, ids: impl IntoIterator<Item = Id>) -> Vec<Id> {
        graph::reach(ids, |id| self[id].conjuncts().chain(self[id].branches()))
    }

    /// The schemas that may apply to a value together with this one, wherever it is used. Rival branches don't.
    pub fn applied_with(&self, id: Id) -> Vec<Id> {
        let mut holders = vec![Vec::new(); self.nodes.len()];
        for (holder, node) in self.nodes.iter().enumerate() {
            node.conjuncts().chain(node.branches()).for_each(|held| holders[held].push(holder));
        }
        let above = graph::reach([id], |id| holders[id].iter().copied());
        graph::reach(above.iter().copied(), |id| {
            let is_chosen = self[id].branches().any(|branch| above.contains(&branch));
            self[id].conjuncts().chain(self[id].branches().filter(move |_| !is_chosen))
        })
    }

    /// The first schema about the same value that has this keyword.
    pub fn holder(&self, id: Id, word: &str) -> Option<Id> {
        self.about([id]).into_iter().find(|&id| self[id].has(word))
    }

    /// The types that values can have, going by `type`, `enum` and `const`.
    pub fn types(&self, id: Id) -> Types {
        self.logic()[id].may
    }

    /// The properties that these schemas list. One that is only `required` has no schema.
    pub fn properties(&self, about: &[Id]) -> ByName<Vec<Id>> {
        let mut found: ByName<Vec<Id>> = ByName::default();
        for (name, &id) in about.iter().flat_map(|&id| self[id].properties.iter()) {
            if self[id].literal != Some(false) {
                found.entry(name.clone()).or_default().push(id);
            }
        }
        for name in about.iter().flat_map(|&id| self[id].required.iter()) {
            found.entry(name.clone()).or_default();
        }
        found
    }

    /// Whether code made from these schemas has a fixed set of properties, as opposed to a map or any JSON.
    pub fn lists_properties(&self, about: &[Id]) -> bool {
        about.iter().any(|&id| !self[id].properties.is_empty() || (self.inferred && self[id].has("properties")))
    }

    pub fn has_elements(&self, id: Id) -> bool {
        !self.elements(&[id]).is_empty()
    }

    /// The schemas of an array's items and a map's values, each with a step that leads to one.
    pub fn elements(&self, about: &[Id]) -> Vec<(Step, Id)> {
        let mut found = Vec::new();
        for node in about.iter().map(|&id| &self[id]) {
            let (first, _, rest) = node.items();
            let items = first.iter().copied().chain(rest.or(node.slot("unevaluatedItems")));
            found.extend(items.enumerate().map(|(index, id)| (Step::Index(index), id)));
            found.extend(node.patterns.iter().map(|(pattern, id)| (Step::Key(key_matching(pattern)), *id)));
            let others = node.slot("additionalProperties").or(node.slot("unevaluatedProperties"));
            found.extend(others.map(|id| (Step::Key(SOME_KEY.into()), id)));
        }
        found.retain(|&(_, id)| self[id].literal.is_none());
        found
    }

    /// The schemas that `step` leads to. `None` if nothing here describes it.
    pub fn step(&self, about: &[Id], step: &Step) -> Option<Vec<Id>> {
        let mut found = Vec::new();
        let mut required = false;
        for node in about.iter().map(|&id| &self[id]) {
            if let Step::Index(index) = step {
                let (first, _, rest) = node.items();
                found.extend(first.get(*index).copied().or(rest));
            } else if let Some(name) = step.name() {
                let before = found.len();
                found.extend(node.properties.get(name));
                found.extend(node.patterns.iter().filter(|it| it.0.matches(name) == Some(true)).map(|it| it.1));
                let others = node.slot("additionalProperties").or(node.slot("unevaluatedProperties"));
                found.extend(others.filter(|&id| found.len() == before && self[id].literal.is_none()));
                required |= node.required.contains(name);
            }
        }
        (required || !found.is_empty()).then_some(found)
    }

    /// The way from `start` to a dotted path, and the schemas there.
    pub fn find(&self, start: Id, path: &str) -> Option<(Vec<Step>, Vec<Id>)> {
        let mut queue = VecDeque::from([(Vec::new(), vec![start], path)]);
        let mut seen = FxHashSet::default();
        while let Some((route, ids, rest)) = queue.pop_front() {
            if rest.is_empty() {
                return Some((route, ids));
            }
            let mut about = self.about(ids);
            about.retain(|&id| seen.insert((id, rest.len())));
            for (name, below) in route::splits(rest).take(16) {
                let listed = about.iter().filter_map(|&id| self[id].properties.get(name).copied());
                let ids: Vec<Id> = listed.filter(|&id| self[id].literal != Some(false)).collect();
                if !ids.is_empty() || about.iter().any(|&id| self[id].required.contains(name)) {
                    queue.push_back((route::extended(&route, Step::Name(name.into())), ids, below));
                }
            }
            if route.len() < skew_model::limits::JSON_DEPTH {
                let inside = self.elements(&about).into_iter();
                queue.extend(inside.map(|(step, id)| (route::extended(&route, step), vec![id], rest)));
            }
        }
        None
    }
}

fn key_matching(pattern: &Pattern) -> Name {
    let hir = pattern.regular.as_ref().or(pattern.loosened.as_ref());
    let found = hir.and_then(|hir| automata::shortest(&[(hir, true)], 1..=usize::MAX, &mut 2_000).ok().flatten());
    found.as_deref().unwrap_or(SOME_KEY).into()
}
