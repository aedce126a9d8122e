//! One level of the registry's check.

use skew_model::Wire;

use super::{Answer, Checker, may_cycle, passes_unseen};
use crate::{
    issue::{Inspection, Issue, Step},
    rules::{Check, aliases, enums, fields, names, types},
    schema::{
        Field, Kind, Ty,
        pairing::{Pairing, pair_fields},
    },
};

/// In a larger union only the branches whose names match are tried, to keep the check linear.
const MOST_BRANCHES_TRIED: usize = 64;

fn rejection(check: &'static Check, code: &'static str, reader: Ty, writer: Ty) -> Issue {
    Issue { code: Some(code), ..Issue::new(check, Wire::Safe, reader, writer) }
}

impl<'a> Checker<'a> {
    /// Adds to `out`, and gives the answer as it stands before the pairs below are checked.
    pub(super) fn inspect(&self, reader: Ty<'a>, writer: Ty<'a>, out: &mut Inspection<'a>) -> Answer {
        let is_unknown = |ty: Ty| ty.is_error() && !self.behaviour.knows_error_records;
        let mut reject = |check, code| out.issues.push(rejection(check, code, reader, writer));
        if writer.is_union() {
            list_branches(reader, writer, out);
        } else if reader.is_union() {
            self.list_candidates(reader, writer, out);
            return Answer::Fails;
        } else if is_unknown(reader) {
            return Answer::Throws;
        } else if !reader.same_kind(&writer) || is_unknown(writer) {
            if !writer.promotes_to(&reader) {
                reject(&types::TYPE_MISMATCH, "TYPE_MISMATCH");
            }
        } else {
            if !self.names_match(reader, writer) {
                reject(&names::NAME_MISMATCH, "NAME_MISMATCH");
            }
            match (&reader.kind, &writer.kind) {
                (Kind::Fixed(wanted), Kind::Fixed(size)) if wanted != size => {
                    reject(&types::FIXED_SIZE, "FIXED_SIZE_MISMATCH");
                }
                (Kind::Enum(known), _)
                    if known.default.is_none() && enums::unknown(reader, writer).next().is_some() =>
                {
                    reject(&enums::MISSING_SYMBOL, "MISSING_ENUM_SYMBOLS");
                }
                (&Kind::Array(inner), &Kind::Array(written)) | (&Kind::Map(inner), &Kind::Map(written)) => {
                    out.below.push((Step::Element, reader.at(inner), writer.at(written)));
                }
                (Kind::Record(_), _) => self.inspect_fields(reader, writer, out),
                _ => {}
            }
        }
        let answer = |issue: &Issue| if issue.is(&aliases::AMBIGUOUS_ALIAS) { Answer::Throws } else { Answer::Fails };
        out.issues.iter().map(answer).max().unwrap_or(Answer::Passes)
    }

    pub(super) fn names_match(&self, reader: Ty, writer: Ty) -> bool {
        let in_namespace = |name: &str| name.contains('.');
        reader.short_name() == writer.short_name()
            || reader.aliases().iter().any(|alias| match self.behaviour.takes_aliases_literally {
                // Java lists an alias in the null namespace with a leading dot, which no full name has.
                false => *alias.full == *writer.label() && (in_namespace(&alias.full) || !in_namespace(reader.label())),
                true => *alias.spelled == *writer.label(),
            })
    }

    /// The checker tries every branch in turn. One that cannot match matters only if trying it can throw, or can
    /// leave an answer behind inside a cycle.
    fn list_candidates(&self, reader: Ty<'a>, writer: Ty<'a>, out: &mut Inspection<'a>) {
        let has_effects = |branch: Ty| branch.facts().irregular || may_cycle(branch, writer);
        let choice = |branch| (Step::Choice, branch, writer);
        let called = if writer.name.is_some() { reader.branches_called(writer.short_name()) } else { &[] };
        if writer.name.is_some() && (reader.branch_ids().len() > MOST_BRANCHES_TRIED || !has_effects(reader)) {
            out.below.extend(called.iter().map(|&at| choice(reader.branch(at))));
            return;
        }
        for (at, branch) in reader.branches().enumerate() {
            let is_tried = match writer.name {
                Some(_) => called.contains(&at) || has_effects(branch),
                None => branch.same_kind(&writer) || writer.promotes_to(&branch) || branch.is_error(),
            };
            out.below.extend(is_tried.then(|| choice(branch)));
        }
    }

    fn inspect_fields(&self, reader: Ty<'a>, writer: Ty<'a>, out: &mut Inspection<'a>) {
        let all = reader.fields();
        pair_fields(reader, writer, true, &mut [], |Pairing { field: at, mut source }| {
            let (field, mut rival) = (&all[at], None);
            for alias in &field.aliases {
                let Some(found) = writer.position_of(alias, at) else { continue };
                let slot = if source.is_none() { &mut source } else { &mut rival };
                slot.get_or_insert(found);
            }
            let about = |issue| Issue { field: Some(at), ..issue };
            match source {
                Some(_) if rival.is_some() && self.behaviour.throws_on_ambiguous_alias => {
                    let issue = Issue::new(&aliases::AMBIGUOUS_ALIAS, Wire::Safe, reader, writer);
                    out.issues.push(about(Issue { source: rival, ..issue }));
                }
                Some(source) => {
                    let (inner, written) = (reader.at(field.ty), writer.field_type(source));
                    if !passes_unseen(inner, written) {
                        out.below.push((Step::Field { reader: at, writer: source }, inner, written));
                    }
                }
                None if field.default.is_some() => {}
                None => out.issues.push(about(rejection(
                    &fields::MISSING_DEFAULT,
                    absence_code(reader, field),
                    reader,
                    writer,
                ))),
            }
        });
    }
}

/// A branch that the reader has in the same place passes, unless trying an earlier one can throw or enter a cycle.
fn list_branches<'a>(reader: Ty<'a>, writer: Ty<'a>, out: &mut Inspection<'a>) {
    let (known, mut is_plain_so_far) = (reader.get().branch_ids(), true);
    for (at, &id) in writer.get().branch_ids().iter().enumerate() {
        let own = known.get(at).map(|&id| reader.at(id).facts());
        is_plain_so_far &= own.is_some_and(|own| !own.irregular && !own.recursive);
        if !(is_plain_so_far && own.is_some_and(|own| own.shape == writer.at(id).shape())) {
            out.below.push((Step::Branch(at), reader, writer.at(id)));
        }
    }
}

/// For a missing field whose enum has a default, the checker compares that enum with the writer's whole record.
fn absence_code(reader: Ty, field: &Field) -> &'static str {
    match &reader.at(field.ty).kind {
        Kind::Enum(enumeration) if enumeration.default.is_some() => "TYPE_MISMATCH",
        _ => "READER_FIELD_MISSING_DEFAULT_VALUE",
    }
}
