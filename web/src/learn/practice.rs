//! The practice round: random changes, for which the learner predicts the registry's answer and the deploy order.

use leptos::prelude::*;
use skew_lessons::{Exercise, Group, Solution};
use skew_model::{Order, Report, protocol::Request, text::list};

use super::{
    Introduction,
    content::{ByFormat, Downloaded},
    guide::Question,
    nested_state,
};
use crate::{layout::Playground, state::use_state, ui::Prose};

const WELCOME: &str = "Random changes, in random modes. Predict what Confluent's registry says and which deploy order is \
    safe. Skew then checks the change and marks your answer.";
const EXERCISES: usize = 5;
/// The exercises before this one have one change, and the others two.
const FIRST_WITH_TWO_CHANGES: usize = 3;
const MOST_DRAWS: usize = 50;
const VERDICTS: [(bool, &str); 2] = [(true, "It accepts v2"), (false, "It rejects v2")];
const ORDERS: [(Order, &str); 4] = [
    (Order::Any, "Any order"),
    (Order::ConsumersFirst, "Consumers first"),
    (Order::ProducersFirst, "Producers first"),
    (Order::None, "No order is safe"),
];

#[component]
pub fn Practice() -> impl IntoView {
    let show = |groups| {
        view! {
            <div class="sheet practice">
                <Introduction title="Practice round" text=WELCOME />
                <ByFormat page="practice" groups show=|group| view! { <Round group /> }.into_any() />
            </div>
        }
        .into_any()
    };
    view! { <Downloaded file="changes.json" show /> }
}

/// An exercise that the learner has answered.
#[derive(Clone)]
struct Marked {
    changes: Vec<String>,
    /// One for each right prediction.
    points: usize,
}

#[component]
fn Round(group: Group) -> impl IntoView {
    let (state, group, marked) = (use_state(), StoredValue::new(group), RwSignal::new(Vec::<Marked>::new()));
    let drawn = LocalResource::new(move || {
        let (index, used) =
            marked.with(|all| (all.len(), all.iter().flat_map(|it| it.changes.clone()).collect::<Vec<_>>()));
        async move {
            for _ in 0..MOST_DRAWS {
                let random = |count| (js_sys::Math::random() * count as f64) as usize;
                let exercise = group.read_value().exercise(index >= FIRST_WITH_TWO_CHANGES, &used, random);
                let report: Report = state.ask(Request::Glance(Box::new(exercise.review.clone()))).await?;
                if let Some(solution) = Solution::of(&report) {
                    return Ok((index, exercise, solution));
                }
            }
            Err("Skew found no change that it has a sure answer for.".to_owned())
        }
    });
    let count = move || marked.read().len();
    let current = move || drawn.get()?.ok().filter(|it| it.0 == count() && count() < EXERCISES);
    let next = Callback::new(move |result| marked.write().push(result));
    view! {
        <For each=current key=|it| it.0 let:((index, exercise, solution))><ExercisePage index exercise solution next /></For>
        <Show when=move || count() == EXERCISES><Score marked /></Show>
        {move || drawn.get()?.err().map(|why| view! {
            <p role="alert">{why} " " <button type="button" class="link" on:click=move |_| drawn.refetch()>"Try again"</button></p>
        })}
    }
}

#[component]
fn ExercisePage(index: usize, exercise: Exercise, solution: Solution, next: Callback<Marked>) -> impl IntoView {
    let (page, mode, changes) = (use_state(), exercise.review.mode, StoredValue::new(exercise.changes));
    let state = nested_state(exercise.review);
    state.set_panels(&["mode", "editor"].map(Into::into));
    let (verdict, order, is_marked) = (RwSignal::new(None), RwSignal::new(None), RwSignal::new(false));
    let right_verdict = VERDICTS.iter().position(|it| it.0 == solution.accepted);
    let right_order = ORDERS.iter().position(|it| it.0 == solution.order);
    let once_marked = move |right: Option<usize>| Signal::derive(move || right.filter(|_| is_marked.get()));
    let are_right = move || (verdict.get() == right_verdict, order.get() == right_order);
    let points = move || usize::from(are_right().0) + usize::from(are_right().1);
    let is_answered = move || verdict.get().is_some() && order.get().is_some();
    let advance = move |_| {
        if is_marked.get() {
            next.run(Marked { changes: changes.get_value(), points: points() });
        } else if is_answered() {
            is_marked.set(true);
            state.set_panels(&["mode", "editor", "verdict", "order", "findings"].map(Into::into));
        }
    };
    if index > 0 {
        page.reveal(".guide .choice", true);
    }
    view! {
        <div class="lesson" class:marked=is_marked>
            <div class="card guide">
                <p class="fine">{format!("Change {} of {EXERCISES}", index + 1)}</p>
                <Question
                    text=format!("The mode is {mode}. What does the registry say?")
                    labels=VERDICTS.map(|it| it.1.into()).into()
                    chosen=verdict
                    right=once_marked(right_verdict)
                />
                <Question
                    text="In which order can you upgrade, so that no consumer fails or gets a wrong value?"
                    labels=ORDERS.map(|it| it.1.into()).into()
                    chosen=order
                    right=once_marked(right_order)
                />
                <div class="stack" role="status">
                    <Show when=move || is_marked.get()><Mark are_right=untrack(are_right) changes=changes.get_value() /></Show>
                </div>
                <div class="buttons">
                    <button type="button" class="button primary" aria-disabled=move || (!is_answered()).then_some("true") on:click=advance>
                        {move || match is_marked.get() {
                            false => "Check my answer",
                            true if index + 1 == EXERCISES => "See my score",
                            true => "Next change",
                        }}
                    </button>
                </div>
            </div>
            <Playground state />
        </div>
    }
}

#[component]
fn Mark(
    /// The predictions of the registry's answer, and of the order.
    are_right: (bool, bool),
    changes: Vec<String>,
) -> impl IntoView {
    let (class, title) = match are_right {
        (true, true) => ("good", "Both are right"),
        (true, false) => ("warning", "Right about the registry, but not about the order"),
        (false, true) => ("warning", "Right about the order, but not about the registry"),
        (false, false) => ("warning", "Neither is right"),
    };
    let names = list(changes.iter().map(|title| format!("“{title}”")));
    view! { <h3 class=class>{title}</h3> <Prose text=format!("This was {names}. Skew's answer and its reasons are shown with the schemas.") /> }
}

#[component]
fn Score(marked: RwSignal<Vec<Marked>>) -> impl IntoView {
    let (page, all) = (use_state(), marked.get_untracked());
    let points: usize = all.iter().map(|it| it.points).sum();
    let line = |it: Marked| view! { <li><Prose text=format!("{}: {} of 2", it.changes.join("; "), it.points) /></li> };
    page.reveal(".score", true);
    view! {
        <div class="card score" tabindex="-1">
            <h3 class="section-title">{format!("You got {points} of {} predictions right", 2 * all.len())}</h3>
            <ol>{all.into_iter().map(line).collect_view()}</ol>
            <div class="buttons">
                <button type="button" class="button primary" on:click=move |_| marked.set(Vec::new())>"Play another round"</button>
                <a class="button" href="#changes">"Look up common changes"</a>
            </div>
        </div>
    }
}
