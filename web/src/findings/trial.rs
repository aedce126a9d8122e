//! "Try my own message": what every version reads from it.

use leptos::prelude::*;
use skew_model::{FormatId, Framing, Trial, TrialRead, Witness, protocol::Request, text};

use super::witness_view;
use crate::{
    state::State,
    ui::{Dialog, all, button, div, fading, live, para, prose, select, span, text_area, wire_chip},
};

const FRAMINGS: [(Framing, &str); 3] =
    [(Framing::Detect, "Detect"), (Framing::Bare, "None"), (Framing::Confluent, "Confluent's five bytes")];

#[derive(Clone, Copy)]
struct Bench {
    open: RwSignal<bool>,
    writer: RwSignal<usize>,
    input: RwSignal<String>,
    /// The witness that `input` started as. It is replaced by the next one only if the user has not changed it.
    suggested: RwSignal<String>,
}

/// What [`try_button`] and the dialog share.
pub fn provide_trial() {
    let text = || RwSignal::new(String::new());
    provide_context(Bench { open: RwSignal::new(false), writer: RwSignal::new(0), input: text(), suggested: text() });
}

pub fn trial_dialog(state: State) -> AnyView {
    let bench: Bench = expect_context();
    view! { <Dialog title="Try my own message" class="wide" open=bench.open>{form(state, bench)}</Dialog> }.into_any()
}

pub fn try_button(writer: usize, witness: Option<&Witness>) -> AnyView {
    let bench: Bench = expect_context();
    let written = witness.map(|it| it.written.clone());
    let open = move || {
        if *bench.input.read() == *bench.suggested.read() {
            let text = written.as_ref().and_then(|it| serde_json::to_string_pretty(it).ok()).unwrap_or_default();
            bench.input.set(text.clone());
            bench.suggested.set(text);
        }
        bench.writer.set(writer);
        bench.open.set(true);
    };
    all![button("Try my own message", open).class("button small")]
}

fn form(state: State, Bench { writer, input, .. }: Bench) -> AnyView {
    let framing = RwSignal::new(0);
    let answer = state.answer::<Trial>(move || {
        let input = Some(input.get()).filter(|it| !it.trim().is_empty())?;
        Some(Request::Try { writer: writer.get(), input, framing: FRAMINGS[framing.get()].0 })
    });
    let choices = live(move || {
        let headers = FRAMINGS.map(|it| it.1.into()).into();
        let binary = matches!(state.format(), FormatId::Avro | FormatId::Protobuf);
        all![
            select("Written with", state.names(), writer.get(), move |index| writer.set(index)),
            binary.then(|| select("Header", headers, framing.get(), move |index| framing.set(index))),
        ]
    });
    let outcome = live(move || answer.get().map(|trial| outcome(state, &trial, writer.get_untracked())));
    all![
        div("buttons", choices),
        text_area("Message, as JSON, hex or base64", input),
        fading(move || answer.is_current(), outcome),
    ]
}

fn outcome(state: State, trial: &Trial, writer: usize) -> AnyView {
    let misfit = trial.misfit.as_ref().map(|misfit| {
        let at = if misfit.path.is_empty() { String::new() } else { format!(" at {}", text::code(&misfit.path)) };
        prose("bad", &format!("This does not fit {}{at}: {}", state.name(writer), misfit.reason))
    });
    // Neighbours that get the same are shown once.
    let alike = |a: &TrialRead, b: &TrialRead| a.wire == b.wire && a.witness == b.witness;
    let group = |reads: &[TrialRead]| {
        let (first, last) = (&reads[0], &reads[reads.len() - 1]);
        let names = match reads.len() {
            1 | 2 => text::list(reads.iter().map(|it| state.name(it.reader))),
            _ => format!("{} to {}", state.name(first.reader), state.name(last.reader)),
        };
        let head = para("", all![span("strong", names), " ", wire_chip(first.wire)]);
        div("finding", all![head, witness_view(state, &first.witness, first.reader, writer)])
    };
    all![prose("muted", &trial.understood), misfit, trial.reads.chunk_by(alike).map(group).collect::<Vec<_>>()]
}
