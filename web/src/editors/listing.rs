//! A read-only embed's text, with its changed and marked lines. It saves the download of the editor.

use leptos::prelude::*;
use skew_page_logic::diff::{Row, rows};

use super::{marks::marks, text_of};
use crate::{
    details::use_details,
    state::{FocusRequest, use_state},
};

#[component]
pub fn Listing() -> impl IntoView {
    let (state, details) = (use_state(), use_details());
    Effect::new(move || {
        if let Some(FocusRequest::At(at)) = state.focus_request.get() {
            state.reveal(&format!(".listing [data-line=\"{}\"]", at.line), false);
        }
    });
    let lines = move || {
        let (selection, review) = (state.selection(), state.review());
        let marks = marks(state, details, selection.active_version());
        let line = |row: Row| {
            let (number, text, change) = match row {
                Row::Kept(number, text) => (Some(number), text, ""),
                Row::Added(number, text) => (Some(number), text, "line-added"),
                Row::Removed(text) => (None, text, "line-removed"),
            };
            let mark = marks.iter().find(|it| Some(it.at.line) == number);
            let class = mark.map_or(change.into(), |it| format!("{change} marked-{}", it.tone));
            view! { <div class=class title=mark.map(|it| it.message.clone()) data-line=number>{text.to_owned()}</div> }
        };
        let text = |version| text_of(&review, version, selection.file.as_deref()).unwrap_or_default();
        let shown = selection.active_version();
        rows(text(selection.old.unwrap_or(shown)), text(shown)).into_iter().map(line).collect_view()
    };
    view! { <div class="listing" role="group" tabindex="0" aria-label="Schema">{lines}</div> }
}
