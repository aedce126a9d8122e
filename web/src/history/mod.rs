//! The history as a picture of the mode: the versions in a row, with arrows for who must read whose data.

mod arrows;
mod overview;

use leptos::{html, prelude::*};
use skew_model::{Order, Problem, Tone, Transition};
use skew_page_logic::{
    checks::Direction,
    geometry::{self, Geometry, Slot},
};

use self::arrows::Arrows;
use crate::{
    state::use_state,
    ui::{Look, Veil, aria, use_width},
    versions,
};

#[component]
pub fn History() -> impl IntoView {
    let state = use_state();
    let element = NodeRef::<html::Div>::new();
    let width = use_width(element);
    let labels = Memo::new(move |_| state.labels());
    let geometry = Memo::new(move |_| Geometry::new(&labels.read(), state.selected(), width.get().unwrap_or(i32::MAX)));
    let is_folded = move || labels.read().len() > geometry::USUALLY_SHOWN;
    let is_long = move || labels.read().len() > geometry::MOST_SHOWN;
    view! {
        <div class="history" class:folded=is_folded style:flex-basis=move || format!("{}px", Geometry::least_width(&labels.read()))>
            <div node_ref=element>
                <Veil current=Signal::derive(move || state.is_current())>
                    <Arrows direction=Direction::NewReadsOld geometry />
                    <Versions geometry />
                    <Arrows direction=Direction::OldReadsNew geometry />
                    <Show when=is_long><overview::Overview /></Show>
                </Veil>
            </div>
        </div>
    }
}

#[component]
fn Versions(geometry: Memo<Geometry>) -> impl IntoView {
    let state = use_state();
    let keys = move |event: web_sys::KeyboardEvent| {
        let (at, last) = (state.selection().active_version(), state.labels().len() - 1);
        state.select(match event.key().as_str() {
            "ArrowLeft" => at.saturating_sub(1),
            "ArrowRight" => last.min(at + 1),
            "Home" => 0,
            "End" => last,
            _ => return,
        });
        event.prevent_default();
        state.reveal(".version[aria-pressed=true]", true);
    };
    view! {
        <div class="version-row">
            <div class="version-list" role="toolbar" aria-label="Versions" on:keydown=keys>
                <For each=move || geometry.get().slots key=Clone::clone let:place><Stop place /></For>
            </div>
            <Show when=move || !state.is_readonly()>
                <button type="button" class="add-version" title="Add a copy of the newest version" on:click=move |_| versions::add(state)>
                    "+ Version"
                </button>
            </Show>
        </div>
    }
}

/// A version, or several that are folded into one, with the transition that leads to it.
#[component]
fn Stop(place: Slot) -> impl IntoView {
    let state = use_state();
    let Slot { versions, nearest: index, is_folded, gap, width, .. } = place;
    let is_active = move || !is_folded && state.selection().active_version() == index;
    let is_shown = move || !is_folded && (state.selected() == index || state.compared() == Some(index));
    let is_deleted = move || !is_folded && state.with(|it| it.versions.get(index).is_some_and(|it| it.deleted));
    let has_error = move || {
        let is_own_error = |it: &Problem| it.is_error() && it.version == Some(index);
        !is_folded && !state.is_empty(index) && state.report().is_some_and(|it| it.problems.iter().any(is_own_error))
    };
    let (first, last) = (versions.start, versions.end - 1);
    let label = move || match is_folded {
        true if first < last || state.label(index).len() > 4 => format!("+{}", last - first + 1),
        _ => state.label(index),
    };
    let name = move || match is_folded {
        true if first < last => format!("{} versions: {} to {}", label(), state.name(first), state.name(last)),
        _ if is_deleted() => format!("{} (soft-deleted)", state.name(index)),
        _ if has_error() => format!("{} (has an error)", state.name(index)),
        _ => state.name(index),
    };
    let transition = Memo::new(move |_| {
        state.report().filter(|_| gap == geometry::GAP)?.transitions.iter().find(|it| it.to == index).cloned()
    });
    view! {
        <span class="transition" style:width=format!("{gap}px")>
            {move || transition.get().map(|transition| view! { <TransitionLabel transition /> })}
        </span>
        <button
            type="button"
            class="version"
            class:folded=is_folded
            class:shown=is_shown
            class:deleted=is_deleted
            class:bad=has_error
            style:width=format!("{width}px")
            title=name
            aria-label=name
            aria-pressed=move || aria(is_active())
            tabindex=move || if is_active() { 0 } else { -1 }
            on:click=move |_| state.select(index)
        >
            {label}
        </button>
    }
}

#[component]
fn TransitionLabel(transition: Transition) -> impl IntoView {
    let Transition { accepted, order, .. } = transition;
    let look = transition_look(&transition);
    // A rejected change that is safe to deploy in any order must not read as a green light.
    let words = if accepted == Some(false) { "rejected" } else { order.label() };
    let meaning = describe(&transition);
    accepted
        .map(|_| view! { <span class=look.class role="img" title=meaning.clone() aria-label=meaning>{words}</span> })
}

fn transition_look(transition: &Transition) -> Look {
    match (transition.accepted, transition.order) {
        (Some(true), Order::None) => Look::of_tone(Tone::Bad),
        (Some(true), Order::ConsumersFirst | Order::ProducersFirst | Order::Unknown) => Look::of_tone(Tone::Warning),
        (accepted, _) => Look::of_verdict(accepted),
    }
}

fn describe(transition: &Transition) -> String {
    let verdict = transition.accepted.map_or("No answer", |accepted| if accepted { "Accepted" } else { "Rejected" });
    format!("{verdict}, {}", transition.order.label())
}
