//! The bar over the editors: which versions they hold, and the tools.

use leptos::prelude::*;
use skew_model::FormatId;
use skew_page_logic::names::role_of;

use super::version_menu::VersionMenu;
use crate::{
    state::{Side, State, use_state},
    ui::{Select, aria},
};

#[component]
pub fn Heads(
    /// Whether both versions show.
    is_paired: Memo<bool>,
) -> impl IntoView {
    view! {
        <div class="editor-heads" class:paired=is_paired>
            <Show when=move || is_paired.get()>
                <div class="editor-head"><Head side=Some(Side::Old) /></div>
            </Show>
            <div class="editor-head">
                {move || view! { <Head side=is_paired.get().then_some(Side::New) /> }}
                <Tools />
            </div>
        </div>
    }
}

#[component]
fn Head(
    /// `None` for a single editor, which shows either side.
    side: Option<Side>,
) -> impl IntoView {
    let state = use_state();
    let version = Memo::new(move |_| {
        let selection = state.selection();
        side.and_then(|it| selection.version(it)).unwrap_or(selection.active_version())
    });
    let options = Signal::derive(move || {
        let names = state.labels();
        let unfit = side.map(|it| if it == Side::Old { names.len() - 1 } else { 0 });
        names.into_iter().enumerate().filter(|it| Some(it.0) != unfit).collect::<Vec<_>>()
    });
    let choose = move |chosen: usize| match (side, state.compared()) {
        (Some(Side::Old), _) => state.compare(chosen, state.selected().max(chosen + 1)),
        (Some(Side::New), Some(old)) if old < chosen && old + 1 != state.selected() => state.compare(old, chosen),
        _ => state.select(chosen),
    };
    let role = move || state.with(|review| role_of(review, version.get()));
    let label = side.map_or("Version", |it| if it == Side::Old { "Older version" } else { "Newer version" });
    view! {
        <Select label options value=version on_change=choose hide_label=true quiet=true />
        <span class="muted role">{role}</span>
        <Show when=move || !state.is_readonly()><VersionMenu version /></Show>
    }
}

#[component]
fn Tools() -> impl IntoView {
    let state = use_state();
    view! {
        <Show when=move || !state.is_readonly()>
            <div class="editor-tools">
                <HistoryButton label="Undo" class="icon" is_possible=State::can_undo travel=State::undo />
                <HistoryButton label="Redo" class="icon mirrored" is_possible=State::can_redo travel=State::redo />
                <Show when=move || !state.is_embed()><FormatChoice /></Show>
            </div>
        </Show>
    }
}

#[component]
fn HistoryButton(
    label: &'static str,
    class: &'static str,
    is_possible: fn(State) -> bool,
    travel: fn(State),
) -> impl IntoView {
    let state = use_state();
    view! {
        <button
            type="button"
            class=class
            title=label
            aria-label=label
            aria-disabled=move || aria(!is_possible(state))
            on:click=move |_| travel(state)
        >
            <svg viewBox="0 0 16 16" aria-hidden="true"><path d="M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7" /></svg>
        </button>
    }
}

#[component]
fn FormatChoice() -> impl IntoView {
    let state = use_state();
    let value = state.memo(|review| review.format);
    let options = Signal::derive(move || {
        let detected = match value.get() {
            None if !state.is_blank() => format!("{} (detected)", state.format().label()),
            _ => "Detect the format".into(),
        };
        let formats = FormatId::ALL.iter().map(|&it| (Some(it), it.label().to_owned()));
        [(None, detected)].into_iter().chain(formats).collect::<Vec<_>>()
    });
    let choose = move |format: Option<FormatId>| state.edit(|review| review.format = format);
    view! { <Select<Option<FormatId>> label="Format" options value on_change=choose hide_label=true quiet=true /> }
}
