//! What no checker can see, and so the user declares: renames, changes of meaning, and differences they have reviewed.

use leptos::prelude::*;
use skew_model::{Answer, Declaration, Report, VersionReport, protocol::Request, text::code};

use crate::{
    details::use_details,
    state::{Query, State, use_state},
    ui::{Dialog, Prose, Select, Sentence},
};

/// A button for each way to settle a question.
#[component]
pub fn Answers(answers: Vec<Answer>) -> impl IntoView {
    let state = use_state();
    let button = move |Answer { label, version, declaration, .. }| {
        let click = move |event: web_sys::MouseEvent| {
            // By a double click's second half, another question may stand here.
            if event.detail() < 2 && state.is_current() {
                declare(state, version, &declaration);
                state.reveal(".notice .button", true);
            }
        };
        view! { <button type="button" class="button small" on:click=click><Sentence text=label /></button> }
    };
    (!answers.is_empty() && !state.is_readonly())
        .then(|| view! { <div class="buttons">{answers.into_iter().map(button).collect_view()}</div> })
}

fn declare(state: State, version: usize, declaration: &Declaration) {
    state.edit_version(version, |it| it.declare(declaration));
    state.confirm(describe(declaration));
}

fn describe(declaration: &Declaration) -> String {
    match declaration {
        Declaration::Renamed { from, to } => format!("You said that {} was renamed to {}.", code(from), code(to)),
        Declaration::NotRenamed { from } => format!("You said that {} was not renamed.", code(from)),
        Declaration::MeaningChanged { path } => format!("You said that the meaning of {} changed.", code(path)),
        // A key is what was reviewed, then `@` and a digest of how it looked.
        Declaration::Reviewed { key } => match key.rsplit_once('@').map_or(key.as_str(), |it| it.0) {
            "" => "You reviewed a change to the schema as a whole.".into(),
            subject => format!("You reviewed {}.", code(subject)),
        },
        _ => "You answered a question.".into(),
    }
}

/// The user's answers on the selected version, and what the assessment assumes.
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
        review.versions.get(state.selected()).map(|it| it.declarations().collect::<Vec<_>>()).unwrap_or_default()
    });
    let row = move |declaration: Declaration| {
        let text = describe(&declaration);
        let retract = move |event: web_sys::MouseEvent| {
            if event.detail() < 2 {
                state.edit_version(state.selected(), |it| it.retract(&declaration));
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
    let choices = |version: Query<VersionReport>| {
        Signal::derive(move || {
            let paths = version.get().map(|it| it.paths.clone()).unwrap_or_default();
            let paths = paths.into_iter().map(|it| (Some(it.clone()), it));
            [(None, "Choose a field".to_owned())].into_iter().chain(paths).collect::<Vec<_>>()
        })
    };
    let (from, unchosen) = (RwSignal::new(None::<String>), Signal::stored(None::<String>));
    let declare = move |declaration: Option<Declaration>| {
        if let Some(declaration) = declaration {
            state.edit_version(state.selected(), |it| it.declare(&declaration));
        }
    };
    let pick = move |path: Option<String>| from.set(path);
    let mark = move |path: Option<String>| declare(path.map(|path| Declaration::MeaningChanged { path }));
    let rename = move |to: Option<String>| {
        declare(from.get().zip(to).map(|(from, to)| Declaration::Renamed { from, to }));
        from.set(None);
    };
    view! {
        <p class="muted">
            "A schema can't show that a field now holds euros instead of cents. Say so here, and Skew counts the \
            consumers that depend on the field as broken."
        </p>
        <h3>{move || format!("In {}", state.name(state.selected()))}</h3>
        <Declarations />
        <Select<Option<String>> label="Changed its meaning" options=choices(new) value=unchosen on_change=mark />
        <Select<Option<String>> label="Was renamed" options=choices(old) value=from on_change=pick />
        <Show when=move || from.read().is_some()>
            <Select<Option<String>> label="To" options=choices(new) value=unchosen on_change=rename />
        </Show>
    }
}
