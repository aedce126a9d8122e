//! The learning pages: the course, practice, the tables of common changes and the examples. Their words are in
//! `web/assets/`.
//!
//! They take the place of the user's review on screen and never edit it: a lesson runs in a playground of its own.

mod browser;
mod changes;
mod content;
mod course;
mod examples;
mod guide;
mod picture;
mod practice;
mod step;

use leptos::prelude::*;
use skew_model::Review;

use self::{changes::CommonChanges, course::Course, examples::Examples, practice::Practice};
use crate::{
    header::TopBar,
    options::Options,
    state::{Origin, State, use_state},
    ui::Prose,
};

/// Each page's address and name.
const PAGES: [(&str, &str); 4] =
    [("learn", "Course"), ("practice", "Practice"), ("changes", "Common changes"), ("examples", "Examples")];

/// What follows `#`, such as `learn/replay/2`.
#[derive(Clone, Copy)]
struct Address(RwSignal<String>);

impl Address {
    /// One of its parts, or an empty text.
    fn part(self, index: usize) -> String {
        self.0.read().split('/').nth(index).unwrap_or_default().into()
    }

    /// Leaves for the review page, with `review` opened beside the user's earlier work.
    fn open_example(self, state: State, review: Review) {
        state.replace(review, Origin::Example);
        self.0.set(String::new());
        browser::of(state).start_at_top();
    }
}

/// The learning page that the address names, or else its children: the review page.
#[component]
pub fn Site(children: ChildrenFn) -> impl IntoView {
    let address = Address(RwSignal::new(String::new()));
    provide_context(address);
    browser::watch_address(use_state(), address.0);
    let is_at = move |id: &'static str| move || address.part(0) == id;
    let tab = move |(id, name)| view! { <PageLink to=id current=Signal::derive(is_at(id))>{name}</PageLink> };
    view! {
        <Show when=move || PAGES.iter().any(|page| page.0 == address.part(0)) fallback=move || children()>
            <TopBar>
                <nav class="buttons" aria-label="Learning">{PAGES.map(tab)}</nav>
                <div class="actions"><a class="button" href="#">"Back to your review"</a></div>
            </TopBar>
            <main class="learn">
                <Show when=is_at("learn")><Course /></Show>
                <Show when=is_at("practice")><Practice /></Show>
                <Show when=is_at("changes")><CommonChanges /></Show>
                <Show when=is_at("examples")><Examples /></Show>
            </main>
        </Show>
    }
}

/// The ways in, for the header.
#[component]
pub fn LearnLinks() -> impl IntoView {
    view! {
        <a class="button quiet" href="#learn">"Learn the modes"</a>
        <a class="button quiet" href="#examples">"Examples"</a>
    }
}

/// One of a row of links, of which one is the page on screen.
#[component]
fn PageLink(
    /// What follows `#`.
    #[prop(into)]
    to: String,
    #[prop(into)] current: Signal<bool>,
    children: Children,
) -> impl IntoView {
    view! { <a class="button" href=format!("#{to}") aria-current=move || current.get().then_some("page")>{children()}</a> }
}

#[component]
fn Introduction(title: &'static str, text: &'static str) -> impl IntoView {
    view! { <div class="introduction stack"><h2 class="page-title">{title}</h2><Paragraphs text /></div> }
}

/// Text in which an empty line starts a paragraph.
#[component]
fn Paragraphs(#[prop(into)] text: String) -> impl IntoView {
    text.split("\n\n").map(|text| view! { <Prose text=text.to_owned() /> }).collect_view()
}

/// The state of a playground inside a learning page. It is never saved.
fn nested_state(review: Review) -> State {
    let outer = use_state();
    let options = Options {
        embed: true,
        nested: true,
        panels: Some(Vec::new()),
        theme: Some(outer.theme.get_untracked()),
        page_url: outer.options().page_url.clone(),
        ..Options::default()
    };
    let state = State::new(outer.host(), options);
    state.load(review, Origin::Own);
    state
}
