//! How the page talks to its engines: the order of requests, the choice of engine, and recovery from a crash.
//!
//! Invariants: it knows nothing of the browser or of Leptos, so its tests run natively. It alone knows which review a
//! worker holds. One request is out at a time, so however fast the user types, the newest text waits for one answer.

mod error;
mod queue;
#[cfg(test)]
mod tests;
mod turns;

pub use error::WorkerError;
pub use queue::{Delivery, Transport, WorkerQueue};
