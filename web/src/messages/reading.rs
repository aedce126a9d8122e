//! Finds out whether the user gave one message or many, and feeds many to the engine a part at a time.

use std::sync::Arc;

use js_sys::Uint8Array;
use leptos::{prelude::*, task::spawn_local_scoped_with_cancellation};
use skew_model::{BatchReport, Framing, InputFile, limits, protocol::Request};
use wasm_bindgen_futures::JsFuture;

use super::Draft;
use crate::{host::MessageFile, state::State};

/// Small enough that an edit never waits long behind one part.
const PART_BYTES: f64 = 64.0 * 1024.0;

#[derive(Clone, PartialEq)]
pub enum Reading {
    Nothing,
    /// It is the draft's `input`.
    One,
    Underway {
        lines: usize,
        /// From 0 to 1.
        share: f64,
    },
    Many(Arc<BatchReport>),
    Failed(String),
}

struct Run {
    state: State,
    file: MessageFile,
    writer: Option<usize>,
    framing: Framing,
    reading: RwSignal<Reading>,
}

/// Starts again whenever the draft or the review changes.
pub fn keep_read(state: State, draft: Draft, writer: Memo<Option<usize>>) -> RwSignal<Reading> {
    let reading = RwSignal::new(Reading::Nothing);
    let analysed = Memo::new(move |_| state.is_current().then(|| state.revision()));
    Effect::new(move || {
        let typed = || Some(draft.input.get()).filter(|it| !it.trim().is_empty());
        let Some(file) = draft.file.get().or_else(|| Some(state.browser().text_file(&typed()?))) else {
            return reading.set(Reading::Nothing);
        };
        let run = Run { state, file, writer: writer.get(), framing: draft.framing.get(), reading };
        if analysed.get().is_some() {
            untrack(|| spawn_local_scoped_with_cancellation(run.finish(draft)));
        }
    });
    reading
}

impl Run {
    async fn finish(self, draft: Draft) {
        self.reading.set(self.read(draft).await.unwrap_or_else(Reading::Failed));
    }

    async fn read(&self, draft: Draft) -> Result<Reading, String> {
        let start = self.part(0.0, limits::VERSION_BYTES as f64 + 1.0).await?;
        if start.bytes.trim_ascii().is_empty() {
            return Err("That file is empty.".into());
        }
        if self.state.ask(Request::HoldsManyMessages { start: start.clone(), framing: self.framing }).await? {
            return self.feed().await;
        }
        if draft.file.read_untracked().is_some() {
            // A file with one message becomes text, so that it can be edited.
            let as_hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            draft.input.set(as_text(&start.bytes).map_or_else(|| as_hex(&start.bytes), str::to_owned));
            draft.file.set(None);
        }
        Ok(Reading::One)
    }

    async fn feed(&self) -> Result<Reading, String> {
        let (writer, framing, size) = (self.writer, self.framing, self.file.size());
        let mut offset = 0.0;
        while offset < size {
            let chunk = self.part(offset, offset + PART_BYTES).await?;
            let lines =
                self.state.ask(Request::FeedMessages { chunk, offset: offset as usize, writer, framing }).await?;
            offset += PART_BYTES;
            if offset < size {
                self.reading.set(Reading::Underway { lines, share: offset / size });
            }
        }
        Ok(Reading::Many(Arc::new(self.state.ask(Request::FinishMessages).await?)))
    }

    async fn part(&self, from: f64, to: f64) -> Result<InputFile, String> {
        let buffer = JsFuture::from(self.file.slice(from, to).array_buffer()).await;
        let buffer = buffer.map_err(|_| "The browser couldn't read that file. Choose it again.")?;
        Ok(InputFile { path: String::new(), bytes: Uint8Array::new(&buffer).to_vec() })
    }
}

/// `None` for an encoded message, which may happen to be valid UTF-8.
fn as_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| text.chars().all(|it| !it.is_control() || it.is_ascii_whitespace()))
}
