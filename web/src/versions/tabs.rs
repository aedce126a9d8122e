//! The row of versions, with each transition's verdict and order between them.

use leptos::{html, prelude::*};
use skew_model::{Order, Report, Transition};

use crate::{
    state::State,
    ui::{all, button, effect, live, sign, verdict_look},
};

const CHOSEN: &str = "[aria-pressed=true]";
/// With more versions than this, only the chosen one's transition is spelled out.
const ROOMY: usize = 4;

pub fn strip(state: State) -> AnyView {
    let strip = NodeRef::<html::Div>::new();
    effect(move || {
        state.version.track();
        state.report();
        if let Some(strip) = strip.get() {
            state.browser().centre(&strip, CHOSEN);
        }
    });
    let tabs = live(move || {
        let (report, count) = (state.report(), state.with(|review| review.versions.len()));
        (0..count).map(|index| tab(state, report.as_deref(), index, count <= ROOMY)).collect::<Vec<_>>()
    });
    let arrows = move |event: web_sys::KeyboardEvent| {
        let (at, last) = (state.version.get_untracked(), state.peek(|review| review.versions.len() - 1));
        state.select(match event.key().as_str() {
            "ArrowLeft" => at.saturating_sub(1),
            "ArrowRight" => last.min(at + 1),
            "Home" => 0,
            "End" => last,
            _ => return,
        });
        event.prevent_default();
        state.reveal(".tabs [aria-pressed=true]", true);
    };
    view! { <div node_ref=strip class="tabs" role="toolbar" aria-label="Versions" on:keydown=arrows>{tabs}</div> }
        .into_any()
}

fn tab(state: State, report: Option<&Report>, index: usize, roomy: bool) -> AnyView {
    let chosen = state.version.get() == index;
    let deleted = state.with(|review| review.versions[index].deleted);
    let broken = report.is_some_and(|it| it.problems.iter().any(|it| it.is_error() && it.version == Some(index)));
    let transition = report.and_then(|it| it.transitions.iter().find(|it| it.to == index));
    let label = all![
        state.name(index),
        deleted.then(|| sign("", "", " (soft-deleted)")),
        (broken && !state.is_blank()).then(|| sign("bad", " !", " (has an error)")),
    ];
    let class = if deleted { "button tab deleted" } else { "button tab" };
    all![
        transition.map(|it| step(it, roomy || chosen)),
        button(label, move || state.select(index)).class(class).pressed(chosen).skipped(!chosen),
    ]
}

fn step(transition: &Transition, spelled: bool) -> AnyView {
    let (tone, glyph) = verdict_look(transition.accepted);
    let unsafe_order = matches!(transition.order, Order::None | Order::Unknown);
    let (tone, glyph) = if tone == "good" && unsafe_order { ("warning", "✓!") } else { (tone, glyph) };
    let verdict = transition.accepted.map_or("No answer", |accepted| if accepted { "Accepted" } else { "Refused" });
    let meaning = format!("{verdict}, {}", transition.order.label());
    // The sign is the registry's and the words are the wire's, so "✕ any order" would read as its opposite.
    let text = match (spelled, transition.accepted, unsafe_order) {
        (false, ..) => glyph.into(),
        (_, Some(false), false) => format!("{glyph} refused"),
        (_, Some(true), true) => format!("! {}", transition.order.label()),
        _ => format!("{glyph} {}", transition.order.label()),
    };
    view! { <span class=format!("chip {tone}") role="img" title=meaning.clone() aria-label=meaning>{text}</span> }
        .into_any()
}
