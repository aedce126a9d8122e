//! What the user is looking at: two versions, one file of theirs, a tab, and perhaps one reader with one writer.

use leptos::prelude::*;
use skew_model::{Location, Review, Transition};
use skew_page_logic::selection::Selection;

use super::{FocusRequest, State};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Services,
    Plan,
    Pairs,
    Messages,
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
