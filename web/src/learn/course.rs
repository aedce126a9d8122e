//! The list of lessons, and the way from one step to the next.

use std::{cell::Cell, sync::Arc};

use leptos::prelude::*;
use skew_lessons::Lesson;
use skew_model::text::count;

use super::{Learning, introduction, link, step};
use crate::ui::{all, chip, div, item, list, live, prose, sentence, span};

const WELCOME: &str = "Short lessons on what a schema registry checks, and on what it misses. In each step you predict \
    what a change will do, make it, and see the result. Your own reviews are left as they are.";

pub fn page(learning: Learning) -> AnyView {
    learning.load("lessons.json", |learning, lessons: Vec<Lesson>| {
        let lessons = Arc::new(lessons);
        afresh(move || {
            let id = learning.part(1);
            let Some(index) = lessons.iter().position(|it| it.id == id) else {
                return contents(learning, &lessons, !id.is_empty());
            };
            let number: usize = learning.part(2).parse().unwrap_or_default();
            let step = number.clamp(1, lessons[index].steps.len()) - 1;
            untrack(|| step::page(learning.state, lessons.clone(), index, step))
        })
    })
}

/// A region that is made anew and never patched, since a playground cannot take over another's elements.
fn afresh(render: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    let in_first_place = Cell::new(false);
    live(move || {
        in_first_place.set(!in_first_place.get());
        if in_first_place.get() { all![render(), ""] } else { all!["", render()] }
    })
}

/// `step` counts from 0.
pub fn address(lesson: &Lesson, step: usize) -> String {
    if step == 0 { format!("learn/{}", lesson.id) } else { format!("learn/{}/{}", lesson.id, step + 1) }
}

fn contents(learning: Learning, lessons: &[Lesson], is_lost: bool) -> AnyView {
    let done = |lesson: &Lesson| learning.state.browser().steps_done(&lesson.id);
    let is_finished = |lesson: &&Lesson| done(lesson) >= lesson.steps.len();
    let resume = |lesson: &Lesson| address(lesson, if is_finished(&lesson) { 0 } else { done(lesson) });
    let entry = |(index, lesson): (usize, &Lesson)| {
        let status = match done(lesson) {
            0 => chip("muted", count(lesson.steps.len(), "step")),
            _ if is_finished(&lesson) => chip("good", "✓ done"),
            steps => chip("warning", format!("{steps} of {} done", lesson.steps.len())),
        };
        let title = span("tile-title", format!("{}. {}", index + 1, lesson.title));
        item("", link("card tile", &resume(lesson), all![title, span("", sentence(&lesson.summary)), status]))
    };
    let onward = match lessons.iter().find(|it| !is_finished(it)) {
        Some(next) if lessons.iter().all(|it| done(it) == 0) => {
            link("button primary", &resume(next), "Start the course")
        }
        Some(next) => link("button primary", &resume(next), format!("Continue: {}", next.title)),
        None => link("button primary", "changes", "Look up common changes"),
    };
    let progress = format!("{} of {} done", lessons.iter().filter(is_finished).count(), count(lessons.len(), "lesson"));
    let content = all![
        introduction("Learn the modes", WELCOME),
        is_lost.then(|| prose("aside", "There is no lesson at this address. Here are all of them.")),
        div("buttons", all![onward, span("muted", progress)]),
        list("tiles plain", lessons.iter().enumerate().map(entry).collect::<Vec<_>>()),
    ];
    div("sheet", content)
}
