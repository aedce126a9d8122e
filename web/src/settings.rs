//! The review's name, the settings of its format and its topic, and the theme.

use leptos::{either::EitherOf4, prelude::*};
use skew_model::{Cleanup, Client, Encoding, FormatId, Policy, Review};

use crate::{
    state::use_state,
    ui::{Checkbox, Select, TextField},
};

/// Each theme's `data-theme` and its name.
const THEMES: [(&str, &str); 3] = [("", "Follow the system"), ("light", "Light"), ("dark", "Dark")];

#[component]
pub fn Settings() -> impl IntoView {
    let state = use_state();
    let subject = state.memo(|review| review.subject.clone().unwrap_or_default());
    let rename = move |name: String| state.edit(|review| review.subject = Some(name).filter(|it| !it.is_empty()));
    let format = Memo::new(move |_| state.format());
    view! {
        <div class="stack form">
            <TextField label="Subject" value=subject placeholder="orders-value" on_commit=rename />
            <h3>{move || format.get().label()}</h3>
            {move || view! { <ClientChoice format=format.get() /> <FormatSettings format=format.get() /> }}
            <h3>"Topic"</h3>
            <TopicSettings />
            <h3>"This browser"</h3>
            <ThemeChoice />
        </div>
    }
}

#[component]
fn ClientChoice(format: FormatId) -> impl IntoView {
    let state = use_state();
    let default = Client::of(format).next()?;
    let options = Signal::stored(Client::of(format).map(|it| (it, it.label().to_owned())).collect::<Vec<_>>());
    let value = state.memo(move |review| review.client.filter(|it| it.format() == format).unwrap_or(default));
    let choose = move |client: Client| state.edit(|review| review.client = Some(client).filter(|&it| it != default));
    Some(view! { <Select<Client> label="Consumers decode with" options value on_change=choose /> })
}

#[component]
fn FormatSettings(format: FormatId) -> impl IntoView {
    match format {
        FormatId::Avro => EitherOf4::A(view! {
            <Switch
                label="The registry rejects schemas that only lenient parsers accept"
                get=|it| it.strict_parse.unwrap_or(true)
                set=|it, on| it.strict_parse = (!on).then_some(false)
            />
        }),
        FormatId::Protobuf => EitherOf4::B(view! {
            <Switch
                label="Messages are sent as JSON, where names matter"
                get=|it| it.encoding == Encoding::Json
                set=|it, on| it.encoding = if on { Encoding::Json } else { Encoding::Binary }
            />
        }),
        FormatId::JsonSchema => EitherOf4::C(view! {
            <Switch
                label="Use Confluent's LENIENT policy instead of STRICT"
                get=|it| it.policy == Policy::Lenient
                set=|it, on| it.policy = if on { Policy::Lenient } else { Policy::Strict }
            />
            <Switch label="Validators enforce `format`" get=|it| it.enforce_format set=|it, on| it.enforce_format = on />
            <Switch
                label="Producers may send properties that their schema doesn't declare"
                get=|it| it.undeclared_properties
                set=|it, on| it.undeclared_properties = on
            />
        }),
        FormatId::JsonSample => EitherOf4::D(view! {
            <p class="muted">"Sample events have no settings. Continue with their inferred schema to change it."</p>
        }),
    }
}

#[component]
fn TopicSettings() -> impl IntoView {
    view! {
        <Switch label="This schema is a message key" get=Review::is_key set=|it, on| it.key = Some(on) />
        <Switch
            label="The topic is compacted, so old messages never age out"
            get=|it| it.cleanup == Cleanup::Compact
            set=|it, on| it.cleanup = if on { Cleanup::Compact } else { Cleanup::Delete }
        />
        <Days label="Retention, in days" empty="For ever" get=|it| it.retention_days set=|it, days| it.retention_days = days />
        <Days
            label="Days until a segment closes"
            empty="0"
            get=|it| Some(it.segment_days).filter(|&it| it != 0)
            set=|it, days| it.segment_days = days.unwrap_or_default()
        />
    }
}

/// A setting of the review that is on or off.
#[component]
fn Switch(label: &'static str, get: fn(&Review) -> bool, set: fn(&mut Review, bool)) -> impl IntoView {
    let state = use_state();
    view! { <Checkbox label checked=state.memo(get) on_change=move |on: bool| state.edit(|review| set(review, on)) /> }
}

/// A setting of the review that is a number of days.
#[component]
fn Days(
    label: &'static str,
    /// What an empty field means.
    empty: &'static str,
    get: fn(&Review) -> Option<u32>,
    set: fn(&mut Review, Option<u32>),
) -> impl IntoView {
    let (state, is_invalid) = (use_state(), RwSignal::new(false));
    let value = state.memo(move |review| get(review).map(|it| it.to_string()).unwrap_or_default());
    let commit = move |typed: String| {
        let days = Some(typed).filter(|it| !it.is_empty()).map(|it| it.parse::<u32>()).transpose();
        is_invalid.set(days.is_err());
        if let Ok(days) = days {
            state.edit(|review| set(review, days));
        }
    };
    view! {
        <TextField label value placeholder=empty on_commit=commit />
        <Show when=move || is_invalid.get()>
            <p class="aside" role="alert">"That was not saved. Give a whole number of days, such as 30."</p>
        </Show>
    }
}

#[component]
fn ThemeChoice() -> impl IntoView {
    let state = use_state();
    let options = Signal::stored(THEMES.map(|(theme, name)| (theme.to_owned(), name.to_owned())).to_vec());
    let choose = move |theme: String| {
        state.browser().save_theme(&theme);
        state.theme.set(theme);
    };
    view! { <Select<String> label="Theme" options value=state.theme on_change=choose /> }
}
