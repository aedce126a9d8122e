//! The Rollout plan tab: the steps, what blocks them, and a migration where one helps.

mod migration;
mod steps;
mod timeline;

use leptos::prelude::*;

use self::{migration::MigrationOffer, steps::Steps};
use super::{Sentences, use_plan};
use crate::{
    options::Panel,
    state::{Tab, use_state},
    ui::{Prose, Veil},
};

#[component]
pub fn RolloutPlan() -> impl IntoView {
    let (state, plan) = (use_state(), use_plan());
    let summary = move || {
        let plan = plan.get()?;
        Some(view! { <Prose class=if plan.feasible { "strong" } else { "bad strong" } text=plan.summary.clone() /> })
    };
    let obstacles = move || {
        let plan = plan.get()?;
        let errors = plan.problems.iter().filter(|it| it.is_error() && !state.is_blank()).map(|it| it.message.clone());
        let sentences: Vec<String> = plan.blockers.iter().cloned().chain(errors).collect();
        (!sentences.is_empty()).then(|| view! { <ul class="blockers"><Sentences sentences /></ul> })
    };
    let steps = Memo::new(move |_| plan.get().map(|it| it.steps.clone()).filter(|it| !it.is_empty()));
    let warnings = move || {
        let plan = plan.get()?;
        let warnings = plan.problems.iter().filter(|it| !it.is_error() && it.version.is_none());
        Some(warnings.map(|it| view! { <Prose class="fine" text=it.message.clone() /> }).collect_view())
    };
    let can_list =
        state.memo(move |review| review.services.is_empty() && state.shows(Panel::Services) && !state.is_readonly());
    view! {
        <div class="rollout">
            <Veil current=Signal::derive(move || plan.is_current())>
                {summary}
                <MigrationOffer />
                {obstacles}
                {move || steps.get().map(|planned| view! { <Steps planned /> })}
                {warnings}
                <Show when=move || can_list.get()>
                    <p><button type="button" class="link" on:click=move |_| state.show_tab(Tab::Services)>"List your services for a plan of their own"</button></p>
                </Show>
            </Veil>
        </div>
    }
}
