//! Finds the fields that seem to have moved into a record or out of one. To a reader, that is a rename.

use rustc_hash::{FxHashMap, FxHashSet};
use skew_format_kit::{names, renames::type_family};
use skew_model::Field;

use super::matching::{Difference, Rename, name};

/// How many records a field may have moved through.
const LEVELS: usize = 2;

/// One version's entries, and those that the other version lacks, each with the index of its parent over there.
pub(super) struct Unmatched<'a> {
    pub fields: &'a [Field],
    pub entries: Vec<(usize, usize)>,
}

impl<'a> Unmatched<'a> {
    /// The fields that only this version has, by each record that holds them at a distance, and by name and type.
    fn nested(&self) -> FxHashMap<(usize, String, &'a str), usize> {
        let mut is_unmatched = vec![false; self.fields.len()];
        self.entries.iter().for_each(|&(index, _)| is_unmatched[index] = true);
        let mut nested = FxHashMap::default();
        for (index, field) in self.fields.iter().enumerate() {
            is_unmatched[index] |= field.parent.is_some_and(|parent| is_unmatched[parent]);
            if is_unmatched[index] && field.is_field {
                for holder in std::iter::successors(field.parent, |&at| self.fields[at].parent).skip(1).take(LEVELS) {
                    nested.entry((holder, names::spelling(name(field)), type_family(&field.kind))).or_insert(index);
                }
            }
        }
        nested
    }

    /// Pairs these fields with their namesakes that lie deeper in the `other` version.
    fn deeper_in(&self, other: &Unmatched<'a>) -> Vec<(&'a Field, &'a Field)> {
        let nested = other.nested();
        let namesake = |&(index, parent): &(usize, usize)| {
            let field = &self.fields[index];
            let found = nested.get(&(parent, names::spelling(name(field)), type_family(&field.kind)))?;
            field.is_field.then_some((field, &other.fields[*found]))
        };
        self.entries.iter().filter_map(namesake).collect()
    }
}

/// Replaces the removal and the addition of each moved field with one rename.
pub(super) fn join_moves<'a>(
    differences: &mut Vec<Difference<'a>>,
    [old, new]: [Unmatched<'a>; 2],
    declared: &FxHashMap<&str, Option<&str>>,
) {
    if old.entries.is_empty() || new.entries.is_empty() {
        return;
    }
    let outwards = new.deeper_in(&old).into_iter().map(|(is, was)| (was, is));
    let (mut sources, mut targets, mut moves) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for (old, new) in old.deeper_in(&new).into_iter().chain(outwards) {
        let rename = match declared.get(old.path.as_str()) {
            None => Rename::Guessed,
            Some(&path) if path == Some(&new.path) => Rename::Declared,
            Some(_) => continue,
        };
        if !targets.contains(&new.key) && sources.insert(&old.key) {
            targets.insert(&new.key);
            moves.push(Difference::Kept { old, new, rename: Some(rename) });
        }
    }
    differences.retain_mut(|difference| match difference {
        Difference::Removed(old) => !sources.contains(&old.key),
        Difference::Added { new, instead_of } => {
            *instead_of = instead_of.filter(|old| !sources.contains(&old.key));
            !targets.contains(&new.key)
        }
        Difference::Kept { .. } => true,
    });
    differences.append(&mut moves);
}
