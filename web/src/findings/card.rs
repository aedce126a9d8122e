use leptos::prelude::*;
use skew_model::{Finding, Location};

use super::{fixes::fixes, trial::try_button, witness_view};
use crate::{
    meaning,
    state::State,
    ui::{all, button, code, disclosure, div, live, para, sentence, span, when, wire_chip},
};

/// A finding's sentence, with its witness and its fixes a click away.
#[component]
pub fn FindingCard(
    #[prop(into)] finding: Signal<Option<Finding>>,
    /// Whether the witness and the fixes show from the start.
    #[prop(optional)]
    open: bool,
) -> AnyView {
    let state = State::here();
    let (always, open) = (open, RwSignal::new(open));
    let head = live(move || {
        let finding = finding.get()?;
        let at = finding.place().map(|(version, at)| place(state, version, at));
        let label = if open.get() { "Hide the details" } else { "Show the details" };
        let toggle = button(label, move || open.set(!open.get())).class("link").expanded(open.get());
        let words = span("strong", sentence(&finding.message));
        Some(para("", all![words, " ", wire_chip(finding.wire), " ", at, " ", (!always).then_some(toggle)]))
    });
    let proof = move || {
        let finding = finding.get()?;
        let witness = finding.witness.as_ref().map(|it| witness_view(state, it, finding.reader, finding.writer));
        Some(all![witness, rename_question(state, &finding)])
    };
    let foot = move || {
        let finding = finding.get()?;
        let known_as = finding.code.map(|it| all![", which the registry calls ", code("", it)]);
        let rule = disclosure("Which rule?", para("fine", all![code("", finding.rule), known_as, "."]));
        Some(div("buttons finding-foot", all![try_button(finding.writer, finding.witness.as_ref()), rule]))
    };
    let details = when(move || open.get(), move || all![live(proof), fixes(state, finding), live(foot)]);
    div("finding", all![head, details])
}

/// The answer goes to the newer of the two versions, whichever of them reads. Only neighbours can be asked about.
fn rename_question(state: State, finding: &Finding) -> Option<AnyView> {
    let (written, read) = (finding.guessed_from.as_ref()?, &finding.path);
    let (older, newer) = (finding.reader.min(finding.writer), finding.reader.max(finding.writer));
    let (old, new) = if newer == finding.reader { (written, read) } else { (read, written) };
    let neighbours = state.report()?.transitions.iter().any(|it| (it.from, it.to) == (older, newer));
    neighbours.then(|| meaning::rename_question(state, newer, old, new))
}

/// A chip that goes to a line.
pub fn place(state: State, version: usize, at: &Location) -> AnyView {
    let file = at.file.as_ref().map(|it| format!("{it}, ")).unwrap_or_default();
    let (label, at) = (format!("{}, {file}line {}", state.name(version), at.line), at.clone());
    all![state.options.shows("editor").then(|| button(label, move || state.go_to(version, &at)).class("chip muted"))]
}
