//! All that can be said of one service.

use leptos::prelude::*;
use skew_model::{
    Decodes, Service, ServiceRole, Tone, VersionReport,
    protocol::Request,
    text::{code, percent},
};

use super::{days_field, services::change, unless_empty};
use crate::{
    legacy::{all, button, checkbox, div, live, para, select, subheading, text_field, when},
    state::State,
};

/// Past this many fields, a list to pick from takes the place of a box for each.
const BOXES: usize = 16;

pub fn details(state: State, index: usize, open: RwSignal<bool>) -> AnyView {
    let service = move || state.with(|review| review.services.get(index).cloned());
    let remove = move || {
        open.set(false);
        let name = service().map(|it| it.name).unwrap_or_default();
        state.edit(|review| {
            review.services = std::mem::take(&mut review.services)
                .into_iter()
                .enumerate()
                .filter(|it| it.0 != index)
                .map(|it| it.1)
                .collect()
        });
        state.confirm(format!("{name} was removed."));
    };
    all![
        live(move || service().map(|it| general(state, index, it))),
        when(
            move || service().is_some_and(|it| it.role == ServiceRole::Consumer),
            move || { all![needs(state, index), live(move || service().map(|it| reading(state, index, it)))] }
        ),
        div(
            "buttons",
            all![
                button("Done", move || open.set(false)).class("button primary"),
                button("Remove this service", remove)
            ]
        ),
    ]
}

fn general(state: State, index: usize, service: Service) -> AnyView {
    let share = service.share.map(|it| percent(it).to_string()).unwrap_or_default();
    let set_share = move |typed: String| match typed.trim_end_matches(['%', ' ']).replace(',', ".").parse::<f64>() {
        Ok(percent @ 0.0..=100.0) => change(state, index, |it| it.share = Some(percent / 100.0)),
        _ if typed.is_empty() => change(state, index, |it| it.share = None),
        _ => state.tell(Tone::Warning, format!("“{typed}” was not saved: give a percentage from 0 to 100.")),
    };
    all![
        text_field("Name", service.name, move |name| change(state, index, |it| it.name = name)),
        text_field("Owner", service.owner.unwrap_or_default(), move |owner| change(state, index, |it| it.owner =
            unless_empty(owner))),
        text_field("Share of traffic, in percent", share, set_share),
        checkbox("Pinned: we cannot deploy it", service.pinned, move |on| change(state, index, |it| it.pinned = on)),
    ]
}

fn reading(state: State, index: usize, service: Service) -> AnyView {
    let decodes = move |only| change(state, index, |it| it.decodes = if only { Decodes::Needed } else { Decodes::All });
    all![
        checkbox("It looks only at those fields, as plain JSON code does", service.decodes == Decodes::Needed, decodes),
        checkbox("Strict: it rejects unknown fields and enum values", service.strict, move |on| change(
            state,
            index,
            |it| it.strict = on
        )),
        days_field(state, "Days that it may replay or fall behind", service.replay_days, move |days| change(
            state,
            index,
            |it| it.replay_days = days
        )),
    ]
}

fn needs(state: State, index: usize) -> AnyView {
    let runs = move || state.with(|review| review.index_of(&review.services.get(index)?.version));
    let version = state.query::<VersionReport>(move || runs().map(Request::Version));
    let set = move |path: &str, needed: bool| {
        change(state, index, |service| {
            service.needs.retain(|it| it != path);
            service.needs.extend(needed.then(|| path.to_owned()));
        });
    };
    let choices = live(move || {
        let needs = state.with(|review| Some(review.services.get(index)?.needs.clone()))?;
        let paths = version.get().map(|it| it.paths.clone()).unwrap_or_default();
        let (mut boxed, unboxed): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|it| paths.len() <= BOXES || needs.contains(it));
        boxed.extend(needs.iter().filter(|it| !paths.contains(it)).cloned());
        let boxes =
            boxed.into_iter().map(|path| checkbox(&code(&path), needs.contains(&path), move |on| set(&path, on)));
        let options: Vec<String> = ["Choose a field".into()].into_iter().chain(unboxed).collect();
        let picker =
            (options.len() > 1).then(|| select("Add", options.clone(), 0, move |at| set(&options[at], at > 0)));
        Some(all![div("buttons", boxes.collect::<Vec<_>>()), picker])
    });
    all![
        subheading("", "Fields that it needs"),
        para("muted", "A default or a lost value in one of these breaks it."),
        choices
    ]
}
