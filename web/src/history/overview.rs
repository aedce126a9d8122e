use leptos::prelude::*;
use skew_model::{Transition, text::count};

use super::{describe, transition_look};
use crate::state::use_state;

/// A tick for every transition of a history that is too long to draw. The keyboard has the row of versions instead.
#[component]
pub fn Overview() -> impl IntoView {
    let state = use_state();
    let transitions = Memo::new(move |_| state.report().map(|it| it.transitions.clone()).unwrap_or_default());
    let names = Memo::new(move |_| state.names());
    let ticks = move || {
        let tick = |transition: &Transition| {
            let to = transition.to;
            let title = format!("{}: {}", names.read().get(to).map_or("", String::as_str), describe(transition));
            view! {
                <span
                    class=transition_look(transition).class
                    class:rejected={transition.accepted == Some(false)}
                    aria-current=move || (state.selected() == to).then_some("true")
                    title=title
                    on:click=move |_| state.select(to)
                ></span>
            }
        };
        transitions.read().iter().map(tick).collect_view()
    };
    let summary = move || {
        let rejected = transitions.read().iter().filter(|it| it.accepted == Some(false)).count();
        let versions = count(names.read().len(), "version");
        if rejected == 0 { versions } else { format!("{versions}, {rejected} rejected in this mode") }
    };
    view! { <div class="overview"><div class="ticks" aria-hidden="true">{ticks}</div><span class="fine">{summary}</span></div> }
}
