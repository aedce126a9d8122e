//! The rules: each with its explanation, its example, when it applies and how it is worded.

pub mod aliases;
pub mod defaults;
pub mod enums;
pub mod fields;
pub mod logical;
pub mod names;
pub mod size;
pub mod types;
pub mod unions;

use skew_model::{Rule, Wire, text::code};

use crate::{
    issue::{Issue, Place, within},
    schema::{Field, Kind, Ty},
};

pub struct Check {
    pub rule: Rule,
    pub scope: Scope,
    pub say: fn(&Scene) -> String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Something about the two types wherever they are used.
    Definition,
    /// Something about one place where the two types meet.
    Use,
    /// Only for a consumer that rejects what it does not know.
    Strict,
}

pub static ALL: [&Check; 27] = [
    &fields::MISSING_DEFAULT,
    &fields::HIDDEN_RENAME,
    &fields::NEVER_WRITTEN,
    &fields::UNKNOWN_FIELD,
    &types::TYPE_MISMATCH,
    &types::FIXED_SIZE,
    &types::ROUNDED,
    &types::NOT_TEXT,
    &names::NAME_MISMATCH,
    &enums::MISSING_SYMBOL,
    &enums::SYMBOL_FALLBACK,
    &enums::UNKNOWN_SYMBOL,
    &unions::MISSING_BRANCH,
    &unions::NAMESPACE_IN_UNION,
    &logical::DECIMAL_SCALE,
    &logical::DECIMAL_PRECISION,
    &logical::TIME_UNIT,
    &logical::LOGICAL_SWAPPED,
    &logical::LOGICAL_ADDED,
    &logical::LOGICAL_DROPPED,
    &aliases::AMBIGUOUS_ALIAS,
    &aliases::ALIAS_COLLISION,
    &aliases::ALIAS_BREAKS_DEFAULT,
    &aliases::ALIAS_DIVERTS,
    &aliases::ALIAS_IGNORED,
    &defaults::UNUSABLE_DEFAULT,
    &size::TOO_LARGE,
];

/// What is wrong between two types that are not unions, before looking inside them.
pub fn mismatches(reader: Ty, writer: Ty) -> impl Iterator<Item = Issue> {
    let checks = match (&reader.kind, &writer.kind) {
        _ if !reader.same_kind(&writer) => [(!writer.promotes_to(&reader)).then_some(&types::TYPE_MISMATCH), None],
        (Kind::Fixed(wanted), Kind::Fixed(size)) => {
            [names::mismatch(reader, writer), (wanted != size).then_some(&types::FIXED_SIZE)]
        }
        _ => [names::mismatch(reader, writer), None],
    };
    checks.into_iter().flatten().map(move |check| Issue::new(check, Wire::Fails, reader, writer))
}

/// What becomes of a single value that decodes.
pub fn value_change(reader: Ty, writer: Ty) -> Option<Issue> {
    if !reader.same_kind(&writer) && !writer.promotes_to(&reader) {
        return None;
    }
    let (check, wire) = types::promotion(reader, writer).or_else(|| logical::change(reader, writer))?;
    Some(Issue::new(check, wire, reader, writer))
}

/// All that a sentence about an issue may draw on.
pub struct Scene<'a> {
    /// The two versions' names.
    pub r: &'a str,
    pub w: &'a str,
    pub writer_is_newer: bool,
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

    /// "v1 writes `total` as `long`, and v2 reads it as `int`"
    pub fn both_types(&self) -> String {
        let (r, w, subject) = (self.r, self.w, self.subject());
        format!(
            "{w} writes {subject} as {}, and {r} reads it as {}",
            code(self.writer.words()),
            code(self.reader.words())
        )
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
