//! The gallery of examples.

use std::sync::Arc;

use leptos::prelude::*;
use skew_lessons::{Case, Group};
use skew_model::Review;

use super::{Address, Introduction, content::Downloaded};
use crate::{
    state::use_state,
    ui::{Chip, Prose, Sentence},
};

const WELCOME: &str = "Each example opens as a review that you can edit. Your browser's Back button returns here, and \
    your earlier work stays under Open.";

#[component]
pub fn Examples() -> impl IntoView {
    let show = |groups: Arc<Vec<Group>>| {
        let sections = groups.iter().map(|group| view! { <Section group=group.clone() /> }).collect_view();
        view! { <div class="sheet"><Introduction title="Examples" text=WELCOME />{sections}</div> }.into_any()
    };
    view! { <Downloaded file="examples.json" show /> }
}

#[component]
fn Section(group: Group) -> impl IntoView {
    let tiles =
        group.cases.iter().map(|case| view! { <Tile case=case.clone() review=group.review_of(case) /> }).collect_view();
    view! {
        <div><h3 class="section-title">{group.title}</h3><Prose class="muted" text=group.text /></div>
        <ul class="tiles plain">{tiles}</ul>
    }
}

#[component]
fn Tile(case: Case, review: Review) -> impl IntoView {
    let (state, address) = (use_state(), expect_context::<Address>());
    let facts = format!("{} · {}", review.format.unwrap_or_default().label(), review.mode);
    view! {
        <li>
            <button type="button" class="card tile" on:click=move |_| address.open_example(state, review.clone())>
                <span class="tile-title"><Sentence text=case.title /></span>
                <span><Sentence text=case.text /></span>
                <Chip>{facts}</Chip>
            </button>
        </li>
    }
}
