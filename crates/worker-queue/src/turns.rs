//! Lets one request go at a time, the most urgent first.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::Arc,
};

use futures::channel::oneshot;
use skew_model::{Review, protocol::Request};

use crate::WorkerError;

/// The first is the most urgent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Priority {
    Verdict,
    Panel,
    OtherReview,
    PendingCells,
}

impl Priority {
    pub fn of(request: &Request) -> Priority {
        match request {
            Request::Load { .. } | Request::Open(_) => Priority::Verdict,
            Request::Glance(_) | Request::Audit { .. } => Priority::OtherReview,
            Request::More => Priority::PendingCells,
            _ => Priority::Panel,
        }
    }
}

struct Waiter {
    priority: Priority,
    review: Option<Arc<Review>>,
    sender: oneshot::Sender<Turn>,
}

#[derive(Default)]
pub(crate) struct Turns {
    is_taken: Cell<bool>,
    waiting: RefCell<Vec<Waiter>>,
}

/// The right to use the worker. Dropping it passes it on.
pub(crate) struct Turn(Rc<Turns>);

impl Turns {
    pub async fn wait(self: &Rc<Self>, priority: Priority, review: Option<&Arc<Review>>) -> Result<Turn, WorkerError> {
        if !self.is_taken.replace(true) {
            return Ok(Turn(self.clone()));
        }
        let (sender, receiver) = oneshot::channel();
        self.waiting.borrow_mut().push(Waiter { priority, review: review.cloned(), sender });
        receiver.await.map_err(|_| WorkerError::Superseded)
    }

    /// Ends the wait of every request about a review other than `newest`.
    pub fn supersede(&self, newest: &Arc<Review>) {
        self.waiting.borrow_mut().retain(|waiter| waiter.review.as_ref().is_none_or(|it| is_same(it, newest)));
    }

    fn most_urgent(&self) -> Option<Waiter> {
        let mut waiting = self.waiting.borrow_mut();
        waiting.retain(|waiter| !waiter.sender.is_canceled());
        let next = (0..waiting.len()).min_by_key(|&index| waiting[index].priority)?;
        Some(waiting.remove(next))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        match self.0.most_urgent() {
            Some(waiter) => drop(waiter.sender.send(Turn(self.0.clone()))),
            None => self.0.is_taken.set(false),
        }
    }
}

pub(crate) fn is_same(review: &Arc<Review>, other: &Arc<Review>) -> bool {
    Arc::ptr_eq(review, other) || review == other
}
