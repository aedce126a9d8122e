//! The rules. Each file has one family: when its rules apply, how they are worded, and their fixes.
//!
//! Answers are remembered by [shape](crate::schema::shape), so a rule may only look at what a shape covers.

pub mod aliases;
pub mod defaults;
pub mod enums;
pub mod fields;
pub mod limits;
pub mod logical;
pub mod names;
pub mod renames;
pub mod types;
pub mod unions;

use skew_format_kit::check::{self, Catalogue, Rules};
use skew_model::{Wire, text::code};

use crate::{
    clients::Library,
    edits::Editor,
    issue::{Issue, Place, within},
    schema::{Field, Kind, Ty},
    wire::Resolver,
};

pub static ALL: Catalogue<AvroRules> = Catalogue(&[
    fields::CHECKS,
    renames::CHECKS,
    types::CHECKS,
    names::CHECKS,
    enums::CHECKS,
    unions::CHECKS,
    logical::CHECKS,
    aliases::CHECKS,
    defaults::CHECKS,
    limits::CHECKS,
]);

pub struct AvroRules;

impl Rules for AvroRules {
    type Scope = Scope;
    type Scene<'a> = Scene<'a>;
    type Editor<'a> = Editor<'a>;
}

pub type Check = check::Check<AvroRules>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Something about the two types wherever they are used.
    Definition,
    /// Something about one place where the two types meet.
    Use,
    /// Only for a consumer that rejects what it does not know.
    Strict,
}

/// What is wrong between two types that are not unions, before looking inside them.
pub fn mismatches(library: &Library, reader: Ty, writer: Ty) -> impl Iterator<Item = Issue> {
    let checks = match (&reader.kind, &writer.kind) {
        _ if !reader.same_kind(&writer) => [types::mismatch(library, reader, writer), None],
        (Kind::Fixed(wanted), Kind::Fixed(size)) => {
            [names::mismatch(library, reader, writer), (wanted != size).then_some(&types::FIXED_SIZE)]
        }
        (Kind::Array(_) | Kind::Map(_), _) => [types::item_mismatch(library, reader, writer), None],
        _ => {
            let differ = reader.is_error() != writer.is_error() && !library.reads_error_as_record;
            [names::mismatch(library, reader, writer), differ.then_some(&types::PROMOTION_UNSUPPORTED)]
        }
    };
    checks.into_iter().flatten().map(move |check| Issue::new(check, Wire::Fails, reader, writer))
}

/// What becomes of a single value of a type that matches or is promoted.
pub fn value_change(library: &Library, reader: Ty, writer: Ty) -> Option<Issue> {
    if !reader.same_kind(&writer) && !library.promotes(&writer, &reader) {
        return None;
    }
    let (check, wire) = logical::by_library(library, reader, writer).unwrap_or_else(|| {
        types::promotion(library, reader, writer).or_else(|| logical::change(library, reader, writer))
    })?;
    Some(Issue::new(check, wire, reader, writer))
}

/// All that a sentence about an issue may draw on.
pub struct Scene<'a> {
    /// The two versions' names. No sentence starts with one.
    pub r: &'a str,
    pub w: &'a str,
    pub writer_is_newer: bool,
    pub resolver: &'a Resolver<'a>,
    pub library: &'static Library,
    pub reader: Ty<'a>,
    pub writer: Ty<'a>,
    pub issue: Issue,
    pub place: &'a Place,
    pub path: &'a str,
}

impl Scene<'_> {
    /// The field that it is about, or else the whole message.
    pub fn subject(&self) -> String {
        if self.path.is_empty() { "the message".into() } else { code(self.path) }
    }

    /// " in `lines.sku`", or nothing at the root.
    pub fn within(&self) -> String {
        within(self.path)
    }

    pub fn field(&self) -> Option<&Field> {
        self.reader.fields().get(self.issue.field?)
    }

    pub fn source(&self) -> Option<&Field> {
        self.writer.fields().get(self.issue.source?)
    }

    /// The writer's field, by the name in its text.
    pub fn source_name(&self) -> String {
        code(self.source().map_or("", |field| &field.declared))
    }

    /// "In v1 data, `total` is `long`, but v2 reads it as `int`"
    pub fn both_types(&self) -> String {
        let (Scene { r, w, .. }, subject) = (self, self.subject());
        let (written, wanted) = (code(self.writer.words()), code(self.reader.words()));
        format!("In {w} data, {subject} is {written}, but {r} reads it as {wanted}")
    }

    /// "In v1 data, `status` can be `REFUNDED`"
    pub fn can_be(&self, what: &str) -> String {
        format!("In {} data, {} can be {what}", self.w, self.subject())
    }
}

/// A record `Order` with these fields, for a rule's example.
macro_rules! order {
    ($($field:literal),*) => {
        concat!("{\"type\": \"record\", \"name\": \"Order\", \"fields\": [\n  ", $crate::rules::order!(@ $($field),*), "\n]}")
    };
    (@ $first:literal $(, $rest:literal)*) => { concat!($first $(, ",\n  ", $rest)*) };
}
use order;

/// The base of an example that needs another client library.
macro_rules! read_by {
    ($client:ident) => {
        skew_model::Example {
            adjust: |settings| settings.client = Some(skew_model::Client::$client),
            ..skew_model::Example::PLAIN
        }
    };
}
use read_by;
