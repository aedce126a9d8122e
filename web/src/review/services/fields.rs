//! Fields that the table and the form share.

use std::collections::BTreeSet;

use leptos::prelude::*;
use skew_model::{Client, Service, Tone};

use super::entry::{EntryHandle, Roles};
use crate::{
    state::use_state,
    ui::{Select, TextField},
};

/// The labels of a form's fields whose text could not be saved.
pub type Unsaved = RwSignal<BTreeSet<String>>;

/// A text field that says so when it can't use what was typed.
#[component]
pub fn CheckedField(
    #[prop(into)] label: String,
    #[prop(into)] value: Signal<String>,
    /// Saves the text, or says what is wrong with it.
    #[prop(into)]
    on_commit: Callback<String, Result<(), String>>,
    unsaved: Unsaved,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    let (state, error, key) = (use_state(), RwSignal::new(None::<String>), label.clone());
    let commit = move |typed: String| {
        let problem = on_commit.try_run(typed).and_then(Result::err);
        unsaved.try_update(|all| if problem.is_some() { all.insert(key.clone()) } else { all.remove(&key) });
        // The dialog may be closing, and the line below with it.
        if let Some(problem) = &problem {
            state.tell(Tone::Warning, format!("“{key}” was not saved. {problem}"));
        }
        error.try_set(problem);
    };
    view! {
        <TextField label value placeholder on_commit=commit />
        {move || error.get().map(|error| view! { <p class="aside" role="alert">"That was not saved. " {error}</p> })}
    }
}

/// Takes "30", "30 days", "30d" or "2 weeks". Nothing typed is `None`.
pub fn parse_days(typed: &str) -> Result<Option<u32>, String> {
    let (number, unit) = typed.split_at(typed.find(|it: char| !it.is_ascii_digit()).unwrap_or(typed.len()));
    let days_each = match unit.trim().to_lowercase().as_str() {
        "" if number.is_empty() => return Ok(None),
        "" | "d" | "day" | "days" => Some(1),
        "w" | "week" | "weeks" => Some(7),
        _ => None,
    };
    let days = number.parse::<u32>().ok().zip(days_each).and_then(|(number, each)| number.checked_mul(each));
    days.map(Some).ok_or_else(|| "Give a whole number of days, such as 30.".into())
}

#[component]
pub fn RoleSelect(entry: EntryHandle, #[prop(optional)] in_table: bool) -> impl IntoView {
    let options = Signal::stored(Roles::ALL.map(|it| (it, it.word().to_owned())).to_vec());
    let choose = move |roles: Roles| entry.edit(|it| it.roles = roles);
    view! { <Select<Roles> label="Role" options value=entry.get(|it| it.roles) on_change=choose hide_label=in_table quiet=in_table /> }
}

#[component]
pub fn VersionSelect(entry: EntryHandle, #[prop(optional)] in_table: bool) -> impl IntoView {
    let (state, value) = (use_state(), entry.get(|it| it.service.version.clone()));
    let options = Memo::new(move |_| {
        let mut names = state.names();
        // A version that is gone stays on the list, so that the row shows what is wrong.
        for name in [Service::LATEST.to_owned(), value.get()] {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names.into_iter().map(|name| (name.clone(), name)).collect::<Vec<_>>()
    });
    let choose = move |version: String| entry.edit(|it| it.service.version = version);
    view! { <Select<String> label="Runs" options value on_change=choose hide_label=in_table quiet=in_table /> }
}

/// The library of a consumer that names none. `None` for a format that has none to choose from.
pub fn use_default_client() -> Memo<Option<Client>> {
    let state = use_state();
    Memo::new(move |_| {
        let format = state.format();
        state.with(|review| review.client).filter(|it| it.format() == format).or(Client::of(format).next())
    })
}

#[component]
pub fn LibrarySelect(entry: EntryHandle, #[prop(optional)] in_table: bool) -> impl IntoView {
    let (state, default, own) = (use_state(), use_default_client(), entry.get(|it| it.service.client));
    let options = Memo::new(move |_| {
        let format = state.format();
        let foreign = own.get().filter(|it| it.format() != format);
        let named = Client::of(format).chain(foreign).map(|it| (Some(it), it.label().to_owned()));
        default.get().is_none().then(|| (None, "Any".to_owned())).into_iter().chain(named).collect::<Vec<_>>()
    });
    let value = Signal::derive(move || own.get().or(default.get()));
    let choose = move |client: Option<Client>| {
        entry.edit(|it| it.service.client = client.filter(|_| client != default.get_untracked()))
    };
    view! {
        <Show when=move || value.get().is_some()>
            <Select<Option<Client>> label="Library" options value on_change=choose hide_label=in_table quiet=in_table />
        </Show>
    }
}
