//! What the page works out for itself: what is selected, what can be undone, and how things are laid out.
//!
//! Invariants: it knows no browser and no Leptos, so its tests run natively. It judges no schema.

pub mod checks;
pub mod diff;
pub mod geometry;
pub mod lines;
pub mod names;
pub mod selection;
pub mod subjects;
pub mod terms;
pub mod undo;
