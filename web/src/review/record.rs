//! The decision record: Markdown for a pull request, or a page to print.

use leptos::prelude::*;
use skew_model::{Review, protocol::Request};

use super::{Shared, unless_empty};
use crate::{
    share,
    state::use_state,
    ui::{Dialog, TextField, Veil},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Export {
    Copy,
    Download,
    Print,
}

#[component]
pub fn RecordDialog(open: RwSignal<bool>) -> impl IntoView {
    view! { <Dialog title="Decision record" open wide=true><RecordForm /></Dialog> }
}

/// While the record is open, this is all that prints. A dialog itself would print one page of it.
#[component]
pub fn Printout() -> impl IntoView {
    let record = expect_context::<Shared>().record;
    view! { <Show when=move || record.read().is_some()><div class="printout"><Record /></div></Show> }
}

#[component]
fn Record() -> impl IntoView {
    let record = expect_context::<Shared>().record;
    // The engine has escaped every word of the user's.
    view! { <article class="record" inner_html=move || record.get().unwrap_or_default() /> }
}

#[component]
fn RecordForm() -> impl IntoView {
    let (state, shown, status) = (use_state(), expect_context::<Shared>().record, RwSignal::new(String::new()));
    let payload = state.query::<String>(|| Some(Request::Link));
    let record = move |html| {
        state.query::<String>(move || {
            Some(Request::Record { date: today(), link: state.options().link(&payload.get()?), html })
        })
    };
    let (page, markdown) = (record(true), record(false));
    Effect::new(move || shown.set(page.get().map(|it| it.to_string())));
    on_cleanup(move || _ = shown.try_set(None));
    let is_ready = Memo::new(move |_| payload.is_current() && markdown.is_current() && page.is_current());
    // A click that also commits a field waits for the record that holds it.
    let wanted = RwSignal::new(None::<Export>);
    Effect::new(move |_| {
        let (export, text) = wanted.get().filter(|_| is_ready.get()).zip(markdown.get())?;
        wanted.set(None);
        match export {
            Export::Copy => share::copy(state, "Markdown", &text, status),
            Export::Download => state.browser().download("schema-decision.md", &text),
            Export::Print => request_animation_frame(|| _ = window().print()),
        }
        Some(())
    });
    view! {
        <div class="stack record-form">
            <Note label="Owner" get=|it| &it.owner set=|it, text| it.owner = text />
            <Note label="Why this mode" get=|it| &it.reason set=|it, text| it.reason = text />
            <Note label="Decision" get=|it| &it.decision set=|it, text| it.decision = text />
        </div>
        <div class="buttons">
            <button type="button" class="button primary" on:click=move |_| wanted.set(Some(Export::Copy))>"Copy Markdown"</button>
            <button type="button" class="button" on:click=move |_| wanted.set(Some(Export::Download))>"Download Markdown"</button>
            <button type="button" class="button" on:click=move |_| wanted.set(Some(Export::Print))>"Print"</button>
            <button type="button" class="button" on:click=move |_| share::download(state)>"Download the review"</button>
            <span class="muted" role="status">{status}</span>
        </div>
        <Veil current=is_ready><div class="preview" role="group" tabindex="0" aria-label="The record"><Record /></div></Veil>
    }
}

/// A text that the review keeps for its record.
#[component]
fn Note(
    label: &'static str,
    get: fn(&Review) -> &Option<String>,
    set: fn(&mut Review, Option<String>),
) -> impl IntoView {
    let state = use_state();
    let value = state.memo(move |review| get(review).clone().unwrap_or_default());
    view! { <TextField label value on_commit=move |text: String| state.edit(|review| set(review, unless_empty(text))) /> }
}

fn today() -> String {
    let now = js_sys::Date::new_0();
    format!("{}-{:02}-{:02}", now.get_full_year(), now.get_month() + 1, now.get_date())
}
