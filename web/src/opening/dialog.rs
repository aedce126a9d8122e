//! "Open": paste, choose files, start afresh, or go back to earlier work.

use leptos::prelude::*;

use super::{Inbox, pasted};
use crate::{
    host::Saved,
    legacy::{all, button, div, item, list, live, para, span, subheading, text_area},
};

/// Returns to the subjects of an input that had several.
pub fn subjects_button() -> AnyView {
    let inbox: Inbox = expect_context();
    live(move || {
        let count = inbox.subjects.read().as_ref()?.reviews.len();
        Some(button(format!("Subjects ({count})"), move || inbox.picking.set(true)))
    })
}

pub fn ways_to_open(open: RwSignal<bool>) -> AnyView {
    all![ways_in(expect_context(), open), earlier(open)]
}

fn ways_in(inbox: Inbox, open: RwSignal<bool>) -> AnyView {
    let (state, text) = (inbox.state, RwSignal::new(String::new()));
    let choose = move |folder: bool| {
        state.browser().choose_files(folder, inbox.receiver());
        open.set(false);
    };
    let take = move || {
        inbox.take(pasted(text.get()));
        open.set(false);
    };
    let start = move || {
        super::start_new(state);
        open.set(false);
    };
    let buttons = all![
        live(move || button("Open this text", take).class("button primary").disabled(text.read().trim().is_empty())),
        button("Choose files…", move || choose(false)),
        button("Choose a folder…", move || choose(true)),
        button("New review", start),
    ];
    all![
        text_area("Paste a schema, sample events, a registry's answer or export, a review or a link", text),
        div("buttons", buttons),
        para("muted", "You can also drop files or folders anywhere on the page."),
    ]
}

fn earlier(open: RwSignal<bool>) -> AnyView {
    // Deleting cannot be undone, so it takes a second click.
    let inbox: Inbox = expect_context();
    let doomed = RwSignal::new(String::new());
    let row = move |saved: &Saved| {
        let (id, other_id, sure) = (saved.id(), saved.id(), *doomed.read() == saved.id());
        let reopen = move || {
            inbox.desk.get_value().inspect(|desk| desk.reopen(&id));
            open.set(false);
        };
        let delete = move || {
            inbox.desk.get_value().filter(|_| sure).inspect(|desk| desk.forget(&other_id));
            doomed.set(other_id.clone());
        };
        let delete = button(if sure { "Delete for good" } else { "Delete" }, delete).class("link quiet");
        item("saved", all![button(saved.title(), reopen).class("link"), span("muted", saved.detail()), delete])
    };
    live(move || {
        let rows: Vec<_> = inbox.desk.get_value()?.earlier().iter().map(row).collect();
        (!rows.is_empty()).then(|| all![subheading("", "Earlier reviews in this browser"), list("plain", rows)])
    })
}
