//! Finds the fields that one parent lost and gained which are one field under two names.

use rustc_hash::{FxHashMap, FxHashSet};
use skew_format_kit::renames::{self, Candidate, Evidence};
use skew_model::Field;

use super::matching::{Rename, is_numbered, name};

/// One parent's entries in one version, as ascending indexes into `fields`.
pub(super) struct Siblings<'a> {
    pub fields: &'a [Field],
    pub all: &'a [usize],
    pub unmatched: &'a mut Vec<usize>,
}

impl Siblings<'_> {
    /// The unmatched fields that the review says nothing of, with their indexes.
    fn candidates(&self, is_declared: impl Fn(&str) -> bool) -> (Vec<usize>, Vec<Candidate<'_>>) {
        let candidate = |(unmatched_before, &index): (usize, &usize)| {
            let field = &self.fields[index];
            let position = self.all.partition_point(|&it| it < index) - unmatched_before;
            let candidate =
                Candidate { name: name(field), aliases: aliases(field), kind: field.kind.clone(), position };
            (field.is_field && !is_declared(&field.path)).then_some((index, candidate))
        };
        self.unmatched.iter().enumerate().filter_map(candidate).unzip()
    }
}

/// Takes the renamed siblings out of those that are unmatched, and gives their old and new indexes.
pub(super) fn take_renames(
    old: Siblings,
    new: Siblings,
    declared: &FxHashMap<&str, Option<&str>>,
) -> Vec<(usize, usize, Option<Rename>)> {
    if old.unmatched.is_empty() || new.unmatched.is_empty() {
        return Vec::new();
    }
    let mut by_path: FxHashMap<&str, usize> = new.unmatched.iter().map(|&it| (&*new.fields[it].path, it)).collect();
    let by_review = |&was: &usize| {
        let is = by_path.remove((*declared.get(old.fields[was].path.as_str())?)?)?;
        Some((was, is, Some(Rename::Declared)))
    };
    let mut found: Vec<_> = old.unmatched.iter().filter_map(by_review).collect();

    let (lost_at, lost) = old.candidates(|path| declared.contains_key(path));
    let (gained_at, gained) = new.candidates(|path| !by_path.contains_key(path));
    found.extend(renames::find(&lost, &gained).into_iter().filter_map(|it| {
        let (was, is) = (lost_at[it.lost], gained_at[it.gained]);
        let rename = match it.evidence {
            Evidence::Alias => Rename::Known,
            Evidence::Spelling => Rename::Respelled,
            // Where numbers identify fields, renaming keeps the number, so a new name with a new number is a new field.
            Evidence::Position if is_numbered(&new.fields[is]) => return None,
            Evidence::Stem | Evidence::Word | Evidence::Position => Rename::Guessed,
        };
        Some((was, is, Some(rename)))
    }));

    let (sources, targets): (FxHashSet<usize>, FxHashSet<usize>) = found.iter().map(|&(was, is, _)| (was, is)).unzip();
    old.unmatched.retain(|it| !sources.contains(it));
    new.unmatched.retain(|it| !targets.contains(it));
    found.sort_by_key(|&(_, is, _)| is);
    found
}

fn aliases(field: &Field) -> Vec<&str> {
    let list = field.trait_value(Field::ALIASES).unwrap_or_default();
    list.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|alias| !alias.is_empty()).collect()
}
