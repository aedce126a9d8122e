//! The line at the bottom that says what just happened.

use leptos::prelude::*;

use crate::{
    state::{FocusRequest, Notice, use_state},
    ui::{Sentence, tone_class},
};

#[component]
pub fn Notices() -> impl IntoView {
    let state = use_state();
    view! { <div class="notices" role="status">{move || state.notice.get().map(|notice| view! { <NoticeBar notice /> })}</div> }
}

#[component]
fn NoticeBar(notice: Notice) -> impl IntoView {
    let state = use_state();
    // The button goes with the notice, so the editor takes over the keyboard's focus.
    let close = move |event: &web_sys::MouseEvent| {
        state.notice.set(None);
        // On a touch screen that would bring up the keyboard.
        if event.detail() == 0 {
            state.focus_request.set(Some(FocusRequest::Editor));
        }
    };
    let actions = notice.actions.into_iter().map(|action| {
        let click = move |event| {
            close(&event);
            (action.run)();
        };
        view! { <button type="button" class="button small" on:click=click>{action.label}</button> }
    });
    view! {
        <div class=format!("notice {}", tone_class(notice.tone))>
            <span><Sentence text=notice.text /></span>
            {actions.collect_view()}
            <button type="button" class="icon" aria-label="Dismiss" on:click=move |event| close(&event)>"✕"</button>
        </div>
    }
}
