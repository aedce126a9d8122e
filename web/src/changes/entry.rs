//! One change, with its consequence, its example message and its fixes.

use leptos::prelude::*;
use skew_model::{Change, ChangeClass, FindingKey, PairReport, Tone, protocol::Request, text};

use crate::{
    answer::Answers,
    findings::{Evidence, Place},
    options::Panel,
    state::use_state,
    ui::{Chip, Prose, Sentence, Veil, aria},
};

#[component]
pub fn Entry(
    /// `None` just before the entry goes.
    change: Memo<Option<Change>>,
    /// Whether the example message and the fixes show without a click.
    starts_open: bool,
) -> impl IntoView {
    let state = use_state();
    let open = RwSignal::new(starts_open);
    let keys = Memo::new(move |_| {
        let keys = change.read().as_ref().map(|it| it.findings.clone());
        keys.filter(|_| state.shows(Panel::Findings)).unwrap_or_default()
    });
    view! {
        <li class="change">
            {move || change.get().map(|change| view! { <Description change /> })}
            <Show when=move || !keys.read().is_empty()>
                <Show when=move || !starts_open>
                    <button type="button" class="link" aria-expanded=move || aria(open.get()) on:click=move |_| open.set(!open.get())>
                        {move || if open.get() { "Hide the example" } else { "Show an example" }}
                    </button>
                </Show>
                <Show when=move || open.get()><Proof keys /></Show>
            </Show>
        </li>
    }
}

#[component]
fn Description(change: Change) -> impl IntoView {
    let tone = match change.class {
        _ if change.not_followed => None,
        ChangeClass::Safe => Some(Tone::Good),
        ChangeClass::Risky => Some(Tone::Warning),
        ChangeClass::Breaking => Some(Tone::Bad),
    };
    let label = change.label();
    let Change { message, version, at, paths, consequence, effect, question, answers, .. } = change;
    let consequence = consequence.unwrap_or(effect);
    let question = question.filter(|it| *it != consequence).unwrap_or_default();
    let reach = match paths.len() {
        0 | 1 => String::new(),
        _ => format!("It affects {}.", text::list(paths.iter().map(text::code))),
    };
    // The place follows the last words about the change.
    let place = at.map(|at| view! { <Place version at=Some(at) /> });
    let (in_head, explanation) = match consequence.is_empty() {
        true => (place, None),
        false => (None, Some(view! { <p class="muted"><Sentence text=consequence explain=true /> " " {place}</p> })),
    };
    view! {
        <div class="change-head">
            <h3><Sentence text=message /> " " {in_head}</h3>
            <Chip tone>{label}</Chip>
        </div>
        {explanation}
        <Prose class="muted" text=reach />
        <Prose text=question />
        <Answers answers />
    }
}

/// The evidence for one of a change's findings, with a switch if it has several.
#[component]
fn Proof(keys: Memo<Vec<FindingKey>>) -> impl IntoView {
    let state = use_state();
    let chosen = RwSignal::new(None::<(usize, usize)>);
    let pairs = Memo::new(move |_| {
        let mut pairs = Vec::new();
        for pair in keys.read().iter().map(|it| (it.reader, it.writer)) {
            if !pairs.contains(&pair) {
                pairs.push(pair);
            }
        }
        pairs
    });
    let shown =
        Memo::new(move |_| chosen.get().filter(|it| pairs.read().contains(it)).or(pairs.read().first().copied()));
    let pair = state.query::<PairReport>(move || shown.get().map(|(reader, writer)| Request::Pair { reader, writer }));
    let finding = Memo::new(move |_| {
        let pair = pair.get()?;
        keys.read().iter().find_map(|key| pair.findings.iter().find(|it| FindingKey::from(*it) == *key)).cloned()
    });
    let has_several = move || pairs.read().len() > 1;
    view! {
        <Show when=has_several>
            <div class="directions" role="group" aria-label="Example for">
                <For each=move || pairs.get() key=|it| *it let:pair>
                    <button type="button" aria-pressed=move || aria(shown.get() == Some(pair)) on:click=move |_| chosen.set(Some(pair))>
                        {move || format!("{} reading {} data", state.label(pair.0), state.label(pair.1))}
                    </button>
                </For>
            </div>
        </Show>
        <Veil current=Signal::derive(move || pair.is_current())><Evidence finding /></Veil>
    }
}
