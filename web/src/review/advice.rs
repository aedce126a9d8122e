//! Which mode a subject should have, and how to set it.

use std::sync::Arc;

use leptos::prelude::*;
use skew_model::{Advice, Answers, Loophole, ModeName, Tone, protocol::Request};

use super::Sentences;
use crate::{
    state::{Origin, use_state},
    ui::{Checkbox, Dialog, Disclosure, Prose, Sentence, Snippet, Veil},
};

#[component]
pub fn WhichMode() -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <button type="button" class="link" on:click=move |_| open.set(true)>"Which mode?"</button>
        <Dialog title="Which mode?" open><Adviser open /></Dialog>
    }
}

#[component]
fn Adviser(open: RwSignal<bool>) -> impl IntoView {
    let state = use_state();
    let advice = state.query::<Advice>(|| Some(Request::Advice(Answers::default())));
    let has_services = state.memo(|review| !review.services.is_empty());
    view! {
        <div class="advice stack">
            <Show when=move || !has_services.get()>
                <Question label=Answers::OLD_CONSUMERS answer=|it| &mut it.old_consumers />
                <Question label=Answers::OLD_PRODUCERS answer=|it| &mut it.old_producers />
                <Question label=Answers::REPLAY answer=|it| &mut it.replay />
            </Show>
            <Veil current=Signal::derive(move || advice.is_current())>
                {move || advice.get().map(|advice| view! { <Recommendation advice open /> })}
            </Veil>
        </div>
    }
}

/// The review keeps the answer, and the record gives it as the reason for the mode.
#[component]
fn Question(label: &'static str, answer: fn(&mut Answers) -> &mut bool) -> impl IntoView {
    let state = use_state();
    let checked = state.memo(move |review| *answer(&mut { review.deployment }));
    view! { <Checkbox label checked on_change=move |yes: bool| state.edit(|review| *answer(&mut review.deployment) = yes) /> }
}

#[component]
fn Recommendation(advice: Arc<Advice>, open: RwSignal<bool>) -> impl IntoView {
    let (state, Advice { mode, reasons, loopholes, names, caveat }) = (use_state(), Advice::clone(&advice));
    let in_use = state.memo(move |review| review.mode == mode);
    let command = |ModeName { registry, name, request }| {
        let label = format!("Command for {registry}");
        view! { <Disclosure summary=format!("{registry}: {name}")><Snippet label text=request /></Disclosure> }
    };
    view! {
        <p class="recommended">"Skew recommends " <strong>{mode.name()}</strong> "."</p>
        <ul><Sentences sentences=reasons /></ul>
        <Prose class="aside" text=caveat.unwrap_or_default() />
        <div class="buttons">
            <button type="button" class="button primary" disabled=in_use on:click=move |_| state.edit(|review| review.mode = mode)>
                {move || if in_use.get() { format!("{mode} is chosen") } else { format!("Use {mode}") }}
            </button>
        </div>
        <h3>"What a weaker mode lets through"</h3>
        <ul>{loopholes.into_iter().map(|loophole| view! { <LoopholeItem loophole open /> }).collect_view()}</ul>
        <h3>"Its name in each registry, and the command that sets it"</h3>
        {names.into_iter().map(command).collect_view()}
    }
}

#[component]
fn LoopholeItem(loophole: Loophole, open: RwSignal<bool>) -> impl IntoView {
    let (state, Loophole { message, example, .. }) = (use_state(), loophole);
    let note = format!("This example is not your review. {message}");
    let button = example.map(|example| {
        let show = move |_| {
            open.set(false);
            state.replace(*example.clone(), Origin::Example);
            state.tell(Tone::Warning, note.clone());
            state.offer("Back to my review", move || state.undo());
        };
        view! { <button type="button" class="link" on:click=show>"Open the example"</button> }
    });
    view! { <li><Sentence text=message /> " " {button}</li> }
}
