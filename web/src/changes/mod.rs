//! The one list of changes between the two versions on screen, the worst first.

mod entry;

use std::cmp::Reverse;

use leptos::prelude::*;
use skew_model::{Change, Reason, protocol::Request, text::count};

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
        if !is_assessed() {
            return Some(worst_first(&others.get()?, &[]));
        }
        state.report().map(|it| worst_first(&it.changes, &it.assessment.reasons))
    });
    let total = Signal::derive(move || changes.read().as_ref().map_or(0, Vec::len));
    let title = move || {
        let (old, new) = versions.get()?;
        let changes = if total.get() == 0 { "Changes".into() } else { count(total.get(), "change") };
        Some(format!("{changes} from {} to {}", state.label(old), state.label(new)))
    };
    let (pager, indexes) = (Pager::new(12), move |pager: Pager| 0..total.get().min(pager.shown()));
    let change = move |index: usize| Memo::new(move |_| changes.read().as_ref()?.get(index).cloned());
    let nothing = move || versions.get().filter(|_| changes.read().as_ref().map_or(others.is_current(), Vec::is_empty));
    view! {
        <Show when=move || versions.read().is_some()>
            <section class="changes" aria-label="Changes">
                <h2>{title}</h2>
                <Veil current=Signal::derive(move || others.is_current())>
                    {move || nothing().map(|(old, new)| view! { <p class="card muted">{why_none(state, old, new, changes.read().is_some())}</p> })}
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

/// A change that the answer's headline is about comes before any other.
fn worst_first(changes: &[Change], reasons: &[Reason]) -> Vec<Change> {
    let status = |change: &Change| reasons.iter().find(|it| it.path.as_ref() == Some(&change.path)).map(|it| it.status);
    let mut changes = changes.to_vec();
    changes.sort_by_cached_key(|it| {
        Reverse((status(it).filter(|&it| Some(it) == reasons.first().map(|it| it.status)), it.class))
    });
    changes
}

fn why_none(state: State, old: usize, new: usize, is_listed: bool) -> String {
    let has_error = |version: Option<usize>| {
        state.report().is_some_and(|report| report.problems.iter().any(|it| it.is_error() && it.version == version))
    };
    let is_same = state.with(|review| match (review.versions.get(old), review.versions.get(new)) {
        (Some(old), Some(new)) => old.text == new.text && old.files == new.files,
        _ => false,
    });
    match [new, old].into_iter().find(|&it| has_error(Some(it))) {
        Some(version) => format!("Skew can't list the changes until the error in {} is fixed.", state.name(version)),
        None if has_error(None) => "Skew lists the changes once it can check this review.".into(),
        None if !is_listed => "Skew couldn't list the changes.".into(),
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
