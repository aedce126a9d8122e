//! The design review: services, who breaks, the rollout, a migration, the choice of mode, and the record.

mod advice;
mod migration;
mod record;
mod rollout;
mod service;
mod services;
mod timeline;

use leptos::prelude::*;
use skew_model::{Plan, Tone, protocol::Request};

use crate::{
    legacy::{item, sentence, text_field},
    state::{Query, State, use_state},
    ui::{Dialog, Prose},
};

/// What the review's panels share.
#[derive(Clone, Copy)]
struct Shared {
    plan: Query<Plan>,
    exporting: RwSignal<bool>,
    /// The decision record as HTML, while it is open.
    record: RwSignal<String>,
}

#[component]
pub fn Services() -> impl IntoView {
    services::services(use_state())
}

#[component]
pub fn RolloutPlan() -> impl IntoView {
    let state = use_state();
    let advice = Signal::derive(move || {
        state.transition().map(|it| format!("{} {}", it.advice, it.rollback)).unwrap_or_default()
    });
    (view! { <Prose text=advice /> }, rollout::rollout(state), migration::migration(state))
}

#[component]
pub fn WhichMode() -> impl IntoView {
    let (state, open) = (use_state(), RwSignal::new(false));
    view! {
        <button type="button" class="link" on:click=move |_| open.set(true)>"Which mode?"</button>
        <Dialog title="Which mode?" open wide=true>{advice::advising(state, open)}</Dialog>
    }
}

#[component]
pub fn RecordDialog(open: RwSignal<bool>) -> impl IntoView {
    let state = use_state();
    view! { <Dialog title="Decision record" open wide=true>{record::exporting(state, open)}</Dialog> }
}

#[component]
pub fn Printout() -> impl IntoView {
    record::printout(use_state())
}

pub fn plan_steps() -> Signal<Option<usize>> {
    let plan = shared().plan;
    Signal::derive(move || plan.get().map(|it| it.steps.len()))
}

pub fn provide() {
    let state = use_state();
    let plan = state.query(move || has_services(state).then_some(Request::Plan));
    provide_context(Shared { plan, exporting: RwSignal::new(false), record: RwSignal::default() });
}

fn shared() -> Shared {
    expect_context()
}

fn has_services(state: State) -> bool {
    state.with(|review| !review.services.is_empty())
}

fn newest(state: State) -> String {
    state
        .with(|review| review.versions.iter().rposition(|it| !it.deleted).map(|it| review.name_of(it)))
        .unwrap_or_default()
}

fn numbered(class: &'static str, items: Vec<AnyView>) -> AnyView {
    view! { <ol class=class>{items.into_any()}</ol> }.into_any()
}

fn items(sentences: &[String]) -> Vec<AnyView> {
    sentences.iter().map(|it| item("", sentence(it))).collect()
}

/// A number of days that may be left empty.
fn days_field(state: State, label: &str, days: Option<u32>, set: impl Fn(Option<u32>) + 'static) -> AnyView {
    text_field(label, days.map(|it| it.to_string()).unwrap_or_default(), move |typed| match typed.parse() {
        Ok(days) => set(Some(days)),
        Err(_) if typed.is_empty() => set(None),
        Err(_) => {
            state.tell(Tone::Warning, format!("“{typed}” was not saved: give a whole number of days, such as 30."))
        }
    })
}

fn unless_empty(text: String) -> Option<String> {
    Some(text).filter(|it| !it.is_empty())
}
