//! How old each version's data is, and which side of an API is the producer.

use leptos::prelude::*;

use super::fields::{CheckedField, Unsaved, parse_days};
use crate::{
    state::use_state,
    ui::{Dialog, Table},
};

#[component]
pub fn OldData() -> impl IntoView {
    let (ages, sides) = (RwSignal::new(false), RwSignal::new(false));
    view! {
        <button type="button" class="link quiet" on:click=move |_| ages.set(true)>"Age of old data"</button>
        <button type="button" class="link quiet" on:click=move |_| sides.set(true)>"Reviewing an API?"</button>
        <Dialog title="Age of old data" open=ages><Ages /></Dialog>
        <Dialog title="Reviewing an API" open=sides><Sides /></Dialog>
    }
}

#[component]
fn Ages() -> impl IntoView {
    let (state, unsaved) = (use_state(), Unsaved::default());
    let field = move |(index, label): (usize, String)| {
        let days =
            move |review: &skew_model::Review| Some(review.versions.get(index)?.last_written_days_ago?.to_string());
        let value = state.memo(move |review| days(review).unwrap_or_default());
        let commit = move |typed: String| {
            parse_days(&typed).map(|days| state.edit_version(index, |it| it.last_written_days_ago = days))
        };
        view! { <CheckedField label value on_commit=commit unsaved /> }
    };
    view! {
        <p>"How many days ago was each version last written?"</p>
        <p class="muted">
            "If you leave it empty, a version that is older than some producer's counts as written until today. "
            "Retention and compaction are in Settings."
        </p>
        <div class="stack form">{untrack(|| state.names()).into_iter().enumerate().map(field).collect_view()}</div>
    }
}

#[component]
fn Sides() -> impl IntoView {
    let columns = ["Message", "Producer", "Consumer", "Old apps are"].map(String::from).to_vec();
    view! {
        <p>"Whoever sends a message is its producer. Review the request and the response separately."</p>
        <Table label="Which side writes" columns>
            <tr><td>"Request"</td><td>"the clients"</td><td>"the server"</td><td>"pinned producers"</td></tr>
            <tr><td>"Response"</td><td>"the server"</td><td>"the clients"</td><td>"pinned consumers"</td></tr>
        </Table>
    }
}
