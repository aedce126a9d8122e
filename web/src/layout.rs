//! Where the parts go. Their order in the document is their order on screen, at every width.

use leptos::{context::Provider, html, prelude::*};
use skew_model::{InputFile, protocol::Request};

use crate::{
    answer::{AnswerCard, Footnotes},
    changes::ChangeList,
    details::provide_details,
    editors::Editors,
    findings::PickedPair,
    header::{ExampleBanner, Header},
    history::History,
    learn::Site,
    messages::provide_draft,
    modes::{ModeButtons, ModeDefinition},
    notices::Notices,
    opening::{Opening, StorageWarning},
    options::Panel,
    review::{self, Printout},
    state::{State, Tab, use_state},
    tabs::{Tabs, open_tab},
    ui::{Axis, Splitter, use_width},
};

/// The least width, in pixels, at which the answer stands beside the schemas.
const TWO_COLUMNS: i32 = 900;

/// The full page, an embed, or a lesson's playground, as the state's options have it.
#[component]
pub fn Playground(
    state: State,
    /// What to open first. A nested playground has its review from [`State::load`] instead.
    #[prop(optional)]
    input: Vec<InputFile>,
) -> impl IntoView {
    view! { <Provider value=state><Frame input /></Provider> }
}

#[component]
fn Frame(input: Vec<InputFile>) -> impl IntoView {
    let state = use_state();
    provide_details();
    provide_draft();
    review::provide();
    view! {
        <div
            node_ref=state.root
            class="skew"
            class:embed=state.is_embed()
            data-theme=move || Some(state.theme.get()).filter(|it| !it.is_empty())
        >
            {(!state.options().nested).then(|| view! { <Opening input /> })}
            <Show when=move || state.is_embed() fallback=|| view! { <Site><FullPage /></Site> }>
                <Workspace />
                <Notices />
                <FullPageLink />
            </Show>
        </div>
    }
}

#[component]
fn FullPage() -> impl IntoView {
    view! {
        <div class="full-page">
            <Header />
            <main><StorageWarning /><ExampleBanner /><Workspace /></main>
            <Notices />
        </div>
        <Printout />
    }
}

#[component]
fn Workspace() -> impl IntoView {
    let state = use_state();
    let (element, across, down) = (NodeRef::<html::Div>::new(), RwSignal::new(63.5), RwSignal::new(69.0));
    let width = use_width(element);
    let shows_any = move |panels: &[Panel]| panels.iter().any(|&it| state.shows(it));
    let has_tabs = Memo::new(move |_| open_tab(state).is_some());
    let has_answer = move || shows_any(&[Panel::Verdict, Panel::Order, Panel::Findings, Panel::Changes]);
    let is_wide = Memo::new(move |_| {
        width.get().is_none_or(|it| it >= TWO_COLUMNS) && has_answer() && (state.shows(Panel::Editor) || has_tabs.get())
    });
    // In one column the findings of a picked pair would be out of sight, so they go under the table of pairs.
    let is_pair_in_tab =
        Memo::new(move |_| state.picked_pair().is_some() && !is_wide.get() && open_tab(state) == Some(Tab::Pairs));
    let is_pair_in_answer = move || state.picked_pair().is_some() && !is_pair_in_tab.get();
    view! {
        <div
            node_ref=element
            class="workspace"
            class:wide=is_wide
            data-arriving=move || state.is_arriving().then_some("")
            style=move || format!("--across: {}%; --down: {}%", across.get(), down.get())
        >
            <Show when=move || !is_wide.get()><AnswerCard /></Show>
            <Schemas />
            <div class="answer-column">
                <Show when=move || is_wide.get()><AnswerCard /></Show>
                <Show when=is_pair_in_answer><PickedPair /></Show>
                <Show when=move || !is_pair_in_answer() && shows_any(&[Panel::Findings, Panel::Changes])><ChangeList /></Show>
                <Show when=move || state.shows(Panel::Changes)><Footnotes /></Show>
            </div>
            <Show when=move || has_tabs.get()><Tabs holds_pair=is_pair_in_tab /></Show>
            <Show when=move || is_wide.get() && !state.is_embed()>
                <Splitter label="Resize the answer" axis=Axis::Across percent=across class="beside-answer" />
                <Splitter label="Resize the tabs" axis=Axis::Down percent=down class="over-tabs" />
            </Show>
        </div>
    }
}

#[component]
fn Schemas() -> impl IntoView {
    let state = use_state();
    let shows = move |panel| move || state.shows(panel);
    view! {
        <div class="schemas">
            <Show when=shows(Panel::Modes)><ModeButtons /></Show>
            <div class="mode-picture">
                <Show when=shows(Panel::History)><History /></Show>
                <Show when=shows(Panel::Mode)><ModeDefinition /></Show>
            </div>
            <Show when=shows(Panel::Editor)><Editors /></Show>
        </div>
    }
}

#[component]
fn FullPageLink() -> impl IntoView {
    let state = use_state();
    let payload = state.query::<String>(|| Some(Request::Link));
    let href = move || payload.get().map_or_else(|| state.options().page_url.clone(), |it| state.options().link(&it));
    view! { <p class="embed-foot"><a href=href target="_blank" rel="noopener">"Open in Skew"</a></p> }
}
