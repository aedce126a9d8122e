//! The one undo history. Typing, pastes, fixes and settings are all steps in it.

use std::collections::VecDeque;

use skew_model::limits;

const MOST_STEPS: usize = 200;
/// Each step holds a whole review, so a large review gets fewer steps.
const MOST_BYTES: usize = 2 * limits::REVIEW_BYTES;

/// A version's index, and one of its files or else its main text.
pub type TextId = (usize, Option<String>);

pub struct History<Snapshot> {
    past: VecDeque<Snapshot>,
    future: Vec<Snapshot>,
    /// The text that the last step typed in, if more typing can join that step.
    typing: Option<TextId>,
}

impl<Snapshot> Default for History<Snapshot> {
    fn default() -> Self {
        History { past: VecDeque::new(), future: Vec::new(), typing: None }
    }
}

impl<Snapshot> History<Snapshot> {
    /// Starts a step. `bytes` is about how much `before` holds.
    pub fn record(&mut self, before: Snapshot, bytes: usize, typing: Option<TextId>) {
        let steps = (MOST_BYTES / bytes.max(1)).clamp(2, MOST_STEPS);
        self.past.push_back(before);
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
        self.past.pop_back()
    }

    pub fn redo(&mut self, now: Snapshot) -> Option<Snapshot> {
        let after = self.future.pop()?;
        self.past.push_back(now);
        Some(after)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_step_drops_what_could_be_redone() {
        let mut history = History::default();
        history.record("first", 1, Some((0, None)));
        assert_eq!(history.undo("second"), Some("first"));
        assert!(history.can_redo() && !history.is_typing_in(&(0, None)));
        history.record("first", 1, None);
        assert_eq!(history.redo("third"), None);
    }

    #[test]
    fn a_large_review_keeps_only_its_latest_steps() {
        let mut history = History::default();
        (0..10).for_each(|step| history.record(step, MOST_BYTES / 3, None));
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| history.retract())), [9, 8, 7]);
    }
}
