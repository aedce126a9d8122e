//! Turns what people have in hand (pasted text, files, folders, registry answers, links) into reviews.
//!
//! Invariants: this crate links no format crate and does no I/O. It recognises a schema and never judges one, so a
//! broken schema passes through to its own parser, which has the better message. No input is left out without a word.
//!
//! `#[inline(never)]` marks the ways in for rarer inputs, so that the site can leave them out of its first download.

mod container;
mod detect;
mod files;
mod layout;
pub mod link;
mod needs;
mod open;
mod paths;
mod prepare;
mod recognise;
mod records;
mod registry;
mod review_file;
mod scan;
mod sniff;
mod summary;
mod tidy;

pub use layout::indent;
pub use open::open;
pub use paths::{natural_order, sort_files};
pub use prepare::{Prepared, prepare};
