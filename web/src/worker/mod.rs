//! A playground's way to its engines, for resources and event handlers. [`WorkerQueue`] does the work.

mod transport;

use std::{rc::Rc, sync::Arc};

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use skew_model::{Report, Review, protocol::Request};
pub use skew_worker_queue::WorkerError;
use skew_worker_queue::WorkerQueue;

use self::transport::WorkerChannel;
use crate::host::Host;

type Queue = Rc<WorkerQueue<WorkerChannel>>;

/// It lasts as long as the owner that it was made in. Dropping one of its futures cancels a request that is waiting.
#[derive(Clone, Copy)]
pub struct Worker(StoredValue<Queue, LocalStorage>);

impl Worker {
    /// `on_restart` is given a sentence for the user when a request is tried again after a crash.
    pub fn new(host: Host, on_restart: impl Fn(String) + 'static) -> Worker {
        Worker(StoredValue::new_local(Rc::new(WorkerQueue::new(WorkerChannel::open(host), on_restart))))
    }

    /// Checks a review, ahead of everything else. Waiting requests about any other review are superseded.
    pub async fn report(self, review: Arc<Review>) -> Result<Report, WorkerError> {
        self.queue()?.report(&review).await
    }

    /// The report with more of its pending cells filled in. It waits for everything else.
    pub async fn more(self, review: Arc<Review>) -> Result<Report, WorkerError> {
        self.ask(review, Request::More).await
    }

    pub async fn ask<T: DeserializeOwned>(self, review: Arc<Review>, request: Request) -> Result<T, WorkerError> {
        self.queue()?.ask(Some(&review), &request).await
    }

    /// For a request that needs no loaded review, such as `Open`.
    pub async fn ask_alone<T: DeserializeOwned>(self, request: Request) -> Result<T, WorkerError> {
        self.queue()?.ask(None, &request).await
    }

    fn queue(self) -> Result<Queue, WorkerError> {
        self.0.try_get_value().ok_or(WorkerError::Superseded)
    }
}
