//! Skew's engines as JavaScript sees them: a [`Session`] that answers the [protocol](skew_model::protocol) in JSON.
//!
//! Invariants: no rules and no wording about schemas live here. This library links no format; each binary beside it
//! links one, so that the page downloads only the formats that it meets. A request that makes no sense is answered
//! with `Failed`, never with a panic.

mod intake;
mod loaded;
mod pace;
mod session;
#[cfg(test)]
mod tests;

pub use intake::Intake;
pub use session::Session;
