//! What holds for the engine with every real format.

mod assessment;
mod changes;
mod contract;
mod documents;
mod mutations;
mod support;
mod unjudged;
