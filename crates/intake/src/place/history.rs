//! A review's versions while some are being added. A version with no name is called after its position, and services
//! find their version by name, so positions can't simply shift.

use std::collections::BTreeSet;

use skew_model::{Review, Version};

use crate::open::name_apart;

pub struct History {
    review: Review,
    slots: Vec<Slot>,
}

struct Slot {
    version: Version,
    /// What the open review called it. `None` for a version that has just been added.
    old_name: Option<String>,
    is_replaced: bool,
    /// The input was pasted over it.
    is_target: bool,
}

pub fn is_empty(version: &Version) -> bool {
    version.text.trim().is_empty() && version.files.is_empty()
}

/// The number in a name such as `v12`.
pub fn number(version: &Version) -> Option<i64> {
    version.name.as_ref()?.strip_prefix('v')?.parse().ok()
}

/// Whether they differ in nothing but white space.
pub fn is_same_text(a: &Version, b: &Version) -> bool {
    let substance = |version: &Version| version.text.split_whitespace().collect::<String>();
    substance(a) == substance(b)
}

impl History {
    pub fn of(review: &Review, target: Option<usize>) -> History {
        let slot = |(index, version): (usize, &Version)| Slot {
            version: version.clone(),
            old_name: Some(review.name_of(index)),
            is_replaced: false,
            is_target: Some(index) == target,
        };
        History { slots: review.versions.iter().enumerate().map(slot).collect(), review: review.clone() }
    }

    pub fn version(&self, index: usize) -> &Version {
        &self.slots[index].version
    }

    /// The place after the last version that has text.
    pub fn end(&self) -> usize {
        self.slots.iter().rposition(|slot| !is_empty(&slot.version)).map_or(0, |index| index + 1)
    }

    /// The version that was given this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.slots.iter().position(|slot| slot.version.name.as_deref() == Some(name))
    }

    /// Before the first version with a higher number, or else after the last that has one, or else first.
    pub fn place_by_number(&self, version: &Version) -> usize {
        let Some(own) = number(version) else { return self.end() };
        let numbers = || self.slots.iter().map(|slot| number(&slot.version));
        let after_last = || numbers().rposition(|it| it.is_some()).map(|index| index + 1);
        numbers().position(|it| it > Some(own)).or_else(after_last).unwrap_or(0)
    }

    pub fn insert(&mut self, index: usize, version: Version) {
        self.slots.insert(index, Slot { version, old_name: None, is_replaced: false, is_target: false });
    }

    /// Keeps the version's imports, and what the user said about it.
    pub fn replace(&mut self, index: usize, new: Version) {
        let slot = &mut self.slots[index];
        slot.is_replaced = true;
        let old = &mut slot.version;
        if new.registered {
            (old.registered, old.deleted, old.metadata) = (true, new.deleted, new.metadata);
            (old.rule_set, old.missing_references) = (new.rule_set, new.missing_references);
        }
        (old.text, old.name) = (new.text, new.name.or(old.name.take()));
        old.files.extend(new.files);
    }

    /// Notes that the registry holds a version whose text is here already.
    pub fn confirm(&mut self, index: usize, answer: &Version) {
        let text = self.slots[index].version.text.clone();
        self.replace(index, Version { text, ..answer.clone() });
        self.slots[index].is_replaced = false;
    }

    /// Each added version takes the place of an empty one, first of the one that it was pasted in.
    pub fn use_up_empty_versions(&mut self) {
        for _ in self.added() {
            let free =
                || self.slots.iter().enumerate().filter(|(_, it)| it.old_name.is_some() && is_empty(&it.version));
            if let Some((index, _)) = free().find(|(_, slot)| slot.is_target).or_else(|| free().next()) {
                self.slots.remove(index);
            }
        }
    }

    /// Gives a lone version an empty one to be compared with.
    pub fn pad(&mut self, is_proposal: bool) {
        if self.slots.len() == 1 {
            let old_name = Some(String::new());
            let empty = Slot { version: Version::default(), old_name, is_replaced: false, is_target: false };
            self.slots.insert(usize::from(!is_proposal), empty);
        }
    }

    pub fn added(&self) -> Vec<usize> {
        (0..self.slots.len()).filter(|&index| self.slots[index].old_name.is_none()).collect()
    }

    pub fn replaced(&self) -> Vec<usize> {
        (0..self.slots.len()).filter(|&index| self.slots[index].is_replaced).collect()
    }

    /// The review, with each service still on the version that it ran.
    pub fn finish(self) -> Review {
        let History { mut review, slots } = self;
        let (old_names, versions): (Vec<_>, Vec<_>) = slots.into_iter().map(|it| (it.old_name, it.version)).unzip();
        review.versions = versions;
        name_beside_numbers(&mut review.versions);
        name_apart(&mut review.versions);
        let new_names: Vec<_> = (0..review.versions.len()).map(|index| review.name_of(index)).collect();
        for service in &mut review.services {
            if let Some(index) = old_names.iter().position(|name| name.as_ref() == Some(&service.version)) {
                service.version.clone_from(&new_names[index]);
            }
        }
        review
    }
}

/// Beside a registry's own numbers, a name made from a position would pass for one of them.
fn name_beside_numbers(versions: &mut [Version]) {
    let is_numbered = |version: &Version| version.registered && number(version).is_some();
    let Some(last) = versions.iter().rposition(is_numbered) else { return };
    let mut taken: BTreeSet<String> = versions.iter().filter_map(|version| version.name.clone()).collect();
    for (index, version) in versions.iter_mut().enumerate().filter(|(_, version)| version.name.is_none()) {
        let word = if index > last { "proposed" } else { "earlier" };
        let mut names = [word.to_owned()].into_iter().chain((2..).map(|count| format!("{word}-{count}")));
        version.name = names.find(|name| taken.insert(name.clone()));
    }
}
