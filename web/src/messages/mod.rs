//! "Try messages": what the readers get from messages of the user's own.

mod many;
mod one;
mod reading;

use leptos::prelude::*;
use serde_json::Value;
use skew_model::{FormatId, Framing, text::code};

use self::{
    many::ManyMessages,
    one::OneMessage,
    reading::{Reading, keep_read},
};
use crate::{
    host::MessageFile,
    options::Panel,
    state::{Tab, use_state},
    ui::{Prose, Select, Sentence, TextArea},
};

const FRAMINGS: [(Framing, &str); 3] =
    [(Framing::Detect, "Detect"), (Framing::Bare, "None"), (Framing::Confluent, "Confluent")];
const INVITATION: &str = "Paste a real message to see what each reader gets from it. For many messages, paste one on \
    each line, or drop a file here: JSON Lines, hex, base64, `kcat` output or an Avro container file.";

/// What the user has entered. It outlasts a change of tab, but not a change of review.
#[derive(Clone, Copy)]
struct Draft {
    input: RwSignal<String>,
    /// It is read in place of `input`, a part at a time.
    file: RwSignal<Option<MessageFile>, LocalStorage>,
    /// The example that `input` started as. The next example replaces it only if the user has not changed it.
    suggested: RwSignal<String>,
    /// By name, so that it follows a version that moves. `None` is the newest, or for many messages the newest that fits.
    writer: RwSignal<Option<String>>,
    framing: RwSignal<Framing>,
}

pub fn provide_draft() {
    let state = use_state();
    let (input, suggested, writer, framing) = Default::default();
    let draft = Draft { input, file: RwSignal::new_local(None), suggested, writer, framing };
    let key = Memo::new(move |_| state.key());
    let reset = move |_: &_, _: Option<&_>, _| {
        draft.input.set(String::new());
        draft.file.set(None);
        draft.suggested.set(String::new());
        draft.writer.set(None);
        draft.framing.set(Framing::default());
    };
    Effect::watch(move || key.get(), reset, false);
    provide_context(draft);
}

/// Leads from an example message to the tab, and brings the example along as a start.
#[component]
pub fn TryLink(writer: usize, message: Value) -> impl IntoView {
    let (state, draft) = (use_state(), expect_context::<Draft>());
    let open = move |_| {
        if draft.input.read().trim().is_empty() || *draft.input.read() == *draft.suggested.read() {
            let text = serde_json::to_string_pretty(&message).unwrap_or_default();
            draft.input.set(text.clone());
            draft.suggested.set(text);
            draft.writer.set(Some(state.name(writer)));
        }
        draft.file.set(None);
        state.tab.set(Tab::Messages);
        state.reveal(".trial textarea", true);
    };
    view! {
        <button type="button" class="link" hidden=move || !state.shows(Panel::Try) on:click=open>"Try my own message"</button>
    }
}

#[component]
pub fn TryMessages() -> impl IntoView {
    let (state, draft) = (use_state(), expect_context::<Draft>());
    let chosen = state.memo(move |review| draft.writer.read().as_ref().and_then(|it| review.index_of(it)));
    let writer = state.memo(move |review| chosen.get().unwrap_or(review.versions.len() - 1));
    let reading = keep_read(state, draft, chosen);
    let is_one = Memo::new(move |_| *reading.read() == Reading::One);
    let takes_file = move |event: web_sys::Event| draft.file.set(state.browser().file_of(&event).or(draft.file.get()));
    let outcome = move || match reading.get() {
        Reading::Nothing => Some(view! { <Prose class="muted" text=INVITATION /> }.into_any()),
        Reading::One => None,
        Reading::Underway { lines, share } => Some(view! { <many::Progress lines share /> }.into_any()),
        Reading::Many(report) => Some(view! { <ManyMessages report /> }.into_any()),
        Reading::Failed(why) => Some(view! { <Prose class="bad" text=why /> }.into_any()),
    };
    view! {
        <div class="trial" data-takes-messages on:drop=move |event| takes_file(event.into())>
            <div class="stack">
                <Show when=move || draft.file.read().is_none() fallback=ChosenFile>
                    <TextArea label="Messages, as JSON, hex or base64" text=draft.input />
                </Show>
                <div class="buttons">
                    <Choices chosen />
                    <label class="link file-choice">"Read a file…" <input type="file" class="unseen" on:change=takes_file /></label>
                </div>
            </div>
            <div class="stack">{outcome} <Show when=move || is_one.get()><OneMessage writer /></Show></div>
        </div>
    }
}

#[component]
fn ChosenFile() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let name = Signal::derive(move || draft.file.get().map(|it| code(it.name())).unwrap_or_default());
    view! {
        <p>
            "The messages are from " <Sentence text=name /> ". "
            <button type="button" class="link" on:click=move |_| draft.file.set(None)>"Paste messages instead"</button>
        </p>
    }
}

/// Which version wrote the messages, and what comes before each.
#[component]
fn Choices(chosen: Memo<Option<usize>>) -> impl IntoView {
    let (state, draft) = (use_state(), expect_context::<Draft>());
    let versions = Signal::derive(move || {
        let named = state.labels().into_iter().enumerate().map(|(index, label)| (Some(index), label));
        [(None, "The newest".to_owned())].into_iter().chain(named).collect::<Vec<_>>()
    });
    let choose = move |index: Option<usize>| draft.writer.set(index.map(|it| state.name(it)));
    let framings = Signal::stored(FRAMINGS.map(|(framing, name)| (framing, name.to_owned())).to_vec());
    view! {
        <Select<Option<usize>> label="Written with" options=versions value=chosen on_change=choose quiet=true />
        <Show when=move || matches!(state.format(), FormatId::Avro | FormatId::Protobuf)>
            <Select<Framing> label="Header" options=framings value=draft.framing on_change=move |it: Framing| draft.framing.set(it) quiet=true />
        </Show>
    }
}
