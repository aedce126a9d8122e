//! How reviews get onto the page: from the address, from storage, or from what is pasted, dropped and chosen.

mod arrival;
mod dialog;
mod placing;
mod saving;
mod subjects;

use leptos::prelude::*;
use skew_model::{InputFile, Problem, Tone, text::count};

use self::{dialog::OpenDialog, placing::Placer, saving::Saving, subjects::SubjectsDialog};
use crate::{
    editors::EditorPaste,
    example,
    host::{file_receiver, flag_receiver},
    share,
    state::{Origin, State, use_state},
    ui::{Sentence, Snippet},
};

/// How many of an input's problems a notice spells out.
const PROBLEMS_SHOWN: usize = 2;

/// Shows the first review, keeps it saved, and takes what is pasted and dropped. Mount it once for each playground.
#[component]
pub fn Opening(
    /// What the host page gave to open. With it, and in an embed, nothing is saved.
    input: Vec<InputFile>,
) -> impl IntoView {
    let state = use_state();
    let saving = (input.is_empty() && !state.is_embed()).then(|| Saving::start(state));
    let placer = Placer::new(state, saving);
    provide_context(placer);
    match saving {
        Some(saving) => saving.arrive(),
        None => arrival::show_unsaved(state, input),
    }
    Effect::new(move || {
        if let Some(root) = state.root.get().filter(|_| !state.is_readonly()) {
            let undo = flag_receiver(move |redo| if redo { state.redo() } else { state.undo() });
            state.browser().watch_input(&root, !state.is_embed(), file_receiver(move |it| placer.receive(it)), undo);
        }
    });
    view! { <OpenDialog form=placer.form /><SubjectsDialog subjects=placer.subjects /> }
}

/// The header's ways to open something.
#[component]
pub fn OpenButtons() -> impl IntoView {
    let Placer { form, subjects, .. } = expect_context();
    view! {
        <Show when=move || subjects.count.get() != 0>
            <button type="button" class="button" on:click=move |_| subjects.reopen()>
                {move || format!("Subjects ({})", subjects.count.get())}
            </button>
        </Show>
        <button type="button" class="button" on:click=move |_| form.is_open.set(true)>"Open"</button>
    }
}

/// Stands for as long as some work is not saved.
#[component]
pub fn StorageWarning() -> impl IntoView {
    let Placer { state, saving, .. } = expect_context();
    saving.map(|saving| {
        view! {
            <Show when=move || !saving.warning.read().is_empty()>
                <div class="banner storage-warning" role="alert">
                    <p><Sentence text=saving.warning /></p>
                    <button type="button" class="link" on:click=move |_| saving.reviews().retry()>"Save again"</button>
                    <button type="button" class="link" on:click=move |_| share::download(state)>
                        "Download this review as a file"
                    </button>
                </div>
            </Show>
        }
    })
}

/// A container file's first records, while its review is open.
#[component]
pub fn Records() -> impl IntoView {
    let Placer { state, records, .. } = expect_context();
    let text = Memo::new(move |_| records.get().filter(|it| it.0 == state.key()).map(|it| it.1).unwrap_or_default());
    view! {
        <Show when=move || !text.read().is_empty()>
            <section class="stack records"><h3>"The file's first records"</h3><Snippet label="Records" text tall=true /></section>
        </Show>
    }
}

pub fn start_new(state: State) {
    state.replace(example::blank(), Origin::Own);
}

/// Follows up a paste in an editor, in case it belongs somewhere else.
pub fn editor_pasted(paste: EditorPaste) {
    expect_context::<Placer>().follow_up(paste);
}

/// Goes to another of the page's addresses, such as `#learn`, in a history entry that stands for the same review.
pub fn visit(hash: &str) {
    if let Some(saving) = use_context::<Placer>().and_then(|placer| placer.saving) {
        saving.reviews().visit(hash);
    }
}

fn pasted(text: String) -> Vec<InputFile> {
    vec![InputFile { path: String::new(), bytes: text.into_bytes() }]
}

/// The first problems as sentences, and how many more there are.
fn describe(problems: &[Problem]) -> String {
    let mut sentences: Vec<_> = problems.iter().take(PROBLEMS_SHOWN).map(|it| it.message.clone()).collect();
    let more = problems.len() - sentences.len();
    sentences.extend((more > 0).then(|| format!("And {}.", count(more, "more warning"))));
    sentences.join(" ")
}

fn warn(state: State, problems: &[Problem]) {
    if !problems.is_empty() {
        state.tell(Tone::Warning, describe(problems));
    }
}
