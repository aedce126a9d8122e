//! The two bars at the top: the review's name with the main actions, and the modes.

use leptos::prelude::*;
use skew_model::{FormatId, Mode, Registry};

use crate::{
    learn, opening,
    panels::{self, DialogBody, Panels},
    state::State,
    ui::{all, button, div, fading, live, select, sign, span, verdict_look},
};

pub fn bar(state: State) -> AnyView {
    let settings_open = RwSignal::new(false);
    let subject = live(move || {
        let subject = state.with(|review| review.subject.clone()).unwrap_or_else(|| "Untitled".into());
        button(subject, move || settings_open.set(true)).class("subject").hint("Rename this review")
    });
    let actions = all![
        span("muted promise", "Nothing leaves this browser"),
        learn::links(),
        button("Settings", move || settings_open.set(true)).class("button quiet"),
        opening::subjects_button(),
        opener(state, "Open", "button", "Open", "", |it| it.opening),
        opener(state, "Export", "button", "Decision record", "wide", |it| it.record),
        opener(state, "Share", "button primary", "Share", "", |it| it.sharing),
    ];
    let settings = panels::dialog(state, "Settings", "", settings_open, |it| it.settings);
    titled(all![subject, format(state), div("actions", actions), settings])
}

/// A button, and the dialog that it opens.
fn opener(
    state: State,
    label: &str,
    look: &'static str,
    title: &'static str,
    width: &'static str,
    body: fn(&Panels) -> DialogBody,
) -> AnyView {
    let open = RwSignal::new(false);
    all![button(label, move || open.set(true)).class(look), panels::dialog(state, title, width, open, body)]
}

pub fn titled(content: AnyView) -> AnyView {
    view! { <header class="bar"><h1>"Skew"</h1>{content}</header> }.into_any()
}

fn format(state: State) -> AnyView {
    let choice = live(move || {
        let chosen = state.with(|review| review.format);
        let detect = if chosen.is_some() { "Detect".into() } else { format!("{} (detected)", state.format().label()) };
        let options = [detect].into_iter().chain(FormatId::ALL.iter().map(|it| it.label().into())).collect();
        let position = FormatId::ALL.iter().position(|&it| Some(it) == chosen).map_or(0, |it| it + 1);
        select("Format", options, position, move |index| {
            state.edit(|review| review.format = index.checked_sub(1).map(|it| FormatId::ALL[it]))
        })
    });
    div("format", choice)
}

pub fn modes(state: State) -> AnyView {
    let buttons = live(move || {
        let chosen = state.with(|review| review.mode);
        let modes = Mode::SEVEN.into_iter().chain(Some(chosen).filter(|it| !Mode::SEVEN.contains(it)));
        modes.map(|mode| mode_button(state, mode, mode == chosen)).collect::<Vec<_>>()
    });
    let group = view! { <div class="mode-list" role="group" aria-label="Mode">{buttons}</div> }.into_any();
    let advice =
        (!state.options.embed).then(|| opener(state, "Which mode?", "link", "Which mode?", "wide", |it| it.advice));
    let registry = (!state.options.embed).then(|| live(move || registry(state)));
    div(
        "bar modes",
        all![span("muted", "Mode"), fading(move || state.is_current(), group), advice, div("actions", registry)],
    )
}

fn mode_button(state: State, mode: Mode, chosen: bool) -> AnyView {
    let answer = state.report().and_then(|it| if it.mode == mode { it.accepted } else { *it.modes.get(&mode)? });
    let (tone, glyph) = verdict_look(answer);
    let meaning = answer.map_or("has no answer", |accepts| if accepts { "accepts" } else { "refuses" });
    let content = all![mode.name(), sign(tone, glyph, &format!(" {meaning}"))];
    let choose = move || {
        state.cell.set(None);
        state.edit(|review| review.mode = mode);
    };
    all![button(content, choose).class("button mode").pressed(chosen).hint(mode.meaning())]
}

/// Sample events have no registry.
fn registry(state: State) -> Option<AnyView> {
    let choose = move |registry| state.edit(|review| review.registry = registry);
    let chosen = state.with(|review| review.registry);
    let options = Registry::ALL.iter().map(|it| it.label().into()).collect();
    let position = Registry::ALL.iter().position(|&it| it == chosen)?;
    (state.format() != FormatId::JsonSample)
        .then(|| select("Registry", options, position, move |index| choose(Registry::ALL[index])))
}
