//! The review's name, the settings that its format has, and the theme.

use leptos::prelude::*;
use skew_model::{Encoding, FormatId, Policy, Review};

use crate::{
    state::State,
    ui::{all, checkbox, live, prose, select, subheading, text_field},
};

/// Each theme's `data-theme` and its name.
const THEMES: [(&str, &str); 3] = [("", "Follow the system"), ("light", "Light"), ("dark", "Dark")];

pub fn form(state: State, _: RwSignal<bool>) -> AnyView {
    all![
        live(move || {
            let subject = state.with(|review| review.subject.clone()).unwrap_or_default();
            text_field("Subject", subject, move |name| {
                state.edit(|review| review.subject = Some(name).filter(|it| !it.is_empty()))
            })
        }),
        live(move || theme(state)),
        live(move || all![subheading("", state.format().label()), of_format(state)]),
    ]
}

fn theme(state: State) -> AnyView {
    let chosen = THEMES.iter().position(|it| it.0 == *state.theme.read()).unwrap_or_default();
    select("Theme", THEMES.map(|it| it.1.into()).into(), chosen, move |index| {
        state.theme.set(THEMES[index].0.into());
        state.browser().save_theme(THEMES[index].0);
    })
}

fn of_format(state: State) -> AnyView {
    let settings = state.with(Review::settings);
    let switch = |label: &str, on: bool, set: fn(&mut Review, bool)| {
        checkbox(label, on, move |on| state.edit(|review| set(review, on)))
    };
    let undeclared = || {
        let label = "Writers may send properties that they do not declare";
        switch(label, settings.undeclared_properties, |review, on| review.undeclared_properties = on)
    };
    match state.format() {
        FormatId::Avro => switch(
            "The registry refuses schemas that only lenient parsers take",
            settings.strict_parse,
            |review, on| review.strict_parse = (!on).then_some(false),
        ),
        FormatId::Protobuf => switch(
            "Messages are sent as JSON, where names matter",
            settings.encoding == Encoding::Json,
            |review, on| review.encoding = if on { Encoding::Json } else { Encoding::Binary },
        ),
        FormatId::JsonSchema => all![
            switch(
                "Use Confluent's LENIENT policy instead of STRICT",
                settings.policy == Policy::Lenient,
                |review, on| { review.policy = if on { Policy::Lenient } else { Policy::Strict } }
            ),
            switch("Validators enforce `format`", settings.enforce_format, |review, on| review.enforce_format = on),
            undeclared(),
        ],
        FormatId::JsonSample => {
            prose("muted", "Samples have no settings. Take over their inferred schema to change it.")
        }
    }
}
