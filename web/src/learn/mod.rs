//! The learning pages: the course, the tables of common changes and the examples. Their words are in `web/assets/`.

use leptos::prelude::*;

/// Its children are the review page.
#[component]
pub fn Site(children: ChildrenFn) -> impl IntoView {
    children()
}

#[component]
pub fn LearnLinks() -> impl IntoView {
    view! {
        <a class="button quiet" href="#learn">"Learn the modes"</a>
        <a class="button quiet" href="#examples">"Examples"</a>
    }
}
