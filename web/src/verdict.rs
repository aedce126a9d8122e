//! The headline, and the deploy order.

use leptos::prelude::*;
use skew_model::{Concern, Order, Report, Verdict};

use crate::{
    state::State,
    ui::{all, button, card, div, fading, heading, item, list, live, prose, sentence, span, tone_class, wire_chip},
};

const REFUSALS_SHOWN: usize = 8;
const WELCOME: &str = "Avro, Protobuf, JSON Schema or a sample event. Then add a version, and change it.";

/// Always there, because it carries `data-verdict`. An embed without the `verdict` panel hides it.
pub fn headline(state: State) -> AnyView {
    let current = move || state.report().filter(|_| state.is_current());
    let verdict = move || Some(current()?.headline.verdict.word());
    let order = move || Some(current()?.transitions.last().map_or(Order::Unknown, |it| it.order).word());
    let words = live(move || match state.report() {
        None => heading("muted", if state.arriving.get() { "Opening…" } else { "Checking…" }),
        // A link that cannot be opened leaves a blank review too, but lists no problem.
        Some(report) if !report.problems.is_empty() && state.is_blank() => {
            all![heading("", "Paste a schema to begin."), prose("muted", WELCOME)]
        }
        Some(report) => words(&report),
    });
    let words = view! { <div class="stack" role="status">{words}</div> }.into_any();
    let concerns = live(move || {
        // With services, the people who break are named instead.
        let report = state.report().filter(|_| state.with(|review| review.services.is_empty()))?;
        let is_news = report.concerns.iter().any(|it| it.message != report.headline.wire);
        let concerns: Vec<_> = report.concerns.iter().map(|it| concern(state, it)).collect();
        (is_news && state.options.shows("findings")).then(|| list("plain", concerns))
    });
    let content = fading(move || state.is_current(), all![words, live(move || earlier_refusals(state)), concerns]);
    let hidden = !state.options.shows("verdict");
    view! { <section class="card headline" hidden=hidden data-verdict=verdict data-order=order>{content}</section> }
        .into_any()
}

fn words(report: &Report) -> AnyView {
    let headline = &report.headline;
    let tone = match headline.verdict {
        Verdict::Accepted => "good",
        Verdict::Refused => "bad",
        Verdict::Invalid => "warning",
    };
    let (registry, wire) = (sentence(&headline.registry), sentence(&headline.wire));
    all![
        heading("", all![span(tone, registry), " ", span(tone_class(headline.tone), wire)]),
        prose("muted", &headline.detail),
    ]
}

/// In a long history, the refused versions may be far from the one in the editor.
fn earlier_refusals(state: State) -> Option<AnyView> {
    let report = state.report().filter(|_| state.options.shows("findings"))?;
    let refused = report.transitions.split_last()?.1.iter().filter(|it| it.accepted == Some(false));
    let show = |to: usize| all![button(state.name(to), move || state.select(to)).class("button small")];
    let mut buttons: Vec<_> = refused.rev().take(REFUSALS_SHOWN).map(|it| show(it.to)).collect();
    buttons.reverse();
    (!buttons.is_empty()).then(|| div("buttons", all![span("muted", "See why it refuses"), buttons]))
}

fn concern(state: State, concern: &Concern) -> AnyView {
    let Concern { reader, writer, .. } = *concern;
    let why = button(sentence(&concern.message), move || state.show_pair(reader, writer)).class("link quiet");
    item("lead-in", all![wire_chip(concern.wire), why])
}

/// The transition to the version in the editor.
pub fn order(state: State) -> AnyView {
    live(move || {
        let transition = state.transition()?;
        if crate::review::has_rollout(state) && state.report()?.transitions.last() == Some(&transition) {
            return None;
        }
        let (from, to) = (state.name(transition.from), state.name(transition.to));
        let notes: Vec<_> = transition.notes.iter().map(|note| prose("aside", note)).collect();
        let content = all![prose("", &transition.advice), prose("muted", &transition.rollback), notes];
        let title = format!("Deploy order from {from} to {to}: {}", transition.order.label());
        Some(card("order", title, fading(move || state.is_current(), content)))
    })
}
