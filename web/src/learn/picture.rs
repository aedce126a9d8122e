//! Pictures of producers, a topic and consumers.

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::Value;
use skew_lessons::example_message;
use skew_model::{PairReport, Service, ServiceRole, Witness, protocol::Request};

use crate::{state::State, ui::Sentence};

/// Plays a real message from a producer, through the topic, to a consumer.
#[component]
pub fn MessagePicture(
    state: State,
    /// Whether one of the two runs the newest version. Until then both run the first, which gives no answer away.
    #[prop(into)]
    differs: Signal<bool>,
) -> impl IntoView {
    let (is_swapped, plays) = (RwSignal::new(false), RwSignal::new(0_usize));
    let pair = Memo::new(move |_| {
        let newest = if differs.get() { state.with(|review| review.versions.len() - 1) } else { 0 };
        if is_swapped.get() { (newest, 0) } else { (0, newest) }
    });
    let report = state.query::<PairReport>(move || Some(Request::Pair { reader: pair.get().0, writer: pair.get().1 }));
    // A new key makes the elements anew, which starts their animation again.
    let trips = move || report.get().map(|report| (plays.get(), report));
    let key = |(plays, report): &(usize, Arc<PairReport>)| {
        (*plays, report.reader, report.writer, serde_json::to_string(&example_message(report)).ok())
    };
    view! {
        <figure class="card flow" aria-label="A message on its way from a producer to a consumer">
            <div class="flow-trip">
                <For each=trips key=key let:((_, report))>
                    <Trip
                        writer=untrack(|| state.name(report.writer))
                        reader=untrack(|| state.name(report.reader))
                        message=example_message(&report).cloned()
                    />
                </For>
            </div>
            <div class="buttons">
                <button type="button" class="button small" on:click=move |_| *plays.write() += 1>"Play again"</button>
                <Show when=move || differs.get()>
                    <button type="button" class="button small" on:click=move |_| is_swapped.set(!is_swapped.get())>
                        "Swap the versions"
                    </button>
                </Show>
            </div>
        </figure>
    }
}

#[component]
fn Trip(writer: String, reader: String, message: Option<Witness>) -> impl IntoView {
    let pretty = |value: &Value| serde_json::to_string_pretty(value).unwrap_or_default();
    let Witness { written, hex, read, error, .. } = message.unwrap_or_default();
    let (has_failed, has_message) = (error.is_some(), !written.is_null());
    let received = error.map(|error| format!("Error: {error}")).or(read.as_ref().map(pretty)).unwrap_or_default();
    view! {
        <div class="flow-row plays">
            <Station title="Producer" caption=format!("writes with {writer}")>
                <pre>{has_message.then(|| pretty(&written))}</pre>
            </Station>
            <div class="flow-arrow" aria-hidden="true" />
            <Station title="Topic" caption="stores the bytes"><pre>{hex}</pre></Station>
            <div class="flow-arrow" aria-hidden="true" />
            <Station title="Consumer" caption=format!("reads with {reader}")>
                <pre class:bad=has_failed><Sentence text=received /></pre>
            </Station>
        </div>
    }
}

/// Which version each service runs, with nothing about how it fares.
#[component]
pub fn Deployment(state: State) -> impl IntoView {
    let services = state.memo(|review| review.services.clone());
    let line = |it: Service| view! { <p><code>{it.name}</code> {format!(" runs {}", it.version)}</p> };
    let list = move |role| move || services.get().into_iter().filter(|it| it.role == role).map(line).collect_view();
    view! {
        <figure class="card flow" aria-label="The services on this topic">
            <div class="flow-row">
                <Station title="Producers" caption="write messages">{list(ServiceRole::Producer)}</Station>
                <div class="flow-arrow" aria-hidden="true" />
                <Station title="Topic" caption="stores them"><code>{state.memo(|it| it.subject.clone())}</code></Station>
                <div class="flow-arrow" aria-hidden="true" />
                <Station title="Consumers" caption="read them">{list(ServiceRole::Consumer)}</Station>
            </div>
        </figure>
    }
}

#[component]
fn Station(title: &'static str, #[prop(into)] caption: String, children: Children) -> impl IntoView {
    view! { <div class="flow-station"><p><strong>{title}</strong> " " <span class="muted">{caption}</span></p>{children()}</div> }
}
