//! The link, the file, the embed code and the decision record.

mod embed;

use leptos::prelude::*;
use skew_model::protocol::Request;

use crate::{
    host::flag_receiver,
    review::RecordDialog,
    state::{State, use_state},
    ui::{Dialog, Menu, Prose, Snippet},
};

/// Discord cuts a message here, and Slack at twice this.
const CHAT_CHARACTERS: usize = 2000;

pub fn download(state: State) {
    let subject = state.peek(|review| review.subject.clone()).unwrap_or_else(|| "review".into());
    state.browser().download(&format!("{subject}.skew.json"), &state.review_json());
}

/// Puts `text` on the clipboard, and says in `status` how that went.
pub fn copy(state: State, what: &'static str, text: &str, status: RwSignal<String>) {
    let done = flag_receiver(move |copied| {
        status.try_set(match copied {
            true => format!("{what} copied."),
            false => "The browser would not copy it. Select it, and copy it yourself.".into(),
        });
    });
    state.browser().copy(text, done);
}

#[component]
pub fn ShareMenu() -> impl IntoView {
    let state = use_state();
    let [linking, embedding, recording] = [(); 3].map(|()| RwSignal::new(false));
    view! {
        <Menu label="Share" class="button opens-menu">
            <button type="button" class="item" on:click=move |_| linking.set(true)>"Copy a link"</button>
            <button type="button" class="item" on:click=move |_| download(state)>"Download as a file"</button>
            <button type="button" class="item" on:click=move |_| recording.set(true)>"Write a decision record"</button>
            <button type="button" class="item" on:click=move |_| embedding.set(true)>"Embed it in a page"</button>
        </Menu>
        <Dialog title="Share a link" open=linking><Link /></Dialog>
        <Dialog title="Embed it in a page" open=embedding><embed::EmbedCode /></Dialog>
        <RecordDialog open=recording />
    }
}

#[component]
fn Link() -> impl IntoView {
    let state = use_state();
    let status = RwSignal::new(String::from("Making the link…"));
    let payload = LocalResource::new(move || state.ask::<String>(Request::Link));
    let link = Signal::derive(move || {
        payload.get().and_then(Result::ok).map(|it| state.options().link(&it)).unwrap_or_default()
    });
    let copy_link = move || copy(state, "Link", &link.get_untracked(), status);
    Effect::new(move || match payload.get() {
        Some(Ok(_)) => copy_link(),
        Some(Err(why)) => status.set(format!("Skew couldn't make a link. {why}")),
        None => {}
    });
    let warning = Signal::derive(move || match link.read().len() {
        ..=CHAT_CHARACTERS => String::new(),
        length => format!("This link has {length} characters, and chat tools may cut it off. Send the file instead."),
    });
    view! {
        <p class="strong" role="status">{status}</p>
        <p class="muted">"The link holds the whole review, so nothing is uploaded. Whoever has it can read the schemas."</p>
        <Show when=move || !link.read().is_empty()>
            <Snippet label="Link" text=link />
            <Prose class="aside" text=warning />
            <div class="buttons">
                <button type="button" class="button" on:click=move |_| copy_link()>"Copy link"</button>
                <button type="button" class="button" on:click=move |_| download(state)>"Download as a file"</button>
            </div>
        </Show>
    }
}
