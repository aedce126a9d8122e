//! Where the panels go.

use leptos::prelude::*;
use skew_model::{Review, protocol::Request};

use crate::{
    header,
    host::Host,
    learn, opening,
    options::Options,
    panels::{self, later},
    state::State,
    ui::{Part, all, button, div, live, para, sentence, span, tone_class, when},
    verdict, versions,
};

pub fn playground(state: State) -> AnyView {
    let embed = state.options.embed;
    panels::provide(state);
    let dialogs = all![opening::provide(state), later(state, |it| it.trial)];
    let page = move || {
        all![header::bar(state), view! { <main>{columns(state)}</main> }.into_any(), later(state, |it| it.printout)]
    };
    let content = match embed {
        true => all![columns(state), full_page_link(state), dialogs],
        false => all![learn::or_review(state, page), dialogs],
    };
    let theme = move || Some(state.theme.get()).filter(|it| !it.is_empty());
    let class = if embed { "skew embed" } else { "skew" };
    let arriving = move || state.arriving.get().then_some("");
    view! { <div node_ref=state.root class=class data-theme=theme data-arriving=arriving>{content}</div> }.into_any()
}

fn columns(state: State) -> AnyView {
    let panel = |name: &str, make: fn(State) -> AnyView| state.options.shows(name).then(|| make(state));
    let late = |name: &str, pick| state.options.shows(name).then(|| later(state, pick));
    let work = all![
        panel("editor", versions::card),
        panel("editor", opening::records),
        late("services", |it| it.services),
        late("matrix", |it| it.matrix),
        late("changes", |it| it.changes),
    ];
    let answers = all![
        verdict::headline(state),
        late("services", |it| it.who_breaks),
        late("findings", |it| it.findings),
        late("order", |it| it.order),
        late("plan", |it| it.rollout),
        late("plan", |it| it.migration),
        late("changes", |it| it.notes),
    ];
    all![
        panel("modes", header::modes),
        storage_warning(state),
        div("columns", all![div("column", work), div("column", answers)]),
        notice(state),
    ]
}

/// A live playground inside `outer`, with its own review and worker. It never touches saved work. `panels` are names
/// from [`PANELS`](crate::options::PANELS).
pub fn nested(outer: State, review: Review, panels: Vec<String>) -> (State, AnyView) {
    struct Fork(Host);
    impl Drop for Fork {
        fn drop(&mut self) {
            self.0.close();
        }
    }

    let options = Options {
        embed: true,
        panels: Some(panels),
        theme: Some(outer.theme.get_untracked()),
        page_url: outer.options.page_url.clone(),
        ..Options::default()
    };
    // An owner of its own keeps the new state out of its siblings' context.
    let owner = Owner::new();
    let (state, view) = owner.with(|| {
        let host = outer.host().fork();
        StoredValue::new_local(Fork(host.clone()));
        let state = State::provide(host, options);
        state.show(review);
        let view = untrack(|| playground(state));
        // They are here already.
        panels::hurry();
        (state, view)
    });
    (state, leptos::tachys::reactive_graph::OwnedView::new_with_owner(view, owner).into_any())
}

fn notice(state: State) -> AnyView {
    let content = live(move || {
        let notice = state.notice.get()?;
        let action = notice.action.map(|(label, act)| button(label, move || act()).class("button small"));
        let dismiss = button("✕", move || state.notice.set(None)).class("icon").named("Dismiss");
        let line = all![span("", sentence(&notice.text)), action, dismiss];
        Some(view! { <div class=format!("notice {}", tone_class(notice.tone))>{line}</div> }.into_any())
    });
    view! { <div class="notices" role="status">{content}</div> }.into_any()
}

fn storage_warning(state: State) -> AnyView {
    when(
        move || !state.storage_warning.read().is_empty(),
        move || {
            let download = button("Download it as a file", move || crate::share::download(state)).class("link");
            let text = all![live(move || state.storage_warning.get()), " ", download];
            view! { <p class="banner" role="alert">{text}</p> }.into_any()
        },
    )
}

fn full_page_link(state: State) -> AnyView {
    let payload = state.answer::<String>(|| Some(Request::Link));
    let href = move || payload.get().map_or_else(|| state.options.page_url.clone(), |it| state.options.link(&it));
    let link = view! { <a href=href target="_blank" rel="noopener">"Open in Skew"</a> };
    para("embed-foot", link.into_any().into_part())
}
