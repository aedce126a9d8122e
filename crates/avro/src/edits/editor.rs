//! What a rule's fixes work with: both sides of one issue, each in its own text.

use skew_model::{Pair, Remedy, Role, Span, text::code};

use super::{Draft, draft};
use crate::{
    clients::Library,
    issue::{Issue, Placed},
    schema::{Field, Schema, Ty, connect},
};

/// One side of an issue.
#[derive(Clone, Copy)]
pub struct End<'a> {
    pub role: Role,
    pub ty: Ty<'a>,
    /// The field of `ty` that the issue is about.
    pub field: Option<&'a Field>,
    /// The field that `ty` lies in, with its record.
    pub holder: Option<(Ty<'a>, &'a Field)>,
}

impl End<'_> {
    /// The field that holds the type, or else the whole message.
    pub fn subject(&self) -> String {
        self.holder.map_or("the message".into(), |(_, field)| code(&field.name))
    }

    /// Whether a connector generates the schema. Its users can only change the table that it comes from.
    pub fn is_generated(&self) -> bool {
        self.ty.graph.all().any(|ty| connect::name(&ty.props).is_some())
    }
}

pub struct Editor<'a> {
    pub pair: &'a Pair<'a, Schema>,
    pub library: &'static Library,
    pub issue: Issue,
    pub reader: End<'a>,
    pub writer: End<'a>,
}

impl<'a> Editor<'a> {
    pub fn new(pair: &'a Pair<'a, Schema>, Placed { issue, place }: &Placed) -> Self {
        let end = |role, schema: &'a Schema, id, field: Option<usize>, holder: Option<(usize, usize)>| {
            let ty = schema.graph.at(id);
            let holder = holder.map(|(record, at)| (ty.at(record), &ty.at(record).fields()[at]));
            End { role, ty, field: field.map(|at| &ty.fields()[at]), holder }
        };
        Editor {
            pair,
            library: Library::of(pair.settings),
            issue: *issue,
            reader: end(Role::Reader, pair.reader.schema, issue.reader, issue.field, place.holder.map(|it| it.reader)),
            writer: end(Role::Writer, pair.writer.schema, issue.writer, issue.source, place.holder.map(|it| it.writer)),
        }
    }

    /// Only a newer version can keep what the other had.
    pub fn is_newer(&self, end: End) -> bool {
        (self.pair.reader.index > self.pair.writer.index) == (end.role == Role::Reader)
    }

    pub fn newer_and_older(&self) -> (End<'a>, End<'a>) {
        if self.is_newer(self.reader) { (self.reader, self.writer) } else { (self.writer, self.reader) }
    }

    /// An edit of the file in which `end` lies at `span`.
    pub fn edit(
        &self,
        end: End,
        span: Span,
        title: String,
        change: impl Fn(&mut Draft) -> Option<()>,
    ) -> Option<Remedy> {
        let side = if end.role == Role::Reader { self.pair.reader } else { self.pair.writer };
        Some(Remedy::new(title, end.role, span.file, draft(side, span.file, &change)?))
    }
}
