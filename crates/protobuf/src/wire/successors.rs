//! Fields that seem to have both a new name and a new number, by the matcher that the change list uses too.

use rustc_hash::FxHashMap;
use skew_format_kit::renames::{self, Candidate, Evidence};

use super::{Scope, between::Between};
use crate::schema::{Field, Message};

/// By the number of the writer's field: the number of the reader's, and why they seem to be one.
pub(crate) type Successors = FxHashMap<i32, (i32, Evidence)>;

pub(super) fn find(scope: Scope, between: &Between) -> Successors {
    if scope.reader.is_entry() || scope.writer.is_entry() || scope.is_retargeted() {
        return Successors::default();
    }
    let is_open = |field: &Field| !field.is_extension && !between.is_declared(scope.pair, &field.name);
    let (lost_fields, lost) = only_in(scope.writer, scope.reader, |it| is_open(it) && scope.link_from(it).is_none());
    let (gained_fields, gained) = only_in(scope.reader, scope.writer, |it| is_open(it) && scope.link_to(it).is_none());
    // A version with both fields, or with neither, shows that one did not turn into the other.
    let are_told_apart = |was: &Field, now: &Field| {
        let mut versions = scope.pair.between.iter().filter_map(|side| side.schema.message_like(&scope.writer.head));
        versions.any(|it| it.field(was.number).is_some() == it.field(now.number).is_some())
    };
    // A new number with an unrelated name is how Protobuf says "new field", so type and position prove nothing.
    let pairs = renames::find(&lost, &gained).into_iter().filter(|it| it.evidence != Evidence::Position);
    pairs
        .map(|it| (lost_fields[it.lost], gained_fields[it.gained], it.evidence))
        .filter(|(was, now, _)| !are_told_apart(was, now))
        .map(|(was, now, evidence)| (was.number, (now.number, evidence)))
        .collect()
}

/// The fields of `one` whose number and name are both absent from `other`.
fn only_in<'a>(
    one: &'a Message,
    other: &Message,
    is_wanted: impl Fn(&'a Field) -> bool,
) -> (Vec<&'a Field>, Vec<Candidate<'a>>) {
    let is_absent = |field: &Field| other.field(field.number).is_none() && other.named(&field.name).is_none();
    let candidate = |field: &'a Field| Candidate {
        name: &field.name,
        aliases: Vec::new(),
        kind: format!("{}{}", field.label.prefix(), field.type_name),
        position: 0,
    };
    one.fields.iter().filter(|it| is_absent(it) && is_wanted(it)).map(|field| (field, candidate(field))).unzip()
}
