//! JSON Schema and sample events: parsing, comparison, witnesses and fixes.
//!
//! Invariants:
//! - It knows readers and writers, and nothing of modes or services. It does no I/O and never fetches a `$ref`.
//! - `safe` is a proof by the solver. `fails` is a message that the validator library accepts for the writer and
//!   rejects for the reader. All else is `unknown`.
//! - The registries' answers share only the parser with the wire's.
//! - Every search is bounded in steps and in depth.
//!
//! A text becomes a graph of nodes (`schema`, or `sample` for events) and then a formula (`logic`). `solve` answers
//! questions about two formulas, `analysis` asks them and has `validator` confirm the answers, and `rules` words them.

mod analysis;
mod base;
mod edits;
mod format;
mod logic;
mod registry;
mod rules;
mod sample;
mod schema;
mod solve;
mod validator;

pub use format::JsonSchema;
pub use sample::JsonSample;
