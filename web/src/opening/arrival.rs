//! What the page shows first, and after the back button.

use leptos::prelude::*;
use skew_model::{InputFile, Opened, Problem, Review, Tone, protocol::Request};
use wasm_bindgen::prelude::*;

use super::{Inbox, pasted};
use crate::{
    example,
    host::text_receiver,
    state::{Origin, State},
};

const BAD_LINK: &str = "This link cannot be opened.";

fn show(state: State, review: Review) {
    let is_example = review == example::picked_orders();
    state.load(review, if is_example { Origin::Example } else { Origin::Own });
}

pub fn arrive(inbox: Inbox, input: Vec<InputFile>) {
    let state = inbox.state;
    if !input.is_empty() {
        return show_input(state, input, "This cannot be opened.");
    }
    if state.options().embed {
        return match state.browser().link_in_address() {
            Some(link) => show_input(state, pasted(link), BAD_LINK),
            None => show_with_overrides(state, example::picked_orders()),
        };
    }
    let arrived = move |link: Option<String>, saved: Option<String>| match (link, saved) {
        (Some(link), _) => show_input(state, pasted(link), BAD_LINK),
        (None, Some(saved)) => show_saved(inbox, &saved),
        (None, None) => show(state, example::picked_orders()),
    };
    let desk = state.browser().open_desk(
        Closure::<dyn Fn(Option<String>, Option<String>)>::new(arrived).into_js_value(),
        Closure::<dyn Fn() -> String>::new(move || state.review_json()).into_js_value(),
        text_receiver(move |warning| inbox.storage_warning.set(warning)),
    );
    inbox.desk.set_value(Some(desk.clone()));
    desk.arrive();
}

fn show_saved(inbox: Inbox, json: &str) {
    let state = inbox.state;
    match serde_json::from_str::<Review>(json) {
        Ok(review) if review.skew <= Review::FILE_FORMAT => show(state, review),
        _ => {
            inbox.desk.get_value().inspect(|desk| desk.detach());
            show(state, example::picked_orders());
            state.tell(Tone::Warning, "This release cannot read your saved review, so it is left as it is.");
        }
    }
}

fn show_input(state: State, files: Vec<InputFile>, refusal: &'static str) {
    let awaited = state.clear();
    state.ask_then(Request::Open(files), move |answer: Result<Opened, String>| {
        // The user has gone elsewhere in the meantime.
        if untrack(|| state.key()) != awaited {
            return;
        }
        let Opened { reviews, problems, .. } =
            answer.unwrap_or_else(|why| Opened { problems: vec![Problem::error(why)], ..Opened::default() });
        match reviews.into_iter().next() {
            Some(review) => show_with_overrides(state, review),
            None => state.show_failure(refusal, problems),
        }
    });
}

fn show_with_overrides(state: State, mut review: Review) {
    let mut apply = || {
        review.mode = state.options().mode.as_deref().map_or(Ok(review.mode), str::parse)?;
        review.format = state.options().format.as_deref().map(str::parse).transpose()?.or(review.format);
        Ok::<_, String>(())
    };
    match apply() {
        Ok(()) => show(state, review),
        Err(why) => state.show_failure("This embed is set up wrongly.", vec![Problem::error(why)]),
    }
}
