//! The engine's assessment of the change under review.

mod footnotes;
mod questions;
mod rows;

pub use footnotes::Footnotes;
use leptos::prelude::*;
pub use questions::Answers;
use skew_model::{Assessment, Order, Reason, ReasonKind, Status};

use crate::{
    options::Panel,
    state::{State, use_state},
    ui::{Look, Prose, Sentence, Sign, Veil},
};

/// A longer summary is set in smaller type.
const LONG_SUMMARY: usize = 80;

/// Always there, because it carries `data-verdict`. An embed with none of its panels hides it.
#[component]
pub fn AnswerCard() -> impl IntoView {
    let state = use_state();
    let current = move || state.report().filter(|_| state.is_current());
    let assessment = Memo::new(move |_| state.report().map(|it| it.assessment.clone()).unwrap_or_default());
    let prompt = Memo::new(move |_| prompt(state));
    // A failed download or a crash must show, whatever the panels are.
    let shows_headline = move || state.shows(Panel::Verdict) || state.has_failed();
    let tone = move || if prompt.read().is_some() { "waiting" } else { look(assessment.read().status).class };
    view! {
        <section
            class=move || format!("answer-card {}-answer", tone())
            aria-label="Answer"
            hidden=move || !shows_headline() && !state.shows(Panel::Order)
            data-verdict=move || Some(current()?.headline.verdict.word())
            data-status=move || Some(current()?.assessment.status.word())
            data-order=move || Some(current()?.transitions.last().map_or(Order::Unknown, |it| it.order).word())
        >
            <Veil current=Signal::derive(move || state.is_current() || prompt.read().is_some())>
                <div class="headline" role="status" hidden=move || !shows_headline()>
                    <Show when=move || prompt.read().is_none()><Headline assessment /></Show>
                    {move || prompt.get().map(|(title, hint)| view! { <h2>{title}</h2><Prose class="muted" text=hint /> })}
                </div>
                <Show when=move || prompt.read().is_none()>
                    <rows::Rows assessment />
                    <Show when=move || state.shows(Panel::Verdict)><Remarks assessment /></Show>
                </Show>
            </Veil>
        </section>
    }
}

/// What to say while there is nothing to assess yet.
fn prompt(state: State) -> Option<(&'static str, &'static str)> {
    const FORMATS: &str = "Avro, Protobuf, JSON Schema or sample events. Skew says whether the registry accepts the \
        change, which consumers break, and who is upgraded first.";
    let filled = state.with(|review| review.versions.iter().map(|it| !it.text.trim().is_empty()).collect::<Vec<_>>());
    match filled[..] {
        _ if state.is_arriving() => Some(("Opening…", "")),
        _ if state.has_failed() => None,
        _ if state.is_blank() => Some(("Paste your current schema, then the proposed one", FORMATS)),
        [true, false] => Some(("Now paste the proposed schema", "The answer appears here, and follows as you type.")),
        [false, true] => Some(("Now paste the current schema", "That is the version which is already in use.")),
        _ => state.report().is_none().then_some(("Checking…", "")),
    }
}

fn look(status: Status) -> Look {
    Look::of_tone(status.tone())
}

#[component]
fn Headline(assessment: Memo<Assessment>) -> impl IntoView {
    let state = use_state();
    let is_long = move || assessment.read().summary.len() > LONG_SUMMARY;
    let causes = move || {
        let report = state.report().filter(|_| state.has_failed())?;
        Some(report.problems.iter().map(|it| view! { <Prose text=it.message.clone() /> }).collect_view())
    };
    view! {
        <p class="status">
            <Sign look=Signal::derive(move || look(assessment.read().status)) />
            {move || assessment.read().label()}
        </p>
        <h2 class:long=is_long><Sentence text=Signal::derive(move || assessment.read().summary.clone()) /></h2>
        {causes}
    }
}

/// The reasons that nothing else on screen gives, and what the answer rests on.
#[component]
fn Remarks(assessment: Memo<Assessment>) -> impl IntoView {
    let state = use_state();
    let reasons = Memo::new(move |_| {
        let assessment = assessment.read();
        let lists_changes = state.shows(Panel::Changes) || state.shows(Panel::Findings);
        let is_in_rows = |it: &Reason| {
            use ReasonKind::*;
            matches!(it.kind, InvalidInput | Rejected | NoSafeOrder | NeedsOrder) && it.answers.is_empty()
        };
        let is_news = |it: &&Reason| {
            let is_said = is_in_rows(it) || it.message == assessment.summary && it.answers.is_empty();
            !(is_said || it.path.is_some() && lists_changes)
        };
        assessment.reasons.iter().filter(is_news).cloned().collect::<Vec<_>>()
    });
    let caveats = move || {
        let assessment = assessment.read();
        let report = state.report().filter(|_| !state.shows(Panel::Plain));
        let on_registries = report.iter().filter_map(|it| it.transitions.last()).flat_map(|it| &it.notes);
        let on_registries = on_registries.filter(|&note| assessment.reasons.iter().all(|it| it.message != *note));
        let caveats = assessment.caveats.iter().chain(on_registries).chain(&assessment.libraries_differ).cloned();
        caveats.map(|text| view! { <li class="caveat"><Sentence text /></li> }).collect_view()
    };
    view! {
        <ul class="plain remarks">
            {move || reasons.get().into_iter().map(|reason| view! { <ReasonItem reason /> }).collect_view()}
            {caveats}
        </ul>
    }
}

#[component]
fn ReasonItem(reason: Reason) -> impl IntoView {
    let state = use_state();
    let example = reason.pair.filter(|_| state.shows(Panel::Findings)).map(|(reader, writer)| {
        view! { <button type="button" class="link" on:click=move |_| state.show_pair(reader, writer)>"Show why"</button> }
    });
    view! {
        <li class="stack">
            <p><Sign look=look(reason.status) /><Sentence text=reason.message explain=true /> " " {example}</p>
            <Answers answers=reason.answers />
        </li>
    }
}
