//! What the user is looking at: two versions, one file of theirs, a tab, and perhaps one reader with one writer.

use leptos::prelude::*;
use skew_model::{Location, Review, Transition};

use super::{FocusRequest, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Old,
    New,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Services,
    Plan,
    Pairs,
    Messages,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    /// The version on the left, which comes before `new`. Absent if the review has only one.
    pub old: Option<usize>,
    pub new: usize,
    /// The side that shows where there is room for only one.
    pub active: Side,
    /// A reference or import, or `None` for the main text.
    pub file: Option<String>,
    /// The versions that asked for `file`. While the user supplies it, they all get it.
    pub(super) supplying: Vec<usize>,
}

impl Selection {
    /// The change under review, or an empty version that is waiting for its text.
    pub(super) fn newest(review: &Review) -> Self {
        let versions = &review.versions;
        let selection =
            Selection::of(review, versions.iter().rposition(|it| !it.deleted).unwrap_or(versions.len() - 1));
        let awaits_old = selection.old.is_some_and(|old| versions[old].text.is_empty());
        Selection { active: if awaits_old { Side::Old } else { Side::New }, ..selection }
    }

    /// A version beside the live one before it. The first version has none, so it stands beside the second.
    fn of(review: &Review, version: usize) -> Self {
        let previous = review.versions[..version].iter().rposition(|it| !it.deleted).or(version.checked_sub(1));
        match previous {
            None if review.versions.len() > 1 => Selection { active: Side::Old, ..Selection::between(review, 0, 1) },
            None => Selection { old: None, new: version, active: Side::New, file: None, supplying: Vec::new() },
            Some(previous) => Selection::between(review, previous, version),
        }
    }

    /// Opens on the first file that differs.
    fn between(review: &Review, old: usize, new: usize) -> Self {
        let (before, after) = (&review.versions[old], &review.versions[new]);
        let mut names = after.files.keys().chain(before.files.keys());
        let changed = names.find(|&name| before.files.get(name) != after.files.get(name));
        let file = changed.filter(|_| before.text == after.text).cloned();
        Selection { old: Some(old), new, active: Side::New, file, supplying: Vec::new() }
    }

    pub(super) fn after_edit(self, before: &Review, after: &Review) -> Self {
        let (count, was_newest) = (after.versions.len(), self.new + 1 == before.versions.len());
        match count == before.versions.len() {
            true => self,
            false if was_newest || self.new >= count => Selection::newest(after),
            false => Selection::of(after, self.new),
        }
    }

    pub fn version(&self, side: Side) -> Option<usize> {
        match side {
            Side::Old => self.old,
            Side::New => Some(self.new),
        }
    }

    pub fn active_version(&self) -> usize {
        self.version(self.active).unwrap_or(self.new)
    }

    /// Brings `version` on screen, and keeps as much else as it can.
    fn showing(self, review: &Review, version: usize) -> Self {
        match version {
            _ if version == self.new => Selection { active: Side::New, ..self },
            _ if version < self.new => Selection { old: Some(version), active: Side::Old, ..self },
            _ => Selection::of(review, version),
        }
    }
}

impl State {
    pub fn selection(self) -> Selection {
        self.selection.get()
    }

    /// The version in the right editor.
    pub fn selected(self) -> usize {
        self.selection.read().new
    }

    /// The version in the left editor.
    pub fn compared(self) -> Option<usize> {
        self.selection.read().old
    }

    /// The transition to the version in the right editor.
    pub fn transition(self) -> Option<Transition> {
        let version = self.selected();
        self.report()?.transitions.iter().find(|it| it.to == version).cloned()
    }

    /// Changes the selection, provided that the review still has `version`.
    fn reselect(self, version: usize, change: impl FnOnce(&Review, Selection) -> Selection) {
        let review = untrack(|| self.review());
        if version < review.versions.len() {
            let now = Selection { supplying: Vec::new(), ..self.selection.get_untracked() };
            self.selection.set(change(&review, now));
        }
    }

