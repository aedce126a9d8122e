//! Edits to a version's texts: fixes, migrations and typical changes.

mod draft;
pub(crate) mod fixes;
mod migration;
mod numbering;
mod remedies;
mod spelling;
mod variations;

pub(crate) use self::{
    draft::{Draft, Drafts},
    migration::migrations,
    numbering::{Numbering, free_values},
    remedies::{View, remedies},
    variations::variations,
};
