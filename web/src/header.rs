//! The top of the page: the main actions, and the banner over an example.

use leptos::prelude::*;

use crate::{
    learn::LearnLinks,
    opening::{self, OpenButtons},
    settings::Settings,
    share::ShareMenu,
    state::{State, use_state},
    ui::Dialog,
};

/// The bar with Skew's name.
#[component]
pub fn TopBar(children: Children) -> impl IntoView {
    view! { <header class="bar"><h1>"Skew"</h1>{children()}</header> }
}

#[component]
pub fn Header() -> impl IntoView {
    let (state, settings) = (use_state(), RwSignal::new(false));
    let subject = Memo::new(move |_| state.with(|review| review.subject.clone()).filter(|_| !state.is_example()));
    let tagline =
        || view! { <p class="tagline">"Check a schema change before you ship it. Nothing leaves your browser."</p> };
    view! {
        <TopBar>
            <Show when=move || subject.read().is_some() fallback=tagline>
                <button type="button" class="subject" title="Rename this review" on:click=move |_| settings.set(true)>
                    {subject}
                </button>
            </Show>
            <div class="actions site-links"><LearnLinks /></div>
            <div class="actions review-actions">
                <button type="button" class="button quiet" on:click=move |_| settings.set(true)>"Settings"</button>
                <button type="button" class="button" on:click=move |_| start_new(state)>"New"</button>
                <OpenButtons />
                <ShareMenu />
            </div>
            <Dialog title="Settings" open=settings><Settings /></Dialog>
        </TopBar>
    }
}

#[component]
pub fn ExampleBanner() -> impl IntoView {
    let state = use_state();
    view! {
        <Show when=move || state.is_example()>
            <div class="example-banner">
                <p>
                    <strong>"This is an example."</strong>
                    " Edit it, or paste or drop your own Avro, Protobuf or JSON Schema anywhere."
                </p>
                <button type="button" class="button primary" on:click=move |_| start_new(state)>"Check my own schemas"</button>
            </div>
        </Show>
    }
}

fn start_new(state: State) {
    opening::start_new(state);
    state.focus_editor(0);
}
