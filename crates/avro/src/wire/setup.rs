//! What stops a library from building a reader at all, so that every message fails.

use rustc_hash::FxHashSet;
use skew_model::{Reading, Role, Wire};

use super::{Resolver, aliases::Cause};
use crate::{
    clients::DefaultUse,
    issue::{Issue, MOST_PAIRS},
    rules::{aliases, defaults, limits},
    schema::{Ty, defaults::Fallback},
};

impl Resolver<'_> {
    /// A consumer that looks at one path needs no default elsewhere, but it does need the schemas and the aliases.
    pub fn setup_failure(&self, reading: Reading) -> Option<Issue> {
        let failure = match reading {
            Reading::Whole => self.rejection().or(self.alias_issue()).or_else(|| self.unusable_default()),
            Reading::Path(_) => self.rejection().or(self.alias_issue()),
            Reading::Strict => None,
        };
        failure.filter(|_| self.writer.root().has_values())
    }

    /// It is about a field if the cause lies in one, and else about the two roots.
    fn rejection(&self) -> Option<Issue> {
        let (role, found) = self.rejected?;
        let issue = Issue::new(&limits::SCHEMA_REJECTED, Wire::Fails, self.reader.root(), self.writer.root());
        let graph = if role == Role::Reader { self.reader } else { &self.writer };
        let field =
            graph.all().find_map(|ty| Some((ty.id, ty.fields().iter().position(|it| it.name_span == found.span)?)));
        Some(match (role, field) {
            (Role::Reader, Some((reader, at))) => Issue { reader, field: Some(at), ..issue },
            (Role::Writer, Some((writer, at))) => Issue { writer, source: Some(at), ..issue },
            (_, None) => issue,
        })
    }

    /// Its `reader` is the root, because aliases act across the whole schema.
    fn alias_issue(&self) -> Option<Issue> {
        let failure = self.rebuild_error?;
        let (check, source) = match failure.cause {
            Cause::TwoBranches => (&aliases::ALIAS_COLLISION, None),
            Cause::TwoFields(source) => (&aliases::ALIAS_COLLISION, Some(source)),
            Cause::InvalidDefault(source) => (&aliases::ALIAS_BREAKS_DEFAULT, Some(source)),
        };
        Some(Issue { source, ..Issue::new(check, Wire::Fails, self.reader.root(), self.writer.at(failure.writer)) })
    }

    /// Java builds the defaults of every pair of records that it looks at, even a branch that it then passes over.
    fn unusable_default(&self) -> Option<Issue> {
        if self.library.defaults != DefaultUse::Java || !self.reader.root().facts().unusable_default {
            return None;
        }
        let (mut seen, mut stack) = (FxHashSet::default(), vec![(self.reader.root(), self.writer.root())]);
        while let Some((reader, writer)) = stack.pop().filter(|_| seen.len() < MOST_PAIRS) {
            if !reader.facts().unusable_default || !seen.insert((reader.id, writer.id)) {
                continue;
            }
            if reader.is_record() && writer.is_record() {
                let fields = reader.fields().iter().enumerate();
                let absent = fields.filter(|(at, field)| writer.position_of(&field.name, *at).is_none());
                let mut built = absent.take_while(|(_, field)| field.default.is_some());
                if let Some((at, _)) = built.find(|(_, field)| field.fallback == Fallback::Unusable) {
                    let issue = Issue::new(&defaults::UNUSABLE_DEFAULT, Wire::Fails, reader, writer);
                    return Some(Issue { field: Some(at), ..issue });
                }
            }
            self.list_tried(reader, writer, &mut stack);
        }
        None
    }

    fn list_tried<'t>(&self, reader: Ty<'t>, writer: Ty<'t>, out: &mut Vec<(Ty<'t>, Ty<'t>)>) {
        if writer.is_union() {
            let alike = self.are_alike(reader, writer);
            out.extend(
                writer.branches().enumerate().map(|(at, it)| (if alike { reader.branch(at) } else { reader }, it)),
            );
        } else if reader.is_union() {
            for branch in reader.branches().filter(|branch| branch.same_kind(&writer)) {
                out.extend(Some((branch, writer)).filter(|_| branch.facts().unusable_default));
                if branch.label() == writer.label() {
                    break;
                }
            }
        } else if reader.same_kind(&writer) {
            out.extend(reader.element().zip(writer.element()).map(|(r, w)| (reader.at(r), writer.at(w))));
            for (source, field) in writer.fields().iter().enumerate() {
                out.extend(
                    reader.position_of(&field.name, source).map(|at| (reader.field_type(at), writer.at(field.ty))),
                );
            }
        }
    }
}
