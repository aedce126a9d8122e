//! The decision record: Markdown for a pull request, or a page to print.

use leptos::prelude::*;
use skew_model::{Review, protocol::Request};

use super::{shared, unless_empty};
use crate::{
    legacy::{all, button, div, effect, fading, live, scroller, text_field},
    share,
    state::State,
};

/// While the record is open, this is all that prints. A dialog itself would print one page of it.
pub fn printout(_: State) -> AnyView {
    let shared = shared();
    live(move || shared.exporting.get().then(|| div("printout", rendered(shared.record.get()))))
}

/// The engine has escaped every word of the user's in `html`.
fn rendered(html: String) -> AnyView {
    view! { <article class="record" inner_html=html /> }.into_any()
}

fn today() -> String {
    let now = js_sys::Date::new_0();
    format!("{}-{:02}-{:02}", now.get_full_year(), now.get_month() + 1, now.get_date())
}

pub fn exporting(state: State, _: RwSignal<bool>) -> AnyView {
    let exporting = shared().exporting;
    exporting.set(true);
    on_cleanup(move || _ = exporting.try_set(false));
    let payload = state.query::<String>(|| Some(Request::Link));
    let record = move |html| {
        state.query::<String>(move || {
            Some(Request::Record { date: today(), link: state.options().link(&payload.get()?), html })
        })
    };
    let (page, markdown, shown) = (record(true), record(false), shared().record);
    effect(move || shown.set(page.get().map(|it| it.to_string()).unwrap_or_default()));
    let field =
        |label: &'static str, text: fn(&mut Review) -> &mut Option<String>, read: fn(&Review) -> &Option<String>| {
            live(move || {
                let value = state.with(|review| read(review).clone()).unwrap_or_default();
                text_field(label, value, move |typed| state.edit(|review| *text(review) = unless_empty(typed)))
            })
        };
    let status = RwSignal::new(String::new());
    let ready = move || payload.is_current() && markdown.is_current() && page.is_current() && markdown.get().is_some();
    // A click that also commits a field waits for the record that holds it.
    let wanted = RwSignal::new(None::<fn(State, &str, RwSignal<String>)>);
    effect(move || {
        if let Some((act, text)) = wanted.get().filter(|_| ready()).zip(markdown.get()) {
            wanted.set(None);
            untrack(|| act(state, &text, status));
        }
    });
    let action = |label, act: fn(State, &str, RwSignal<String>)| button(label, move || wanted.set(Some(act)));
    let buttons = all![
        action("Copy Markdown", |state, text, status| share::copy(state, "Markdown", text, status))
            .class("button primary"),
        action("Download Markdown", |state, text, _| state.browser().download("schema-decision.md", text)),
        action("Print", |_, _, _| request_animation_frame(|| drop(window().print()))),
        button("Download the review", move || share::download(state)),
        view! { <span class="muted" role="status">{live(move || status.get())}</span> }.into_any(),
    ];
    all![
        field("Owner", |it| &mut it.owner, |it| &it.owner),
        field("Why this mode", |it| &mut it.reason, |it| &it.reason),
        field("Decision", |it| &mut it.decision, |it| &it.decision),
        div("buttons", buttons),
        fading(ready, scroller("preview", "The record", live(move || rendered(shown.get())))),
    ]
}
