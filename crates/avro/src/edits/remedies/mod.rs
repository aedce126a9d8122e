//! Ideas for removing one finding, for either side.

mod enums;
mod fields;
mod names;
mod types;

use skew_model::{Pair, Remedy, Role, Span};

use super::{Draft, draft};
use crate::{
    issue::{Issue, Placed},
    rules::{self, Check, aliases, defaults, logical, size, unions},
    schema::{Field, Schema, Ty},
};

/// One side of an issue, in that side's own text.
#[derive(Clone, Copy)]
struct End<'a> {
    role: Role,
    ty: Ty<'a>,
    /// The field of `ty` that the issue is about.
    field: Option<&'a Field>,
    /// The field that `ty` lies in, with its record.
    holder: Option<(Ty<'a>, &'a Field)>,
}

struct Ideas<'a> {
    pair: &'a Pair<'a, Schema>,
    reader: End<'a>,
    writer: End<'a>,
    remedies: Vec<Remedy>,
}

pub fn remedies<'a>(pair: &'a Pair<'a, Schema>, Placed { issue, place }: &Placed) -> Vec<Remedy> {
    let end = |role, schema: &'a Schema, id, field: Option<usize>, holder: Option<(usize, usize)>| {
        let ty = schema.graph.at(id);
        let holder = holder.map(|(record, at)| (ty.at(record), &ty.at(record).fields()[at]));
        End { role, ty, field: field.map(|at| &ty.fields()[at]), holder }
    };
    let reader = end(Role::Reader, pair.reader.schema, issue.reader, issue.field, place.holder.map(|it| it.reader));
    let writer = end(Role::Writer, pair.writer.schema, issue.writer, issue.source, place.holder.map(|it| it.writer));
    let mut ideas = Ideas { pair, reader, writer, remedies: Vec::new() };
    ideas.gather(issue);
    ideas.remedies
}

type Idea<'a> = fn(&mut Ideas<'a>) -> Option<()>;

impl<'a> Ideas<'a> {
    fn gather(&mut self, issue: &Issue) {
        let is = |checks: &[&Check]| checks.iter().any(|check| issue.is(check));
        let ideas: &[Idea<'a>] = match () {
            _ if is(&[&rules::fields::MISSING_DEFAULT]) => {
                &[Self::alias_field, Self::add_default, Self::make_optional, Self::keep_field]
            }
            _ if is(&[&rules::fields::HIDDEN_RENAME]) => &[Self::alias_field, Self::keep_field],
            _ if is(&[&defaults::UNUSABLE_DEFAULT, &size::TOO_LARGE]) => {
                &[Self::add_default, Self::make_optional, Self::keep_field]
            }
            _ if is(&[&rules::enums::MISSING_SYMBOL]) => {
                &[Self::keep_symbols, Self::add_enum_default, Self::hold_back_symbols]
            }
            _ if is(&[&rules::enums::SYMBOL_FALLBACK]) => &[Self::keep_symbols, Self::hold_back_symbols],
            _ if is(&[&rules::names::NAME_MISMATCH]) => &[Self::remove_type_alias, Self::alias_type, Self::keep_name],
            _ if is(&[&aliases::ALIAS_IGNORED]) => &[Self::alias_type],
            _ if is(&[&aliases::AMBIGUOUS_ALIAS, &aliases::ALIAS_DIVERTS, &aliases::ALIAS_COLLISION]) => {
                if issue.source.is_some() { &[Self::remove_alias] } else { &[Self::remove_type_alias] }
            }
            _ if is(&[&aliases::ALIAS_BREAKS_DEFAULT]) => &[Self::remove_writers_default],
            _ if is(&[&unions::MISSING_BRANCH, &unions::NAMESPACE_IN_UNION]) => {
                &[Self::alias_type, Self::widen, Self::add_beside]
            }
            _ if is(&[&rules::types::TYPE_MISMATCH, &rules::types::ROUNDED, &rules::types::NOT_TEXT]) => {
                &[Self::widen, Self::add_beside]
            }
            _ if is(&[
                &rules::types::FIXED_SIZE,
                &logical::LOGICAL_ADDED,
                &logical::LOGICAL_DROPPED,
                &logical::DECIMAL_PRECISION,
            ]) =>
            {
                &[Self::match_type, Self::add_beside]
            }
            _ => &[Self::add_beside, Self::match_type],
        };
        for idea in ideas {
            idea(self);
        }
    }

    /// Only a newer version can keep what the other had.
    fn is_newer(&self, end: End) -> bool {
        (self.pair.reader.index > self.pair.writer.index) == (end.role == Role::Reader)
    }

    /// Offers an edit of the file in which `end` lies at `span`.
    fn offer(&mut self, end: End, span: Span, title: String, change: &dyn Fn(&mut Draft) -> Option<()>) -> Option<()> {
        let side = if end.role == Role::Reader { self.pair.reader } else { self.pair.writer };
        self.remedies.push(Remedy::new(title, end.role, span.file, draft(side, span.file, change)?));
        Some(())
    }
}
