//! A read-only embed's text, with its marked lines. It saves the download of the editor.

use leptos::prelude::*;

use super::{editor::text_of, marks::marks};
use crate::{
    state::State,
    ui::{effect, live, scroller},
};

pub fn listing(state: State) -> AnyView {
    effect(move || {
        if let Some(at) = state.destination.get() {
            state.reveal(&format!(".listing [data-line=\"{}\"]", at.line), false);
        }
    });
    let lines = live(move || {
        let marks = marks(state);
        let line = |(number, text): (u32, &str)| {
            let mark = marks.iter().find(|it| it.at.line == number);
            let class = mark.map(|it| format!("marked-{}", it.tone));
            let (title, text) = (mark.map(|it| it.message.clone()), text.to_owned());
            view! { <div class=class title=title data-line=number.to_string()>{text}</div> }.into_any()
        };
        let (version, file) = (state.version.get(), state.file.get());
        state.with(|it| Some((1..).zip(text_of(it, version, file.as_deref())?.lines()).map(line).collect::<Vec<_>>()))
    });
    scroller("listing", "Schema", lines)
}
