//! One pair's reasons: its findings, each with its witness and its fixes.

mod card;
mod fixes;
mod message;
mod trial;
mod witness;

pub use card::{FindingCard, place};
use leptos::prelude::*;
use skew_model::text;
pub use trial::{provide_trial, trial_dialog};
pub use witness::witness_view;

use crate::{
    review,
    state::State,
    ui::{self, Pager, all, button, div, fading, live, memo, prose, when},
};

pub fn pair(state: State) -> AnyView {
    when(move || state.reasons().get().is_some(), move || reasons(state))
}

fn reasons(state: State) -> AnyView {
    let answer = state.reasons();
    let title = live(move || {
        let pair = answer.get()?;
        Some(match &review::broken_by(&pair)[..] {
            [] => format!("{} reading {} data", state.name(pair.reader), state.name(pair.writer)),
            [one] => format!("Why {one} breaks"),
            several => format!("Why {} break", text::list(several)),
        })
    });
    let swap = live(move || {
        let (reader, writer) = answer.get().map(|it| (it.reader, it.writer)).filter(|it| it.0 != it.1)?;
        Some(button("⇄ The other way", move || state.cell.set(Some((writer, reader)))).class("link quiet corner"))
    });
    let summary = live(move || Some(prose("muted", &answer.get()?.summary)));
    let pager = Pager::new(4, state.opened);
    let total = move || answer.get().map_or(0, |it| it.findings.len());
    let count = memo(Box::new(move || total().min(pager.shown())));
    let cards = live(move || {
        let card = |index: usize| {
            let finding = Signal::derive(move || answer.get()?.findings.get(index).cloned());
            view! { <FindingCard finding open={index == 0} /> }.into_any()
        };
        (0..count.get()).map(card).collect::<Vec<_>>()
    });
    let example = live(move || {
        let pair = answer.get()?;
        let example = pair.example.as_ref().filter(|_| pair.findings.first().is_none_or(|it| it.witness.is_none()))?;
        let own = trial::try_button(pair.writer, Some(example));
        Some(all![witness_view(state, example, pair.reader, pair.writer), div("buttons", own)])
    });
    let content = all![summary, cards, live(move || pager.more(total())), example];
    ui::card("pair", title, all![swap, fading(move || answer.is_current(), content)])
}
