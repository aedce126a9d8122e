//! "Open": paste, choose files, or go back to earlier work.

use leptos::prelude::*;
use skew_model::InputFile;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use super::{
    pasted,
    placing::Placer,
    saving::{Listed, Saving},
};
use crate::{
    host::file_receiver,
    ui::{Dialog, Sentence, TextArea, aria},
};

/// The dialog's state. It stays open, with its text, until what it was given has been used.
#[derive(Clone, Copy, Default)]
pub struct OpenForm {
    pub is_open: RwSignal<bool>,
    pub is_busy: RwSignal<bool>,
    pub error: RwSignal<String>,
    text: RwSignal<String>,
}

impl OpenForm {
    /// While the dialog is open, pasted text goes into its field, wherever the focus is.
    pub fn takes_text(self, files: &[InputFile]) -> bool {
        let text = match files {
            [file] if file.path.is_empty() && self.is_open.get_untracked() => String::from_utf8_lossy(&file.bytes),
            _ => return false,
        };
        self.text.set(text.into());
        true
    }

    pub fn finish(self) {
        self.is_busy.set(false);
        if self.is_open.get_untracked() {
            self.text.set(String::new());
            self.is_open.set(false);
        }
    }
}

#[component]
pub fn OpenDialog(form: OpenForm) -> impl IntoView {
    let placer: Placer = expect_context();
    Effect::new(move || {
        form.text.track();
        form.is_open.track();
        form.error.set(String::new());
    });
    let is_ready = move || !form.is_busy.get() && !form.text.read().trim().is_empty();
    let take = move |_| {
        if is_ready() {
            placer.take(pasted(form.text.get()));
        }
    };
    let choose = move |folder| placer.state.browser().choose_files(folder, file_receiver(move |it| placer.receive(it)));
    view! {
        <Dialog title="Open" open=form.is_open>
            <div class="stack" data-takes-input>
                <TextArea label="Paste a schema, sample events, a registry's answer or export, a review or a link" text=form.text />
                <Show when=move || !form.error.read().is_empty()>
                    <p class="open-error" role="alert"><Sentence text=form.error /></p>
                </Show>
                <div class="buttons">
                    <button type="button" class="button primary" aria-disabled=move || aria(!is_ready()) on:click=take>
                        "Open this text"
                    </button>
                    <button type="button" class="button" on:click=move |_| choose(false)>"Choose files…"</button>
                    <button type="button" class="button" on:click=move |_| choose(true)>"Choose a folder…"</button>
                </div>
                <p class="muted">"You can also drop files or folders anywhere on the page."</p>
            </div>
            {placer.saving.map(|saving| view! { <EarlierReviews saving form /> })}
        </Dialog>
    }
}

#[derive(Clone)]
struct Earlier {
    id: String,
    title: String,
    detail: String,
}

#[component]
fn EarlierReviews(saving: Saving, form: OpenForm) -> impl IntoView {
    // It is read once. A deleted review keeps its row, so that nothing moves under the pointer.
    let listed = LocalResource::new(move || async move {
        let listed =
            JsFuture::from(saving.reviews().list()).await.map(|it| js_sys::Array::from(&it)).unwrap_or_default();
        let earlier = |it: Listed| Earlier { id: it.id(), title: it.title(), detail: it.detail() };
        listed.iter().map(|it| earlier(it.unchecked_into())).collect::<Vec<_>>()
    });
    let reviews = move || listed.get().unwrap_or_default();
    view! {
        <Show when=move || !reviews().is_empty()>
            <h3>"Earlier reviews in this browser"</h3>
            <ul class="plain">
                <For each=reviews key=|review| review.id.clone() let:review><EarlierReview saving form review /></For>
            </ul>
        </Show>
    }
}

#[component]
fn EarlierReview(saving: Saving, form: OpenForm, review: Earlier) -> impl IntoView {
    let (id, is_deleted) = (StoredValue::new(review.id), RwSignal::new(false));
    let reopen = move |_| {
        let id = id.get_value();
        if !is_deleted.get() {
            form.is_open.set(false);
            _ = saving.reviews().open(&id, None);
        }
    };
    let delete_or_undo = move |event: web_sys::MouseEvent| match is_deleted.get() {
        // The second half of a double click.
        _ if event.detail() > 1 => {}
        true => {
            is_deleted.set(false);
            saving.reviews().undo_remove(&id.get_value());
        }
        false => {
            is_deleted.set(true);
            let removal = JsFuture::from(saving.reviews().remove(&id.get_value()));
            leptos::task::spawn_local(async move {
                if removal.await.is_err() {
                    is_deleted.try_set(false);
                    form.error.try_set("The browser would not delete that review.".into());
                }
            });
        }
    };
    view! {
        <li class="saved" class:deleted=is_deleted>
            <button type="button" class="link" aria-disabled=move || aria(is_deleted.get()) on:click=reopen>{review.title}</button>
            <span class="muted" role="status">{move || if is_deleted.get() { "Deleted".into() } else { review.detail.clone() }}</span>
            <button type="button" class="link" class:quiet=move || !is_deleted.get() on:click=delete_or_undo>
                {move || if is_deleted.get() { "Undo" } else { "Delete" }}
            </button>
        </li>
    }
}
