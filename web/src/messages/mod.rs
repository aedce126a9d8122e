//! "Try messages": what every version reads from a message of the user's own.

use leptos::prelude::*;
use serde_json::Value;
use skew_model::{FormatId, Framing, Trial, TrialRead, protocol::Request, text};

use crate::{
    findings::ExampleMessage,
    options::Panel,
    state::{State, Tab, use_state},
    ui::{Prose, Select, TextArea, Veil, WireChip},
};

const FRAMINGS: [(Framing, &str); 3] =
    [(Framing::Detect, "Detect"), (Framing::Bare, "None"), (Framing::Confluent, "Confluent")];
/// How many of the newest versions are tried on a message that doesn't fit its writer.
const WRITERS_TRIED: usize = 20;

/// What the user has entered. It outlasts a change of tab, but not a change of review.
#[derive(Clone, Copy)]
struct Draft {
    input: RwSignal<String>,
    /// The example that `input` started as. The next example replaces it only if the user has not changed it.
    suggested: RwSignal<String>,
    /// By name, so that it follows a version that moves. `None` is the newest.
    writer: RwSignal<Option<String>>,
    framing: RwSignal<Framing>,
}

pub fn provide_draft() {
    let state = use_state();
    let (input, suggested, writer, framing) = Default::default();
    let draft = Draft { input, suggested, writer, framing };
    let key = Memo::new(move |_| state.key());
    let reset = move |_: &_, _: Option<&_>, _| {
        draft.input.set(String::new());
        draft.suggested.set(String::new());
        draft.writer.set(None);
        draft.framing.set(Framing::default());
    };
    Effect::watch(move || key.get(), reset, false);
    provide_context(draft);
}

/// Leads from an example message to the tab, and brings the example along as a start.
#[component]
pub fn TryLink(writer: usize, message: Value) -> impl IntoView {
    let (state, draft) = (use_state(), expect_context::<Draft>());
    let open = move |_| {
        if draft.input.read().trim().is_empty() || *draft.input.read() == *draft.suggested.read() {
            let text = serde_json::to_string_pretty(&message).unwrap_or_default();
            draft.input.set(text.clone());
            draft.suggested.set(text);
            draft.writer.set(Some(state.name(writer)));
        }
        state.tab.set(Tab::Messages);
        state.reveal(".trial textarea", true);
    };
    view! {
        <button type="button" class="link" hidden=move || !state.shows(Panel::Try) on:click=open>"Try my own message"</button>
    }
}

#[component]
pub fn TryMessages() -> impl IntoView {
    let (state, draft) = (use_state(), expect_context::<Draft>());
    let writer = state.memo(move |review| {
        draft.writer.read().as_ref().and_then(|it| review.index_of(it)).unwrap_or(review.versions.len() - 1)
    });
    let trial = state.query::<Trial>(move || {
        let input = Some(draft.input.get()).filter(|it| !it.trim().is_empty())?;
        Some(Request::Try { writer: writer.get(), input, framing: draft.framing.get() })
    });
    let versions = Signal::derive(move || state.labels().into_iter().enumerate().collect::<Vec<_>>());
    let choose = move |index: usize| draft.writer.set(Some(state.name(index)));
    let framings = Signal::stored(FRAMINGS.map(|(framing, name)| (framing, name.to_owned())).to_vec());
    let is_misfit = Memo::new(move |_| trial.is_current() && trial.get().is_some_and(|it| it.misfit.is_some()));
    view! {
        <div class="trial">
            <div class="stack">
                <TextArea label="Message, as JSON, hex or base64" text=draft.input />
                <div class="buttons">
                    <Select<usize> label="Written with" options=versions value=writer on_change=choose quiet=true />
                    <Show when=move || matches!(state.format(), FormatId::Avro | FormatId::Protobuf)>
                        <Select<Framing> label="Header" options=framings value=draft.framing on_change=move |it: Framing| draft.framing.set(it) quiet=true />
                    </Show>
                </div>
            </div>
            <Veil current=Signal::derive(move || trial.is_current())>
                <Show when=move || draft.input.read().trim().is_empty()>
                    <p class="muted">"Paste a real message to see what each version reads from it."</p>
                </Show>
                {move || trial.get().map(|it| view! { <Outcome trial=Trial::clone(&it) writer=writer.get_untracked() /> })}
                <Show when=move || is_misfit.get()><BetterWriter writer /></Show>
            </Veil>
        </div>
    }
}

#[component]
fn Outcome(trial: Trial, writer: usize) -> impl IntoView {
    let state = use_state();
    let name = move |index| untrack(|| state.name(index));
    let misfit = trial.misfit.map_or_else(String::new, |misfit| {
        let at = if misfit.path.is_empty() { String::new() } else { format!(" at {}", text::code(&misfit.path)) };
        format!("This message doesn't fit {}{at}: {}", name(writer), misfit.reason)
    });
    // Neighbours that get the same are shown once.
    let alike = |a: &TrialRead, b: &TrialRead| a.wire == b.wire && a.witness == b.witness;
    let group = |reads: &[TrialRead]| {
        let TrialRead { reader, wire, witness } = reads[0].clone();
        let names = match reads {
            [first, _, .., last] => format!("{} to {}", name(first.reader), name(last.reader)),
            _ => text::list(reads.iter().map(|it| name(it.reader))),
        };
        view! { <div class="finding"><h3>{names} " " <WireChip wire /></h3><ExampleMessage witness reader writer /></div> }
    };
    view! {
        <Prose class="muted" text=trial.understood />
        <Prose class="bad" text=misfit />
        {trial.reads.chunk_by(alike).map(group).collect_view()}
    }
}

/// Names a version that the message does fit.
#[component]
fn BetterWriter(writer: Memo<usize>) -> impl IntoView {
    let (state, draft) = (use_state(), expect_context::<Draft>());
    let found = LocalResource::new(move || find_writer(state, draft.input.get(), draft.framing.get(), writer.get()));
    move || {
        let name = found.get()??;
        let (sentence, label) = (format!("It fits {name}. "), format!("Read it as {name} data"));
        let choose = move |_| draft.writer.set(Some(name.clone()));
        Some(view! { <p>{sentence}<button type="button" class="button small" on:click=choose>{label}</button></p> })
    }
}

async fn find_writer(state: State, input: String, framing: Framing, misfit: usize) -> Option<String> {
    let names = untrack(|| state.names());
    for (writer, name) in names.into_iter().enumerate().rev().filter(|it| it.0 != misfit).take(WRITERS_TRIED) {
        let trial = state.ask::<Trial>(Request::Try { writer, input: input.clone(), framing }).await.ok()?;
        if trial.misfit.is_none() && !trial.reads.is_empty() {
            return Some(name);
        }
    }
    None
}
