//! Schemas that are written in YAML, or that lie inside an AsyncAPI or OpenAPI document. It is internal to Skew, and
//! may change in any release.
//!
//! Invariants:
//! - This crate translates and never judges. A format is handed plain text, so a schema gets the same answer however
//!   it is written.
//! - Places point into the user's own text, and edits are made to it.
//! - [`syntax`] links no YAML parser, so an engine that only has to recognise a document does not carry one.

mod api;
mod bundle;
mod edit;
mod files;
mod format;
mod generated;
pub mod paths;
mod subjects;
mod syntax;
mod translate;
mod yaml;

pub use format::WithDocuments;
pub use subjects::{Split, settle, split};
pub use syntax::{Syntax, is_openapi, referenced_files, syntax};
