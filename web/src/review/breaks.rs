//! Each consumer that breaks, with its own cause and witness.

use leptos::prelude::*;
use skew_model::{Break, PairReport, Plan, text::percent};

use super::shared;
use crate::{
    findings::FindingCard,
    state::State,
    ui::{Pager, all, card, div, fading, live, memo, para, prose, span, when},
};

/// The breaks to list, each with when it strikes. One that is listed twice would say nothing new.
fn entries(plan: &Plan) -> Vec<(&Break, &'static str)> {
    let already = plan.already_broken.iter().map(|it| (it, "is broken already"));
    let new = plan.breaks.iter().filter(|it| !plan.already_broken.contains(it)).map(|it| (it, "breaks"));
    already.chain(new).chain(plan.unproven.iter().map(|it| (it, "is not proved safe"))).collect()
}

/// The consumers that break for the reason that a pair gives first.
pub fn broken_by(pair: &PairReport) -> Vec<String> {
    let plan = shared().plan.get();
    let breaks = plan.iter().flat_map(|plan| &plan.breaks);
    breaks.filter(|it| is_told_by(it, pair)).map(|it| it.service.clone()).collect()
}

fn is_told_by(broken: &Break, pair: &PairReport) -> bool {
    broken.finding.as_ref().zip(pair.findings.first()).is_some_and(|(own, first)| {
        (own.reader, own.writer, &own.rule, &own.path) == (first.reader, first.writer, &first.rule, &first.path)
    })
}

pub fn who_breaks(state: State) -> AnyView {
    let answer = shared().plan;
    let total = move || answer.get().map_or(0, |plan| entries(&plan).len());
    // The findings below already tell a single, plain break.
    let told_below = move || {
        let (plan, pair) = (answer.get()?, state.reasons().get()?);
        let [(only, _)] = entries(&plan)[..] else { return None };
        (state.options.shows("findings") && is_told_by(only, &pair)).then_some(())
    };
    when(
        move || total() > 0 && state.reasons().get().is_some() && told_below().is_none(),
        move || {
            let pager = Pager::new(5, state.opened);
            let count = memo(Box::new(move || total().min(pager.shown())));
            let list = live(move || (0..count.get()).map(|index| entry(state, index)).collect::<Vec<_>>());
            card(
                "breaks",
                "Who breaks",
                fading(move || answer.is_current(), all![list, live(move || pager.more(total()))]),
            )
        },
    )
}

fn entry(state: State, index: usize) -> AnyView {
    let answer = shared().plan;
    let this = move || entries(&*answer.get()?).get(index).map(|&(it, when)| (it.clone(), when));
    let head = live(move || {
        let (it, when) = this()?;
        let share = it.share.map(|share| format!(", {}% of traffic", percent(share))).unwrap_or_default();
        let context = format!(" {when}: {} reading {} data{share}", state.name(it.reader), state.name(it.writer));
        Some(all![
            para("", all![span("strong", it.service), context]),
            it.finding.is_none().then(|| prose("", &it.message))
        ])
    });
    let finding = Signal::derive(move || this()?.0.finding);
    div("break", all![head, view! { <FindingCard finding /> }.into_any()])
}
