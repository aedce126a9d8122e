//! The review's producers and consumers: what each consumer can read, and who breaks.

mod assumed;
mod breaks;
mod decoder;
mod explain;
mod fleet;
mod log;
mod profile;
mod reading;
mod retention;
mod writer_schema;

pub(crate) use breaks::Exposure;
pub(crate) use fleet::{Fleet, Member};
pub(crate) use log::Log;
pub(crate) use reading::Cause;
pub(crate) use retention::{FOREVER, reach};
pub(crate) use writer_schema::NEEDED_FIELD_CHANGED;
