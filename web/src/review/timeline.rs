//! The plan as a picture: a bar for each service, split where it is deployed.

use leptos::prelude::*;
use skew_model::{Action, Plan, Service, ServiceRole, Step, text::count};

use crate::{
    legacy::{Part, all, div, para, span},
    state::State,
};

/// More bars than this show nothing that the steps do not.
const BARS: usize = 16;
const TICKS: usize = 10;

/// Column 0 is today, and column `n` follows step `n`.
pub fn timeline(state: State, plan: &Plan, steps: &[Step], done: Option<usize>) -> AnyView {
    let services = state.with(|review| review.services.iter().take(BARS).cloned().collect::<Vec<_>>());
    let newest = super::newest(state);
    let bars = services
        .iter()
        .map(|service| all![span("who", service.name.clone()), div("track", bar(service, steps, &newest))]);
    let every = steps.len().div_ceil(TICKS);
    let tick = |column: usize| match column.checked_sub(1).map(|index| &steps[index].what) {
        None => "today".into(),
        Some(_) if !column.is_multiple_of(every) => String::new(),
        Some(what) => what.days.map_or_else(|| column.to_string(), |days| format!("{column} ({})", count(days, "day"))),
    };
    let ticks = (0..=steps.len())
        .map(|column| stretch(if done == Some(column) { "tick now" } else { "tick" }, 1, tick(column)));
    let content = all![bars.collect::<Vec<_>>(), span("who", "step"), div("track", ticks.collect::<Vec<_>>())];
    let hidden = plan.outcomes.len().saturating_sub(BARS);
    all![
        view! { <div class="timeline" role="img" aria-label="The steps above, as a timeline">{content}</div> }
            .into_any(),
        (hidden > 0).then(|| para("fine", format!("{hidden} more services are not drawn."))),
    ]
}

fn bar(service: &Service, steps: &[Step], newest: &str) -> Vec<AnyView> {
    let mut columns = vec![(service.version.as_str(), false)];
    for step in steps {
        let what = &step.what;
        let moves = what.action == Action::Deploy
            && what.service.as_ref() == Some(&service.name)
            && what.role == Some(service.role);
        let version = what.version.as_deref().filter(|_| moves).unwrap_or(columns[columns.len() - 1].0);
        columns.push((version, service.role == ServiceRole::Consumer && step.broken.contains(&service.name)));
    }
    let segment = |same: &[(&str, bool)]| match same[0] {
        (version, true) => stretch("leg broken", same.len(), format!("✕ {version}")),
        (version, false) => stretch(if version == newest { "leg arrived" } else { "leg" }, same.len(), version.into()),
    };
    columns.chunk_by(|one, next| one == next).map(segment).collect()
}

fn stretch(class: &'static str, columns: usize, label: String) -> AnyView {
    view! { <span class=class style=format!("flex-grow: {columns}")>{span("", label.into_part())}</span> }.into_any()
}
