//! Common changes against the modes. The engine works out every cell when its format's tab is shown.

use std::sync::Arc;

use leptos::prelude::*;
use skew_lessons::{Case, Group};
use skew_model::{Mode, Report, Review, protocol::Request};

use super::{Learning, introduction, navigation, tab};
use crate::ui::{all, button, cell, div, live, prose, row, sentence, sign, span, table, verdict_look, wire_chip};

const WELCOME: &str = "What the registry says in each mode, beside what happens to the data. \
    Skew works out each cell here in your browser: pick one to open it as a review.";
const KEY: &str = "✓ accepted and ✕ refused, by Confluent's rules. `NONE` accepts them all. \
    A reader that misreads gets a wrong value and no error; one that is lossy drops or rounds something by design.";

pub fn page(learning: Learning) -> AnyView {
    learning.load("changes.json", |learning, groups: Vec<Group>| {
        let shown = live(move || {
            let id = learning.part(1);
            let chosen = groups.iter().find(|it| it.id == id).or(groups.first())?;
            let tabs = groups.iter().map(|it| tab(&format!("changes/{}", it.id), &it.title, it.id == chosen.id));
            let tabs = navigation("Format", tabs.collect::<Vec<_>>().into_any());
            Some(all![tabs, prose("introduction", &chosen.text), div("card change-table", changes(learning, chosen))])
        });
        div("sheet", all![introduction("Common changes", WELCOME), shown, prose("fine", KEY)])
    })
}

fn modes() -> impl Iterator<Item = Mode> {
    Mode::SEVEN.into_iter().filter(|&mode| mode != Mode::None)
}

fn changes(learning: Learning, group: &Group) -> AnyView {
    // With a space for its underscore, a name can wrap.
    let modes: Vec<_> = modes().map(|mode| mode.name().replace('_', " ")).collect();
    let mut columns = vec!["Change"];
    columns.extend(modes.iter().map(String::as_str).chain(["New code reading old data", "Old code reading new data"]));
    let rows = group.cases.iter().map(|case| change(learning, case, Arc::new(group.review_of(case))));
    table(&format!("Common changes in {}", group.title), &columns, rows.collect())
}

fn change(learning: Learning, case: &Case, review: Arc<Review>) -> AnyView {
    let answer = RwSignal::new(None::<Result<Report, String>>);
    learning.state.ask(Request::Glance(Box::new(Review::clone(&review))), move |it| drop(answer.try_set(Some(it))));
    let name = all![div("strong", sentence(&case.title)), div("muted", sentence(&case.text))];
    let cells = live(move || match &*answer.read() {
        Some(Ok(report)) => answers(learning, &review, report),
        Some(Err(why)) => vec![status(&format!("This could not be checked. {why}"))],
        None => vec![status("Checking…")],
    });
    row("", all![view! { <th scope="row">{name}</th> }.into_any(), cells])
}

fn status(text: &str) -> AnyView {
    let text = span("muted", text);
    view! { <td colspan="8">{text}</td> }.into_any()
}

fn answers(learning: Learning, review: &Arc<Review>, report: &Report) -> Vec<AnyView> {
    let opener = |content: AnyView, mode: Mode, pair: Option<(usize, usize)>| {
        let review = review.clone();
        let open = move || {
            learning.open(Review { mode, ..Review::clone(&review) });
            learning.state.cell.set(pair);
        };
        cell("", button(content, open).class("answer"))
    };
    let registry = modes().map(|mode| {
        let accepted = report.modes.get(&mode).copied().flatten();
        let (tone, glyph) = verdict_look(accepted);
        let meaning = accepted.map_or("has no answer", |accepts| if accepts { "accepts" } else { "refuses" });
        opener(sign(tone, glyph, &format!("{mode} {meaning}")), mode, None)
    });
    let newest = review.versions.len() - 1;
    let wire = [(Mode::Backward, newest, 0), (Mode::Forward, 0, newest)].map(|(mode, reader, writer)| {
        let wire = report.wire.get(reader).and_then(|it| it[writer]);
        opener(wire.map_or_else(|| span("muted", "no answer"), wire_chip), mode, Some((reader, writer)))
    });
    registry.chain(wire).collect()
}
