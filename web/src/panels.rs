//! The part of the page that is downloaded after the first verdict.
//!
//! The build puts all that is reached only through [`load`] into a file of its own. So the first screen's code must
//! name none of what [`Panels`] lists, except through the functions here.

use leptos::prelude::*;
use skew_model::Tone;
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use crate::{
    changes, findings, learn, matrix, meaning, opening, review, settings, share,
    state::State,
    ui::{Dialog, Part, effect, when},
    verdict, versions,
};

pub struct Panels {
    /// Puts in context what the others share.
    provide: fn(State),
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

#[wasm_split(panels, fallible)]
fn load() -> Result<&'static Panels, SplitLoaderError> {
    Ok(&Panels {
        provide: |state| {
            state.follow_selection();
            review::provide(state);
            findings::provide_trial();
        },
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
    })
}

#[derive(Clone, Copy)]
struct Download {
    /// Counts the reasons to have the panels.
    wanted: RwSignal<usize>,
    panels: RwSignal<Option<&'static Panels>>,
}

/// Starts the download once there is a verdict or a need. One that fails is tried again at the next.
pub fn provide(state: State) {
    let download = Download { wanted: RwSignal::new(0), panels: RwSignal::new(None) };
    provide_context(download);
    let owner = Owner::current().expect("a playground is made inside an owner").downgrade();
    effect(move || {
        if download.panels.get().is_some() || download.wanted.get() == 0 && state.report().is_none() {
            return;
        }
        let owner = owner.clone();
        spawn_local(async move {
            let loaded = load().await;
            let Some(owner) = owner.upgrade().filter(|_| !state.is_gone()) else { return };
            match loaded {
                Ok(_) if download.panels.get_untracked().is_some() => {}
                Ok(panels) => {
                    owner.with(|| (panels.provide)(state));
                    download.panels.set(Some(panels));
                }
                Err(_) => {
                    state.tell(Tone::Bad, "Part of this page could not be downloaded. Check your connection.");
                    state.offer("Try again", move || {
                        state.notice.set(None);
                        *download.wanted.write() += 1;
                    });
                }
            }
        });
    });
}

/// Nothing until the panels have come.
pub fn later(state: State, panel: fn(&Panels) -> fn(State) -> AnyView) -> AnyView {
    once_loaded(Box::new(move |panels| panel(panels)(state)))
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

/// For what the user is waiting for, so the download does not wait for a verdict.
pub fn at_once(make: impl Fn(&Panels) -> AnyView + Send + 'static) -> AnyView {
    hurry();
    once_loaded(Box::new(make))
}

pub fn hurry() {
    *expect_context::<Download>().wanted.write() += 1;
}

fn once_loaded(make: Box<dyn Fn(&Panels) -> AnyView + Send>) -> AnyView {
    let Download { panels, .. } = expect_context();
    when(move || panels.get().is_some(), move || panels.get().map(&make).into_part())
}
