//! The design review: services, who breaks, the rollout, a migration, the choice of mode, and the record.

mod advice;
mod plan;
mod record;
mod services;

pub use advice::WhichMode;
use leptos::prelude::*;
pub use plan::RolloutPlan;
pub use record::{Printout, RecordDialog};
pub use services::Services;
use skew_model::{Plan, Review, protocol::Request};

use crate::{
    options::Panel,
    state::{Query, use_state},
};

/// What the review's views share.
#[derive(Clone, Copy)]
struct Shared {
    plan: Query<Plan>,
    /// The decision record as HTML, while its dialog is open.
    record: RwSignal<Option<String>>,
}

/// Call it once for each playground.
pub fn provide() {
    let state = use_state();
    let plan = state.query(move || (state.shows(Panel::Plan) || state.shows(Panel::Services)).then_some(Request::Plan));
    provide_context(Shared { plan, record: RwSignal::default() });
}

fn use_plan() -> Query<Plan> {
    expect_context::<Shared>().plan
}

/// How many steps the plan has, if there is one.
pub fn plan_steps() -> Signal<Option<usize>> {
    let plan = use_plan();
    Signal::derive(move || plan.get().filter(|it| it.feasible).map(|it| it.steps.len()))
}

fn newest_name(review: &Review) -> String {
    review.versions.iter().rposition(|it| !it.deleted).map(|it| review.name_of(it)).unwrap_or_default()
}

fn unless_empty(text: String) -> Option<String> {
    Some(text).filter(|it| !it.is_empty())
}

/// The items of a list.
#[component]
fn Sentences(sentences: Vec<String>) -> impl IntoView {
    sentences.into_iter().map(|text| view! { <li><crate::ui::Sentence text /></li> }).collect_view()
}
