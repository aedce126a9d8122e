//! The design review: services, who breaks, the rollout, a migration, the choice of mode, and the record.

mod advice;
mod breaks;
mod migration;
mod record;
mod rollout;
mod service;
mod services;
mod timeline;

pub use advice::advising;
pub use breaks::{broken_by, who_breaks};
use leptos::prelude::*;
pub use migration::migration;
pub use record::{exporting, printout};
pub use rollout::{has_rollout, rollout};
pub use services::services;
use skew_model::{Plan, Tone, protocol::Request};

use crate::{
    state::{Answer, State},
    ui::{item, sentence, text_field},
};

/// What the review's panels share.
#[derive(Clone, Copy)]
struct Shared {
    plan: Answer<Plan>,
    exporting: RwSignal<bool>,
    /// The decision record as HTML, while it is open.
    record: RwSignal<String>,
}

pub fn provide(state: State) {
    let plan = state.answer(move || has_services(state).then_some(Request::Plan));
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
