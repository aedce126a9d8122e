//! The table of services.

use leptos::prelude::*;
use skew_model::{Decodes, Review, Service, ServiceRole, limits, text};

use super::{days_field, has_services, newest, service, shared};
use crate::{
    legacy::{
        Pager, Part, all, button, card, cell, disclosure, div, live, memo, para, prose, row, select, sentence, sign,
        span, table, when, wire_look,
    },
    state::State,
    ui::Dialog,
};

pub fn services(state: State) -> AnyView {
    let (open, editing) = (RwSignal::new(false), RwSignal::new(0));
    let edit = move |index| {
        editing.set(index);
        open.set(true);
        state.reveal(".services dialog[open] input", true);
    };
    let listed = when(move || has_services(state), move || all![listing(state, edit), live(problems)]);
    let invitation = live(move || {
        (!has_services(state))
            .then(|| para("muted", "List who writes and who reads, to see who breaks and get a rollout plan."))
    });
    let adder = |label, role| {
        let add = move || {
            add(state, role);
            edit(state.peek(|review| review.services.len() - 1));
        };
        button(label, add).class("button small")
    };
    let tools = (!state.options().readonly).then(|| {
        let more = RwSignal::new(false);
        all![
            div(
                "buttons",
                all![
                    adder("+ Producer", ServiceRole::Producer),
                    adder("+ Consumer", ServiceRole::Consumer),
                    button("Retention and APIs", move || more.set(true)).class("link quiet"),
                ]
            ),
            view! { <Dialog title="Service" open>{service::details(state, editing.get_untracked(), open)}</Dialog> }
                .into_any(),
            view! { <Dialog title="Retention and APIs" open=more>{all![old_data(state), which_side()]}</Dialog> }
                .into_any(),
        ]
    });
    card("services", "Services", all![invitation, listed, tools])
}

/// A new service starts on the version before the newest, which is the one under review.
fn add(state: State, role: ServiceRole) {
    state.edit(|review| {
        let mut live = (0..review.versions.len()).rev().filter(|&index| !review.versions[index].deleted);
        let version = review.name_of(live.clone().nth(1).or(live.next()).unwrap_or_default());
        let mut names = (1..).map(|number| format!("{role}-{number}"));
        let name = names.find(|name| review.services.iter().all(|it| it.name != *name)).unwrap_or_default();
        if review.services.len() < limits::SERVICES {
            review.services.push(Service::new(name, role, version));
        }
    });
}

fn problems() -> Option<Vec<AnyView>> {
    let plan = shared().plan.get()?;
    Some(plan.problems.iter().filter(|it| it.version.is_none()).map(|it| prose("aside", &it.message)).collect())
}

fn listing(state: State, edit: impl Fn(usize) + Copy + Send + 'static) -> AnyView {
    let pager = Pager::new(50);
    let total = move || state.with(|review| review.services.len());
    let count = memo(Box::new(move || total().min(pager.shown())));
    let rows = live(move || {
        let outcome = format!("When {} ships", newest(state));
        let rows = (0..count.get()).filter_map(|index| service_row(state, index, edit)).collect();
        table("Services", &["Name", "Role", "Runs", "Notes", &outcome], rows)
    });
    all![rows, live(move || pager.more(total()))]
}

pub(super) fn change(state: State, index: usize, change: impl FnOnce(&mut Service)) {
    state.edit(|review: &mut Review| review.services.get_mut(index).map(change).unwrap_or_default());
}

fn service_row(state: State, index: usize, edit: impl Fn(usize) + Copy + 'static) -> Option<AnyView> {
    let service = state.with(|review| review.services.get(index).cloned())?;
    let notes = notes(&service);
    let cells = match state.options().readonly {
        true => {
            [service.name.into_part(), service.role.word().into_part(), service.version.into_part(), sentence(&notes)]
        }
        false => {
            let roles = ServiceRole::ALL.iter().map(|role| role.word().into()).collect();
            let mut versions = state.names();
            // A version that is gone stays on the list, so that the row shows what is wrong.
            if !versions.contains(&service.version) {
                versions.push(service.version.clone());
            }
            let runs = versions.iter().position(|it| *it == service.version).unwrap_or_default();
            [
                all![
                    button(service.name.clone(), move || edit(index))
                        .class("link")
                        .named(format!("Edit {}", service.name))
                ],
                select("Role", roles, service.role as usize, move |at| {
                    change(state, index, |it| it.role = ServiceRole::ALL[at])
                }),
                select("Runs", versions.clone(), runs, move |at| {
                    change(state, index, |it| it.version.clone_from(&versions[at]))
                }),
                sentence(&notes),
            ]
        }
    };
    let cells = cells.into_iter().chain([live(move || outcome(index))]);
    Some(row("", cells.map(|content| cell("", content)).collect::<Vec<_>>()))
}

fn notes(service: &Service) -> String {
    let reads = service.role == ServiceRole::Consumer;
    let needs = || format!("needs {}", text::list(service.needs.iter().map(text::code)));
    let notes = [
        service.owner.clone(),
        service.pinned.then(|| "pinned".into()),
        service.share.map(|share| format!("{}%", text::percent(share))),
        (reads && !service.needs.is_empty()).then(needs),
        (reads && service.decodes == Decodes::Needed).then(|| "looks at nothing else".into()),
        (reads && service.strict).then(|| "strict".into()),
        service.replay_days.filter(|_| reads).map(|days| format!("replays {}", text::count(days, "day"))),
    ];
    notes.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn outcome(index: usize) -> Option<AnyView> {
    let answer = shared().plan;
    let plan = answer.get()?;
    let outcome = plan.outcomes.get(index)?;
    let (tone, glyph) = wire_look(outcome.wire?);
    Some(span(
        if answer.is_current() { tone } else { "muted" },
        all![sign("", glyph, ""), " ", sentence(&outcome.label)],
    ))
}

fn old_data(state: State) -> AnyView {
    let retention = live(move || {
        let days = state.with(|review| review.retention_days);
        days_field(state, "Days that the topic keeps data (empty: for ever)", days, move |days| {
            state.edit(|it| it.retention_days = days)
        })
    });
    let ages = live(move || {
        let field = |(index, name): (usize, String)| {
            let days = state.with(|review| review.versions[index].last_written_days_ago);
            days_field(state, &name, days, move |days| state.edit_version(index, |it| it.last_written_days_ago = days))
        };
        state.names().into_iter().enumerate().map(field).collect::<Vec<_>>()
    });
    let explanation = "Left empty, a version older than some producer's counts as written until today.";
    all![
        retention,
        disclosure("Days since each version was last written", all![para("muted", explanation), div("ages", ages)])
    ]
}

fn which_side() -> AnyView {
    let line = |cells: [&str; 4]| row("", cells.map(|text| cell("", text)).into_iter().collect::<Vec<_>>());
    let rows = vec![
        line(["Request", "the clients", "the server", "Old apps are pinned producers"]),
        line(["Response", "the server", "the clients", "Old apps are pinned consumers"]),
    ];
    all![
        para(
            "",
            "For a request and response API, whoever sends a message is its producer. Review each direction apart."
        ),
        table("Which side writes", &["Message", "Producer (writer)", "Consumer (reader)", "Watch for"], rows),
    ]
}
