//! Expand and contract, offered when no deploy order works.

use leptos::prelude::*;
use skew_model::{Migration, Order, Version, protocol::Request, text};

use super::{items, numbered};
use crate::{
    legacy::{Part, all, button, card, disclosure, div, fading, live, prose, scroller, when},
    state::State,
};

pub fn migration(state: State) -> AnyView {
    let no_order =
        move || state.report().is_some_and(|it| it.transitions.last().is_some_and(|it| it.order == Order::None));
    let answer = state.query::<Migration>(move || no_order().then_some(Request::Migration));
    when(
        move || answer.get().is_some(),
        move || {
            let content = live(move || Some(routes(state, &*answer.get()?, answer.is_current())));
            card("migration", "Migration", fading(move || answer.is_current(), content))
        },
    )
}

fn routes(state: State, migration: &Migration, current: bool) -> AnyView {
    let name = |version: &Version| version.name.clone().unwrap_or_default();
    let names = text::list(migration.versions.iter().map(name));
    let in_place = (!migration.versions.is_empty()).then(|| {
        let preview = |version: &Version| {
            disclosure(
                format!("Show {}", name(version)),
                scroller("snippet tall", &name(version), version.text.as_str().into_part()),
            )
        };
        let (replaces, versions, done) =
            (migration.replaces, migration.versions.clone(), format!("{names} were inserted."));
        let insert = move || {
            state.edit(|review| {
                // A name that came from a position must not shift.
                let names: Vec<String> = (0..review.versions.len()).map(|index| review.name_of(index)).collect();
                review
                    .versions
                    .iter_mut()
                    .zip(names)
                    .skip(replaces)
                    .for_each(|(version, name)| version.name = Some(name));
                review.versions.splice(replaces..=replaces, versions.clone());
            });
            state.confirm(done.clone());
        };
        let insert = button(format!("Insert {names}"), insert).class("button primary").disabled(!current);
        all![
            numbered("", items(&migration.steps)),
            migration.versions.iter().map(preview).collect::<Vec<_>>(),
            (!state.options().readonly).then(|| div("buttons", insert)),
        ]
    });
    let new_topic = (!migration.new_topic.is_empty()).then(|| {
        let steps = numbered("", items(&migration.new_topic));
        if migration.versions.is_empty() { steps } else { disclosure("The route through a new topic", steps) }
    });
    all![prose("", &migration.summary), in_place, new_topic]
}
