//! Pairs the entries of two outlines, parent by parent.

use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::{Edit, Field};

use super::{
    moved::{Unmatched, join_moves},
    renamed::{Siblings, take_renames},
};

pub(super) enum Difference<'a> {
    Added {
        new: &'a Field,
        /// The only field that left its parent, if this is the only one that joined it.
        instead_of: Option<&'a Field>,
    },
    Removed(&'a Field),
    /// On both sides, and perhaps unchanged.
    Kept {
        old: &'a Field,
        new: &'a Field,
        rename: Option<Rename>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rename {
    /// By the review.
    Declared,
    /// By the schema: an alias, or a kept number.
    Known,
    /// The names differ only in case or separators.
    Respelled,
    Guessed,
}

impl<'a> Difference<'a> {
    pub fn sides(&self) -> (Option<&'a Field>, Option<&'a Field>) {
        match *self {
            Difference::Added { new, .. } => (None, Some(new)),
            Difference::Removed(old) => (Some(old), None),
            Difference::Kept { old, new, .. } => (Some(old), Some(new)),
        }
    }

    /// All that differs, apart from the doc.
    pub fn edits(&self) -> Vec<Edit<'a>> {
        let (old, new, rename) = match *self {
            Difference::Added { new, .. } => return vec![Edit::Added(new)],
            Difference::Removed(old) => return vec![Edit::Removed(old)],
            Difference::Kept { old, new, rename } => (old, new, rename),
        };
        let mut edits = Vec::new();
        edits.extend(matches!(rename, Some(Rename::Known | Rename::Respelled)).then_some(Edit::Renamed { old, new }));
        edits.extend((old.kind != new.kind).then_some(Edit::Retyped { old, new }));
        edits.extend((old.members != new.members).then_some(Edit::Members { old, new }));
        if old.traits != new.traits {
            let by_name = |field: &'a Field| -> FxHashMap<&str, &str> {
                field.traits.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()
            };
            let (before, after, mut seen) = (by_name(old), by_name(new), FxHashSet::default());
            let names = new.traits.iter().chain(&old.traits).map(|(name, _)| name.as_str());
            let changed = names.filter(|&name| before.get(name) != after.get(name) && seen.insert(name));
            edits.extend(changed.map(|name| Edit::Trait { name, old, new }));
        }
        edits
    }
}

pub(super) fn name(field: &Field) -> &str {
    field.path.rsplit('.').next().unwrap_or_default()
}

pub(super) fn is_numbered(field: &Field) -> bool {
    field.trait_value(Field::NUMBER).is_some()
}

struct Tree<'a> {
    fields: &'a [Field],
    /// By the parent's index; the last list holds the entries that have no parent.
    children: Vec<Vec<usize>>,
}

impl<'a> Tree<'a> {
    fn new(fields: &'a [Field]) -> Self {
        let mut children = vec![Vec::new(); fields.len() + 1];
        for (index, field) in fields.iter().enumerate() {
            children[field.parent.unwrap_or(fields.len())].push(index);
        }
        Tree { fields, children }
    }

    /// The key below the parent's, so that the contents of a renamed field still match.
    fn local_key(&self, index: usize) -> &'a str {
        let field = &self.fields[index];
        field.parent.and_then(|parent| field.key.strip_prefix(&self.fields[parent].key)).unwrap_or(&field.key)
    }

    /// The local key `[Paid].total` as its two parts. Outside a union, the parent's type stands for the branch.
    fn branch_and_key(&self, index: usize) -> (&'a str, &'a str) {
        let (key, holder) = (self.local_key(index), self.fields[index].parent.map_or("", |it| &self.fields[it].kind));
        let (branch, key) = key.strip_prefix('[').and_then(|it| it.split_once(']')).unwrap_or((holder, key));
        (branch, key.trim_start_matches('.'))
    }
}

/// Pairs the fields of a record that has joined or left a union, or that has been renamed in one.
fn take_across_branches(
    (before, old_parent, lost): (&Tree, usize, &mut Vec<usize>),
    (after, new_parent, gained): (&Tree, usize, &mut Vec<usize>),
) -> Vec<(usize, usize)> {
    if lost.is_empty() || gained.is_empty() {
        return Vec::new();
    }
    let old_branches = FxHashSet::from_iter(before.children[old_parent].iter().map(|&it| before.branch_and_key(it).0));
    let mut kept = FxHashSet::from_iter(after.children[new_parent].iter().map(|&it| after.branch_and_key(it).0));
    kept.retain(|it| old_branches.contains(it));
    let place = |(branch, key)| (kept.get(branch), key);
    let mut by_place: FxHashMap<_, usize> =
        lost.iter().rev().map(|&it| (place(before.branch_and_key(it)), it)).collect();
    let mut pairs = Vec::new();
    gained.retain(|&is| {
        let was = by_place.remove(&place(after.branch_and_key(is)));
        pairs.extend(was.map(|was| (was, is)));
        was.is_none()
    });
    let taken: FxHashSet<usize> = pairs.iter().map(|&(was, _)| was).collect();
    lost.retain(|was| !taken.contains(was));
    pairs
}

