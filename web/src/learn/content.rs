//! Downloads the files that the build makes of `web/assets/`.

use std::sync::Arc;

use leptos::{either::EitherOf3, prelude::*};
use serde::de::DeserializeOwned;
use skew_lessons::Group;
use wasm_bindgen_futures::JsFuture;

use super::{Address, Introduction, PageLink};
use crate::state::use_state;

/// Shows a list once it has been downloaded, and offers to try again if that fails.
#[component]
pub fn Downloaded<T>(
    /// Its name in the site's `assets` folder.
    file: &'static str,
    show: fn(Arc<Vec<T>>) -> AnyView,
) -> impl IntoView
where
    T: DeserializeOwned + Send + Sync + 'static,
{
    let state = use_state();
    let list = LocalResource::new(move || async move {
        let json = JsFuture::from(state.host().asset(file)).await.ok()?.as_string()?;
        serde_json::from_str(&json).ok().map(Arc::new)
    });
    move || match list.get() {
        None => EitherOf3::A(view! { <p class="sheet muted">"Loading…"</p> }),
        Some(Some(list)) => EitherOf3::B(untrack(|| show(list))),
        Some(None) => EitherOf3::C(view! {
            <div class="sheet" role="alert">
                <Introduction title="This page could not be downloaded" text="Check your connection." />
                <div class="buttons">
                    <button type="button" class="button" on:click=move |_| list.refetch()>"Try again"</button>
                </div>
            </div>
        }),
    }
}

/// A link for each format's table of changes, and what `show` makes of the one that the address names.
#[component]
pub fn ByFormat(
    /// The address that the format's id follows.
    page: &'static str,
    groups: Arc<Vec<Group>>,
    show: fn(Group) -> AnyView,
) -> impl IntoView {
    let (address, groups) = (expect_context::<Address>(), StoredValue::new(groups));
    let chosen = Memo::new(move |_| groups.read_value().iter().position(|it| it.id == address.part(1)).unwrap_or(0));
    let link = |(index, group): (usize, &Group)| {
        let (current, title) = (Signal::derive(move || chosen.get() == index), group.title.clone());
        view! { <PageLink to=format!("{page}/{}", group.id) current>{title}</PageLink> }
    };
    view! {
        <nav class="buttons" aria-label="Format">{groups.read_value().iter().enumerate().map(link).collect_view()}</nav>
        <For each=move || [chosen.get()] key=|&index| index children=move |index| show(groups.read_value()[index].clone()) />
    }
}
