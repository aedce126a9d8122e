//! JSON as people write it in schemas: with comments, source spans, and edits that keep the formatting.
//!
//! Invariant: this crate knows JSON, and no schema language.

pub mod edit;
mod node;
mod parse;
mod plain;
mod sequence;

pub use node::{Kind, Member, Node};
pub use parse::{Document, SyntaxError, parse};
pub use sequence::parse_sequence;
