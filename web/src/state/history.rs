//! The one undo history. Typing, pastes, fixes and settings are all steps in it.

use skew_model::{Version, limits};

use super::{Selection, document::Document};

const MOST_STEPS: usize = 200;
/// Each step holds a whole review, so a large review gets fewer steps.
const MOST_BYTES: usize = 2 * limits::REVIEW_BYTES;

pub(super) struct Snapshot {
    pub document: Document,
    pub selection: Selection,
}

/// A version's index, and one of its files or else its main text.
pub(super) type TextId = (usize, Option<String>);

#[derive(Default)]
pub(super) struct History {
    past: Vec<Snapshot>,
    future: Vec<Snapshot>,
    /// The text that the last step typed in, if more typing can join that step.
    typing: Option<TextId>,
}

impl History {
    pub fn record(&mut self, before: Snapshot, typing: Option<TextId>) {
        let bytes: usize = before.document.review.versions.iter().map(Version::bytes).sum();
        let steps = (MOST_BYTES / bytes.max(1)).clamp(2, MOST_STEPS);
        self.past.push(before);
        self.past.drain(..self.past.len().saturating_sub(steps));
        self.future.clear();
        self.typing = typing;
    }

    pub fn is_typing_in(&self, text: &TextId) -> bool {
        self.typing.as_ref() == Some(text)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, now: Snapshot) -> Option<Snapshot> {
        let before = self.retract()?;
        self.future.push(now);
        Some(before)
    }

    /// Takes back the last step, and leaves nothing to redo.
    pub fn retract(&mut self) -> Option<Snapshot> {
        self.typing = None;
        self.past.pop()
    }

    pub fn redo(&mut self, now: Snapshot) -> Option<Snapshot> {
        let after = self.future.pop()?;
        self.past.push(now);
        Some(after)
    }
}
