//! The learning pages: the course, the tables of common changes and the examples. Their words are in `web/assets/`.
//!
//! They take the place of the user's review on screen and never edit it: a lesson runs in a playground of its own.

mod changes;
mod course;
mod examples;
mod step;

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use skew_model::Review;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::{
    host::text_receiver,
    panels,
    state::State,
    ui::{Part, all, button, div, heading, live, prose, when},
};

/// Each page's address and name.
const PAGES: [(&str, &str); 3] = [("learn", "Course"), ("changes", "Common changes"), ("examples", "Examples")];

/// Gives `None` for text that is not the JSON that it expects.
type ShowJson = Box<dyn Fn(&str) -> Option<AnyView> + Send>;

#[derive(Clone, Copy)]
struct Learning {
    state: State,
    /// What follows `#`, such as `learn/replay/2`.
    address: RwSignal<String>,
}

/// Shows the learning page that the address names, or else `review`.
pub fn or_review(state: State, review: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    let learning = Learning { state, address: RwSignal::new(String::new()) };
    provide_context(learning);
    let visit = move |hash: String| state.desk().into_iter().for_each(|desk| desk.visit(&hash));
    state.browser().watch_address(text_receiver(move |it| learning.address.set(it)), text_receiver(visit));
    let is_learning = move || PAGES.iter().any(|page| page.0 == learning.part(0));
    all![when(move || !is_learning(), review), when(is_learning, move || panels::at_once(move |it| (it.learn)(state)))]
}

/// The ways in, for the header.
pub fn links() -> AnyView {
    all![link("button quiet", "examples", "Examples"), link("button quiet", "learn", "Learn the modes")]
}

pub fn pages(_: State) -> AnyView {
    let learning: Learning = expect_context();
    let tabs =
        live(move || PAGES.map(|(id, name)| tab(id, name, id == learning.part(0))).into_iter().collect::<Vec<_>>());
    let bar = all![navigation("Learning", tabs), div("actions", link("button", "", "Back to your review"))];
    let page =
        |id: &'static str, make: fn(Learning) -> AnyView| when(move || learning.part(0) == id, move || make(learning));
    let body = all![page("learn", course::page), page("changes", changes::page), page("examples", examples::page)];
    all![crate::header::titled(bar), view! { <main class="learn">{body}</main> }.into_any()]
}

impl Learning {
    /// One of the address's parts, or nothing.
    fn part(self, index: usize) -> String {
        self.address.read().split('/').nth(index).unwrap_or_default().into()
    }

    /// Leaves for the full page, with `review` opened beside the user's earlier work.
    fn open(self, review: Review) {
        self.state.open(review);
        self.address.set(String::new());
        self.state.browser().start_at_top();
    }

    /// Downloads a list from `web/assets/`, and shows it.
    fn load<T: DeserializeOwned + 'static>(self, file: &'static str, show: fn(Learning, Vec<T>) -> AnyView) -> AnyView {
        self.download(file, Box::new(move |json| Some(show(self, serde_json::from_str(json).ok()?))))
    }

    fn download(self, file: &'static str, show: ShowJson) -> AnyView {
        let json = RwSignal::new(None::<String>);
        let fetch = move || {
            let answer = JsFuture::from(self.state.host().asset(file));
            spawn_local(async move {
                json.try_set(Some(answer.await.ok().and_then(|it| it.as_string()).unwrap_or_default()));
            });
        };
        fetch();
        live(move || {
            let Some(json) = json.get() else { return prose("sheet muted", "Loading…") };
            untrack(|| show(&json)).unwrap_or_else(|| {
                let words = introduction("This page could not be downloaded", "Check your connection.");
                div("sheet", all![words, button("Try again", fetch).class("link")])
            })
        })
    }
}

fn anchor(class: &'static str, address: &str, current: bool, content: AnyView) -> AnyView {
    view! { <a class=class href=format!("#{address}") aria-current=current.then_some("page")>{content}</a> }.into_any()
}

fn link(class: &'static str, address: &str, content: impl Part) -> AnyView {
    anchor(class, address, false, content.into_part())
}

fn tab(address: &str, name: &str, current: bool) -> AnyView {
    anchor("button", address, current, name.into_part())
}

fn navigation(label: &'static str, tabs: AnyView) -> AnyView {
    view! { <nav class="buttons" aria-label=label>{tabs}</nav> }.into_any()
}

fn introduction(title: &str, text: &str) -> AnyView {
    div("introduction stack", all![heading("title", title), paragraphs(text)])
}

fn paragraphs(text: &str) -> Vec<AnyView> {
    text.split("\n\n").map(|paragraph| prose("", paragraph)).collect()
}
