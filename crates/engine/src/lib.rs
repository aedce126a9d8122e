//! The matrix, the modes, services, plans and exports, for any [`Format`](skew_model::Format) that it is handed.
//!
//! Invariants: no I/O, no clock, no DOM, and no knowledge of any one schema language. Old and new exist here; formats
//! see only a reader and a writer. Sentences and witnesses are made only for the pairs that someone asks about.

mod advice;
mod assessment;
mod audit;
mod cells;
mod changes;
mod concerns;
mod engine;
mod erased;
mod fixes;
mod headline;
mod lineage;
mod markup;
mod migration;
mod order;
mod pair_report;
mod problems;
mod record;
mod registration;
mod report;
mod rollout;
mod rules;
mod services;
mod trial;

pub use engine::Engine;
pub use markup::{Markup, markdown};
pub use trial::Batch;
