//! The plan as a picture: a bar for each service, split where it is upgraded.

use leptos::prelude::*;
use skew_model::{Action, Plan, Review, Service, Step, text::count};

use crate::{
    review::{newest_name, use_plan},
    state::use_state,
};

/// More than this shows nothing that the list of steps does not.
const MOST_BARS: usize = 16;
const MOST_STEPS: usize = 40;

#[derive(Clone, PartialEq)]
struct Bar {
    service: String,
    /// Today's version, then the one after each step, and whether the service is broken there.
    columns: Vec<(String, bool)>,
}

#[component]
pub fn Timeline(
    steps: Memo<Vec<Step>>,
    /// How many steps the user has stepped through.
    #[prop(into)]
    done: Signal<usize>,
) -> impl IntoView {
    let (state, plan) = (use_state(), use_plan());
    let bars = state.memo(move |review| plan.get().map(|plan| bars(review, &plan, &steps.read())).unwrap_or_default());
    let newest = state.memo(newest_name);
    let rows = move || {
        let leg = |same: &[(String, bool)]| {
            let (version, is_broken) = same[0].clone();
            let has_arrived = version == newest.get();
            view! {
                <span class="leg" class:broken=is_broken class:arrived=has_arrived style=format!("grid-column: span {}", same.len())>
                    {is_broken.then_some("✕ ")} {version}
                </span>
            }
        };
        let row = |bar: Bar| view! { <span class="who">{bar.service}</span> {bar.columns.chunk_by(PartialEq::eq).map(leg).collect_view()} };
        bars.get().into_iter().take(MOST_BARS).map(row).collect_view()
    };
    let ticks = move || {
        let tick = |(number, step): (usize, &Step)| {
            let label =
                step.what.days.map_or_else(|| number.to_string(), |days| format!("{number} ({})", count(days, "day")));
            view! { <span class="tick" class:now=move || done.get() == number>{label}</span> }
        };
        (1..).zip(steps.read().iter()).map(tick).collect_view()
    };
    let hidden = move || bars.read().len().saturating_sub(MOST_BARS);
    view! {
        <Show when=move || !bars.read().is_empty() && steps.read().len() <= MOST_STEPS>
            <div class="scroller" role="img" tabindex="0" aria-label="The steps, as a timeline">
                <div class="timeline" style=move || format!("--columns: {}", steps.read().len() + 1)>
                    {rows} <span class="who">"step"</span> <span class="tick">"today"</span> {ticks}
                </div>
                <Show when=move || hidden() != 0><p class="fine">{move || format!("Not drawn: {}.", count(hidden(), "more service"))}</p></Show>
            </div>
        </Show>
    }
}

/// One for each name, as a service in both roles moves as one.
fn bars(review: &Review, plan: &Plan, steps: &[Step]) -> Vec<Bar> {
    let mut bars: Vec<Bar> = Vec::new();
    for (service, outcome) in review.services.iter().zip(&plan.outcomes) {
        if outcome.runs >= review.versions.len() || bars.iter().any(|bar| bar.service == service.name) {
            continue;
        }
        let mut version = review.name_of(outcome.runs);
        let mut columns = vec![(version.clone(), plan.already_broken.iter().any(|it| it.service == service.name))];
        for step in steps {
            if let Some(next) = step.what.version.as_ref().filter(|_| moves(review, step, service)) {
                version.clone_from(next);
            }
            columns.push((version.clone(), step.broken.contains(&service.name)));
        }
        bars.push(Bar { service: service.name.clone(), columns });
    }
    bars
}

fn moves(review: &Review, step: &Step, service: &Service) -> bool {
    match step.what.action {
        Action::Register => {
            step.problem.is_none() && service.schema.is_none() && review.index_of(&service.version).is_none()
        }
        _ => step.what.service.as_ref() == Some(&service.name),
    }
}
