//! The tabs for a version's references and imports.

use std::collections::BTreeSet;

use leptos::prelude::*;
use skew_model::text::code;

use super::text_of;
use crate::{state::use_state, ui::aria};

#[component]
pub fn FileTabs() -> impl IntoView {
    let state = use_state();
    // `None` is the main text. The open file has a tab even while it has no text.
    let files = Memo::new(move |_| {
        let (selection, review) = (state.selection(), state.review());
        let versions = selection.old.into_iter().chain([selection.new]).filter_map(|it| review.versions.get(it));
        let names = versions.flat_map(|it| it.files.keys().cloned().map(Some));
        names.chain([None, selection.file]).collect::<BTreeSet<_>>()
    });
    let has_files = move || files.read().len() > 1;
    view! {
        <Show when=has_files>
            <div class="files" role="group" aria-label="Files">
                <For each=move || files.get() key=Clone::clone let:file><FileTab file /></For>
                <RemoveFile />
            </div>
        </Show>
    }
}

#[component]
fn FileTab(
    /// `None` for the main text.
    file: Option<String>,
) -> impl IntoView {
    let state = use_state();
    let (label, file) = (file.clone().unwrap_or_else(|| "Main schema".into()), StoredValue::new(file));
    let is_changed = move || {
        let (review, file) = (state.review(), file.read_value());
        let text = |version| text_of(&review, version, file.as_deref());
        state.compared().is_some_and(|old| text(old) != text(state.selected()))
    };
    view! {
        <button
            type="button"
            class="file"
            aria-pressed=move || aria(state.selection().file == *file.read_value())
            on:click=move |_| state.show_text(state.selection().active_version(), file.get_value())
        >
            {label}
            <Show when=is_changed><span class="changed"><span class="unseen">" (changed)"</span></span></Show>
        </button>
    }
}

#[component]
fn RemoveFile() -> impl IntoView {
    let state = use_state();
    let removable = move || {
        let selection = state.selection();
        let (version, file) = (selection.active_version(), selection.file?);
        let exists = state.with(|review| text_of(review, version, Some(&file)).is_some());
        (exists && !state.is_readonly()).then_some((version, file))
    };
    let remove = move |_| {
        if let Some((index, file)) = removable() {
            state.edit_version(index, |version| _ = version.files.remove(&file));
            state.show_text(index, None);
            state.confirm(format!("Removed {} from {}.", code(file), state.name(index)));
        }
    };
    view! {
        <Show when=move || removable().is_some()>
            <button type="button" class="link" on:click=remove>
                {move || format!("Remove it from {}", state.label(state.selection().active_version()))}
            </button>
        </Show>
    }
}
