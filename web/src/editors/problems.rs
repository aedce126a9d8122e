//! What is wrong with the texts themselves: errors, warnings and missing files.

use std::collections::HashSet;

use leptos::prelude::*;
use skew_model::{Problem, Tone, text::code};

use crate::{
    findings::Place,
    host::file_receiver,
    options::Panel,
    state::{State, use_state},
    ui::{Chip, Pager, Sentence, ShowMore},
    versions,
};

#[component]
pub fn Problems() -> impl IntoView {
    let state = use_state();
    let (problems, pager) = (Memo::new(move |_| problems(state)), Pager::new(4));
    let rows = move || {
        let shown = problems.get().into_iter().take(pager.shown());
        shown.map(|problem| view! { <ProblemRow problem /> }).collect_view()
    };
    view! {
        <Show when=move || !problems.read().is_empty()>
            <ul class="plain spaced problems">{rows}</ul>
            <ShowMore pager total=Signal::derive(move || problems.read().len()) />
        </Show>
    }
}

/// Those of the versions on screen, the newer first, then the other versions' errors. A file is asked for once.
fn problems(state: State) -> Vec<Problem> {
    let Some(report) = state.report().filter(|_| !state.is_blank() && !state.has_failed()) else { return Vec::new() };
    let on_screen = [None, Some(state.selected()), state.compared()];
    let rank = |problem: &Problem| on_screen.iter().position(|&it| it == problem.version).unwrap_or(on_screen.len());
    let is_news = |it: &&Problem| {
        (it.is_error() || on_screen.contains(&it.version)) && !it.version.is_some_and(|it| state.is_empty(it))
    };
    let mut problems: Vec<_> = report.problems.iter().filter(is_news).cloned().collect();
    // With no place or file to add, the answer's own sentence says it all.
    let is_headline = |it: &Problem| state.shows(Panel::Verdict) && it.message == report.assessment.summary;
    problems.retain(|it| it.line.is_some() || it.missing_file.is_some() || !is_headline(it));
    problems.sort_by_key(rank);
    let mut asked = HashSet::new();
    problems.retain(|it| it.missing_file.clone().is_none_or(|file| asked.insert(file)));
    problems
}

#[component]
fn ProblemRow(problem: Problem) -> impl IntoView {
    let state = use_state();
    let (tone, label) = if problem.is_error() { (Tone::Bad, "error") } else { (Tone::Warning, "warning") };
    let place = problem.version.map(|version| view! { <Place version at=problem.location() /> });
    let missing = problem.version.zip(problem.missing_file).filter(|_| !state.is_readonly());
    view! {
        <li class="lead-in">
            <Chip tone>{label}</Chip>
            <div class="stack">
                <p><Sentence text=problem.message /> " " {place}</p>
                {missing.map(|(version, name)| view! { <MissingFile version name /> })}
            </div>
        </li>
    }
}

#[component]
fn MissingFile(
    /// A version that asks for it.
    version: usize,
    name: String,
) -> impl IntoView {
    let state = use_state();
    let (label, name) = (format!("Choose {}…", code(&name)), StoredValue::new(name));
    let choose = move |_| {
        let name = name.get_value();
        let receive = file_receiver(move |files| match files.as_deref() {
            Ok([file, ..]) => versions::supply(state, &[(name.clone(), file)]),
            Ok([]) => {}
            Err(why) => state.tell(Tone::Bad, why),
        });
        state.browser().choose_files(false, receive);
    };
    view! {
        <div class="buttons">
            <button type="button" class="button small" on:click=choose><Sentence text=label /></button>
            <button type="button" class="button small" on:click=move |_| versions::open_file(state, version, name.get_value())>
                "Paste its text"
            </button>
        </div>
    }
}
