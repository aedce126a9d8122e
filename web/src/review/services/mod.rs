//! The Services tab: who writes and who reads, and what the newest version does to each.

mod breaks;
mod entry;
mod fields;
mod form;
mod needs;
mod old_data;

use leptos::prelude::*;
use skew_model::{Review, Service, ServiceRole, VersionReport, limits, protocol::Request, text::code};

use self::{
    breaks::Breaks,
    entry::{Entry, EntryHandle, entries},
    fields::{LibrarySelect, RoleSelect, VersionSelect, use_default_client},
    form::ServiceForm,
    old_data::OldData,
};
use super::{newest_name, use_plan};
use crate::{
    details::use_details,
    state::use_state,
    ui::{Dialog, Look, Pager, Prose, Sentence, ShowMore, Sign, Table},
};

/// Adding one makes room for the next.
const SUGGESTIONS: usize = 6;

#[component]
pub fn Services() -> impl IntoView {
    let (state, plan) = (use_state(), use_plan());
    let all = state.memo(entries);
    let (open, editing) = (RwSignal::new(false), RwSignal::new((0, false)));
    let edit = move |position: usize, is_new: bool| {
        editing.set((position, is_new));
        open.set(true);
    };
    let report = use_details().version;
    let add = move |_| {
        let deployed = report.get().filter(|_| report.is_current()).and_then(|it| it.deployed);
        state.edit(|review| add_service(review, deployed));
        edit(all.read_untracked().len() - 1, true);
    };
    let problems = move || {
        let plan = plan.get().filter(|_| !all.read().is_empty())?;
        let about_services = plan.problems.iter().filter(|it| it.version.is_none());
        Some(about_services.map(|it| view! { <Prose class="aside" text=it.message.clone() /> }).collect_view())
    };
    let form = move || {
        let (position, is_new) = editing.get();
        view! { <ServiceForm entry=EntryHandle::new(state, all, position) is_new open /> }
    };
    let is_full = state.memo(|review| review.services.len() >= limits::SERVICES);
    view! {
        <div class="services stack">
            <Show
                when=move || !all.read().is_empty()
                fallback=|| view! { <p class="muted">"List who writes and who reads, to see who breaks and get a plan for them."</p> }
            >
                <ServiceTable all on_edit=move |position: usize| edit(position, false) />
            </Show>
            {problems}
            <Show when=move || !state.is_readonly()>
                <div class="buttons">
                    <button type="button" class="button small" disabled=is_full on:click=add>"+ Add a service"</button>
                    <Show when=move || !is_full.get()><Suggestions /></Show>
                    <OldData />
                </div>
                <Dialog title="Service" open>{form}</Dialog>
            </Show>
            <Breaks />
        </div>
    }
}

/// The services that the newest version's text names, and that are not listed yet.
#[component]
fn Suggestions() -> impl IntoView {
    let state = use_state();
    let newest = state.memo(|review| review.versions.iter().rposition(|it| !it.deleted));
    let report = state.query::<VersionReport>(move || newest.get().map(Request::Version));
    let button = move |service: Service| {
        let text = format!("+ {} ({})", code(&service.name), service.role);
        let add = move |_| state.edit(|review| review.services.push(service.clone()));
        view! { <button type="button" class="button small" disabled=move || !report.is_current() on:click=add><Sentence text /></button> }
    };
    let services = Memo::new(move |_| report.get().map(|it| it.services.clone()).unwrap_or_default());
    move || services.get().into_iter().take(SUGGESTIONS).map(button).collect_view()
}

/// The first is a producer. Each starts on `deployed`, or else on the version before the one under review.
fn add_service(review: &mut Review, deployed: Option<usize>) {
    let has_producer = review.services.iter().any(|it| it.role == ServiceRole::Producer);
    let role = if has_producer { ServiceRole::Consumer } else { ServiceRole::Producer };
    let mut live = (0..review.versions.len()).rev().filter(|&index| !review.versions[index].deleted);
    let version = review.name_of(deployed.or(live.clone().nth(1)).or(live.next()).unwrap_or_default());
    let mut names = (1..).map(|number| format!("service-{number}"));
    let name = names.find(|name| review.services.iter().all(|it| it.name != *name)).unwrap_or_default();
    review.services.push(Service::new(name, role, version));
}

#[component]
fn ServiceTable(
    all: Memo<Vec<Entry>>,
    /// Gets the entry's position.
    #[prop(into)]
    on_edit: Callback<usize>,
) -> impl IntoView {
    let (state, pager, default_client) = (use_state(), Pager::new(50), use_default_client());
    let has_library = Signal::derive(move || default_client.get().is_some());
    let total = Signal::derive(move || all.read().len());
    let columns = Memo::new(move |_| {
        let names = ["Service", "Role", "Runs"].into_iter().chain(has_library.get().then_some("Library"));
        names.map(String::from).chain([format!("If {} ships now", state.with(newest_name))]).collect::<Vec<_>>()
    });
    view! {
        <Table label="Services" columns>
            <For each=move || 0..total.get().min(pager.shown()) key=|position| *position let:position>
                <ServiceRow entry=EntryHandle::new(state, all, position) has_library on_edit=move |()| on_edit.run(position) />
            </For>
        </Table>
        <ShowMore pager total />
    }
}

#[component]
fn ServiceRow(entry: EntryHandle, has_library: Signal<bool>, #[prop(into)] on_edit: Callback<(), ()>) -> impl IntoView {
    let (state, default_client, reads) = (use_state(), use_default_client(), entry.get(Entry::reads));
    let name =
        entry.get(|it| if it.service.name.trim().is_empty() { "(no name)".into() } else { it.service.name.clone() });
    let library = entry.get(move |it| it.service.client.or(default_client.get()).map_or("", |client| client.label()));
    let can_edit = move || !state.is_readonly();
    view! {
        <tr>
            <td>
                <Show when=can_edit fallback=move || name>
                    <button type="button" class="link" aria-label=move || format!("Edit {}", name.get()) on:click=move |_| on_edit.run(())>
                        {name}
                    </button>
                </Show>
                " "
                <span class="notes"><Sentence text=entry.get(Entry::notes) /></span>
            </td>
            <td><Show when=can_edit fallback=move || entry.get(|it| it.roles.word())><RoleSelect entry in_table=true /></Show></td>
            <td><Show when=can_edit fallback=move || entry.get(|it| it.service.version.clone())><VersionSelect entry in_table=true /></Show></td>
            <Show when=move || has_library.get()>
                <td>
                    <Show when=move || reads.get()>
                        <Show when=can_edit fallback=move || library><LibrarySelect entry in_table=true /></Show>
                    </Show>
                </td>
            </Show>
            <td class="outcome"><OutcomeLabel entry /></td>
        </tr>
    }
}

#[component]
fn OutcomeLabel(entry: EntryHandle) -> impl IntoView {
    let plan = use_plan();
    let outcome = entry.get(move |entry| {
        let plan = plan.get()?;
        let mut own =
            entry.rows.iter().filter_map(|&row| plan.outcomes.get(row)).filter(|it| it.service == entry.service.name);
        own.find_map(|it| Some((Look::of_wire(it.wire?), it.label.clone())))
    });
    move || {
        let (look, text) = outcome.get()?;
        let class = move || if plan.is_current() { look.class } else { "muted" };
        Some(view! { <span class=class><Sign look /> " " <Sentence text /></span> })
    }
}
