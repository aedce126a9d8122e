//! Every way in which the review changes.

use std::mem;

use leptos::prelude::*;
use skew_model::{Problem, Report, Review, Version, limits};

use super::State;
use crate::example;

const UNDO_STEPS: usize = 100;

#[derive(Default)]
pub struct History {
    past: Vec<Snapshot>,
    future: Vec<Snapshot>,
    /// The version that is being typed in. A run of typing is one step.
    typing: Option<usize>,
}

struct Snapshot {
    review: Review,
    version: usize,
}

impl History {
    fn record(&mut self, snapshot: Snapshot, typing: Option<usize>) {
        let bytes: usize = snapshot.review.versions.iter().map(Version::bytes).sum();
        let steps = (limits::REVIEW_BYTES / bytes.max(1)).clamp(2, UNDO_STEPS);
        self.past.push(snapshot);
        self.past.drain(..self.past.len().saturating_sub(steps));
        self.future.clear();
        self.typing = typing;
    }
}

impl State {
    /// Changes the review, as one step that can be undone.
    pub fn edit(self, change: impl FnOnce(&mut Review)) {
        let mut review = self.review.get_untracked();
        change(&mut review);
        self.commit(review);
    }

    /// Changes one version, if the review still has it.
    pub fn edit_version(self, index: usize, change: impl FnOnce(&mut Version)) {
        self.edit(|review| review.versions.get_mut(index).map(change).unwrap_or_default());
    }

    fn commit(self, review: Review) {
        if self.peek(|old| *old != review) {
            let before = self.replace(review);
            self.history.write().record(before, None);
        }
    }

    /// Takes the editor's text. Nothing that reads the review through [`State::with`] runs again.
    pub fn type_text(self, text: String) {
        let index = self.version.get_untracked();
        if self.history.read_untracked().typing != Some(index) {
            self.history.write().record(Snapshot { review: self.review.get_untracked(), version: index }, Some(index));
            // Its button would now undo the typing instead.
            self.notice.set(None);
        }
        if let Some(version) = self.review.write_untracked().versions.get_mut(index) {
            match self.file.get_untracked() {
                Some(file) => drop(version.files.insert(file, text)),
                None => version.text = text,
            }
        }
        self.session().line.touch(index);
        self.changed();
    }

    pub fn can_undo(self) -> bool {
        !self.history.read().past.is_empty()
    }

    pub fn can_redo(self) -> bool {
        !self.history.read().future.is_empty()
    }

    pub fn undo(self) {
        let past = self.history.write().past.pop();
        if let Some(left) = past.map(|it| self.restore(it)) {
            self.history.write().future.push(left);
        }
    }

    pub fn redo(self) {
        let future = self.history.write().future.pop();
        if let Some(left) = future.map(|it| self.restore(it)) {
            self.history.write().past.push(left);
        }
    }

    fn restore(self, snapshot: Snapshot) -> Snapshot {
        let left = self.replace(snapshot.review);
        self.history.write().typing = None;
        if snapshot.version != left.version {
            self.select(snapshot.version);
        }
        left
    }

    /// Swaps in an edited review, and returns the one before it.
    fn replace(self, review: Review) -> Snapshot {
        let before = mem::replace(&mut *self.review.write(), review);
        let version = self.version.get_untracked();
        let origins = self.peek(|review| origins(&before.versions, &review.versions));
        let moved = origins.iter().enumerate().any(|(index, origin)| origin.is_some_and(|it| it != index));
        if moved || origins.len() != before.versions.len() {
            *self.arrangement.write() += 1;
            let was_newest = version + 1 == before.versions.len();
            let newest = origins.len().saturating_sub(1);
            self.select(if was_newest { newest } else { version.min(newest) });
        }
        if let Some(file) = self.file.get_untracked()
            && !self.peek(|review| review.versions.get(version).is_some_and(|it| it.files.contains_key(&file)))
        {
            self.file.set(None);
        }
        self.session().line.rearrange(&origins);
        self.notice.set(None);
        self.changed();
        Snapshot { review: before, version }
    }

    fn changed(self) {
        *self.revision.write() += 1;
        self.wake();
        self.save();
    }

    /// Saves the review soon, unless this is an embed.
    pub fn save(self) {
        if let Some(desk) = self.desk() {
            let (title, versions) = self.peek(|review| (review.subject.clone(), review.versions.len()));
            desk.changed(&title.unwrap_or_default(), versions);
        }
    }

    /// Opens another review. Saved work stays as it is, and the back button returns to it.
    pub fn open(self, review: Review) {
        if let Some(desk) = self.desk() {
            desk.begin(&to_json(&review));
        }
        self.show(review);
    }

    /// Puts a review on screen with no word to storage or history.
    pub fn show(self, mut review: Review) {
        if review.versions.is_empty() {
            review.versions.push(Version::default());
        }
        self.session().line.start(review.format);
        self.select(review.versions.iter().rposition(|it| !it.deleted).unwrap_or(review.versions.len() - 1));
        self.review.set(review);
        self.arriving.set(false);
        self.history.set(History::default());
        self.report.set(None);
        self.notice.set(None);
        for counter in [self.opened, self.arrangement, self.revision] {
            *counter.write() += 1;
        }
        self.wake();
    }

    /// Empties the page while a review is on its way, and returns the value of `opened` until that one comes.
    pub fn clear(self) -> usize {
        // The format tells which engine to ask, so that no other is downloaded.
        self.show(Review { format: self.options.format.as_ref().and_then(|it| it.parse().ok()), ..example::blank() });
        self.skip_check();
        self.arriving.set(true);
        self.opened.get_untracked()
    }

    /// Shows an empty review, with the reason why the one that was asked for could not be opened.
    pub fn show_refusal(self, headline: &str, problems: Vec<Problem>) {
        self.show(example::blank());
        let mut report = Report::unusable(Default::default(), Default::default(), problems);
        report.headline.registry = headline.into();
        report.problems.clear();
        self.give_up(report);
    }

    pub fn review_json(self) -> String {
        self.peek(to_json)
    }
}

fn to_json(review: &Review) -> String {
    serde_json::to_string(review).expect("a review is plain data")
}

/// For each new version, the old one that has the same texts. No old version is named twice.
fn origins(old: &[Version], new: &[Version]) -> Vec<Option<usize>> {
    let same = |a: &Version, b: &Version| a.text == b.text && a.files == b.files;
    let mut origins: Vec<_> =
        new.iter().enumerate().map(|(index, it)| old.get(index).filter(|old| same(old, it)).map(|_| index)).collect();
    for (index, version) in new.iter().enumerate() {
        if origins[index].is_none() {
            origins[index] = (0..old.len()).find(|&at| same(&old[at], version) && !origins.contains(&Some(at)));
        }
    }
    origins
}
