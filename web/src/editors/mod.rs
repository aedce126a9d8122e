//! Two versions side by side, or one of them where there is no room.

mod bridge;
mod extras;
mod files;
mod heads;
mod listing;
mod marks;
mod problems;
mod version_menu;

pub use bridge::EditorPaste;
use leptos::{html, prelude::*};
use skew_model::Review;

use crate::{
    state::use_state,
    ui::{Axis, Splitter, use_width},
};

/// The least width, in pixels, at which two editors are of use.
const SIDE_BY_SIDE: i32 = 620;

#[component]
pub fn Editors() -> impl IntoView {
    let state = use_state();
    let (element, split) = (NodeRef::<html::Div>::new(), RwSignal::new(50.0));
    let width = use_width(element);
    let is_paired = Memo::new(move |_| {
        !state.is_readonly() && state.compared().is_some() && width.get().is_some_and(|it| it >= SIDE_BY_SIDE)
    });
    // There is no editor while a review is on its way, which would replace whatever was typed.
    let is_editable = move || !state.is_readonly() && !state.is_arriving() && width.get().is_some();
    view! {
        <section class="editors" aria-label="Schemas">
            <div node_ref=element class="editor-panes" style=move || format!("--split: {}%", split.get())>
                <heads::Heads is_paired />
                <files::FileTabs />
                <Show when=move || is_paired.get()>
                    <Splitter label="Resize the editors" axis=Axis::Across percent=split class="between-editors" />
                </Show>
                <Show when=is_editable><bridge::CodeEditors is_paired /></Show>
                <Show when=move || state.is_readonly()><listing::Listing /></Show>
            </div>
            <div class="editor-notes">
                <problems::Problems />
                <extras::Extras />
            </div>
        </section>
    }
}

/// A version's main text, or one of its files.
fn text_of<'a>(review: &'a Review, version: usize, file: Option<&str>) -> Option<&'a str> {
    let version = review.versions.get(version)?;
    file.map_or(Some(&version.text), |name| version.files.get(name)).map(String::as_str)
}