    /// Shows the change that made `version`.
    pub fn select(self, version: usize) {
        self.reselect(version, |review, _| Selection::of(review, version));
        self.picked_pair.set(None);
    }

    /// Shows any two versions side by side.
    pub fn compare(self, old: usize, new: usize) {
        if old < new {
            self.reselect(new, |review, _| Selection::between(review, old, new));
            self.picked_pair.set(None);
        }
    }

    /// Shows one text of a version.
    pub fn show_text(self, version: usize, file: Option<String>) {
        self.reselect(version, |review, now| Selection { file, ..now.showing(review, version) });
    }

    /// Shows a place in the editor, and leaves the findings as they are.
    pub fn go_to(self, version: usize, at: &Location) {
        self.show_text(version, at.file.clone());
        self.focus_request.set(Some(FocusRequest::At(at.clone())));
    }

    pub fn focus_editor(self, version: usize) {
        self.reselect(version, |review, now| now.showing(review, version));
        self.focus_request.set(Some(FocusRequest::Editor));
    }

    /// Opens a missing file for typing or pasting, on behalf of all the `versions` that ask for it.
    pub fn supply_file(self, name: String, version: usize, versions: Vec<usize>) {
        self.reselect(version, |review, now| Selection {
            file: Some(name),
            supplying: versions,
            ..now.showing(review, version)
        });
        self.focus_request.set(Some(FocusRequest::Editor));
    }

    /// From now on, an edit to the file changes only its own version. Gives the versions that were supplied.
    pub fn finish_supplying(self) -> Vec<usize> {
        let mut supplied = Vec::new();
        self.selection.maybe_update(|selection| {
            supplied = std::mem::take(&mut selection.supplying);
            !supplied.is_empty()
        });
        supplied
    }

    pub fn picked_pair(self) -> Option<(usize, usize)> {
        self.picked_pair.get()
    }

    /// Shows a reader's findings on a writer's data in place of the change list, until the next edit.
    pub fn pick_pair(self, pair: Option<(usize, usize)>) {
        self.picked_pair.set(pair);
    }

    /// Picks a pair, and scrolls to its findings.
    pub fn show_pair(self, reader: usize, writer: usize) {
        self.pick_pair(Some((reader, writer)));
        self.reveal(".pair h2", false);
    }

    pub fn show_tab(self, tab: Tab) {
        self.tab.set(tab);
        self.reveal("[role=tab][aria-selected=true]", true);
    }
}

#[cfg(test)]
mod tests {
    use skew_model::Version;

    use super::*;

    fn review(texts: &[&str]) -> Review {
        Review::new(texts.iter().copied().map(Version::new).collect())
    }

    fn shown(selection: Selection) -> (Option<usize>, usize, Side) {
        (selection.old, selection.new, selection.active)
    }

    #[test]
    fn the_first_version_stands_beside_the_second() {
        assert_eq!(shown(Selection::of(&review(&["a", "b", "c"]), 0)), (Some(0), 1, Side::Old));
        assert_eq!(shown(Selection::of(&review(&["a"]), 0)), (None, 0, Side::New));
    }

    #[test]
    fn soft_deleted_versions_are_passed_over() {
        let mut review = review(&["a", "b", "c", "d"]);
        (review.versions[1].deleted, review.versions[3].deleted) = (true, true);
        assert_eq!(shown(Selection::newest(&review)), (Some(0), 2, Side::New));
    }

    #[test]
    fn it_opens_on_the_file_that_changed() {
        let mut review = review(&["a", "a"]);
        for (version, money) in review.versions.iter_mut().zip(["cents", "euros"]) {
            version.files = [("address".into(), "same".into()), ("money".into(), money.into())].into();
        }
        assert_eq!(Selection::newest(&review).file.as_deref(), Some("money"));
    }

    #[test]
    fn it_stays_inside_a_history_that_shrinks() {
        let (before, after) = (review(&["a", "b", "c", "d"]), review(&["a", "b"]));
        assert_eq!(shown(Selection::of(&before, 2).after_edit(&before, &after)), (Some(0), 1, Side::New));
    }
}
