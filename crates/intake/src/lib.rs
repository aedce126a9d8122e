//! Turns what people have in hand (pasted text, files, folders, registry answers, links) into reviews.
//!
//! Invariants: this crate links no format crate and does no I/O. It recognises a schema and never judges one, so a
//! broken schema passes through to its own parser, which has the better message. No input is left out without a word.

mod blocks;
mod config;
mod container;
mod descriptor;
mod detect;
mod documents;
mod files;
mod identity;
mod layout;
pub mod link;
mod lookalikes;
mod needs;
mod open;
mod order;
mod paths;
mod place;
mod prepare;
mod pulsar;
mod recognise;
mod records;
mod registry;
mod review_file;
mod scan;
mod sniff;
mod strays;
mod summary;
mod terminal;
mod tidy;

pub use blocks::ContainerReader;
pub use documents::{holds_api_document, place_subjects, split_subjects};
pub use layout::indent;
pub use open::{Options, open, open_with};
pub use order::{natural_order, sort_files};
pub use place::place;
pub use prepare::{Prepared, prepare, prepare_plain};
