//! The list of lessons, and which step the address names.

use std::sync::Arc;

use leptos::{either::Either, prelude::*};
use skew_lessons::Lesson;
use skew_model::{Tone, text::count};

use super::{Address, Introduction, browser, content::Downloaded, step::StepPage};
use crate::{
    state::{State, use_state},
    ui::{Chip, Prose, Sentence},
};

const WELCOME: &str = "Short lessons on how a schema change can break other programs, what a schema registry checks, and \
    what it misses. You need to know nothing about schemas. In each step you predict what a change will do, make it, \
    and see the result. Your own reviews stay as they are.";

#[component]
pub fn Course() -> impl IntoView {
    view! { <Downloaded file="lessons.json" show=|lessons| view! { <Lessons lessons /> }.into_any() /> }
}

#[component]
fn Lessons(lessons: Arc<Vec<Lesson>>) -> impl IntoView {
    let (address, lessons) = (expect_context::<Address>(), StoredValue::new(lessons));
    let place = Memo::new(move |_| {
        let lessons = lessons.get_value();
        let lesson = lessons.iter().position(|it| it.id == address.part(1))?;
        let number: usize = address.part(2).parse().unwrap_or_default();
        Some((lesson, number.clamp(1, lessons[lesson].steps.len()) - 1))
    });
    let page = move |place| match place {
        Some((lesson, step)) => Either::Left(view! { <StepPage lessons=lessons.get_value() lesson step /> }),
        None => Either::Right(view! { <Contents lessons=lessons.get_value() /> }),
    };
    // Each step has a playground of its own, so its page is made anew and never patched.
    view! { <For each=move || [place.get()] key=|&place| place children=page /> }
}

/// `step` counts from 0.
pub fn link_to(lesson: &Lesson, step: usize) -> String {
    if step == 0 { format!("#learn/{}", lesson.id) } else { format!("#learn/{}/{}", lesson.id, step + 1) }
}

fn steps_left(state: State, lesson: &Lesson) -> Vec<usize> {
    (0..lesson.steps.len()).filter(|&step| browser::of(state).step_result(&lesson.id, step).is_none()).collect()
}

#[component]
fn Contents(lessons: Arc<Vec<Lesson>>) -> impl IntoView {
    let (state, address) = (use_state(), expect_context::<Address>());
    let left: Vec<_> = lessons.iter().map(|lesson| steps_left(state, lesson)).collect();
    let is_new = lessons.iter().zip(&left).all(|(lesson, left)| left.len() == lesson.steps.len());
    let (onward, label) = match lessons.iter().zip(&left).find_map(|(lesson, left)| Some((lesson, *left.first()?))) {
        Some((next, step)) if is_new => (link_to(next, step), "Start the course".into()),
        Some((next, step)) => (link_to(next, step), format!("Continue: {}", next.title)),
        None => ("#practice".into(), "Practise what you have learned".into()),
    };
    let finished = left.iter().filter(|left| left.is_empty()).count();
    let tile =
        |(index, left): (usize, Vec<usize>)| view! { <Tile lesson=lessons[index].clone() number=index + 1 left /> };
    view! {
        <div class="sheet">
            <Introduction title="Learn the modes" text=WELCOME />
            <Show when=move || !address.part(1).is_empty()>
                <Prose class="aside" text="There is no lesson at this address. Here are all of them." />
            </Show>
            <div class="buttons">
                <a class="button primary" href=onward>{label}</a>
                <span class="muted">{format!("{finished} of {} done", count(lessons.len(), "lesson"))}</span>
            </div>
            <ul class="tiles plain">
                {left.into_iter().enumerate().map(tile).collect_view()}
                <li>
                    <a class="card tile" href="#practice">
                        <span class="tile-title">"Practice round"</span>
                        <span>"Predict the registry's answer and the deploy order for random changes."</span>
                    </a>
                </li>
            </ul>
        </div>
    }
}

#[component]
fn Tile(
    lesson: Lesson,
    number: usize,
    /// The steps that are not done.
    left: Vec<usize>,
) -> impl IntoView {
    let steps = lesson.steps.len();
    let (tone, status) = match steps - left.len() {
        0 => (None, count(steps, "step")),
        done if done == steps => (Some(Tone::Good), "✓ done".into()),
        done => (Some(Tone::Warning), format!("{done} of {steps} done")),
    };
    view! {
        <li>
            <a class="card tile" href=link_to(&lesson, left.first().copied().unwrap_or(0))>
                <span class="tile-title">{format!("{number}. {}", lesson.title)}</span>
                <span><Sentence text=lesson.summary.clone() /></span>
                <Chip tone>{status}</Chip>
            </a>
        </li>
    }
}
