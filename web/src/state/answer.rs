//! Questions for the worker: asked once, or kept current with the review.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    marker::PhantomData,
    rc::Rc,
    sync::Arc,
};

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use skew_model::protocol::Request;

use super::{
    State,
    line::{Deliver, Job, decode, encode},
};

type Erased = Arc<dyn Any + Send + Sync>;

/// The worker's latest answer to a question. It stays while a newer one is on its way.
pub struct Answer<T> {
    slot: Slot,
    kind: PhantomData<fn() -> T>,
}

/// Has no type parameter, so that its signals are compiled once for all answers.
#[derive(Clone, Copy)]
struct Slot {
    state: State,
    value: RwSignal<Option<Erased>>,
    /// The revision that `value` is for, or 0 while it answers an earlier question.
    revision: RwSignal<usize>,
}

impl<T> Clone for Answer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Answer<T> {}

impl<T: Send + Sync + 'static> Answer<T> {
    pub(super) fn unasked(state: State) -> Self {
        Answer { slot: Slot { state, value: RwSignal::new(None), revision: RwSignal::new(0) }, kind: PhantomData }
    }

    pub(super) fn follow(self, question: impl Fn() -> Option<Request> + 'static)
    where
        T: DeserializeOwned,
    {
        let parse = |json: &str| Some(Arc::new(decode::<T>(json).ok()?) as Erased);
        self.slot.state.follow(self.slot, Box::new(question), parse);
    }

    pub fn get(self) -> Option<Arc<T>> {
        self.slot.value.get()?.downcast().ok()
    }

    /// Whether it answers today's question about today's text. Never apply an edit from one that does not.
    pub fn is_current(self) -> bool {
        self.slot.revision.get() == self.slot.state.revision.get()
    }
}

#[derive(Default)]
struct Asked {
    /// Counts the questions, so that a late answer to an earlier one is dropped.
    ticket: Cell<usize>,
    question: RefCell<(usize, Option<String>)>,
    answer: RefCell<String>,
}

impl State {
    /// Asks again whenever the review or the question changes. A question of `None` has no answer.
    pub fn answer<T>(self, question: impl Fn() -> Option<Request> + 'static) -> Answer<T>
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        let answer = Answer::unasked(self);
        answer.follow(question);
        answer
    }

    fn follow(self, slot: Slot, question: Box<dyn Fn() -> Option<Request>>, parse: fn(&str) -> Option<Erased>) {
        let asked = Rc::new(Asked::default());
        crate::ui::effect(move || {
            let versions = self.report().map(|it| it.versions.len());
            let revision = self.checked.get();
            if versions.is_some() && revision != self.revision.get_untracked() {
                return;
            }
            let request = versions.and_then(|count| question().filter(|it| fits(it, count))).map(|it| encode(&it));
            if asked.question.replace((revision, request.clone())) == (revision, request.clone()) {
                return;
            }
            let ticket = asked.ticket.get() + 1;
            asked.ticket.set(ticket);
            let Some(request) = request else { return slot.fill(&asked, "", revision, parse) };
            slot.revision.set(0);
            let (watched, asked) = (asked.clone(), asked.clone());
            let wanted = move || {
                watched.ticket.get() == ticket && !slot.value.is_disposed() && self.revision.get_untracked() == revision
            };
            let still_wanted = wanted.clone();
            let deliver: Deliver = Box::new(move |json| {
                if still_wanted() {
                    slot.fill(&asked, json.unwrap_or_default(), revision, parse);
                }
            });
            self.enqueue(Job { request, wanted: Box::new(wanted), deliver });
        });
    }

    /// Asks once, after the worker has the review as it now stands.
    pub fn ask<T: DeserializeOwned>(self, request: Request, then: impl FnOnce(Result<T, String>) + 'static) {
        self.send(request, Box::new(|json| then(json.and_then(decode))));
    }

    fn send(self, request: Request, deliver: Deliver) {
        match request {
            Request::Open(_) | Request::Glance(_) | Request::Audit { .. } => self.send_alone(encode(&request), deliver),
            _ => self.enqueue(Job { request: encode(&request), wanted: Box::new(|| true), deliver }),
        }
    }
}

impl Slot {
    fn fill(self, asked: &Asked, json: &str, revision: usize, parse: fn(&str) -> Option<Erased>) {
        if *asked.answer.borrow() != json {
            asked.answer.replace(json.into());
            self.value.set(parse(json));
        }
        self.revision.set(revision);
    }
}

/// Whether the report has the versions that a request names. A panel may still be showing an older answer.
fn fits(request: &Request, versions: usize) -> bool {
    match *request {
        Request::Version(index) | Request::Try { writer: index, .. } => index < versions,
        Request::Pair { reader, writer } | Request::Fixes { reader, writer, .. } => reader.max(writer) < versions,
        Request::Link => true,
        _ => versions > 0,
    }
}
