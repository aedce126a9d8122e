//! The engine's checked fixes, as buttons.

use leptos::prelude::*;
use skew_model::{Finding, Fix, protocol::Request};

use crate::{
    state::{Answer, State},
    ui::{all, button, disclosure, div, fading, live, prose, sentence, span},
};

pub fn fixes(state: State, finding: Signal<Option<Finding>>) -> AnyView {
    let answer = state.answer::<Vec<Fix>>(move || {
        let Finding { reader, writer, rule, path, .. } = finding.get().filter(|_| !state.options.readonly)?;
        Some(Request::Fixes { reader, writer, rule, path })
    });
    let offers = live(move || {
        let fixes = answer.get()?;
        let (mut shown, mut costly) = (Vec::new(), Vec::new());
        for (index, fix) in fixes.iter().enumerate() {
            let place = if index == 0 || fix.caution.is_none() { &mut shown } else { &mut costly };
            place.push(offer(state, answer, fix, index == 0));
        }
        Some(all![shown, (!costly.is_empty()).then(|| disclosure("Other fixes, at a cost", costly))])
    });
    fading(move || answer.is_current(), offers)
}

fn offer(state: State, answer: Answer<Vec<Fix>>, fix: &Fix, best: bool) -> AnyView {
    let class = if best && fix.caution.is_none() { "button primary" } else { "button" };
    let chosen = fix.clone();
    // A fix holds whole texts, so one made for older text would undo what has been typed since.
    let click = move || {
        if answer.is_current() {
            apply(state, &chosen);
        }
    };
    let caution = fix.caution.as_ref().map(|it| prose("aside", it));
    div("fix", all![button(sentence(&fix.title), click).class(class), span("muted", sentence(&fix.effect)), caution])
}

fn apply(state: State, fix: &Fix) {
    state.edit(|review| {
        review.policy = fix.policy.unwrap_or(review.policy);
        for edit in &fix.edits {
            let version = &mut review.versions[edit.version];
            match &edit.file {
                Some(file) => drop(version.files.insert(file.clone(), edit.text.clone())),
                None => version.text = edit.text.clone(),
            }
        }
    });
    let mut said = format!("Applied: {}.", fix.title);
    if let Some(edit) = fix.edits.last() {
        state.select(edit.version);
        state.file.set(edit.file.clone());
        let mut names: Vec<_> = fix.edits.iter().map(|it| state.name(it.version)).collect();
        names.dedup();
        said = format!("Edited {}: {}.", skew_model::text::list(names), fix.title);
    }
    state.confirm(said);
    // The button is about to go, and would take the keyboard's place on the page with it.
    state.reveal(".notice .button", true);
}
