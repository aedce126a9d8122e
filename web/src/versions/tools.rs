//! Adding, renaming, moving and removing versions.

use leptos::prelude::*;
use skew_model::{Review, Tone, Version, text::code};

use crate::{
    state::State,
    ui::{all, button, checkbox, div, live, text_field},
};

/// Gives each version the name that it has by position, so that services still find it after a move.
fn pin_names(review: &mut Review) {
    for index in 0..review.versions.len() {
        review.versions[index].name = Some(review.name_of(index));
    }
}

/// The first free name that counts on from the newest: `v4` after `v3`, `orders-08` after `orders-07`.
fn next_name(review: &Review) -> String {
    let newest = review.versions.len().checked_sub(1).map(|it| review.name_of(it)).unwrap_or_default();
    let stem = newest.trim_end_matches(|it: char| it.is_ascii_digit());
    let (stem, width, mut number) = match newest[stem.len()..].parse::<u32>() {
        Ok(number) => (stem, newest.len() - stem.len(), u64::from(number)),
        Err(_) => ("v", 1, review.versions.len() as u64),
    };
    loop {
        number += 1;
        let name = format!("{stem}{number:0width$}");
        if review.index_of(&name).is_none() {
            return name;
        }
    }
}

/// Adds `version` as the newest, under its own name if that is free.
pub fn append(review: &mut Review, version: Version) {
    pin_names(review);
    let name = version.name.filter(|it| review.index_of(it).is_none()).unwrap_or_else(|| next_name(review));
    review.versions.push(Version { name: Some(name), ..version });
}

fn duplicate(state: State, index: usize, to: usize) {
    state.edit(|review| {
        let Version { text, files, .. } = review.versions[index].clone();
        append(review, Version { files, ..Version::new(text) });
        review.versions[to..].rotate_right(1);
    });
    state.select(to);
}

pub fn add(state: State) {
    let count = state.peek(|review| review.versions.len());
    duplicate(state, count - 1, count);
}

fn swap(state: State, index: usize, with: usize) {
    state.edit(|review| {
        pin_names(review);
        review.versions.swap(index, with);
    });
    state.select(with);
}

fn remove(state: State, index: usize) {
    let name = state.peek(|review| review.name_of(index));
    state.edit(|review| {
        pin_names(review);
        review.versions.remove(index);
    });
    let orphans = state.peek(|review| review.services.iter().any(|it| it.version == name));
    state.confirm(format!("Removed {name}.{}", if orphans { " Some services still run it." } else { "" }));
}

fn rename(state: State, index: usize, name: String) {
    if name.is_empty() {
        return state.tell(Tone::Warning, "A version needs a name.");
    }
    if state.peek(|review| review.index_of(&name)).is_some_and(|it| it != index) {
        return state.tell(Tone::Warning, format!("Another version is already called {}.", code(name)));
    }
    state.edit(|review| {
        let old = review.name_of(index);
        review.services.iter_mut().filter(|it| it.version == old).for_each(|it| it.version = name.clone());
        review.versions[index].name = Some(name);
    });
}

pub fn tools(state: State) -> AnyView {
    let controls = live(move || {
        let index = state.version.get();
        let (count, deleted) = state.with(|it| Some((it.versions.len(), it.versions.get(index)?.deleted)))?;
        let tool = |label: &str, disabled: bool, act: Box<dyn Fn()>| {
            button(label, act).class("button small").disabled(disabled)
        };
        Some(all![
            text_field("Name", state.name(index), move |name| rename(state, index, name)),
            checkbox("Soft-deleted", deleted, move |on| state.edit_version(index, |it| it.deleted = on)),
            tool("Duplicate", false, Box::new(move || duplicate(state, index, index + 1))),
            tool("Move earlier", index == 0, Box::new(move || swap(state, index, index - 1))),
            tool("Move later", index + 1 == count, Box::new(move || swap(state, index, index + 1))),
            tool("Remove", count == 1, Box::new(move || remove(state, index))),
            text_field("Add a reference or import named", String::new(), move |name| {
                super::extras::add_file(state, index, name, String::new())
            }),
        ])
    });
    div("tools", controls)
}
