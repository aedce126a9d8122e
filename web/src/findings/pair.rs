//! All that there is to say about one reader on one writer's data.

use leptos::prelude::*;
use skew_model::PairReport;

use super::{ExampleMessage, FindingCard};
use crate::{
    details::use_details,
    messages::TryLink,
    options::Panel,
    state::{Query, use_state},
    ui::{Pager, Prose, ShowMore, Veil},
};

/// The pair that the user picked, with the way back.
#[component]
pub fn PickedPair() -> impl IntoView {
    let state = use_state();
    let swap = move |_| state.pick_pair(state.picked_pair().map(|(reader, writer)| (writer, reader)));
    view! {
        <div class="more-links">
            <button type="button" class="link" on:click=move |_| state.pick_pair(None)>"← Back to the changes"</button>
            <Show when=move || state.picked_pair().is_some_and(|(reader, writer)| reader != writer)>
                <button type="button" class="link" on:click=swap>"⇄ The other way"</button>
            </Show>
        </div>
        <PairFindings pair=use_details().picked_pair />
    }
}

#[component]
pub fn PairFindings(
    /// Nothing shows while it has no reply.
    pair: Query<PairReport>,
) -> impl IntoView {
    let state = use_state();
    let title =
        move || pair.get().map(|it| format!("{} reading {} data", state.name(it.reader), state.name(it.writer)));
    let summary = Signal::derive(move || {
        pair.get().filter(|_| !state.shows(Panel::Plain)).map(|it| it.summary.clone()).unwrap_or_default()
    });
    let (pager, total) = (Pager::new(4), Signal::derive(move || pair.get().map_or(0, |it| it.findings.len())));
    let card = move |index: usize| {
        // A card that is about to go keeps its last finding.
        let first = untrack(|| pair.get()?.findings.get(index).cloned())?;
        let finding = Signal::derive(move || {
            pair.get().and_then(|it| it.findings.get(index).cloned()).unwrap_or_else(|| first.clone())
        });
        Some(view! { <FindingCard finding open={index == 0} /> })
    };
    let example = move || {
        let pair = pair.get()?;
        let witness = pair.example.clone().filter(|_| pair.findings.first().is_none_or(|it| it.witness.is_none()))?;
        let (reader, writer, message) = (pair.reader, pair.writer, witness.written.clone());
        Some(view! { <ExampleMessage witness reader writer /> <TryLink writer message /> })
    };
    view! {
        <Show when=move || pair.get().is_some()>
            <section class="pair card">
                <h2>{title}</h2>
                <Veil current=Signal::derive(move || pair.is_current())>
                    <Prose class="muted" text=summary explain=true />
                    <For each=move || 0..total.get().min(pager.shown()) key=|it| *it children=card />
                    <ShowMore pager total />
                    {example}
                </Veil>
            </section>
        </Show>
    }
}
