//! What stands under the changes: the user's own answers, and what the assessment assumes.

use leptos::prelude::*;
use skew_model::{Declaration, Report, VersionReport, protocol::Request};

use super::questions::describe;
use crate::{
    details::use_details,
    state::{Query, use_state},
    ui::{Dialog, Prose, Select, Sentence},
};

#[component]
pub fn Footnotes() -> impl IntoView {
    let state = use_state();
    let (marking, assuming) = (RwSignal::new(false), RwSignal::new(false));
    let has_answer = move || state.transition().is_some_and(|it| it.accepted.is_some());
    let library =
        Signal::derive(move || state.report().and_then(|it| it.assessment.library.clone()).unwrap_or_default());
    let assumptions = move || {
        let notes = state.report().map(|it| it.notes.clone()).unwrap_or_default();
        notes.into_iter().map(|text| view! { <Prose text /> }).collect_view()
    };
    view! {
        <Declarations />
        <Show when=has_answer>
            <p class="footnote">
                <Sentence text=library /> " " {Report::MEANING_NOTE} " "
                <Show when=move || !state.is_readonly()>
                    <button type="button" class="link" on:click=move |_| marking.set(true)>
                        "Mark a change of meaning or a rename"
                    </button>
                    " · "
                </Show>
                <button type="button" class="link" on:click=move |_| assuming.set(true)>"Assumptions"</button>
            </p>
        </Show>
        <Dialog title="Meaning and renames" open=marking><DeclarationForm /></Dialog>
        <Dialog title="What the answer assumes" open=assuming>{assumptions}</Dialog>
    }
}

#[component]
fn Declarations() -> impl IntoView {
    let state = use_state();
    let declared = state.memo(move |review| {
        let (selected, versions) = (state.selected(), review.versions.iter().enumerate());
        let first = state.compared().map_or(selected, |old| selected.min(old + 1));
        let between = versions.filter(|(index, _)| (first..=selected).contains(index));
        Vec::from_iter(between.flat_map(|(index, version)| version.declarations().map(move |it| (index, it))))
    });
    let row = move |(version, declaration): (usize, Declaration)| {
        let text = describe(&declaration);
        let retract = move |event: web_sys::MouseEvent| {
            if event.detail() < 2 {
                state.edit_version(version, |it| it.retract(&declaration));
            }
        };
        let button = (!state.is_readonly())
            .then(|| view! { <button type="button" class="link" on:click=retract>"Take back"</button> });
        view! { <li><Sentence text /> " " {button}</li> }
    };
    view! {
        <Show when=move || !declared.read().is_empty()>
            <ul class="plain declarations" aria-label="Your answers">
                {move || declared.get().into_iter().map(row).collect_view()}
            </ul>
        </Show>
    }
}

#[component]
fn DeclarationForm() -> impl IntoView {
    let (state, new) = (use_state(), use_details().version);
    let old = state.query::<VersionReport>(move || Some(Request::Version(new.get()?.previous?)));
    let [changed, from, to] = [(); 3].map(|()| RwSignal::new(None));
    let meaning = Signal::derive(move || Some(Declaration::MeaningChanged { path: changed.get()? }));
    let rename = Signal::derive(move || Some(Declaration::Renamed { from: from.get()?, to: to.get()? }));
    view! {
        <p class="muted">
            "A schema can't show that a field now holds euros instead of cents. Say so here, and Skew counts the \
            consumers that depend on the field as broken."
        </p>
        <h3>{move || format!("In {}", state.name(state.selected()))}</h3>
        <div class="buttons">
            <FieldChoice label="New meaning of" version=new chosen=changed />
            <Declare label="Mark the meaning" declaration=meaning />
        </div>
        <div class="buttons">
            <FieldChoice label="Renamed from" version=old chosen=from />
            <FieldChoice label="to" version=new chosen=to />
            <Declare label="Mark the rename" declaration=rename />
        </div>
        <Declarations />
    }
}

#[component]
fn FieldChoice(
    label: &'static str,
    /// The version whose fields it lists.
    version: Query<VersionReport>,
    chosen: RwSignal<Option<String>>,
) -> impl IntoView {
    let options = Signal::derive(move || {
        let paths = version.get().map(|it| it.paths.clone()).unwrap_or_default();
        let paths = paths.into_iter().map(|it| (Some(it.clone()), it));
        [(None, "Choose a field".to_owned())].into_iter().chain(paths).collect::<Vec<_>>()
    });
    let choose = move |path: Option<String>| chosen.set(path);
    view! { <Select<Option<String>> label options value=chosen on_change=choose /> }
}

/// Arrow keys choose each item of a list that they pass, so nothing is declared until this is pressed.
#[component]
fn Declare(
    label: &'static str,
    /// `None` until the fields have been chosen.
    declaration: Signal<Option<Declaration>>,
) -> impl IntoView {
    let state = use_state();
    let declare = move |_| {
        if let Some(declaration) = declaration.get() {
            state.edit_version(state.selected(), |it| it.declare(&declaration));
        }
    };
    view! {
        <button type="button" class="button" disabled=move || declaration.read().is_none() on:click=declare>{label}</button>
    }
}
