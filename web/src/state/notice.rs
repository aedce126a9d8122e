use std::sync::Arc;

use leptos::prelude::*;
use skew_model::Tone;

use super::State;

/// A line about what just happened, and perhaps a way to have it otherwise.
#[derive(Clone)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
    pub action: Option<(String, Arc<dyn Fn() + Send + Sync>)>,
}

impl State {
    pub fn tell(self, tone: Tone, text: impl Into<String>) {
        self.notice.set(Some(Notice { tone, text: text.into(), action: None }));
    }

    /// Adds a button to the notice on screen.
    pub fn offer(self, label: impl Into<String>, action: impl Fn() + Send + Sync + 'static) {
        if let Some(notice) = self.notice.write().as_mut() {
            notice.action = Some((label.into(), Arc::new(action)));
        }
    }

    /// Says what the last edit did, and offers to undo it.
    pub fn confirm(self, text: impl Into<String>) {
        self.tell(Tone::Good, text);
        self.offer("Undo", move || self.undo());
    }
}
