//! Skew's plain data, and the [`Format`] trait that joins a schema language to the engine.
//!
//! Invariants: nothing here parses a schema, judges a pair or does I/O. A type that is serialised is part of the
//! review file or the JSON output, so its fields may be added to but never renamed or removed.
//!
//! Sentences mark names and values with backticks; see [`text`].

mod advice;
mod assessment;
mod audit;
mod change;
mod client;
mod declaration;
mod finding;
mod fix;
mod format;
mod keywords;
pub mod limits;
mod mode;
mod opened;
mod pair;
mod placement;
mod plan;
mod problem;
pub mod protocol;
mod report;
mod review;
mod rule;
pub mod sort;
mod source;
pub mod text;
mod witness;

pub use advice::*;
pub use assessment::*;
pub use audit::*;
pub use change::*;
pub use client::*;
pub use declaration::*;
pub use finding::*;
pub use fix::*;
pub use format::*;
pub use keywords::*;
pub use mode::*;
pub use opened::*;
pub use pair::*;
pub use placement::*;
pub use plan::*;
pub use problem::*;
pub use report::*;
pub use review::*;
pub use rule::*;
pub use source::*;
pub use witness::*;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
