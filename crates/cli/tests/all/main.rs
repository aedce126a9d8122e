//! Drives the built command, in temporary folders and real git repositories.

mod audit;
mod check;
mod clones;
mod documents;
mod gate;
mod git;
mod imports;
#[cfg(unix)]
mod install;
mod messages;
mod mock;
mod monorepo;
mod outputs;
mod plan;
mod project;
mod refactoring;
mod registry;
mod released;
mod rules;
mod sandbox;
mod schemas;
mod weakening;
