//! All that can be done to one version.

use leptos::prelude::*;
use skew_model::Version;

use crate::{
    state::use_state,
    ui::{Checkbox, Menu, TextField},
    versions,
};

#[component]
pub fn VersionMenu(version: Memo<usize>) -> impl IntoView {
    let state = use_state();
    let name = Signal::derive(move || Some(format!("Rename, move or remove {}", state.name(version.get()))));
    view! {
        <Menu label="⋯" name class="icon">
            <Properties index=version.get_untracked() />
            <Actions index=version.get_untracked() />
        </Menu>
    }
}

#[component]
fn Properties(index: usize) -> impl IntoView {
    let state = use_state();
    let flag = move |read: fn(&Version) -> bool| state.memo(move |review| review.versions.get(index).is_some_and(read));
    let add_file = move |name: String| {
        if !name.is_empty() {
            versions::open_file(state, index, name);
        }
    };
    view! {
        <TextField
            label="Name"
            value=Signal::derive(move || state.name(index))
            on_commit=move |name: String| versions::rename(state, index, name)
        />
        <TextField label="Add a reference or import" value="" placeholder="Its name" on_commit=add_file />
        <Checkbox
            label="Already in the registry"
            checked=flag(|it| it.registered)
            on_change=move |on: bool| state.edit_version(index, |it| it.registered = on)
        />
        <Checkbox
            label="Soft-deleted"
            checked=flag(|it| it.deleted)
            on_change=move |on: bool| state.edit_version(index, |it| it.deleted = on)
        />
    }
}

#[component]
fn Actions(index: usize) -> impl IntoView {
    let state = use_state();
    let count = state.peek(|review| review.versions.len());
    view! {
        <hr />
        <button type="button" class="item" on:click=move |_| versions::duplicate(state, index)>"Duplicate"</button>
        <button type="button" class="item" disabled={index == 0} on:click=move |_| versions::swap(state, index, index - 1)>
            "Move earlier"
        </button>
        <button
            type="button"
            class="item"
            disabled={index + 1 == count}
            on:click=move |_| versions::swap(state, index, index + 1)
        >
            "Move later"
        </button>
        <button type="button" class="item bad" disabled={count == 1} on:click=move |_| versions::remove(state, index)>
            "Remove"
        </button>
    }
}
