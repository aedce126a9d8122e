//! The panels and dialogs of a playground.

use leptos::prelude::*;

use crate::{
    changes, findings, learn, matrix, meaning, opening, review, settings, share, state::State, ui::Dialog, verdict,
    versions,
};

pub struct Panels {
    pub services: fn(State) -> AnyView,
    pub matrix: fn(State) -> AnyView,
    pub changes: fn(State) -> AnyView,
    pub who_breaks: fn(State) -> AnyView,
    pub findings: fn(State) -> AnyView,
    pub order: fn(State) -> AnyView,
    pub rollout: fn(State) -> AnyView,
    pub migration: fn(State) -> AnyView,
    pub notes: fn(State) -> AnyView,
    pub version_tools: fn(State) -> AnyView,
    pub version_extras: fn(State) -> AnyView,
    pub learn: fn(State) -> AnyView,
    pub trial: fn(State) -> AnyView,
    pub printout: fn(State) -> AnyView,
    pub opening: DialogBody,
    pub subjects: DialogBody,
    pub settings: DialogBody,
    pub advice: DialogBody,
    pub record: DialogBody,
    pub sharing: DialogBody,
}

/// The signal says whether its dialog is open.
pub type DialogBody = fn(State, RwSignal<bool>) -> AnyView;

const PANELS: Panels = Panels {
    services: review::services,
    matrix: matrix::card,
    changes: changes::card,
    who_breaks: review::who_breaks,
    findings: findings::pair,
    order: verdict::order,
    rollout: review::rollout,
    migration: review::migration,
    notes: meaning::notes,
    version_tools: versions::tools,
    version_extras: versions::extras,
    learn: learn::pages,
    trial: findings::trial_dialog,
    printout: review::printout,
    opening: opening::ways_to_open,
    subjects: opening::subjects,
    settings: settings::form,
    advice: review::advising,
    record: review::exporting,
    sharing: share::sharing,
};

/// Puts in context what the panels share.
pub fn provide(state: State) {
    state.follow_selection();
    review::provide(state);
    findings::provide_trial();
}

pub fn later(state: State, panel: fn(&Panels) -> fn(State) -> AnyView) -> AnyView {
    panel(&PANELS)(state)
}

/// A dialog whose content is among the panels.
pub fn dialog(
    state: State,
    title: &'static str,
    class: &'static str,
    open: RwSignal<bool>,
    body: fn(&Panels) -> DialogBody,
) -> AnyView {
    view! { <Dialog title class open>{at_once(move |panels| body(panels)(state, open))}</Dialog> }.into_any()
}

pub fn at_once(make: impl Fn(&Panels) -> AnyView) -> AnyView {
    make(&PANELS)
}

pub fn hurry() {}
