//! What the page shows first, and after the Back button.

use leptos::prelude::*;
use skew_model::{InputFile, Opened, Problem, Review, protocol::Request};

use super::{pasted, warn};
use crate::{
    example,
    state::{Origin, State},
};

pub const BAD_LINK: &str = "This link can't be opened.";

/// What an embed shows: its author's input, the link in its address, or the example.
pub fn show_unsaved(state: State, input: Vec<InputFile>) {
    let link = state.browser().link_in_address();
    let (files, failure) = match link {
        _ if !input.is_empty() => (input, "This can't be opened."),
        Some(link) => (pasted(link), BAD_LINK),
        None => return show_with_overrides(state, example::picked_orders(), Origin::Example),
    };
    state.spawn(async move {
        if let Some(opened) = read(state, files).await {
            show(state, opened, failure);
        }
    });
}

/// `None` if the user has opened something else in the meantime.
pub async fn read(state: State, files: Vec<InputFile>) -> Option<Opened> {
    let awaited = untrack(|| state.key());
    let opened = state.ask::<Opened>(Request::Open(files)).await;
    let opened = opened.unwrap_or_else(|why| Opened { problems: vec![Problem::error(why)], ..Opened::default() });
    (untrack(|| state.key()) == awaited).then_some(opened)
}

pub fn show(state: State, Opened { reviews, problems, .. }: Opened, failure: &str) {
    let Some(review) = reviews.into_iter().next() else { return state.show_failure(failure, problems) };
    show_with_overrides(state, review, Origin::Own);
    warn(state, &problems);
}

fn show_with_overrides(state: State, mut review: Review, origin: Origin) {
    let options = state.options();
    let mut apply = || {
        review.mode = options.mode.as_deref().map_or(Ok(review.mode), str::parse)?;
        review.format = options.format.as_deref().map(str::parse).transpose()?.or(review.format);
        Ok::<_, String>(())
    };
    match apply() {
        Ok(()) => state.load(review, origin),
        Err(why) => state.show_failure("This embed is set up wrongly.", vec![Problem::error(why)]),
    }
}
