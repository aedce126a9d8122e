//! Pairs the entries of two outlines, parent by parent.

use rustc_hash::FxHashMap;
use skew_model::Field;

use super::units;

pub(super) enum Difference<'a> {
    Added(&'a Field),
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
    Guessed,
}

impl<'a> Difference<'a> {
    pub fn sides(&self) -> (Option<&'a Field>, Option<&'a Field>) {
        match *self {
            Difference::Added(new) => (None, Some(new)),
            Difference::Removed(old) => (Some(old), None),
            Difference::Kept { old, new, .. } => (Some(old), Some(new)),
        }
    }
}

pub(super) fn name(field: &Field) -> &str {
    field.path.rsplit('.').next().unwrap_or_default()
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
}

/// `declared` maps an old path to its new one, or to `None` where a rename is denied.
pub(super) fn differences<'a>(
    old: &'a [Field],
    new: &'a [Field],
    declared: &FxHashMap<&str, Option<&str>>,
) -> Vec<Difference<'a>> {
    let (before, after) = (Tree::new(old), Tree::new(new));
    let mut differences = Vec::new();
    let mut parents = vec![(old.len(), new.len())];
    while let Some((old_parent, new_parent)) = parents.pop() {
        let mut unmatched: FxHashMap<&str, usize> =
            before.children[old_parent].iter().map(|&it| (before.local_key(it), it)).collect();
        let (mut matched, mut gained) = (Vec::new(), Vec::new());
        // A numbered field that keeps its name is the same field, renumbered, whichever has its number now.
        let is_numbered = |field: &Field| field.traits.iter().any(|(key, _)| key == "the number");
        let numbered = before.children[old_parent].iter().filter(|&&it| is_numbered(&old[it]));
        let mut by_name: FxHashMap<&str, usize> = numbered.map(|&it| (name(&old[it]), it)).collect();
        let namesakes: Vec<_> = after.children[new_parent].iter().map(|&it| by_name.remove(name(&new[it]))).collect();
        namesakes.iter().flatten().for_each(|&was| _ = unmatched.remove(before.local_key(was)));
        for (&child, namesake) in after.children[new_parent].iter().zip(namesakes) {
            match namesake.or_else(|| unmatched.remove(after.local_key(child))) {
                Some(was) => {
                    // A root's path gains its name when a second root appears, which renames nothing.
                    let is_renamed = new[child].is_field && name(&old[was]) != name(&new[child]);
                    matched.push((was, child, is_renamed.then_some(Rename::Known)))
                }
                None => gained.push(child),
            }
        }
        let mut lost: Vec<usize> = unmatched.into_values().collect();
        skew_model::sort::by(&mut lost, Ord::cmp);
        // The only root on each side is the same root, whatever it is called.
        let root = |fields: &[Field], among: &[usize]| among.iter().position(|&index| fields[index].path.is_empty());
        if let Some((was, is)) = root(old, &lost).zip(root(new, &gained)) {
            matched.push((lost.remove(was), gained.remove(is), None));
        }
        matched.extend(take_renames(old, new, &mut lost, &mut gained, declared));
        differences.extend(lost.iter().map(|&index| Difference::Removed(&old[index])));
        differences.extend(gained.iter().map(|&index| Difference::Added(&new[index])));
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
    differences
}

/// Takes the siblings that are one field under two names out of `lost` and `gained`.
fn take_renames(
    old: &[Field],
    new: &[Field],
    lost: &mut Vec<usize>,
    gained: &mut Vec<usize>,
    declared: &FxHashMap<&str, Option<&str>>,
) -> Vec<(usize, usize, Option<Rename>)> {
    let fields = || gained.iter().copied().filter(|&index| new[index].is_field);
    let by_path: FxHashMap<&str, usize> = fields().map(|index| (new[index].path.as_str(), index)).collect();
    let by_alias: FxHashMap<&str, usize> =
        fields().flat_map(|index| aliases(&new[index]).map(move |alias| (alias, index))).collect();
    let by_stem: FxHashMap<String, usize> = fields().map(|index| (units::stem(name(&new[index])), index)).collect();
    let only_swap = match (lost.as_slice(), gained.as_slice()) {
        // Where keys are not names, as with Protobuf's numbers, a new key is a new field.
        (&[was], &[is])
            if old[was].kind == new[is].kind && new[is].is_field && new[is].key.ends_with(name(&new[is])) =>
        {
            Some(is)
        }
        _ => None,
    };
    let mut taken: FxHashMap<usize, (usize, Rename)> = FxHashMap::default();
    lost.retain(|&was| {
        let field = &old[was];
        let guessed = || {
            by_stem.get(&units::stem(name(field))).copied().or(only_swap).filter(|&is| name(&new[is]) != name(field))
        };
        let successor = match declared.get(field.path.as_str()) {
            _ if !field.is_field => None,
            Some(path) => path.and_then(|path| by_path.get(path)).map(|&is| (is, Rename::Declared)),
            None => {
                by_alias.get(name(field)).map(|&is| (is, Rename::Known)).or_else(|| Some((guessed()?, Rename::Guessed)))
            }
        };
        let successor = successor.filter(|(is, _)| !taken.contains_key(is));
        taken.extend(successor.map(|(is, rename)| (is, (was, rename))));
        successor.is_none()
    });
    let renames = gained.iter().filter_map(|is| taken.get(is).map(|&(was, rename)| (was, *is, Some(rename)))).collect();
    gained.retain(|is| !taken.contains_key(is));
    renames
}

fn aliases(field: &Field) -> impl Iterator<Item = &str> {
    let lists = field.traits.iter().filter(|(key, _)| key == "aliases");
    lists
        .flat_map(|(_, list)| list.split(|it: char| !it.is_alphanumeric() && it != '_'))
        .filter(|alias| !alias.is_empty())
}
