//! Expand and contract, offered for a change that can't be rolled out in one step.

use std::sync::Arc;

use leptos::{either::Either, prelude::*};
use skew_model::{Migration, Order, Version, protocol::Request, text};

use crate::{
    review::{Sentences, use_plan},
    state::use_state,
    ui::{Disclosure, Prose, Snippet},
};

#[component]
pub fn MigrationOffer() -> impl IntoView {
    let (state, plan) = (use_state(), use_plan());
    let has_no_order =
        move || state.report().is_some_and(|it| it.transitions.last().is_some_and(|it| it.order == Order::None));
    let may_help = move || has_no_order() || plan.get().is_some_and(|it| !it.blockers.is_empty());
    let query = state.query::<Migration>(move || may_help().then_some(Request::Migration));
    let is_current = Signal::derive(move || query.is_current());
    move || query.get().map(|migration| view! { <Routes migration is_current /> })
}

#[component]
fn Routes(migration: Arc<Migration>, is_current: Signal<bool>) -> impl IntoView {
    let sentences = migration.new_topic.clone();
    let new_topic = (!sentences.is_empty()).then(|| {
        let steps = view! { <ol><Sentences sentences /></ol> };
        match migration.versions.is_empty() {
            true => Either::Left(steps),
            false => Either::Right(view! { <Disclosure summary="The route through a new topic">{steps}</Disclosure> }),
        }
    });
    let summary = migration.summary.clone();
    let in_place = (!migration.versions.is_empty()).then(|| view! { <InPlace migration is_current /> });
    view! { <section class="migration stack" aria-label="Migration"><Prose text=summary /> {in_place} {new_topic}</section> }
}

#[component]
fn InPlace(migration: Arc<Migration>, is_current: Signal<bool>) -> impl IntoView {
    let state = use_state();
    let added: Vec<Version> = migration.versions.iter().filter(|it| !it.deleted).cloned().collect();
    let names = text::list(added.iter().filter_map(|it| it.name.as_ref()));
    let replaced = state.peek(|review| review.versions.get(migration.replaces).cloned()).unwrap_or_default();
    let previews = added.into_iter().map(|Version { name, text, files, .. }| {
        let name = name.unwrap_or_default();
        let edited: Vec<_> = files.into_iter().filter(|(file, text)| replaced.files.get(file) != Some(text)).collect();
        let file = |(file, text): (String, String)| view! { <p class="fine">{file.clone()}</p><Snippet label=file text tall=true /> };
        view! {
            <Disclosure summary=format!("Show {name}")>
                <Snippet label=name text tall=true /> {edited.into_iter().map(file).collect_view()}
            </Disclosure>
        }
    });
    let (previews, sentences, label) = (previews.collect_view(), migration.steps.clone(), format!("Insert {names}"));
    let insert = move |_| {
        state.edit(|review| migration.apply(review));
        state.confirm(format!("Inserted {names}."));
    };
    let insert = (!state.is_readonly()).then(|| {
        view! { <div class="buttons"><button type="button" class="button primary" disabled=move || !is_current.get() on:click=insert>{label}</button></div> }
    });
    view! { {insert} <ol><Sentences sentences /></ol> {previews} }
}
