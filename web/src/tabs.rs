//! The tabs under the editors: services, the plan, every pair of versions, and the user's own messages.

use std::collections::HashSet;

use leptos::{either::EitherOf4, prelude::*};

use crate::{
    findings::PickedPair,
    matrix::Matrix,
    messages::TryMessages,
    opening::Records,
    options::Panel,
    review::{RolloutPlan, Services},
    state::{State, Tab, use_state},
    ui::aria,
};

const TABS: [(Tab, Panel, &str); 4] = [
    (Tab::Services, Panel::Services, "Services"),
    (Tab::Plan, Panel::Plan, "Rollout plan"),
    (Tab::Pairs, Panel::Matrix, "All version pairs"),
    (Tab::Messages, Panel::Try, "Try messages"),
];

fn offered(state: State) -> Vec<(Tab, &'static str)> {
    TABS.into_iter().filter(|it| state.shows(it.1)).map(|(tab, _, label)| (tab, label)).collect()
}

/// The tab on screen, if the playground has any.
pub fn open_tab(state: State) -> Option<Tab> {
    let tabs: Vec<_> = offered(state).into_iter().map(|it| it.0).collect();
    Some(state.tab.get()).filter(|it| tabs.contains(it)).or(tabs.first().copied())
}

#[component]
pub fn Tabs(
    /// Whether a picked pair's findings go under the table of pairs.
    #[prop(into)]
    holds_pair: Signal<bool>,
) -> impl IntoView {
    let state = use_state();
    let open = Memo::new(move |_| open_tab(state));
    let keys = move |event: web_sys::KeyboardEvent| {
        let tabs = offered(state);
        let at = tabs.iter().position(|it| Some(it.0) == open.get()).unwrap_or_default();
        let next = match event.key().as_str() {
            "ArrowLeft" => at + tabs.len() - 1,
            "ArrowRight" => at + 1,
            _ => return,
        };
        state.show_tab(tabs[next % tabs.len()].0);
    };
    let body = move || {
        Some(match open.get()? {
            Tab::Services => EitherOf4::A(view! { <Services /> }),
            Tab::Plan => EitherOf4::B(view! { <RolloutPlan /> }),
            Tab::Pairs => EitherOf4::C(view! { <Matrix /> <Show when=move || holds_pair.get()><PickedPair /></Show> }),
            Tab::Messages => {
                EitherOf4::D(view! { <TryMessages /> <Show when=move || !state.options().nested><Records /></Show> })
            }
        })
    };
    let label = move || TABS.into_iter().find(|it| Some(it.0) == open.get()).map(|it| it.2);
    view! {
        <section class="tabs" aria-label="Details">
            <div role="tablist" aria-label="Details" on:keydown=keys>
                <For each=move || offered(state) key=|it| it.1 let:((tab, label))><TabButton tab label open /></For>
            </div>
            <div class="stack" role="tabpanel" tabindex="0" aria-label=label>{body}</div>
        </section>
    }
}

#[component]
fn TabButton(tab: Tab, label: &'static str, open: Memo<Option<Tab>>) -> impl IntoView {
    let state = use_state();
    // A service in both roles is listed twice.
    let count = state.memo(move |review| {
        let names: HashSet<_> = review.services.iter().map(|it| &it.name).collect();
        Some(names.len()).filter(|&it| tab == Tab::Services && it > 0)
    });
    view! {
        <button
            type="button"
            role="tab"
            aria-selected=move || aria(open.get() == Some(tab))
            tabindex=move || if open.get() == Some(tab) { 0 } else { -1 }
            on:click=move |_| state.tab.set(tab)
        >
            {label}
            {move || count.get().map(|count| view! { " " <span class="count">{count}</span> })}
        </button>
    }
}
