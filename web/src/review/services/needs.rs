//! The fields that a consumer depends on.

use leptos::prelude::*;
use skew_model::{VersionReport, protocol::Request, text::code};

use super::entry::EntryHandle;
use crate::{state::use_state, ui::Checkbox};

/// Past this many fields, the rest are found by typing.
const SHOWN: usize = 16;

#[component]
pub fn Needs(entry: EntryHandle) -> impl IntoView {
    let (state, search) = (use_state(), RwSignal::new(String::new()));
    let (needs, version) = (entry.get(|it| it.service.needs.clone()), entry.get(|it| it.service.version.clone()));
    let runs = state
        .memo(move |review| review.index_of(&version.get()).or(review.versions.iter().rposition(|it| !it.deleted)));
    let report = state.query::<VersionReport>(move || runs.get().map(Request::Version));
    let paths = Memo::new(move |_| report.get().map(|it| it.paths.clone()).unwrap_or_default());
    let matching = Memo::new(move |_| {
        let wanted = search.read().trim().to_lowercase();
        paths.read().iter().filter(|path| path.to_lowercase().contains(&wanted)).cloned().collect::<Vec<_>>()
    });
    let shown = move || {
        let mut shown: Vec<String> = matching.read().iter().take(SHOWN).cloned().collect();
        for need in needs.get() {
            if !shown.contains(&need) {
                shown.push(need);
            }
        }
        shown
    };
    let hidden = move || matching.read().len().saturating_sub(SHOWN);
    view! {
        <fieldset class="needs stack">
            <legend>"Select the fields that this consumer can't work without"</legend>
            <Show when=move || { paths.read().len() > SHOWN }>
                <label class="field">
                    <span>"Find a field"</span>
                    <input type="search" spellcheck="false" on:input=move |event| search.set(event_target_value(&event)) />
                </label>
            </Show>
            <div class="buttons"><For each=shown key=String::clone let:path><Need entry path /></For></div>
            <Show when=move || hidden() != 0><p class="fine">{move || format!("{} more. Type to find them.", hidden())}</p></Show>
        </fieldset>
    }
}

#[component]
fn Need(entry: EntryHandle, path: String) -> impl IntoView {
    let (label, path) = (code(&path), StoredValue::new(path));
    let checked = entry.get(move |it| it.service.needs.contains(&path.read_value()));
    let change = move |is_needed: bool| {
        let path = path.get_value();
        entry.edit(|it| {
            it.service.needs.retain(|need| *need != path);
            it.service.needs.extend(is_needed.then_some(path));
        });
    };
    view! { <Checkbox label checked on_change=change /> }
}
