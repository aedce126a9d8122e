//! A list that the reader takes for a single value, or for a map.

use std::rc::Rc;

use skew_model::{Example, Rule, Wire, text::code};

use super::{Check, Detail, Issue, Proof, RaisedFor, Scene, Site};
use crate::{
    data::{Datum, sample::Sampler},
    edit::fixes,
    wire::{Link, Scope, trial},
};

pub(super) static CHECKS: &[&Check] = &[&TO_SINGULAR, &TO_MAP];

pub(crate) static TO_SINGULAR: Check = Check {
    rule: Rule {
        id: "protobuf/repeated-to-singular",
        explanation: "The reader has room for one value. It keeps only the last string, merges messages into one that \
                      nobody wrote, and drops a packed list of numbers.",
        remedy: "Keep the field `repeated`, or add a new field beside it.",
        example: Example {
            writer: proto3!("repeated string tags = 1;"),
            reader: proto3!("string tags = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say,
    fixes: fixes::FOR_A_CHANGED_TYPE,
};

pub(crate) static TO_MAP: Check = Check {
    rule: Rule {
        id: "protobuf/repeated-to-map",
        explanation: "A map is sent as a list of entries, but it keeps only the last entry for each key, and an entry \
                      has no room for other fields.",
        remedy: "Keep the list, unless you know that its keys are unique.",
        example: Example {
            writer: proto3!("message Count { string key = 1; int32 value = 2; }", "repeated Count stock = 1;"),
            reader: proto3!("message Count { string key = 1; int32 value = 2; }", "map<string, int32> stock = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say,
    fixes: fixes::FOR_A_CHANGED_TYPE,
};

/// Whether a packed list meets a single number, so that no value arrives whatever its type.
pub(super) fn hides_values(link: Link) -> bool {
    !link.scope.is_json() && link.writer.packed && link.reader.kind.is_number() && !link.reader.is_repeated()
}

pub(super) fn check(link: Link) -> Option<Issue> {
    let Link { scope, reader, writer } = link;
    if scope.is_json() || !writer.is_repeated() || reader.is_repeated() && (writer.is_map || !reader.is_map) {
        return None;
    }
    let sampler = Sampler::new(scope.pair.writer.schema);
    let mut sent = vec![sampler.value(writer, 0), sampler.value(writer, 1)];
    if let ([Datum::Record(first), Datum::Record(second)], Some(inner)) = (&mut sent[..], link.inner()) {
        let may_be_left_out = |number: &i32| inner.writer.field(*number).is_some_and(|it| !it.is_always_sent());
        if reader.is_map {
            second.fields.remove(&1);
            second.fields.extend(first.fields.get(&1).map(|key| (1, key.clone())));
        } else if let Some(last) = second.fields.keys().copied().skip(1).rfind(may_be_left_out) {
            // The merged message then has a value from each.
            second.fields.remove(&last);
        }
    }
    let outcome = trial::worst(link, [sent]);
    let issue = Issue::new(if reader.is_map { &TO_MAP } else { &TO_SINGULAR }, outcome.wire);
    Some(issue.shown_by(link, outcome.sent.clone()).with(Detail::Trial(Rc::new(outcome))))
}

/// A message with more than a key and a value, read as a map's entry.
pub(super) fn extra_in_entry<'a>(scope: Scope<'a>, via: Link<'a>) -> Option<Issue<'a>> {
    let drops = via.reader.is_map && scope.runtime().drops_entries_with_unknown_parts;
    let extra = scope.writer.fields.last().filter(|last| drops && last.number > 2)?;
    Some(Issue { proof: Proof::Samples(vec![extra]), ..Issue::new(&TO_MAP, Wire::Misreads).with(Detail::Rival(extra)) })
}

fn say(scene @ Scene { reading, writing, path, .. }: &Scene) -> String {
    if let Detail::Rival(extra) = scene.detail {
        let extra = code(&extra.name);
        return format!(
            "The field {path} is a map in {reading}, with no room for {extra}. Entries that set it are lost."
        );
    }
    let shape = |site: Site, otherwise| if site.field.is_some_and(|it| it.is_map) { "a map" } else { otherwise };
    let (was, now) = (shape(scene.writer, "a list"), shape(scene.reader, "a single value"));
    format!("The field {path} is {was} in {writing} and {now} in {reading}, so {}.", scene.effect())
}
