//! Recognises a migration that stands in a review, whether Skew or the user wrote it.

use crate::{Engine, lineage::lies_within};

pub(super) const EXPAND: &str = "expand";
pub(super) const CONTRACT: &str = "contract";

impl Engine {
    /// Whether `expand` and `contract` are the two halves of one migration.
    pub(crate) fn is_expand_step(&self, expand: usize, contract: usize) -> bool {
        let stem =
            |version: usize, suffix| self.names[version].trim_end_matches('+').strip_suffix(suffix)?.strip_suffix('-');
        let is_named_so =
            stem(expand, EXPAND).is_some_and(|it| it == stem(contract, CONTRACT).unwrap_or(&self.names[contract]));
        is_named_so || self.declared_by(expand).any(|renamed| self.is_moved(renamed, expand, contract))
    }

    /// The first step of the migration that `contract` finishes, if it finishes one.
    pub(crate) fn expand_step_before(&self, contract: usize) -> Option<usize> {
        self.predecessor(contract).filter(|&expand| self.is_expand_step(expand, contract))
    }

    /// Whether `path` lies in a field that `contract` removes to finish a migration, or in that field's successor.
    pub(crate) fn is_migrated(&self, contract: usize, path: &str) -> bool {
        self.previous(contract).is_some_and(|expand| {
            let mut touching =
                self.declared_by(expand).filter(|(from, to)| lies_within(path, from) || lies_within(path, to));
            touching.any(|renamed| self.is_moved(renamed, expand, contract))
        })
    }

    fn declared_by(&self, version: usize) -> impl Iterator<Item = (&str, &str)> {
        self.review.versions[version].renamed.iter().filter_map(|(from, to)| Some((from.as_str(), to.as_deref()?)))
    }

    fn is_moved(&self, (from, to): (&str, &str), expand: usize, contract: usize) -> bool {
        self.has_path(expand, from)
            && self.has_path(expand, to)
            && !self.has_path(contract, from)
            && self.has_path(contract, to)
    }
}
