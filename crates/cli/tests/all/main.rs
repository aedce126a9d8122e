//! Drives the built command, in temporary folders and real git repositories.

mod audit;
mod check;
mod git;
mod imports;
mod outputs;
mod plan;
mod project;
mod rules;
mod sandbox;
mod schemas;
