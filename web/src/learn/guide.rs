//! The words beside a lesson's playground: the question, the task, the result, and the way on.

use leptos::prelude::*;
use skew_lessons::{Attempt, changed_lines, newest_text};

use super::{Paragraphs, course::link_to, step::Progress};
use crate::{
    state::use_state,
    ui::{Prose, Sentence, aria},
};

#[component]
pub fn Guide(progress: Progress, attempt: Memo<Attempt>) -> impl IntoView {
    let (lesson, step) = progress.place;
    let lessons = progress.lessons.get_value();
    let content = lessons[lesson].steps[step].clone();
    let labels: Vec<_> = content.choices.iter().map(|choice| choice.1.clone()).collect();
    let right = content.answer();
    let right = Signal::derive(move || right.filter(|_| progress.is_done.get()));
    let question = view! { <Question text=content.question labels chosen=progress.prediction right /> };
    view! {
        <div class="card guide">
            <p class="fine">
                <a href="#learn">{format!("Lesson {} of {}", lesson + 1, lessons.len())}</a>
                {format!(" · step {} of {}", step + 1, lessons[lesson].steps.len())}
            </p>
            <h2 class="page-title">{lessons[lesson].title.clone()}</h2>
            <Paragraphs text=content.text />
            {(!content.choices.is_empty()).then(|| view! { <h3>"Predict"</h3> {question} })}
            <Show when=move || !progress.is_done.get() && !progress.awaits_prediction()><Task progress attempt /></Show>
            <div class="stack" role="status" tabindex="-1">
                <Show when=move || progress.is_done.get()><Outcome progress /></Show>
            </div>
            <Navigation progress />
        </div>
    }
}

/// A question with a button for each choice.
#[component]
pub fn Question(
    #[prop(into)] text: String,
    labels: Vec<String>,
    chosen: RwSignal<Option<usize>>,
    /// Once this is known, the choice can't be changed.
    right: Signal<Option<usize>>,
) -> impl IntoView {
    let choice = move |(index, label): (usize, String)| {
        let is_right = move || right.get() == Some(index);
        view! {
            <button
                type="button"
                class="button choice"
                class:right=is_right
                aria-pressed=move || aria(chosen.get() == Some(index))
                aria-disabled=move || right.get().map(|_| "true")
                on:click=move |_| if right.get().is_none() { chosen.set(Some(index)) }
            >
                <Sentence text=label />
                <Show when=is_right><span class="unseen">" (the right answer)"</span></Show>
            </button>
        }
    };
    view! {
        <Prose class="strong" text=text.clone() />
        <div class="choices" role="group" aria-label=text>{labels.into_iter().enumerate().map(choice).collect_view()}</div>
    }
}

#[component]
fn Task(progress: Progress, attempt: Memo<Attempt>) -> impl IntoView {
    let page = use_state();
    let (start, goal) = progress.reviews.get_value();
    let (old, new) = (newest_text(&start), newest_text(&goal));
    let lines =
        |class, text, other| changed_lines(text, other).map(move |it| view! { <div class=class>{it.to_owned()}</div> });
    let lines: Vec<_> = lines("line-out", old, new).chain(lines("line-in", new, old)).collect();
    let differences = move || if let Attempt::Differs(found) = attempt.get() { found } else { Vec::new() };
    let reset = move |_| {
        progress.reset_review();
        page.reveal(".guide .help", true);
    };
    view! {
        <h3>"Make the change"</h3>
        <Prose text=progress.with_step(|step| step.task.clone()) />
        {(!lines.is_empty()).then(|| view! { <div class="edit-lines">{lines}</div> })}
        <div class="differences" aria-live="polite">
            <For each=differences key=String::clone let:text><Prose text /></For>
        </div>
        <div class="buttons">
            <button type="button" class="button help" on:click=move |_| progress.make_the_edit()>"Do it for me"</button>
            <Show when=move || progress.playground.with(|review| *review != progress.reviews.read_value().0)>
                <button type="button" class="button" on:click=reset>"Reset this step"</button>
            </Show>
        </div>
    }
}

#[component]
fn Outcome(progress: Progress) -> impl IntoView {
    let (class, title) = match progress.prediction.get_untracked() {
        None => ("", "What happened"),
        chosen if chosen == progress.with_step(|step| step.answer()) => ("good", "You predicted it"),
        Some(_) => ("warning", "Not what you predicted"),
    };
    let takeaway = progress.with_lesson(|it| (progress.place.1 + 1 == it.steps.len()).then(|| it.takeaway.clone()));
    view! {
        <h3 class=class>{title}</h3>
        <Paragraphs text=progress.with_step(|step| step.why.clone()) />
        <Prose class="takeaway" text=takeaway.unwrap_or_default() />
    }
}

#[component]
fn Navigation(progress: Progress) -> impl IntoView {
    let (page, lessons, (lesson, step)) = (use_state(), progress.lessons.get_value(), progress.place);
    let previous = match (step.checked_sub(1), lesson.checked_sub(1)) {
        (Some(step), _) => Some(link_to(&lessons[lesson], step)),
        (None, earlier) => earlier.map(|it| link_to(&lessons[it], lessons[it].steps.len() - 1)),
    };
    let (next, label) = match lessons.get(lesson + 1) {
        _ if step + 1 < lessons[lesson].steps.len() => (link_to(&lessons[lesson], step + 1), "Next step".into()),
        Some(next) => (link_to(next, 0), format!("Next: {}", next.title)),
        None => ("#practice".into(), "Next: the practice round".into()),
    };
    let is_done = progress.is_done;
    let again = move |_| {
        progress.start_again();
        page.reveal(".guide :is(.choice, .help)", true);
    };
    view! {
        <nav class="buttons step-links" aria-label="Steps">
            <a class=move || if is_done.get() { "button primary" } else { "minor" } href=next>
                {move || if is_done.get() { label.clone() } else { "Skip this step".into() }}
            </a>
            {previous.map(|previous| view! { <a class="minor" href=previous>"Previous step"</a> })}
            <Show when=move || is_done.get()>
                <button type="button" class="link minor" on:click=again>"Do this step again"</button>
            </Show>
        </nav>
    }
}
