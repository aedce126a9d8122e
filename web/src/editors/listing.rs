//! A read-only embed's text, with its marked lines. It saves the download of the editor.

use leptos::prelude::*;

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
        let line = |(number, text): (u32, &str)| {
            let mark = marks.iter().find(|it| it.at.line == number);
            let (class, title) = mark.map(|it| (format!("marked-{}", it.tone), it.message.clone())).unzip();
            view! { <div class=class title=title data-line=number>{text.to_owned()}</div> }
        };
        let text = text_of(&review, selection.active_version(), selection.file.as_deref()).unwrap_or_default();
        (1..).zip(text.lines()).map(line).collect_view()
    };
    view! { <div class="listing" role="group" tabindex="0" aria-label="Schema">{lines}</div> }
}
