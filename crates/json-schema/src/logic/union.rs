//! The branches of an `anyOf` or a `oneOf`, indexed so that thousands of them need not be tried one by one.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Kind, Logic};
use crate::base::{
    graph::{Id, Print},
    route::Step,
    values::{ValueSet, key},
};

pub struct Union {
    pub branches: Vec<Id>,
    tag: OnceCell<Option<Tag>>,
    by_print: OnceCell<FxHashMap<Print, Vec<usize>>>,
}

/// What tells the branches apart: a property or an item that they fix to a few values, or else the value itself.
#[derive(Default)]
pub struct Tag {
    pub step: Option<Step>,
    by_value: FxHashMap<String, Vec<usize>>,
    untagged: Vec<usize>,
}

impl Tag {
    /// The positions of the branches that can accept a value whose tag is one of these.
    pub fn branches<'a>(&self, tags: impl IntoIterator<Item = &'a Value>) -> Vec<usize> {
        let tagged = tags.into_iter().filter_map(|tag| self.by_value.get(&key(tag))).flatten();
        let mut found: Vec<usize> = tagged.chain(&self.untagged).copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

impl Union {
    pub fn new(branches: Vec<Id>) -> Union {
        Union { branches, tag: OnceCell::new(), by_print: OnceCell::new() }
    }

    pub fn tag(&self, logic: &Logic) -> Option<&Tag> {
        self.tag.get_or_init(|| self.best_tag(logic)).as_ref()
    }

    /// The positions of the branches with this print.
    pub fn printed(&self, logic: &Logic, print: Print) -> &[usize] {
        let index = self.by_print.get_or_init(|| {
            let mut index: FxHashMap<Print, Vec<usize>> = FxHashMap::default();
            self.branches.iter().enumerate().for_each(|(at, &id)| index.entry(logic[id].print).or_default().push(at));
            index
        });
        index.get(&print).map_or(&[], Vec::as_slice)
    }

    /// The positions of the branches that can accept `value`.
    pub fn candidates(&self, logic: &Logic, value: &Value) -> Vec<usize> {
        let by_tag = self.tag(logic).and_then(|tag| {
            let found = tag.step.as_ref().map_or(Some(value), |step| step.take(value))?;
            Some(tag.branches([found]))
        });
        by_tag.unwrap_or_else(|| (0..self.branches.len()).collect())
    }

    fn best_tag(&self, logic: &Logic) -> Option<Tag> {
        let mut tags: indexmap::IndexMap<Option<Step>, Tag> = indexmap::IndexMap::new();
        for (position, &branch) in self.branches.iter().enumerate() {
            for (step, values) in fixed_values(logic, branch) {
                let by_value = &mut tags.entry(step).or_default().by_value;
                values.values().iter().for_each(|value| by_value.entry(key(value)).or_default().push(position));
            }
        }
        let reach =
            |tag: &Tag| tag.by_value.values().map(|positions| positions[0]).collect::<rustc_hash::FxHashSet<_>>().len();
        let (step, mut tag) = tags.into_iter().rev().max_by_key(|(_, tag)| reach(tag))?;
        let mut tagged = vec![false; self.branches.len()];
        tag.by_value.values().flatten().for_each(|&position| tagged[position] = true);
        tag.untagged = (0..tagged.len()).filter(|&position| !tagged[position]).collect();
        Some(Tag { step, ..tag })
    }
}

fn fixed_values(logic: &Logic, branch: Id) -> Vec<(Option<Step>, &ValueSet)> {
    let mut found = Vec::new();
    for id in logic.conjuncts(branch) {
        match &logic[id].kind {
            Kind::Values(values) => found.push((None, &**values)),
            Kind::Members(members) => {
                found.extend(
                    members
                        .listed
                        .iter()
                        .filter_map(|(name, &id)| Some((Some(Step::Name(name.clone())), logic.values(id)?))),
                );
            }
            Kind::Items { first, .. } => {
                found.extend((0..).zip(first).filter_map(|(at, &id)| Some((Some(Step::Index(at)), logic.values(id)?))));
            }
            _ => {}
        }
    }
    found
}
