//! All that can be said of one service. What few services need is a click away.

use leptos::{html, prelude::*};
use skew_model::{Decodes, FormatId, Service, text::percent};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::{
    entry::{Entry, EntryHandle},
    fields::{CheckedField, LibrarySelect, RoleSelect, Unsaved, VersionSelect, parse_days},
    needs::Needs,
};
use crate::{
    review::unless_empty,
    state::use_state,
    ui::{Checkbox, Disclosure, Select, TextField},
};

#[component]
pub fn ServiceForm(
    entry: EntryHandle,
    /// Its name is a placeholder, so typing replaces it.
    is_new: bool,
    open: RwSignal<bool>,
) -> impl IntoView {
    let (form, unsaved, reads) = (NodeRef::<html::Div>::new(), Unsaved::default(), entry.get(Entry::reads));
    Effect::new(move |_| {
        let name: HtmlInputElement = form.get()?.query_selector("input").ok()??.dyn_into().ok()?;
        // The dialog takes the focus when it opens, so this comes after.
        request_animation_frame(move || {
            _ = name.focus();
            if is_new {
                name.select();
            }
        });
        Some(())
    });
    let replay = entry.get(|it| it.service.replay_days.map(|days| days.to_string()).unwrap_or_default());
    let set_replay = move |typed: String| parse_days(&typed).map(|days| entry.edit(|it| it.service.replay_days = days));
    let remove = move |_| {
        open.set(false);
        entry.remove();
    };
    view! {
        <div node_ref=form class="stack form service-form">
            <CheckedField label="Name" value=entry.get(|it| it.service.name.clone()) on_commit=move |name: String| entry.rename(name) unsaved />
            <RoleSelect entry />
            <VersionSelect entry />
            <Flag entry label="Pinned: we can't upgrade it" get=|it| it.pinned set=|it, on| it.pinned = on />
            <Show when=move || reads.get()>
                <CheckedField label="Days that it may replay or fall behind" placeholder="0" value=replay on_commit=set_replay unsaved />
                <Needs entry />
                <Disclosure summary="How it decodes"><Decoding entry /></Disclosure>
            </Show>
            <Disclosure summary="Owner and traffic"><Ownership entry unsaved /></Disclosure>
            <div class="buttons">
                <button type="button" class="button primary" on:click=move |_| open.set(!unsaved.read().is_empty())>"Done"</button>
                <button type="button" class="button" on:click=remove>"Remove this service"</button>
            </div>
        </div>
    }
}

#[component]
fn Flag(
    entry: EntryHandle,
    label: &'static str,
    get: fn(&Service) -> bool,
    set: fn(&mut Service, bool),
) -> impl IntoView {
    let change = move |on: bool| entry.edit(|it| set(&mut it.service, on));
    view! { <Checkbox label checked=entry.get(move |it| get(&it.service)) on_change=change /> }
}

#[component]
fn Ownership(entry: EntryHandle, unsaved: Unsaved) -> impl IntoView {
    let owner = entry.get(|it| it.service.owner.clone().unwrap_or_default());
    let set_owner = move |owner: String| entry.edit(|it| it.service.owner = unless_empty(owner));
    let share = entry.get(|it| it.service.share.map(|share| percent(share).to_string()).unwrap_or_default());
    let set_share = move |typed: String| {
        let share = match typed.trim_end_matches(['%', ' ']).replace(',', ".").parse::<f64>() {
            Ok(percent @ 0.0..=100.0) => Some(percent / 100.0),
            _ if typed.is_empty() => None,
            _ => return Err("Give a percentage from 0 to 100.".to_owned()),
        };
        entry.edit(|it| it.service.share = share);
        Ok(())
    };
    view! {
        <TextField label="The team that deploys it" placeholder="Ours" value=owner on_commit=set_owner />
        <CheckedField label="Share of traffic, in percent" value=share on_commit=set_share unsaved />
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ReaderSchema {
    OfItsVersion,
    None,
    Own,
}

#[component]
fn Decoding(entry: EntryHandle) -> impl IntoView {
    let state = use_state();
    let is_json = move || matches!(state.format(), FormatId::JsonSchema | FormatId::JsonSample);
    let options = [
        (ReaderSchema::OfItsVersion, "The version that it runs"),
        (ReaderSchema::None, "None: it uses the writer's"),
        (ReaderSchema::Own, "A schema of its own"),
    ];
    let options = Signal::stored(options.map(|(choice, name)| (choice, name.to_owned())).to_vec());
    let value = entry.get(|it| match (&it.service.schema, it.service.uses_writer_schema) {
        (Some(_), _) => ReaderSchema::Own,
        (None, true) => ReaderSchema::None,
        (None, false) => ReaderSchema::OfItsVersion,
    });
    // Looking at the other choices must not cost the text.
    let own_text = entry.get(|it| it.service.schema.clone());
    let set_aside = StoredValue::new(None::<String>);
    let choose = move |choice: ReaderSchema| {
        set_aside.update_value(|kept| *kept = own_text.get_untracked().or(kept.take()));
        let review = untrack(|| state.review());
        entry.edit(|Entry { service, .. }| {
            let runs = review.index_of(&service.version).unwrap_or(review.versions.len() - 1);
            let text = || set_aside.get_value().unwrap_or_else(|| review.versions[runs].text.clone());
            service.schema = (choice == ReaderSchema::Own).then(text);
            service.uses_writer_schema = choice == ReaderSchema::None;
        });
    };
    let set_text = move |event| entry.edit(|it| it.service.schema = Some(event_target_value(&event)));
    view! {
        <LibrarySelect entry />
        <Select<ReaderSchema> label="Reader schema" options value on_change=choose />
        <Show when=move || value.get() == ReaderSchema::None>
            <p class="muted">"Most Python, Go and Node code reads this way. Select the fields that it depends on, since only those can break it."</p>
        </Show>
        <Show when=move || value.get() == ReaderSchema::Own>
            <label class="field tall">
                <span>"Its schema, which it keeps through the rollout"</span>
                <textarea rows="8" spellcheck="false" prop:value=move || own_text.get().unwrap_or_default() on:change=set_text />
            </label>
        </Show>
        <Flag
            entry
            label="It decodes only the selected fields, as plain JSON code does"
            get=|it| it.decodes == Decodes::Needed
            set=|it, on| it.decodes = if on { Decodes::Needed } else { Decodes::All }
        />
        <Flag entry label="Strict: it rejects unknown fields and enum values" get=|it| it.strict set=|it, on| it.strict = on />
        <Show when=is_json>
            <Flag
                entry
                label="It ignores unknown properties even if its schema is closed, as zod does"
                get=|it| it.tolerant
                set=|it, on| it.tolerant = on
            />
        </Show>
    }
}