/// `declared` maps an old path to its new one, or to `None` where a rename is denied.
pub(super) fn differences<'a>(
    old: &'a [Field],
    new: &'a [Field],
    declared: &FxHashMap<&str, Option<&str>>,
) -> Vec<Difference<'a>> {
    let (before, after) = (Tree::new(old), Tree::new(new));
    let mut differences = Vec::new();
    let mut unpaired = [old, new].map(|fields| Unmatched { fields, entries: Vec::new() });
    let mut parents = vec![(old.len(), new.len())];
    while let Some((old_parent, new_parent)) = parents.pop() {
        let mut unmatched: FxHashMap<&str, usize> =
            before.children[old_parent].iter().map(|&it| (before.local_key(it), it)).collect();
        let (mut matched, mut gained) = (Vec::new(), Vec::new());
        // A numbered field that keeps its name is the same field, renumbered, whichever has its number now.
        let numbered = before.children[old_parent].iter().filter(|&&it| is_numbered(&old[it]));
        let mut by_name: FxHashMap<&str, usize> = numbered.map(|&it| (name(&old[it]), it)).collect();
        let namesakes: Vec<_> = after.children[new_parent].iter().map(|&it| by_name.remove(name(&new[it]))).collect();
        namesakes.iter().flatten().for_each(|&was| _ = unmatched.remove(before.local_key(was)));
        for (&child, namesake) in after.children[new_parent].iter().zip(namesakes) {
            match namesake.or_else(|| unmatched.remove(after.local_key(child))) {
                Some(was) => {
                    // A root's path gains its name when a second root appears, which renames nothing.
                    let is_renamed =
                        (new[child].is_field || is_numbered(&new[child])) && name(&old[was]) != name(&new[child]);
                    matched.push((was, child, is_renamed.then_some(Rename::Known)))
                }
                None => gained.push(child),
            }
        }
        let mut lost: Vec<usize> = unmatched.into_values().collect();
        lost.sort_unstable();
        let rehomed = take_across_branches((&before, old_parent, &mut lost), (&after, new_parent, &mut gained));
        matched.extend(rehomed.into_iter().map(|(was, is)| (was, is, None)));
        // The only root on each side is the same root, whatever it is called.
        let root = |fields: &[Field], among: &[usize]| among.iter().position(|&index| fields[index].path.is_empty());
        if let Some((was, is)) = root(old, &lost).zip(root(new, &gained)) {
            matched.push((lost.remove(was), gained.remove(is), None));
        }
        let was = Siblings { fields: old, all: &before.children[old_parent], unmatched: &mut lost };
        let is = Siblings { fields: new, all: &after.children[new_parent], unmatched: &mut gained };
        matched.extend(take_renames(was, is, declared));
        let instead_of = match (lost.as_slice(), gained.as_slice()) {
            (&[was], &[_]) if old[was].is_field && !declared.contains_key(old[was].path.as_str()) => Some(&old[was]),
            _ => None,
        };
        unpaired[0].entries.extend(lost.iter().map(|&index| (index, new_parent)));
        unpaired[1].entries.extend(gained.iter().map(|&index| (index, old_parent)));
        differences.extend(lost.iter().map(|&index| Difference::Removed(&old[index])));
        differences.extend(gained.iter().map(|&index| Difference::Added { new: &new[index], instead_of }));
        differences.extend(matched.iter().map(|&(was, is, rename)| Difference::Kept {
            old: &old[was],
            new: &new[is],
            rename,
        }));
        // Where a plain value became a record, or the reverse, its fields are part of that one change. Where a root
        // became a plain declaration, it lists nothing below its own fields.
        let reshaped = |&(was, is): &(usize, usize)| {
            old[was].kind != new[is].kind && (before.children[was].is_empty() || after.children[is].is_empty())
                || old[was].is_field != new[is].is_field
        };
        parents.extend(matched.iter().rev().map(|&(was, is, _)| (was, is)).filter(|pair| !reshaped(pair)));
    }
    join_moves(&mut differences, unpaired, declared);
    differences
}
