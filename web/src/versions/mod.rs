//! The card with the versions and the editor.

mod editor;
mod extras;
mod listing;
mod marks;
mod tabs;
mod tools;

pub use extras::take_missing;
use leptos::prelude::*;
pub use tools::{append, tools};

use crate::{
    panels,
    state::State,
    ui::{all, button, checkbox, div, fading, live, select, when},
};

/// With more versions than this, some tabs have scrolled out of sight.
const TABS_IN_SIGHT: usize = 5;

pub fn card(state: State) -> AnyView {
    let editable = !state.options.readonly;
    let (tools_open, diff) = (RwSignal::new(false), RwSignal::new(true));
    let actions = move || {
        let name = state.name(state.version.get());
        let add = button("+ Version", move || tools::add(state)).hint("Add a copy of the newest version");
        let more = button("⋯", move || tools_open.set(!tools_open.get()));
        all![add, more.named(format!("Rename, move or remove {name}")).expanded(tools_open.get())]
    };
    let content = all![
        div(
            "version-bar",
            all![fading(move || state.is_current(), tabs::strip(state)), editable.then(|| live(actions))]
        ),
        when(move || tools_open.get(), move || panels::at_once(move |it| (it.version_tools)(state))),
        live(move || extras::files(state)),
        // No editor while a review is on its way, which would replace whatever was typed.
        when(
            move || !state.arriving.get(),
            move || if editable { editor::editor(state, diff) } else { listing::listing(state) }
        ),
        live(move || extras::problems(state)),
        panels::later(state, |it| it.version_extras),
        editable.then(|| div("editor-foot", live(move || foot(state, diff)))),
    ];
    view! { <section class="card versions" aria-label="Versions">{content}</section> }.into_any()
}

pub fn extras(state: State) -> AnyView {
    let one_line = (!state.options.readonly).then(|| extras::one_line(state));
    all![one_line, live(move || extras::roots(state)), extras::inferred(state)]
}

fn foot(state: State, diff: RwSignal<bool>) -> AnyView {
    let names = state.names();
    let previous = editor::previous(state).map(|index| format!("Changes from {}", state.name(index)));
    all![
        button("Undo", move || state.undo()).class("link quiet").disabled(!state.can_undo()),
        button("Redo", move || state.redo()).class("link quiet").disabled(!state.can_redo()),
        (names.len() > TABS_IN_SIGHT)
            .then(|| select("Go to", names, state.version.get(), move |index| state.select(index))),
        previous.map(|label| checkbox(&label, diff.get(), move |on| diff.set(on))),
    ]
}
