//! `unevaluatedProperties` and `unevaluatedItems`, restated in terms that do not depend on what else was evaluated.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Kind, Members, Union, lower::Lowering};
use crate::{
    base::{
        ByName,
        graph::{Id, Print},
        types::Types,
    },
    schema::{Draft, Node},
};

const PROPERTIES: &str = "unevaluatedProperties";
const ITEMS: &str = "unevaluatedItems";

/// A schema that is applied in place, and the term that holds when it is, unless it always is.
type Applied = (Id, Option<Id>);

impl Lowering<'_> {
    /// `siblings` are the node's other terms.
    pub fn unevaluated(&mut self, node: &Node, siblings: &[Id]) -> Vec<Id> {
        let mut terms = Vec::new();
        for (word, family) in [(PROPERTIES, Types::OBJECT), (ITEMS, Types::ARRAY)] {
            let Some(rest) = node.slot(word) else { continue };
            let exact = self.applied(word).and_then(|applied| match word {
                PROPERTIES => self.other_properties(&applied, rest),
                _ if self.schema[rest].accepts_all() => {
                    Some(Kind::Items { first: Vec::new(), rest: Some(rest), none_seen: false })
                }
                _ => self.other_items(&applied, rest),
            });
            let over = siblings.iter().copied().chain([rest]).collect();
            let kind = exact.unwrap_or(Kind::Opaque { family, over, salt: node.draft as Print });
            terms.push(self.add(word, kind));
        }
        terms
    }

    fn applied(&mut self, word: &'static str) -> Option<Vec<Applied>> {
        let (mut found, mut seen, mut todo) = (Vec::new(), FxHashSet::default(), vec![(self.node, None)]);
        while let Some((id, guard)) = todo.pop() {
            self.looks = self.looks.checked_sub(1)?;
            let node = &self.schema[id];
            if node.unresolved.is_some() || node.metaschema.is_some() {
                return None;
            }
            if !seen.insert((id, guard)) {
                continue;
            }
            found.push((id, guard));
            todo.extend(node.conjuncts().map(|part| (part, guard)));
            let branches = ["anyOf", "oneOf"].into_iter().filter_map(|word| node.list(word)).flatten();
            let mut guarded: Vec<(Id, Id)> = branches.map(|&branch| (branch, branch)).collect();
            if let Some(test) = node.slot("if") {
                guarded.extend([test].into_iter().chain(node.slot("then")).map(|then| (then, test)));
                guarded.extend(node.slot("else").map(|otherwise| (otherwise, self.add(word, Kind::Not(test)))));
            }
            guarded.extend(node.dependent_schemas.iter().map(|(trigger, &then)| (then, self.holds(trigger))));
            for (inner, condition) in guarded {
                todo.push((inner, Some(self.add(word, Kind::All(guard.into_iter().chain([condition]).collect())))));
            }
        }
        Some(found)
    }

    fn other_properties(&mut self, applied: &[Applied], rest: Id) -> Option<Kind> {
        let (mut guards, mut evaluate_all, mut patterns) =
            (ByName::<Vec<Option<Id>>>::default(), Vec::new(), Vec::new());
        for &(id, guard) in applied {
            let node = &self.schema[id];
            self.looks = self.looks.checked_sub(node.properties.len())?;
            node.properties.keys().for_each(|name| guards.entry(name.clone()).or_default().push(guard));
            if node.has("additionalProperties") || (id != self.node && node.has(PROPERTIES)) {
                evaluate_all.push(guard.unwrap_or(self.anything));
            } else if guard.is_some() && !node.patterns.is_empty() {
                return None;
            }
            patterns.extend(node.patterns.iter().filter(|_| guard.is_none()).map(|it| it.0.clone()));
        }
        let members = |listed, patterns, others, declares_others| {
            Kind::Members(Members {
                listed: Rc::new(listed),
                patterns,
                others,
                declares_listed: false,
                declares_others,
            })
        };
        let mut parts = Vec::new();
        for (name, guards) in &guards {
            let matched: Option<Vec<bool>> = patterns.iter().map(|pattern| pattern.matches(name)).collect();
            let Some(guards) = guards.iter().copied().collect::<Option<Vec<Id>>>() else { continue };
            if !matched?.contains(&true) {
                let test = self.add(PROPERTIES, Kind::Any(Union::new(guards)));
                let otherwise =
                    self.add(PROPERTIES, members(ByName::from_iter([(name.clone(), rest)]), Vec::new(), None, false));
                parts.push(self.add(PROPERTIES, Kind::If { test, then: self.anything, otherwise }));
            }
        }
        let listed = guards.into_keys().map(|name| (name, self.anything)).collect();
        let patterns =
            patterns.into_iter().map(|it| (self.add(PROPERTIES, Kind::Pattern(it)), self.anything)).collect();
        parts.push(self.add(PROPERTIES, members(listed, patterns, Some(rest), self.schema[rest].literal.is_none())));
        if evaluate_all.is_empty() {
            return Some(Kind::All(parts));
        }
        let test = self.add(PROPERTIES, Kind::Any(Union::new(evaluate_all)));
        Some(Kind::If { test, then: self.anything, otherwise: self.add(PROPERTIES, Kind::All(parts)) })
    }

    fn other_items(&mut self, applied: &[Applied], rest: Id) -> Option<Kind> {
        let mut evaluated = 0;
        for &(id, guard) in applied {
            let node = &self.schema[id];
            let (first, _, others) = node.items();
            let evaluates_all = others.is_some() || (id != self.node && node.has(ITEMS));
            let by_contains = node.draft == Draft::V2020 && node.has("contains");
            match guard {
                None if evaluates_all => return Some(Kind::All(Vec::new())),
                None if !by_contains => evaluated = evaluated.max(first.len()),
                Some(_) if first.is_empty() && !evaluates_all && !by_contains => {}
                _ => return None,
            }
        }
        Some(Kind::Items { first: vec![self.anything; evaluated], rest: Some(rest), none_seen: false })
    }
}
