use leptos::prelude::*;

use super::aria;

/// Dims its content while that describes older text.
#[component]
pub fn Veil(
    /// Whether the content is up to date.
    #[prop(into)]
    current: Signal<bool>,
    children: Children,
) -> impl IntoView {
    view! { <div class="stack" aria-busy=move || aria(!current.get())>{children()}</div> }
}

/// Content that is a click away.
#[component]
pub fn Disclosure(
    /// What to click.
    #[prop(into)]
    summary: Signal<String>,
    children: Children,
) -> impl IntoView {
    view! { <details><summary>{summary}</summary><div class="stack">{children()}</div></details> }
}

/// A table that scrolls sideways if it must. Its children are the rows.
#[component]
pub fn Table(
    /// Its name for screen readers.
    #[prop(into)]
    label: Signal<String>,
    /// The headings.
    #[prop(into)]
    columns: Signal<Vec<String>>,
    children: Children,
) -> impl IntoView {
    let headings = move || columns.get().into_iter().map(|name| view! { <th scope="col">{name}</th> }).collect_view();
    view! {
        <div class="scroller" role="group" tabindex="0" aria-label=label>
            <table class="table"><thead><tr>{headings}</tr></thead><tbody>{children()}</tbody></table>
        </div>
    }
}

/// Code to read or copy.
#[component]
pub fn Snippet(
    /// Its name for screen readers.
    #[prop(into)]
    label: Signal<String>,
    #[prop(into)] text: Signal<String>,
    /// For a text that is read, and not just copied whole.
    #[prop(optional)]
    tall: bool,
) -> impl IntoView {
    view! { <div class="snippet" class:tall=tall role="group" tabindex="0" aria-label=label>{text}</div> }
}
