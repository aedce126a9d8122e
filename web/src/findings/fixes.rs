//! The engine's checked fixes, as buttons.

use leptos::prelude::*;
use skew_model::{Finding, Fix, protocol::Request, text};

use crate::{
    state::{Query, State, use_state},
    ui::{Disclosure, Prose, Sentence, Veil},
};

#[component]
pub fn Fixes(finding: Memo<Option<Finding>>) -> impl IntoView {
    let state = use_state();
    let fixes = state.query::<Vec<Fix>>(move || {
        let Finding { reader, writer, rule, path, .. } = finding.get().filter(|_| !state.is_readonly())?;
        Some(Request::Fixes { reader, writer, rule, path })
    });
    let offers = move |skipped: usize, most: usize| {
        let all = fixes.get().map(|it| it.to_vec()).unwrap_or_default();
        let offer = |fix| view! { <Offer fix fixes is_best={skipped == 0} /> };
        all.into_iter().skip(skipped).take(most).map(offer).collect_view()
    };
    let has_others = move || fixes.get().is_some_and(|it| it.len() > 1);
    view! {
        <Veil current=Signal::derive(move || fixes.is_current())>
            {move || offers(0, 1)}
            <Show when=has_others><Disclosure summary="Other fixes">{move || offers(1, usize::MAX)}</Disclosure></Show>
        </Veil>
    }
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
            <Prose class="aside" text=caution />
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
