//! What every listed consumer and every version reads from one message.

use leptos::prelude::*;
use skew_model::{ConsumerRead, Framing, Misfit, Service, ServiceRole, Trial, TrialRead, protocol::Request, text};

use super::Draft;
use crate::{
    findings::ExampleMessage,
    state::{State, use_state},
    ui::{Prose, Veil, WireChip},
};

/// How many of the newest versions are tried on a message that doesn't fit its writer.
const WRITERS_TRIED: usize = 20;

#[component]
pub fn OneMessage(writer: Memo<usize>) -> impl IntoView {
    let (state, draft) = (use_state(), expect_context::<Draft>());
    let trial = state.query::<Trial>(move || {
        let input = Some(draft.input.get()).filter(|it| !it.trim().is_empty())?;
        Some(Request::Try { writer: writer.get(), input, framing: draft.framing.get() })
    });
    let is_misfit = Memo::new(move |_| trial.is_current() && trial.get().is_some_and(|it| it.misfit.is_some()));
    view! {
        <Veil current=Signal::derive(move || trial.is_current())>
            {move || trial.get().map(|it| view! { <Outcome trial=Trial::clone(&it) writer=writer.get_untracked() /> })}
            <Show when=move || is_misfit.get()><BetterWriter writer /></Show>
        </Veil>
    }
}

#[component]
fn Outcome(trial: Trial, writer: usize) -> impl IntoView {
    let state = use_state();
    let name = move |index| untrack(|| state.name(index));
    let is_message = !trial.understood.is_empty();
    let misfit = trial.misfit.map_or_else(String::new, |Misfit { path, reason, .. }| {
        let at = if path.is_empty() { String::new() } else { format!(" at {}", text::code(&path)) };
        if is_message { format!("This message doesn't fit {}{at}: {reason}", name(writer)) } else { reason }
    });
    let consumer = |ConsumerRead { service, reader, wire, witness, .. }| {
        view! {
            <div class="finding">
                <h3><code>{service}</code> " " <WireChip wire /></h3>
                <ExampleMessage witness reader writer />
            </div>
        }
    };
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
        {trial.consumers.into_iter().map(consumer).collect_view()}
        {trial.reads.chunk_by(alike).map(group).collect_view()}
    }
}

/// Names a version that the message does fit, if possible one that a listed producer runs.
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
    let mut others =
        Vec::from_iter(untrack(|| state.names()).into_iter().enumerate().rev().filter(|it| it.0 != misfit));
    let writes = |service: &Service, name: &str| service.role == ServiceRole::Producer && service.version == name;
    state.peek(|review| others.sort_by_key(|(_, name)| !review.services.iter().any(|it| writes(it, name))));
    for (writer, name) in others.into_iter().take(WRITERS_TRIED) {
        let trial = state.ask::<Trial>(Request::Try { writer, input: input.clone(), framing }).await.ok()?;
        if trial.misfit.is_none() && !trial.reads.is_empty() {
            return Some(name);
        }
    }
    None
}
