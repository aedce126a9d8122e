//! What other branches may declare for the same object. A message that fits several holds what any of them declares.
//!
//! Terms that may apply to one value are put in one class. A class may be larger than needed, which only costs time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Kind, Logic};
use crate::base::{
    Name,
    graph::{self, Id},
    route::Step,
    types::Types,
};

/// What is declared for an object only in some branches, here or further out.
#[derive(Default)]
pub struct Conditional {
    pub names: FxHashSet<Name>,
    pub any_name: bool,
}

pub struct Overlaps {
    /// For each term.
    classes: Vec<Id>,
    declared: FxHashMap<Id, Conditional>,
}

/// Where a term applies another inside its value.
enum Position {
    At(Step),
    /// At any name or index, but perhaps not at those that the same term lists.
    Anywhere {
        container: Types,
        skips_listed: bool,
    },
}

fn inner_terms(kind: &Kind) -> Vec<(Position, Id)> {
    let anywhere = |container, skips_listed, id| (Position::Anywhere { container, skips_listed }, id);
    match kind {
        Kind::Members(members) => {
            let listed = members.listed.iter().map(|(name, &id)| (Position::At(Step::Name(name.clone())), id));
            let patterns = members.patterns.iter().map(|it| anywhere(Types::OBJECT, false, it.1));
            patterns.chain(members.others.map(|id| anywhere(Types::OBJECT, true, id))).chain(listed).collect()
        }
        Kind::Items { first, rest, .. } => {
            let listed = first.iter().enumerate().map(|(index, &id)| (Position::At(Step::Index(index)), id));
            rest.map(|id| anywhere(Types::ARRAY, true, id)).into_iter().chain(listed).collect()
        }
        Kind::Contains { item, .. } => vec![anywhere(Types::ARRAY, false, *item)],
        _ => Vec::new(),
    }
}

/// Disjoint sets of terms.
struct Classes {
    parents: Vec<Id>,
    merges: usize,
}

impl Classes {
    fn of(&mut self, mut id: Id) -> Id {
        while self.parents[id] != id {
            self.parents[id] = self.parents[self.parents[id]];
            id = self.parents[id];
        }
        id
    }

    fn merge(&mut self, one: Id, other: Id) {
        let (one, other) = (self.of(one), self.of(other));
        self.parents[one.max(other)] = one.min(other);
        self.merges += usize::from(one != other);
    }

    /// Merges the terms that one class applies at the same position. Each edge is a term, a position and a term.
    fn merge_inner(&mut self, edges: &[(Id, Position, Id)]) {
        // With the one term whose listed positions it skips, if there is one.
        let mut anywhere: FxHashMap<(Id, Types), (Id, Option<Id>)> = FxHashMap::default();
        for (outer, position, inner) in edges {
            if let Position::Anywhere { container, skips_listed } = *position {
                let skipping = skips_listed.then_some(*outer);
                let first = anywhere.entry((self.of(*outer), container)).or_insert((*inner, skipping));
                first.1 = first.1.filter(|_| first.1 == skipping);
                self.merge(first.0, *inner);
            }
        }
        let mut listed: FxHashMap<(Id, &Step), Id> = FxHashMap::default();
        for (outer, position, inner) in edges {
            if let Position::At(step) = position {
                let class = self.of(*outer);
                self.merge(*listed.entry((class, step)).or_insert(*inner), *inner);
                let covering = anywhere.get(&(class, step.container())).filter(|it| it.1 != Some(*outer));
                covering.into_iter().for_each(|it| self.merge(it.0, *inner));
            }
        }
    }
}

impl Overlaps {
    pub fn of(logic: &Logic) -> Overlaps {
        let terms = || 0..logic.size();
        let children: Vec<Vec<Id>> = terms().map(|id| logic[id].kind.children()).collect();
        let declares = |id: &Id| matches!(logic[*id].kind, Kind::Required(_) | Kind::Members(_) | Kind::Opaque { .. });
        // A shared term that declares nothing, such as a string, would tie together all that uses it.
        let relevant: FxHashSet<Id> = graph::leading_to(terms().filter(declares), &children).into_iter().collect();
        let (mut classes, mut edges) = (Classes { parents: terms().collect(), merges: 0 }, Vec::new());
        for id in terms().filter(|id| relevant.contains(id)) {
            let kind = &logic[id].kind;
            kind.in_place().into_iter().filter(|it| relevant.contains(it)).for_each(|inner| classes.merge(id, inner));
            edges
                .extend(inner_terms(kind).into_iter().filter(|it| relevant.contains(&it.1)).map(|it| (id, it.0, it.1)));
        }
        while std::mem::take(&mut classes.merges) > 0 {
            classes.merge_inner(&edges);
        }
        let classes: Vec<Id> = terms().map(|id| classes.of(id)).collect();
        let splits = terms().filter(|&id| matches!(logic[id].kind, Kind::Any(_) | Kind::One(_) | Kind::If { .. }));
        let mut declared: FxHashMap<Id, Conditional> = FxHashMap::default();
        for id in graph::reach(splits, |id| children[id].iter().copied()).into_iter().filter(declares) {
            let found = declared.entry(classes[id]).or_default();
            match &logic[id].kind {
                Kind::Required(names) => found.names.extend(names.iter().cloned()),
                Kind::Members(members) => {
                    found.names.extend(members.listed.keys().cloned());
                    found.any_name |= members.declares_others || !members.patterns.is_empty();
                }
                _ => found.any_name = true,
            }
        }
        Overlaps { classes, declared }
    }

    /// For the objects that this term applies to.
    pub fn beside(&self, term: Id) -> Option<&Conditional> {
        self.declared.get(&self.classes[term])
    }
}
