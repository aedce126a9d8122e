//! Questions for the engine: asked once, or kept current with the review.

use std::sync::Arc;

use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use skew_model::{Review, protocol::Request};

use super::State;
use crate::worker::WorkerError;

const LONGEST_PAUSE_MS: u32 = 1000;

/// The engine's latest reply to a question. It stays while a newer one is on its way.
pub struct Query<T: Send + Sync + 'static> {
    value: Memo<Option<Arc<T>>>,
    is_current: Memo<bool>,
}

impl<T: Send + Sync> Clone for Query<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Query<T> {}

impl<T: Send + Sync> Query<T> {
    pub fn get(self) -> Option<Arc<T>> {
        self.value.get()
    }

    /// Whether it answers today's question about today's text. Never apply an edit from one that does not.
    pub fn is_current(self) -> bool {
        self.is_current.get()
    }
}

#[derive(Clone)]
struct Question {
    review: Arc<Review>,
    request: Request,
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.review, &other.review) && self.request == other.request
    }
}

impl State {
    /// Asks again whenever there is a new report or the request changes. A request of `None` has no reply.
    pub fn query<T>(self, request: impl Fn() -> Option<Request> + Send + Sync + 'static) -> Query<T>
    where
        T: DeserializeOwned + PartialEq + Send + Sync + 'static,
    {
        let question = Memo::new(move |_| {
            let review = self.analysis.read().as_ref().filter(|it| !it.failed)?.review.clone();
            Some(Question { review, request: request()? })
        });
        let is_analysed = Memo::new(move |_| self.is_current());
        let reply = LocalResource::new(move || {
            let asked = question.get();
            // A question about older text would make the engine load that text again.
            let sent = asked.clone().filter(|_| is_analysed.get());
            let reply = sent.map(|it| self.send::<Option<T>>(it));
            async move {
                let reply = match reply {
                    Some(reply) => reply.await.map(|it| it.map(Arc::new)),
                    None if asked.is_some() => Err(WorkerError::Superseded),
                    None => Ok(None),
                };
                (asked, reply)
            }
        });
        let value = Memo::new(move |last: Option<&Option<Arc<T>>>| match reply.get() {
            _ if question.read().is_none() => None,
            Some((_, Err(WorkerError::Superseded))) => last.cloned().flatten(),
            reply => reply?.1.ok()?,
        });
        let is_current = Memo::new(move |_| {
            let is_answered = reply.get().is_some_and(|(asked, reply)| {
                asked == question.get() && !matches!(reply, Err(WorkerError::Superseded))
            });
            is_answered && is_analysed.get()
        });
        Query { value, is_current }
    }

    /// The worker can't be interrupted, and checking fixes costs it several verdicts. So fixes wait for a pause in the
    /// typing that is as long as they last took.
    async fn send<T: DeserializeOwned>(self, Question { review, request }: Question) -> Result<T, WorkerError> {
        if !matches!(request, Request::Fixes { .. }) {
            return self.worker.ask(review, request).await;
        }
        TimeoutFuture::new(self.fixing_ms.try_get_value().unwrap_or(0).min(LONGEST_PAUSE_MS)).await;
        if self.document.try_with_untracked(|it| Arc::ptr_eq(&it.review, &review)) != Some(true) {
            return Err(WorkerError::Superseded);
        }
        let started = Date::now();
        let reply = self.worker.ask(review, request).await?;
        self.fixing_ms.try_set_value((Date::now() - started) as u32);
        Ok(reply)
    }

    /// Asks once, about the review as it now stands.
    pub fn ask<T: DeserializeOwned + 'static>(self, request: Request) -> impl Future<Output = Result<T, String>> {
        let (worker, review) = (self.worker, untrack(|| self.review()));
        async move {
            let reply = match request {
                Request::Open(_) | Request::Subjects(_) | Request::Glance(_) | Request::Audit { .. } => {
                    worker.ask_alone(request).await
                }
                _ => worker.ask(review, request).await,
            };
            reply.map_err(|error| error.to_string())
        }
    }
}
