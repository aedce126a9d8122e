//! Edits to a version's text: remedies, migrations and typical changes.

mod draft;
mod migration;
mod numbering;
mod remedies;
mod variations;

pub(crate) use self::{migration::expand_contract, remedies::remedies, variations::variations};
