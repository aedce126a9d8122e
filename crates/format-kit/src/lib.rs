//! What Skew's formats and its engine share. It is internal to Skew, and may change in any release.
//!
//! Invariants: nothing here knows one schema language, a mode or a service, and nothing does I/O.

pub mod check;
pub mod findings;
pub mod names;
pub mod plausible;
pub mod pointer;
pub mod renames;
