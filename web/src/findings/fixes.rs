//! The engine's checked fixes, as buttons.

use leptos::prelude::*;
use skew_model::{Finding, Fix, protocol::Request, text};

use crate::{
    state::{Query, State, use_state},
    ui::{Prose, Sentence, Veil},
};

/// The fixes for a finding, the best first.
pub fn use_fixes(finding: Memo<Option<Finding>>) -> Query<Vec<Fix>> {
    let state = use_state();
    state.query(move || {
        let Finding { reader, writer, rule, path, .. } = finding.get().filter(|_| !state.is_readonly())?;
        Some(Request::Fixes { reader, writer, rule, path })
    })
}

#[component]
pub fn Fixes(
    fixes: Query<Vec<Fix>>,
    /// Whether those after the best show too.
    all: RwSignal<bool>,
) -> impl IntoView {
    let offers = move || {
        let shown = fixes.get().map(|it| it.to_vec()).unwrap_or_default().into_iter().enumerate();
        let offer = |(index, fix)| view! { <Offer fix fixes is_best={index == 0} /> };
        shown.filter(|it| it.0 == 0 || all.get()).map(offer).collect_view()
    };
    view! { <Veil current=Signal::derive(move || fixes.is_current())>{offers}</Veil> }
}

#[component]
fn Offer(
    fix: Fix,
    /// The reply that it came in.
    fixes: Query<Vec<Fix>>,
    is_best: bool,
) -> impl IntoView {
    let state = use_state();
    let (title, effect, caution) = (fix.title.clone(), fix.effect.clone(), fix.caution.clone().unwrap_or_default());
    let is_primary = is_best && caution.is_empty();
    // A fix holds whole texts, so one made for older text would undo what has been typed since.
    let click = move |event: web_sys::MouseEvent| {
        if fixes.is_current() && event.detail() < 2 {
            apply(state, &fix);
        }
    };
    view! {
        <div class="fix">
            <button type="button" class="button" class:primary=is_primary on:click=click><Sentence text=title /></button>
            <span class="muted"><Sentence text=effect /></span>
            <Prose class="warning" text=caution />
        </div>
    }
}

fn apply(state: State, fix: &Fix) {
    state.edit(|review| {
        review.policy = fix.policy.unwrap_or(review.policy);
        for edit in &fix.edits {
            let version = &mut review.versions[edit.version];
            match &edit.file {
                Some(file) => _ = version.files.insert(file.clone(), edit.text.clone()),
                None => version.text.clone_from(&edit.text),
            }
        }
    });
    let mut names: Vec<_> = fix.edits.iter().map(|it| state.name(it.version)).collect();
    names.dedup();
    match fix.edits.last() {
        Some(edit) => {
            state.show_text(edit.version, edit.file.clone());
            state.confirm(format!("Edited {}: {}.", text::list(names), fix.title));
        }
        None => state.confirm(format!("Applied: {}.", fix.title)),
    }
    // The button is about to go, and would take the keyboard's place on the page with it.
    state.reveal(".notice .button", true);
}
