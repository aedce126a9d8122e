//! One step of a lesson: the guide, beside a playground that it watches.

use std::sync::Arc;

use leptos::prelude::*;
use skew_lessons::{Lesson, Step, changed_lines, newest_text, pair_named};
use skew_model::{Review, Verdict};

use super::{course::address, link, paragraphs};
use crate::{
    layout::nested,
    state::State,
    ui::{all, button, div, effect, heading, live, para, prose, sentence, span, subheading, when},
};

struct Guide {
    lessons: Arc<Vec<Lesson>>,
    /// The lesson's index, and the step's.
    at: (usize, usize),
    start: Review,
    goal: Review,
    playground: State,
    /// The position of the learner's choice, from 1.
    prediction: RwSignal<usize>,
    /// Stays true once the edit has been made, so that the learner can go on experimenting.
    done: RwSignal<bool>,
    /// Whether Skew made the edit. Its button then goes, so the result takes over the keyboard's focus.
    helped: RwSignal<bool>,
}

pub fn page(state: State, lessons: Arc<Vec<Lesson>>, lesson: usize, step: usize) -> AnyView {
    let (start, goal) = lessons[lesson].reviews(step);
    let (playground, view) = nested(state, start.clone(), lessons[lesson].panels.clone());
    let (prediction, done, helped) = (RwSignal::new(0), RwSignal::new(false), RwSignal::new(false));
    let guide = Arc::new(Guide { lessons, at: (lesson, step), start, goal, playground, prediction, done, helped });
    let watcher = guide.clone();
    effect(move || watcher.notice_the_edit(state));
    let region = |part: fn(&Arc<Guide>) -> Option<AnyView>| {
        let guide = guide.clone();
        live(move || part(&guide))
    };
    let result = view! { <div class="stack" role="status" tabindex="-1">{region(Guide::result)}</div> }.into_any();
    let content = all![guide.opening(), region(Guide::question), region(Guide::task), result, region(Guide::onward)];
    div("lesson", all![div("card guide", content), view])
}

impl Guide {
    fn lesson(&self) -> &Lesson {
        &self.lessons[self.at.0]
    }

    fn step(&self) -> &Step {
        &self.lesson().steps[self.at.1]
    }

    fn notice_the_edit(&self, page: State) {
        let state = self.playground;
        let Some(report) = state.report().filter(|_| state.is_current() && !self.done.get_untracked()) else { return };
        if state.peek(|review| self.step().is_done(review, &report, &self.goal)) {
            self.done.set(true);
            state.cell.set(pair_named(&report.versions, &self.step().asks));
            page.browser().save_steps_done(&self.lesson().id, self.at.1 + 1);
            page.reveal(".guide [role=status]", self.helped.get_untracked());
        }
    }

    fn opening(&self) -> AnyView {
        let (lesson, step) = self.at;
        let place = format!("Lesson {} of {}", lesson + 1, self.lessons.len());
        let place = all![link("", "learn", place), format!(" · step {} of {}", step + 1, self.lesson().steps.len())];
        all![para("fine", place), heading("title", self.lesson().title.as_str()), paragraphs(&self.step().text)]
    }

    fn question(self: &Arc<Self>) -> Option<AnyView> {
        let (step, prediction) = (self.step(), self.prediction);
        let (chosen, done) = (prediction.get(), self.done.get());
        let choice = |(index, (_, label)): (usize, &(String, String))| {
            let is_right = done && step.answer() == Some(index);
            let class = if is_right { "button choice right" } else { "button choice" };
            let content = all![sentence(label), is_right.then(|| span("unseen", " (the right answer)"))];
            all![
                button(content, move || prediction.set(index + 1))
                    .class(class)
                    .pressed(chosen == index + 1)
                    .disabled(done)
            ]
        };
        let choices: Vec<_> = step.choices.iter().enumerate().map(choice).collect();
        (!choices.is_empty())
            .then(|| all![subheading("", "Predict"), prose("strong", &step.question), div("choices", choices)])
    }

    fn task(self: &Arc<Self>) -> Option<AnyView> {
        if self.done.get() || self.prediction.get() == 0 && !self.step().choices.is_empty() {
            return None;
        }
        let (old, new) = (newest_text(&self.start), newest_text(&self.goal));
        let lines = |class, text, other| changed_lines(text, other).map(move |line| div(class, line));
        let lines: Vec<_> = lines("line-out", old, new).chain(lines("line-in", new, old)).collect();
        let (guide, watcher) = (self.clone(), self.clone());
        let astray = "That is not quite the edit that this step is about. Carry on, or let Skew make it.";
        Some(all![
            subheading("", "Make the change"),
            prose("", &self.step().task),
            (!lines.is_empty()).then(|| div("lines", lines)),
            div("buttons", button("Do it for me", move || guide.make_the_edit())),
            when(move || watcher.is_astray(), move || prose("muted", astray)),
        ])
    }

    fn make_the_edit(&self) {
        self.helped.set(true);
        self.playground.edit(|review| review.clone_from(&self.goal));
        self.playground.select(self.goal.versions.len() - 1);
    }

    fn is_astray(&self) -> bool {
        let state = self.playground;
        let Some(report) = state.report().filter(|_| state.is_current()) else { return false };
        report.headline.verdict != Verdict::Invalid
            && state.peek(|review| *review != self.start && !self.step().is_done(review, &report, &self.goal))
    }

    fn result(self: &Arc<Self>) -> Option<AnyView> {
        let step = self.done.get().then(|| self.step())?;
        let title = match self.prediction.get().checked_sub(1) {
            None => subheading("", "What happened"),
            chosen if chosen == step.answer() => subheading("good", "You predicted it"),
            Some(_) => subheading("warning", "Not what you predicted"),
        };
        let is_last = self.at.1 + 1 == self.lesson().steps.len();
        Some(all![title, paragraphs(&step.why), is_last.then(|| prose("takeaway", &self.lesson().takeaway))])
    }

    fn onward(self: &Arc<Self>) -> Option<AnyView> {
        let (lesson, step) = (self.at.0 + 1, self.at.1 + 1);
        let (address, label) = match self.lessons.get(lesson) {
            _ if step < self.lesson().steps.len() => (address(self.lesson(), step), "Next step".into()),
            Some(next) => (address(next, 0), format!("Next: {}", next.title)),
            None => ("learn".into(), "Finish the course".into()),
        };
        let onward = if self.done.get() {
            link("button primary", &address, label)
        } else {
            link("skip", &address, "Skip this step")
        };
        Some(div("buttons", onward))
    }
}
