//! One step of a lesson: a playground, and how far the learner has come in it.

use std::sync::Arc;

use leptos::prelude::*;
use skew_lessons::{Attempt, Evidence, Lesson, Step, message_pair, pair_named};
use skew_model::{PairReport, Plan, Review, protocol::Request};

use super::{
    browser,
    guide::Guide,
    nested_state,
    picture::{Deployment, MessagePicture},
};
use crate::{
    layout::Playground,
    options::Panel,
    state::{State, Tab, use_state},
};

/// The state of the step on screen.
#[derive(Clone, Copy)]
pub struct Progress {
    pub lessons: StoredValue<Arc<Vec<Lesson>>>,
    /// The lesson's index, and the step's.
    pub place: (usize, usize),
    /// The review before the step's edit, and after it.
    pub reviews: StoredValue<(Review, Review)>,
    pub playground: State,
    /// The position of the learner's choice.
    pub prediction: RwSignal<Option<usize>>,
    /// Stays true once the edit has been made, so that the learner can go on experimenting.
    pub is_done: RwSignal<bool>,
    /// Whether Skew made the edit. Its button then goes, so the result takes over the keyboard's focus.
    was_helped: RwSignal<bool>,
}

impl Progress {
    /// A step that was done earlier opens at its result.
    fn new(page: State, lessons: Arc<Vec<Lesson>>, (lesson, step): (usize, usize)) -> Self {
        let (start, goal) = lessons[lesson].reviews(step);
        let saved = browser::of(page).step_result(&lessons[lesson].id, step);
        let prediction = lessons[lesson].steps[step].choices.iter().position(|it| Some(&it.0) == saved.as_ref());
        Progress {
            playground: nested_state(if saved.is_some() { goal.clone() } else { start.clone() }),
            lessons: StoredValue::new(lessons),
            place: (lesson, step),
            reviews: StoredValue::new((start, goal)),
            prediction: RwSignal::new(prediction),
            is_done: RwSignal::new(saved.is_some()),
            was_helped: RwSignal::new(false),
        }
    }

    pub fn with_lesson<T>(self, read: impl FnOnce(&Lesson) -> T) -> T {
        read(&self.lessons.read_value()[self.place.0])
    }

    pub fn with_step<T>(self, read: impl FnOnce(&Step) -> T) -> T {
        self.with_lesson(|lesson| read(&lesson.steps[self.place.1]))
    }

    /// Until the learner has made the step's prediction, nothing on screen may answer it.
    pub fn awaits_prediction(self) -> bool {
        self.prediction.get().is_none() && !self.is_done.get() && self.with_step(|step| !step.choices.is_empty())
    }

    pub fn make_the_edit(self) {
        self.was_helped.set(true);
        self.show(self.reviews.get_value().1);
    }

    pub fn reset_review(self) {
        self.show(self.reviews.get_value().0);
    }

    pub fn start_again(self) {
        self.reset_review();
        self.prediction.set(None);
        self.is_done.set(false);
        self.was_helped.set(false);
    }

    fn show(self, review: Review) {
        let newest = review.versions.len() - 1;
        self.playground.edit(|shown| *shown = review);
        self.playground.select(newest);
    }

    /// The engine's mark for what is in the playground.
    fn attempt(self) -> Memo<Attempt> {
        let state = self.playground;
        let pair = Memo::new(move |_| self.with_step(|step| message_pair(&state.names(), &step.claims)));
        let plan = state.query::<Plan>(|| Some(Request::Plan));
        let message =
            state.query::<PairReport>(move || pair.get().map(|(reader, writer)| Request::Pair { reader, writer }));
        Memo::new(move |last: Option<&Attempt>| {
            let is_current = plan.is_current() && (pair.get().is_none() || message.is_current());
            let Some((report, plan)) = state.report().zip(plan.get()).filter(|_| is_current) else {
                // What differs stays on screen while the learner types.
                return last.filter(|it| **it != Attempt::Done).cloned().unwrap_or(Attempt::Pending);
            };
            let (message, (start, goal)) = (message.get(), self.reviews.get_value());
            let evidence = Evidence::new(&report, &plan, message.as_deref());
            self.with_step(|step| step.judge(&state.review(), evidence, &start, &goal))
        })
    }

    fn finish(self, page: State) {
        self.is_done.set(true);
        let choice = self.with_step(|step| Some(step.choices[self.prediction.get()?].0.clone()));
        self.with_lesson(|it| browser::of(page).save_step_result(&it.id, self.place.1, &choice.unwrap_or_default()));
        page.reveal(".guide [role=status]", self.was_helped.get());
    }

    /// Turns the playground to what the step's question was about.
    fn show_answer(self) {
        let (state, asks) = (self.playground, self.with_step(|step| step.asks.clone()));
        let shows_findings = self.with_lesson(|lesson| Panel::named(&lesson.panels).contains(&Panel::Findings));
        state.pick_pair(pair_named(&state.names(), &asks).filter(|_| shows_findings));
        if matches!(asks.as_str(), "plan" | "waits") {
            state.tab.set(Tab::Plan);
        }
    }
}

#[component]
pub fn StepPage(lessons: Arc<Vec<Lesson>>, lesson: usize, step: usize) -> impl IntoView {
    let page = use_state();
    let progress = Progress::new(page, lessons, (lesson, step));
    let (state, attempt) = (progress.playground, progress.attempt());
    let awaits_prediction = Memo::new(move |_| progress.awaits_prediction());
    let panels =
        move |it: &Lesson| if awaits_prediction.get() { it.panels_without_answers() } else { it.panels.clone() };
    state.set_panels(&untrack(|| progress.with_lesson(panels)));
    Effect::new(move || state.set_panels(&progress.with_lesson(panels)));
    Effect::new(move || {
        if attempt.get() == Attempt::Done && !awaits_prediction.get() && !progress.is_done.get() {
            untrack(|| progress.finish(page));
        }
    });
    Effect::new(move |_| progress.is_done.get().then(|| untrack(|| progress.show_answer())));
    let plays_message = progress.with_lesson(|lesson| lesson.plays_message);
    view! {
        <div class="lesson">
            <Guide progress attempt />
            <div class="lesson-stage">
                {plays_message.then(|| view! { <MessagePicture state differs=progress.is_done /> })}
                <Show when=move || awaits_prediction.get() && state.with(|it| !it.services.is_empty())><Deployment state /></Show>
                <Playground state />
            </div>
        </div>
    }
}
