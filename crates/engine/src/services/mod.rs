//! The review's producers and consumers: what each consumer can read, and who breaks.

mod breaks;
mod fleet;
mod log;
mod reading;

pub(crate) use breaks::Exposure;
pub(crate) use fleet::{Fleet, Member, reach};
pub(crate) use log::Log;
