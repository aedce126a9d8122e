//! The change list of the version in the editor.

use leptos::prelude::*;
use skew_model::{Change, ChangeClass};

use crate::{
    findings::place,
    meaning,
    state::State,
    ui::{self, Pager, all, chip, div, fading, item, list, live, prose, sentence, when},
};

pub fn card(state: State) -> AnyView {
    let shown = state.shown();
    let previous = move || shown.get()?.previous;
    let pager = Pager::new(6, state.version);
    let title = move || previous().map(|it| format!("What changed from {}", state.name(it)));
    let changes = move || {
        let changes = &shown.get()?.changes;
        if changes.is_empty() {
            return Some(prose("muted", "Nothing that a reader or a writer would notice."));
        }
        let mut worst_first = Vec::new();
        for class in [ChangeClass::Breaking, ChangeClass::Risky, ChangeClass::Safe] {
            worst_first.extend(changes.iter().filter(|it| it.class == class));
        }
        let rows: Vec<_> = worst_first.into_iter().take(pager.shown()).map(|it| change(state, it)).collect();
        Some(all![list("plain spaced", rows), pager.more(changes.len())])
    };
    when(
        move || previous().is_some(),
        move || ui::card("changes", live(title), fading(move || shown.is_current(), live(changes))),
    )
}

fn change(state: State, change: &Change) -> AnyView {
    let tone = match change.class {
        ChangeClass::Safe => "good",
        ChangeClass::Risky => "warning",
        ChangeClass::Breaking => "bad",
    };
    let version = state.version.get_untracked();
    let at = change.at.as_ref().map(|at| place(state, change.version, at));
    let line = div("", all![sentence(&change.message), " ", at, prose("fine", &change.effect)]);
    let meaning = change.question.as_ref().map(|it| meaning::meaning_question(state, version, it, &change.path));
    let rename = change.guessed_from.as_ref().map(|it| meaning::rename_question(state, version, it, &change.path));
    item("lead-in", all![chip(tone, change.class.word()), div("stack", all![line, meaning, rename])])
}
