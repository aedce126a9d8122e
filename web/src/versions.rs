//! Adding, renaming, moving and removing versions, and giving them the files that they ask for.

use leptos::prelude::*;
use skew_model::{
    InputFile, Review, Tone, Version,
    text::{self, code},
};
use skew_page_logic::names::next_name;

use crate::state::State;

/// Gives each version the name that it has by position, so that services still find it after a move.
fn pin_names(review: &mut Review) {
    for index in 0..review.versions.len() {
        review.versions[index].name = Some(review.name_of(index));
    }
}

/// Adds `version` as the newest, under its own name if that is free.
pub fn append(review: &mut Review, version: Version) {
    pin_names(review);
    let name = version.name.filter(|it| review.index_of(it).is_none()).unwrap_or_else(|| next_name(review));
    review.versions.push(Version { name: Some(name), ..version });
}

/// Puts a copy of a version right after it, ready to edit.
pub fn duplicate(state: State, index: usize) {
    state.edit(|review| {
        let Version { text, files, .. } = review.versions[index].clone();
        append(review, Version { files, ..Version::new(text) });
        review.versions[index + 1..].rotate_right(1);
    });
    state.select(index + 1);
    state.focus_editor(index + 1);
}

pub fn add(state: State) {
    duplicate(state, state.peek(|review| review.versions.len() - 1));
}

pub fn swap(state: State, index: usize, with: usize) {
    state.edit(|review| {
        pin_names(review);
        review.versions.swap(index, with);
    });
    state.select(with);
}

pub fn remove(state: State, index: usize) {
    let name = state.peek(|review| review.name_of(index));
    state.edit(|review| {
        pin_names(review);
        review.versions.remove(index);
    });
    let is_in_use = state.peek(|review| review.services.iter().any(|it| it.version == name));
    state.confirm(format!("Removed {name}.{}", if is_in_use { " Some services still run it." } else { "" }));
}

pub fn rename(state: State, index: usize, name: String) {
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

/// Each version that asks for a file, with the name that it asks for.
fn missing_files(state: State) -> Vec<(usize, String)> {
    let report = untrack(|| state.report());
    report.iter().flat_map(|it| &it.problems).filter_map(|it| it.version.zip(it.missing_file.clone())).collect()
}

/// Opens an editor on a file of `version`. If it is missing, what goes into it reaches every version that asks.
pub fn open_file(state: State, version: usize, name: String) {
    let asking = missing_files(state).into_iter().filter(|it| it.1 == name).map(|it| it.0).collect();
    state.supply_file(name, version, asking);
}

/// Gives each file to every version that asks for it by that name.
pub fn supply(state: State, files: &[(String, &InputFile)]) {
    let mut texts = Vec::new();
    for (name, file) in files {
        match str::from_utf8(&file.bytes) {
            Ok(text) if text.trim().is_empty() => {
                return state.tell(Tone::Warning, format!("The file {} is empty.", code(&file.path)));
            }
            Ok(text) => texts.push((name, text)),
            Err(_) => return state.tell(Tone::Bad, format!("The file {} is not UTF-8 text.", code(&file.path))),
        }
    }
    let missing = missing_files(state);
    state.edit(|review| {
        for (index, name) in missing {
            if let Some((version, (_, text))) =
                review.versions.get_mut(index).zip(texts.iter().find(|it| *it.0 == name))
            {
                version.files.insert(name, text.to_string());
            }
        }
    });
    let names = text::list(texts.iter().map(|it| code(it.0)));
    state.confirm(format!("Added {names} to every version that asked for it."));
}
