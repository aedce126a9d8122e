//! The plan's steps, to step through or to put in another order.

use leptos::prelude::*;
use skew_model::{Action, Move, Step, Tone, protocol::Request, text};

use super::timeline::Timeline;
use crate::{
    state::use_state,
    ui::{Chip, Pager, Prose, Sentence, ShowMore},
};

#[component]
pub fn Steps(planned: Vec<Step>) -> impl IntoView {
    let (state, pager, total) = (use_state(), Pager::new(12), planned.len());
    let moves: Vec<Move> = planned.iter().map(|step| step.what.clone()).collect();
    // The user's own order, while they are trying one.
    let own = RwSignal::new(None::<Vec<Move>>);
    let simulated = state.query::<Vec<Step>>(move || own.get().map(Request::Rehearse));
    let steps = Memo::new(move |_| simulated.get().map_or_else(|| planned.clone(), |it| it.to_vec()));
    // How many steps are done, while the user steps through them.
    let done = RwSignal::new(0);
    let swap = move |(from, to): (usize, usize)| {
        own.update(|moves| moves.iter_mut().for_each(|moves| moves.swap(from, to)));
        let arrow = if to < from { "first" } else { "last" };
        state.reveal(&format!(".steps li:nth-child({}) .arrows button:{arrow}-child", to + 1), true);
    };
    let reordering = Signal::derive(move || own.read().is_some());
    let toggle = move |_| own.set((!reordering.get()).then(|| moves.clone()));
    let status = move || {
        let (is_fine, text) = status(&steps.read(), done.get(), reordering.get())?;
        Some(view! { <Prose class=if is_fine { "good" } else { "bad" } text /> })
    };
    view! {
        <div class="walk">
            <div class="stack">
                <ol class="steps">
                    <For each=move || 0..total.min(pager.shown().max(done.get())) key=|index| *index let:index>
                        <StepLine index steps is_now=Signal::derive(move || done.get() == index + 1) reordering on_swap=swap />
                    </For>
                </ol>
                <ShowMore pager total />
            </div>
            <Timeline steps done />
        </div>
        <div class="buttons">
            <button type="button" class="button small" disabled=move || done.get() == total on:click=move |_| *done.write() += 1>
                {move || if done.get() == 0 { "Step through" } else { "Next step" }}
            </button>
            <Show when=move || done.get() != 0>
                <button type="button" class="button small" on:click=move |_| *done.write() -= 1>"Back"</button>
            </Show>
            <button type="button" class="button small" on:click=toggle>
                {move || if reordering.get() { "Restore the plan" } else { "Try another order" }}
            </button>
            <div role="status">{status}</div>
        </div>
    }
}

#[component]
fn StepLine(
    index: usize,
    steps: Memo<Vec<Step>>,
    /// Whether it is the last that the user has stepped to.
    is_now: Signal<bool>,
    reordering: Signal<bool>,
    /// Gets this step's index and the one to move it to.
    #[prop(into)]
    on_swap: Callback<(usize, usize)>,
) -> impl IntoView {
    let arrow = move |glyph: &'static str, word: &str, to: usize| {
        let label = format!("Move step {} {word}", index + 1);
        let is_outside = to >= steps.read_untracked().len();
        view! { <button type="button" class="icon" aria-label=label disabled=is_outside on:click=move |_| on_swap.run((index, to))>{glyph}</button> }
    };
    let content = move || {
        let Step { what, text, rollback, broken, problem, .. } = steps.read().get(index)?.clone();
        let rollback = rollback.filter(|_| what.action != Action::SetMode && problem.is_none()).map(|it| {
            // The reason is a step away, so that the list stays short.
            let brief = it.until_step.filter(|_| !is_now.get()).map(|step| format!("can roll back until step {step}"));
            view! { <span class="undo" class:warning=!it.possible><Sentence text=brief.unwrap_or(it.text) /></span> }
        });
        let problem = problem.or_else(|| (!broken.is_empty()).then(|| who_is_broken(&broken)));
        let problem = problem.map(|text| view! { <Chip tone=Tone::Bad>"✕ " <Sentence text /></Chip> });
        Some(view! { <Sentence text /> " " {rollback} " " {problem} })
    };
    view! {
        <li class:now=is_now>
            <Show when=move || reordering.get()>
                <span class="arrows">{arrow("↑", "up", index.wrapping_sub(1))} {arrow("↓", "down", index + 1)}</span>
            </Show>
            {content}
        </li>
    }
}

fn who_is_broken(names: &[String]) -> String {
    match names {
        [] => "nobody is broken".into(),
        [one] => format!("{} is broken", text::code(one)),
        several => format!("{} are broken", text::list(several.iter().map(text::code))),
    }
}

/// Whether all is well, and the sentence: about the step that the user is on, or else about their own order.
fn status(steps: &[Step], done: usize, reordering: bool) -> Option<(bool, String)> {
    let goes_wrong = |step: &Step| step.problem.is_some() || !step.broken.is_empty();
    let index = match done.checked_sub(1) {
        Some(index) => index,
        None if !reordering => return None,
        None => match steps.iter().position(goes_wrong) {
            Some(first) => first,
            None => return Some((true, "In this order, nobody is broken.".into())),
        },
    };
    let (step, number) = (steps.get(index)?, index + 1);
    let sentence = match &step.problem {
        Some(problem) => format!("Step {number} doesn't work. {problem}"),
        None => format!("After step {number}, {}.", who_is_broken(&step.broken)),
    };
    Some((!goes_wrong(step), sentence))
}
