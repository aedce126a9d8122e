//! The gallery of examples.

use leptos::prelude::*;
use skew_lessons::{Case, Group};

use super::{Learning, introduction};
use crate::ui::{all, button, chip, div, item, list, prose, sentence, span, subheading};

const WELCOME: &str = "Each opens as a review that you can edit. The back button returns here, and your earlier work \
    stays under Open.";

pub fn page(learning: Learning) -> AnyView {
    learning.load("examples.json", |learning, groups: Vec<Group>| {
        let section = |group: &Group| {
            let tiles: Vec<_> = group.cases.iter().map(|case| tile(learning, group, case)).collect();
            let title = div("", all![subheading("section", group.title.as_str()), prose("muted", &group.text)]);
            all![title, list("tiles plain", tiles)]
        };
        div("sheet", all![introduction("Examples", WELCOME), groups.iter().map(section).collect::<Vec<_>>()])
    })
}

fn tile(learning: Learning, group: &Group, case: &Case) -> AnyView {
    let review = group.review_of(case);
    let facts = chip("muted", format!("{} · {}", review.format.unwrap_or_default().label(), review.mode));
    let content = all![span("tile-title", sentence(&case.title)), span("", sentence(&case.text)), facts];
    item("", button(content, move || learning.open(review.clone())).class("card tile"))
}
