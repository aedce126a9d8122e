//! The list of an input's subjects.

use leptos::prelude::*;

use super::Inbox;
use crate::ui::{Pager, all, button, cell, live, prose, row, table};

pub fn subjects(inbox: Inbox) -> AnyView {
    let pager = Pager::new(50, inbox.state.opened);
    live(move || {
        let opened = inbox.subjects.get()?;
        let line = |index: usize| {
            let (review, opened) = (&opened.reviews[index], opened.clone());
            let pick = move || {
                inbox.open(&opened, index);
                inbox.picking.set(false);
            };
            let name = button(review.subject.as_deref().unwrap_or("Untitled"), pick).class("link");
            let format = review.format.map(|it| it.label());
            row("", all![cell("", name), cell("", format), cell("", review.versions.len().to_string())])
        };
        let rows = (0..opened.reviews.len().min(pager.shown())).map(line).collect();
        let subjects = table("Subjects", &["Subject", "Format", "Versions"], rows);
        Some(all![prose("", &opened.understood), subjects, pager.more(opened.reviews.len())])
    })
}
