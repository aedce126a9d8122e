//! A transition's change list: every difference between two outlines, classed by the findings that it causes.

mod describe;
mod doubts;
mod harms;
mod judged;
mod matching;
mod moved;
mod renamed;
mod rows;

use std::{cmp::Reverse, collections::BTreeSet, rc::Rc};

use skew_model::{Change, Finding, Wire, text::code};

pub(crate) use self::{
    harms::ConsumerHarm,
    judged::{Doubt, HARMLESS, JudgedChange},
};
use self::{
    matching::{Difference, Rename},
    rows::Row,
};
use crate::{Engine, lineage::lies_within, pair_report::Proof};

/// Versions, oldest first.
pub(crate) struct NewlyBroken {
    /// Those that can't read the new version's data.
    pub readers: Vec<usize>,
    /// Those whose data the new version can't read.
    pub writers: Vec<usize>,
}

impl Engine {
    /// Every change from `old` to `new`, harmless ones included, the worst first.
    pub fn changes(&self, old: usize, new: usize) -> Vec<Change> {
        let mut changes: Vec<Change> = self.judged_changes(old, new).iter().map(|it| it.change.clone()).collect();
        if self.newest() == Some(new) && self.predecessor(new) == Some(old) {
            self.blame(&mut changes);
        }
        changes
    }

    pub(crate) fn judged_changes(&self, old: usize, new: usize) -> Rc<[JudgedChange]> {
        let known = self.changes.borrow().get(&(old, new)).cloned();
        known.unwrap_or_else(|| {
            let changes: Rc<[JudgedChange]> = self.list_changes(old, new).into();
            self.changes.borrow_mut().insert((old, new), Rc::clone(&changes));
            changes
        })
    }

    fn list_changes(&self, old: usize, new: usize) -> Vec<JudgedChange> {
        if !self.parses(old) || !self.parses(new) || old == new {
            return Vec::new();
        }
        let mut rows = self.rows(old, new);
        for (reader, writer) in [(new, old), (old, new)] {
            self.findings_with(reader, writer, Proof::Unwanted).iter().for_each(|it| rows.add_finding(it, new));
        }
        let newly_broken = self.newly_broken(old, new);
        // Services may still run the version before a migration, and then an earlier break must not hide this one.
        let running = Some(self.running_before(new)).filter(|&it| it < old);
        let writers = BTreeSet::from_iter(newly_broken.writers.last().copied().into_iter().chain(running));
        let readers = BTreeSet::from_iter(newly_broken.readers.last().copied().into_iter().chain(running));
        for (reader, writer) in writers.iter().map(|&it| (new, it)).chain(readers.iter().map(|&it| (it, new))) {
            for finding in self.findings_with(reader, writer, Proof::Unwanted).iter().filter(|it| is_proof(it)) {
                if let Some(row) = rows.causing(finding) {
                    row.earlier_findings.push(Finding { witness: None, ..finding.clone() });
                }
            }
        }
        for path in &self.review.versions[new].meaning_changed {
            if !rows.has_path(path) && self.has_path(new, path) {
                let message = format!("{} keeps its name and type, but its meaning changed.", code(path));
                rows.all.push(Row::new(path, message, new, self.place_of(new, path)));
            }
        }
        rows.all.extend(self.changed_rule_set(old, new));
        let needs = || self.review.services.iter().flat_map(|service| &service.needs);
        rows.drop_idle_questions(|path| needs().any(|need| lies_within(need, path)));
        let mut changes: Vec<JudgedChange> = rows.all.into_iter().map(|row| self.judged(row, old, new)).collect();
        changes.sort_by_key(|JudgedChange { change, doubt, .. }| {
            Reverse((change.class, change.new_reads_old.min(change.old_reads_new), doubt.is_some()))
        });
        changes
    }

    /// The other versions before `new` that get on with `old`, but not with `new`.
    pub(crate) fn newly_broken(&self, old: usize, new: usize) -> NewlyBroken {
        let is_proved = |reader, writer| match self.wire(reader, writer) {
            Some(Wire::Misreads) => self.findings_with(reader, writer, Proof::Unwanted).iter().any(is_proof),
            wire => wire == Some(Wire::Fails),
        };
        let breaks = |reader, writer| self.wire(reader, writer).is_some_and(Wire::breaks);
        let others = || (0..new).filter(|&other| other != old);
        NewlyBroken {
            readers: others().filter(|&it| breaks(it, new) && !breaks(it, old) && is_proved(it, new)).collect(),
            writers: others().filter(|&it| breaks(new, it) && !breaks(old, it) && is_proved(new, it)).collect(),
        }
    }

    /// Each old path with the new path that is declared, known or guessed to take over from it.
    pub(crate) fn renames(&self, old: usize, new: usize) -> Vec<(String, String)> {
        let declared = self.renames_between(old, new).filter_map(|(from, to)| Some((from.to_owned(), to?.to_owned())));
        declared.chain(self.renames_where(old, new, |rename| rename != Rename::Declared)).collect()
    }

    /// What `version` renames by an alias, a kept number or a new spelling, as old and new paths.
    pub(crate) fn real_renames(&self, version: usize) -> Vec<(String, String)> {
        let is_real = |rename| matches!(rename, Rename::Known | Rename::Respelled);
        version.checked_sub(1).map(|old| self.renames_where(old, version, is_real)).unwrap_or_default()
    }

    fn renames_where(&self, old: usize, new: usize, is_wanted: impl Fn(Rename) -> bool) -> Vec<(String, String)> {
        let paths = |difference| match difference {
            Difference::Kept { old, new, rename: Some(rename) } if new.is_field && is_wanted(rename) => {
                Some((old.path.clone(), new.path.clone()))
            }
            _ => None,
        };
        self.differences(old, new).into_iter().filter_map(paths).collect()
    }

    fn differences(&self, old: usize, new: usize) -> Vec<Difference<'_>> {
        matching::differences(self.outline(old), self.outline(new), &self.renames_between(old, new).collect())
    }
}

/// Whether the finding shows a break. A guessed rename is a question, and never proof that a value is lost.
pub(crate) fn is_proof(finding: &Finding) -> bool {
    finding.wire == Wire::Fails || finding.wire == Wire::Misreads && finding.guessed_from.is_none()
}
