//! Every way in which the review changes.

use std::{mem, sync::Arc};

use leptos::prelude::*;
use skew_model::{Review, Tone, Version, text::code};
use skew_page_logic::{
    names::proposal_after,
    undo::{History, TextId},
};

use super::{Origin, ReviewKey, Selection, State, document::Document};

/// What an undo step brings back.
pub(super) struct Snapshot {
    document: Document,
    selection: Selection,
}

/// An editor's new text.
pub struct TextEdit {
    pub version: usize,
    pub text: String,
    /// Whether it goes on from the last keystroke, and so belongs to the same undo step.
    pub continues: bool,
}

impl State {
    /// Changes the review, as one step that can be undone.
    pub fn edit(self, change: impl FnOnce(&mut Review)) {
        if let Some(before) = self.apply(change) {
            self.record(before, None);
        }
    }

    /// Changes one version, if the review still has it.
    pub fn edit_version(self, index: usize, change: impl FnOnce(&mut Version)) {
        self.edit(|review| review.versions.get_mut(index).map(change).unwrap_or_default());
    }

    /// What the registry holds can't change, so typing in its newest version starts the proposal that follows it.
    pub fn type_or_propose(self, edit: TextEdit) {
        let Selection { file, supplying, .. } = self.selection.get_untracked();
        let proposal = self.peek(|review| proposal_after(review, edit.version)).filter(|_| supplying.is_empty());
        let Some(mut proposal) = proposal else {
            let version = edit.version;
            self.type_text(edit);
            if supplying.is_empty() && self.peek(|review| review.versions.get(version).is_some_and(|it| it.registered))
            {
                let name = code(untrack(|| self.name(version)));
                self.tell(Tone::Warning, format!("You are changing the text that the registry holds as {name}."));
                self.offer("Undo", move || self.undo());
            }
            return;
        };
        match &file {
            None => proposal.text = edit.text,
            Some(file) => _ = proposal.files.insert(file.clone(), edit.text),
        }
        let (registered, version) = (untrack(|| self.name(edit.version)), edit.version + 1);
        if let Some(before) = self.apply(|review| review.versions.push(proposal)) {
            self.record(before, Some((version, file.clone())));
            self.show_text(version, file);
            self.tell(
                Tone::Good,
                format!("The registry already holds {}, so your edit is a new version.", code(registered)),
            );
            self.keep_notice();
        }
    }

    /// Puts the text in the selected file. A file that was missing goes to every version that asked for it.
    pub fn type_text(self, TextEdit { version, text, continues }: TextEdit) {
        let Selection { file, supplying, .. } = self.selection.get_untracked();
        let targets = if supplying.contains(&version) { supplying } else { vec![version] };
        let Some(before) = self.apply(|review| {
            for (_, version) in review.versions.iter_mut().enumerate().filter(|it| targets.contains(&it.0)) {
                match &file {
                    None => version.text.clone_from(&text),
                    // An empty file would not parse, where a missing one is asked for.
                    Some(file) if text.is_empty() => _ = version.files.remove(file),
                    Some(file) => _ = version.files.insert(file.clone(), text.clone()),
                }
            }
        }) else {
            return;
        };
        let typed_in = (version, file);
        if !(continues && self.history.read_untracked().is_typing_in(&typed_in)) {
            self.record(before, Some(typed_in));
        }
    }

    pub fn can_undo(self) -> bool {
        self.history.read().can_undo()
    }

    pub fn can_redo(self) -> bool {
        self.history.read().can_redo()
    }

    pub fn undo(self) {
        self.travel(History::undo);
    }

    pub fn redo(self) {
        self.travel(History::redo);
    }

    /// Takes back the last step as if it had never been made.
    pub fn retract(self) {
        self.travel(|history, _| history.retract());
    }

    /// Opens another review, as one step that can be undone.
    pub fn replace(self, review: Review, origin: Origin) {
        let before = self.start(Document::new(review, origin));
        if before.document.origin.is_some() {
            self.record(before, None);
        }
    }

    /// Opens another review, with nothing to undo.
    pub fn load(self, review: Review, origin: Origin) {
        self.start(Document::new(review, origin));
        self.history.set(History::default());
    }

    /// Empties the page while a review is on its way. The key stays [`State::key`] until some review comes.
    pub fn clear(self) -> ReviewKey {
        self.start(Document::awaited(self.options().format_hint()));
        self.history.set(History::default());
        untrack(|| self.key())
    }

    fn record(self, before: Snapshot, typing: Option<TextId>) {
        let bytes = before.document.review.versions.iter().map(Version::bytes).sum();
        self.history.write().record(before, bytes, typing);
    }

    fn snapshot(self) -> Snapshot {
        Snapshot { document: self.document.get_untracked(), selection: self.selection.get_untracked() }
    }

    fn travel(self, step: fn(&mut History<Snapshot>, Snapshot) -> Option<Snapshot>) {
        let reached = step(&mut self.history.write(), self.snapshot());
        if let Some(reached) = reached {
            self.swap(reached);
        }
    }

    fn start(self, document: Document) -> Snapshot {
        self.swap(Snapshot { selection: Selection::newest(&document.review), document })
    }

    /// Gives the state from before the change, unless nothing changed.
    fn apply(self, change: impl FnOnce(&mut Review)) -> Option<Snapshot> {
        let Snapshot { document, selection } = self.snapshot();
        let mut review = Review::clone(&document.review);
        change(&mut review);
        // Nearly every edit is to the newest version, and looking there first spares comparing a long history.
        (review.versions.last() != document.review.versions.last() || review != *document.review).then(|| {
            let selection = selection.after_edit(&document.review, &review);
            self.swap(Snapshot { document: Document { review: Arc::new(review), ..document }, selection })
        })
    }

    /// Every change goes through here. Gives the state from before it.
    fn swap(self, Snapshot { document, selection }: Snapshot) -> Snapshot {
        let key = document.key;
        let before = Snapshot {
            document: mem::replace(&mut *self.document.write(), document),
            selection: self.selection.get_untracked(),
        };
        let is_other_review = key != before.document.key;
        if is_other_review {
            self.analysis.set(None);
        }
        if selection != before.selection {
            self.selection.set(selection);
        }
        self.picked_pair.maybe_update(|pair| pair.take().is_some());
        // A notice's Undo would now undo something else.
        self.notice.maybe_update(|notice| notice.take_if(|it| is_other_review || !it.outlasts_edits).is_some());
        *self.revision.write() += 1;
        before
    }
}
