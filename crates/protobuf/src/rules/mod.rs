//! The rules. Each file declares its checks, raises them, and holds the fixes that only they offer.

/// A proto3 file with one message, `Order`, for a rule's example.
macro_rules! proto3 {
    ($($line:literal),*) => { concat!("syntax = \"proto3\";\n\nmessage Order {\n", $("  ", $line, "\n",)* "}\n") };
}

macro_rules! proto2 {
    ($($line:literal),*) => { concat!("syntax = \"proto2\";\n\nmessage Order {\n", $("  ", $line, "\n",)* "}\n") };
}

pub(crate) mod defaults;
pub(crate) mod enums;
mod issue;
pub(crate) mod json;
mod judge;
pub(crate) mod lists;
pub(crate) mod needs;
pub(crate) mod numbers;
pub(crate) mod oneofs;
pub(crate) mod rejections;
pub(crate) mod required;
pub(crate) mod rpcs;
pub(crate) mod strict;
pub(crate) mod types;
pub(crate) mod unknown;

use skew_format_kit::check::{self, Catalogue, Rules};

pub(crate) use self::{
    issue::{Detail, Issue, Proof, Scene, Site},
    judge::Judge,
};
use crate::edit::View;

pub(crate) static ALL: Catalogue<Checks> = Catalogue(&[
    numbers::CHECKS,
    types::CHECKS,
    lists::CHECKS,
    enums::CHECKS,
    oneofs::CHECKS,
    required::CHECKS,
    defaults::CHECKS,
    rpcs::CHECKS,
    json::CHECKS,
    strict::CHECKS,
    needs::CHECKS,
    unknown::CHECKS,
    rejections::CHECKS,
]);

pub(crate) type Check = check::Check<Checks>;

pub(crate) struct Checks;

impl Rules for Checks {
    type Scope = RaisedFor;
    type Scene<'a> = Scene<'a>;
    type Editor<'a> = View<'a>;
}

/// The [`Reading`](skew_model::Reading) that finds a rule again when its fixes are asked for.
#[derive(Clone, Copy)]
pub(crate) enum RaisedFor {
    Whole,
    Strict,
    Path,
}
