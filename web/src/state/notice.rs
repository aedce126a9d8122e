use std::sync::Arc;

use leptos::prelude::*;
use skew_model::Tone;

use super::State;

/// A line about what just happened, and perhaps some ways to respond.
#[derive(Clone)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
    pub actions: Vec<NoticeAction>,
    pub(super) outlasts_edits: bool,
    /// It reports a failure of the engine, so it goes once the engine answers again.
    pub(super) is_about_engine: bool,
}

#[derive(Clone)]
pub struct NoticeAction {
    pub label: String,
    pub run: Arc<dyn Fn() + Send + Sync>,
}

impl Notice {
    pub(super) fn new(tone: Tone, text: impl Into<String>) -> Self {
        Notice { tone, text: text.into(), actions: Vec::new(), outlasts_edits: false, is_about_engine: false }
    }
}

impl State {
    /// Shows a notice until the next edit.
    pub fn tell(self, tone: Tone, text: impl Into<String>) {
        self.notice.set(Some(Notice::new(tone, text)));
    }

    /// Adds a button to the notice on screen.
    pub fn offer(self, label: impl Into<String>, run: impl Fn() + Send + Sync + 'static) {
        if let Some(notice) = self.notice.write().as_mut() {
            notice.actions.push(NoticeAction { label: label.into(), run: Arc::new(run) });
        }
    }

    /// Says what the last edit did, and offers to undo it.
    pub fn confirm(self, text: impl Into<String>) {
        self.tell(Tone::Good, text);
        self.offer("Undo", move || self.undo());
    }

    /// Keeps the notice on screen through edits, as for a question that is still open.
    pub fn keep_notice(self) {
        if let Some(notice) = self.notice.write().as_mut() {
            notice.outlasts_edits = true;
        }
    }
}
