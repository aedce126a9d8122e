//! The three lines under the headline: the registry, the readers and the deploy order.

use leptos::prelude::*;
use skew_model::{Assessment, Registry, Statement};

use crate::{
    options::Panel,
    review,
    state::{Tab, use_state},
    ui::{Look, Select, Sentence, Sign},
};

#[component]
pub fn Rows(assessment: Memo<Assessment>) -> impl IntoView {
    let state = use_state();
    let row = move |panel: Panel, read: fn(&Assessment) -> &Option<Statement>| {
        Memo::new(move |_| read(&assessment.read()).clone().filter(|_| state.shows(panel)))
    };
    let (registry, readers) = (row(Panel::Verdict, |it| &it.registry), row(Panel::Verdict, |it| &it.readers));
    let order = row(Panel::Order, |it| &it.order);
    view! {
        <dl class="rows">
            <Show when=move || !state.shows(Panel::Plain)>
                <Row label="Registry" statement=registry><RegistryChoice /></Row>
            </Show>
            <Row label="Readers" statement=readers>""</Row>
            <Row label="Deploy order" statement=order><PlanLink /></Row>
        </dl>
    }
}

#[component]
fn Row(
    label: &'static str,
    /// Without one, there is no row.
    statement: Memo<Option<Statement>>,
    /// What follows the statement.
    children: ChildrenFn,
) -> impl IntoView {
    let look = Signal::derive(move || statement.get().map_or(Look::NO_ANSWER, |it| Look::of_tone(it.tone)));
    let text = Signal::derive(move || statement.get().map(|it| it.text).unwrap_or_default());
    view! {
        <Show when=move || statement.read().is_some()>
            <div>
                <dt>{label}</dt>
                <dd><Sign look /><span><Sentence text explain=true /> " " {children()}</span></dd>
            </div>
        </Show>
    }
}

#[component]
fn RegistryChoice() -> impl IntoView {
    let state = use_state();
    let options: Vec<_> = Registry::ALL.iter().map(|&it| (it, it.label().to_owned())).collect();
    let (options, value) = (Signal::stored(options), state.memo(|review| review.registry));
    let choose = move |registry: Registry| state.edit(|review| review.registry = registry);
    view! {
        <Show when=move || !state.is_embed()>
            <Select<Registry> label="Registry" options value on_change=choose hide_label=true quiet=true />
        </Show>
    }
}

#[component]
fn PlanLink() -> impl IntoView {
    let (state, steps) = (use_state(), review::plan_steps());
    let label = move || steps.get().filter(|&it| it > 0).map_or("Details".into(), |it| format!("{it}-step plan"));
    view! {
        <Show when=move || state.shows(Panel::Plan)>
            <button type="button" class="link" on:click=move |_| state.show_tab(Tab::Plan)>{label}</button>
        </Show>
    }
}
