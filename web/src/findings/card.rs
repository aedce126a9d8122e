use leptos::prelude::*;
use skew_model::{Finding, Location, Tone, Wire, text::code};

use super::{
    ExampleMessage,
    fixes::{Fixes, use_fixes},
};
use crate::{
    messages::TryLink,
    options::Panel,
    state::use_state,
    ui::{Chip, Prose, Sentence, WireChip, aria},
};

/// A finding's sentence, with its evidence a click away.
#[component]
pub fn FindingCard(
    #[prop(into)] finding: Signal<Finding>,
    /// Whether the evidence shows without a click.
    #[prop(optional)]
    open: bool,
) -> impl IntoView {
    let (starts_open, open) = (open, RwSignal::new(open));
    let finding = Memo::new(move |_| finding.try_get());
    view! {
        <div class="finding">
            {move || finding.get().map(|finding| view! { <Statement finding /> })}
            <Show when=move || !starts_open>
                <button type="button" class="link" aria-expanded=move || aria(open.get()) on:click=move |_| open.set(!open.get())>
                    {move || if open.get() { "Hide the example" } else { "Show an example" }}
                </button>
            </Show>
            <Show when=move || open.get()><Evidence finding /></Show>
        </div>
    }
}

#[component]
fn Statement(finding: Finding) -> impl IntoView {
    let place = finding.place().map(|(version, at)| view! { <Place version at=Some(at.clone()) /> });
    // The chips must never say "safe" over a rejection, or over an example that goes wrong.
    let wire = finding.wire.max(finding.witness.as_ref().map_or(Wire::Safe, |it| it.outcome()));
    let harm = (wire != Wire::Safe).then(|| view! { <WireChip wire /> });
    let rejection = (finding.refuses && !wire.breaks()).then(|| view! { <Chip tone=Tone::Bad>"rejected"</Chip> });
    view! {
        <div class="change-head">
            <h3><Sentence text=finding.message.clone() explain=true /> " " {place}</h3>
            {harm}
            {rejection}
        </div>
    }
}

/// A finding's example message and fixes, with its bytes and its rule a click away.
#[component]
pub fn Evidence(finding: Memo<Option<Finding>>) -> impl IntoView {
    let [shows_fixes, shows_bytes, shows_rule] = [(); 3].map(|()| RwSignal::new(false));
    let fixes = use_fixes(finding);
    let has_other_fixes = move || fixes.get().is_some_and(|it| it.len() > 1);
    let example = Memo::new(move |_| finding.get().and_then(|it| Some((it.witness?, it.reader, it.writer))));
    let bytes_label = move || {
        let (witness, ..) = example.get()?;
        let has_notes = !witness.notes.is_empty();
        witness
            .hex
            .map(|_| if has_notes { "Bytes and libraries" } else { "Bytes" })
            .or(has_notes.then_some("Libraries"))
    };
    let rule = Signal::derive(move || {
        let finding = finding.get().filter(|_| shows_rule.get());
        finding.map_or_else(String::new, |Finding { rule, code: name, message, .. }| match name {
            Some(name) => format!("{message} The rule is {}, which the registry calls {}.", code(rule), code(name)),
            None => format!("{message} The rule is {}.", code(rule)),
        })
    });
    // A registry reasons about every document that a schema allows, and some of those are never sent.
    let is_theoretical = move || {
        finding.get().is_some_and(|it| it.wire == Wire::Safe && it.witness.is_some_and(|it| it.outcome().breaks()))
    };
    view! {
        <Show when=move || finding.read().is_some()>
            <Show when=is_theoretical>
                <p class="fine">"The schema allows this message, though Skew assumes that no producer sends it."</p>
            </Show>
            {move || example.get().map(|(witness, reader, writer)| view! { <ExampleMessage witness reader writer detailed=shows_bytes /> })}
            <Fixes fixes all=shows_fixes />
            <div class="more-links">
                <Show when=has_other_fixes><Toggle open=shows_fixes>"Other fixes"</Toggle></Show>
                <Show when=move || bytes_label().is_some()>
                    <Toggle open=shows_bytes>{bytes_label}</Toggle>
                </Show>
                <Toggle open=shows_rule>"About this rule"</Toggle>
                {move || example.get().map(|(witness, _, writer)| view! { <TryLink writer message=witness.written /> })}
            </div>
            <Prose class="fine" text=rule />
        </Show>
    }
}

#[component]
fn Toggle(open: RwSignal<bool>, children: Children) -> impl IntoView {
    view! {
        <button type="button" class="link" aria-expanded=move || aria(open.get()) on:click=move |_| open.set(!open.get())>
            {children()}
        </button>
    }
}

/// A link to a line in the editor.
#[component]
pub fn Place(
    version: usize,
    /// Without one, it leads to the version.
    at: Option<Location>,
) -> impl IntoView {
    let state = use_state();
    let within = at.as_ref().map(|at| match &at.file {
        Some(file) => format!(", {file}, line {}", at.line),
        None => format!(", line {}", at.line),
    });
    let label = move || format!("{}{}", state.label(version), within.as_deref().unwrap_or_default());
    let go = move |_| match &at {
        Some(at) => state.go_to(version, at),
        None => state.focus_editor(version),
    };
    view! { <button type="button" class="place" hidden=move || !state.shows(Panel::Editor) on:click=go>{label}</button> }
}
