//! The compatibility modes: a button for each, and what the chosen one means.

use leptos::prelude::*;
use skew_model::Mode;

use crate::{
    review::WhichMode,
    state::use_state,
    ui::{Look, Veil, aria},
};

/// A mode stands beside its transitive form.
const GROUPS: [&[Mode]; 4] = [
    &[Mode::Backward, Mode::BackwardTransitive],
    &[Mode::Forward, Mode::ForwardTransitive],
    &[Mode::Full, Mode::FullTransitive],
    &[Mode::None],
];

#[component]
pub fn ModeButtons() -> impl IntoView {
    let state = use_state();
    let chosen = state.memo(|review| review.mode);
    let group = |modes: &[Mode]| {
        view! { <div class="segments">{modes.iter().map(|&mode| view! { <ModeButton mode /> }).collect_view()}</div> }
    };
    view! {
        <div class="modes">
            <Veil current=Signal::derive(move || state.is_current())>
                <div class="mode-list" role="group" aria-label="Mode">
                    {GROUPS.map(group)}
                    {move || Some(chosen.get()).filter(|it| !Mode::SEVEN.contains(it)).map(|it| group(&[it]))}
                </div>
            </Veil>
            <Show when=move || !state.is_embed()><WhichMode /></Show>
        </div>
    }
}

/// Shows the mode's answer on the change under review. Older transitions are in the history.
#[component]
fn ModeButton(mode: Mode) -> impl IntoView {
    let state = use_state();
    let accepts = Memo::new(move |last: Option<&Option<bool>>| {
        let is_awaiting_text = state.is_empty(state.with(|review| review.versions.len() - 1));
        let report = state.report().filter(|_| !is_awaiting_text)?;
        let answer = match report.transitions.last() {
            Some(newest) if mode == report.mode => newest.accepted,
            newest => *newest.map_or(&report.modes, |it| &it.modes).get(&mode)?,
        };
        // In a long history a transitive mode's answer follows a moment later, and would flicker at each key.
        answer.or(last.copied().flatten().filter(|_| report.pending > 0))
    });
    let is_stale = move || state.report().is_some_and(|it| it.pending > 0 && mode.is_transitive() && mode != it.mode);
    let look = move || Look::of_verdict(accepts.get());
    let name = move || {
        format!("{mode} {}", accepts.get().map_or("has no answer", |it| if it { "accepts" } else { "rejects" }))
    };
    view! {
        <button
            type="button"
            class="mode"
            title=mode.meaning()
            aria-label=name
            aria-pressed=move || aria(state.with(|review| review.mode == mode))
            on:click=move |_| state.edit(|review| review.mode = mode)
        >
            <span class=move || format!("sign {}", look().class) aria-busy=move || is_stale().then_some("true")>{move || look().glyph}</span>
            {if mode.is_transitive() { "_TRANSITIVE" } else { mode.name() }}
        </button>
    }
}

#[component]
pub fn ModeDefinition() -> impl IntoView {
    let mode = use_state().memo(|review| review.mode);
    view! {
        <p class="definition">
            <strong>{move || mode.get().name()}</strong>
            {move || mode.get().meaning().trim_start_matches(mode.get().name())} " "
            <span class="muted">{move || mode.get().blind_spot()}</span>
        </p>
    }
}
