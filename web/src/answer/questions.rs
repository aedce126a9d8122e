//! The user's answers to what no checker can see: renames, changes of meaning, and differences that need review.

use leptos::prelude::*;
use skew_model::{Answer, Declaration, text::code};

use crate::{
    state::{State, use_state},
    ui::Sentence,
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

pub fn describe(declaration: &Declaration) -> String {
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
