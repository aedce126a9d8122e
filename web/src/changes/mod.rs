//! The one list of changes between the two versions on screen, the worst first.

mod entry;

use std::cmp::Reverse;

use leptos::prelude::*;
use skew_model::{Change, protocol::Request, text::count};

use crate::{
    findings::PairFindings,
    options::Panel,
    state::{State, use_state},
    ui::{Pager, ShowMore, Veil},
};

#[component]
pub fn ChangeList() -> impl IntoView {
    let state = use_state();
    let versions = Memo::new(move |_| {
        let (old, new) = (state.compared()?, state.selected());
        (state.report().is_some() && !state.has_failed() && !state.is_empty(old) && !state.is_empty(new))
            .then_some((old, new))
    });
    let is_assessed =
        move || state.report().is_some_and(|it| it.assessment.from.zip(it.assessment.to) == versions.get());
    let others = state.query::<Vec<Change>>(move || {
        versions.get().filter(|_| !is_assessed()).map(|(old, new)| Request::Changes { old, new })
    });
    let changes = Memo::new(move |_| {
        let mut changes = if is_assessed() { state.report()?.changes.clone() } else { others.get()?.to_vec() };
        changes.sort_by_key(|it| Reverse(it.class));
        Some(changes)
    });
    let total = Signal::derive(move || changes.read().as_ref().map_or(0, Vec::len));
    let title = move || {
        let (old, new) = versions.get()?;
        let changes = if total.get() == 0 { "Changes".into() } else { count(total.get(), "change") };
        Some(format!("{changes} from {} to {}", state.name(old), state.name(new)))
    };
    let (pager, indexes) = (Pager::new(12), move |pager: Pager| 0..total.get().min(pager.shown()));
    let change = move |index: usize| Memo::new(move |_| changes.read().as_ref()?.get(index).cloned());
    let nothing = move || versions.get().filter(|_| changes.read().as_ref().is_some_and(Vec::is_empty));
    view! {
        <Show when=move || versions.read().is_some()>
            <section class="changes" aria-label="Changes">
                <h2>{title}</h2>
                <Veil current=Signal::derive(move || others.is_current())>
                    {move || nothing().map(|(old, new)| view! { <p class="card muted">{why_none(state, old, new)}</p> })}
                    <ol class="plain change-list">
                        <For each=move || indexes(pager) key=|it| *it let:index>
                            <entry::Entry change=change(index) starts_open={index == 0} />
                        </For>
                    </ol>
                    <ShowMore pager total />
                </Veil>
            </section>
            <OlderCause changes />
        </Show>
    }
}

fn why_none(state: State, old: usize, new: usize) -> String {
    let has_error = |version: &usize| {
        let is_own = |it: &skew_model::Problem| it.is_error() && it.version.is_none_or(|it| it == *version);
        state.report().is_some_and(|report| report.problems.iter().any(is_own))
    };
    let is_same = state.with(|review| match (review.versions.get(old), review.versions.get(new)) {
        (Some(old), Some(new)) => old.text == new.text && old.files == new.files,
        _ => false,
    });
    match [new, old].into_iter().find(has_error) {
        Some(version) => format!("Skew can't list the changes until the error in {} is fixed.", state.name(version)),
        None if is_same => "No changes yet.".into(),
        None => "The texts differ, but they describe the same schema.".into(),
    }
}

/// In a transitive mode, the cause of a rejection may lie in no change from the previous version.
#[component]
fn OlderCause(changes: Memo<Option<Vec<Change>>>) -> impl IntoView {
    let state = use_state();
    let cause = state.query(move || {
        let (reader, writer) = state.transition().filter(|_| state.shows(Panel::Findings))?.refused_by?;
        let changes = changes.read();
        let mut listed = changes.as_ref()?.iter().flat_map(|it| &it.findings);
        (!listed.any(|it| (it.reader, it.writer) == (reader, writer))).then_some(Request::Pair { reader, writer })
    });
    view! { <PairFindings pair=cause /> }
}
