//! A list that the reader takes for a single value, or for a map.

use skew_model::{Example, Rule, Wire, text::code};

use super::{Issue, Proof, types};
use crate::{
    data::{Datum, encode::WireType, sample::Sampler},
    wire::{Link, Scope, trial},
};

pub(crate) const TO_SINGULAR: Rule = Rule {
    id: "protobuf/repeated-to-singular",
    explanation: "The reader has room for one value. Of strings it keeps the last, messages it merges into one that \
                  nobody wrote, and a packed list of numbers it drops whole.",
    remedy: "Keep the field `repeated`, or add a new field beside it.",
    example: Example {
        writer: proto3!("repeated string tags = 1;"),
        reader: proto3!("string tags = 1;"),
        ..Example::PLAIN
    },
};

pub(crate) const TO_MAP: Rule = Rule {
    id: "protobuf/repeated-to-map",
    explanation: "A map is sent as a list of entries, but it keeps only the last entry for each key, and has no room for \
                  further fields in an entry.",
    remedy: "Keep the list, unless its keys are sure to be unique.",
    example: Example {
        writer: proto3!("message Count { string key = 1; int32 value = 2; }", "repeated Count stock = 1;"),
        reader: proto3!("message Count { string key = 1; int32 value = 2; }", "map<string, int32> stock = 1;"),
        ..Example::PLAIN
    },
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
    let trial::Outcome { wire, sent, effect, .. } = trial::worst(link, [sent]);
    let say = move |path: &str| {
        let (reading, writing) = scope.versions();
        let was = if writer.is_map { "a map" } else { "a list" };
        let now = if reader.is_map { "a map" } else { "a single value" };
        format!("{path} is {was} in {writing} and {now} in {reading}, so {effect}.")
    };
    let note = (!WireType::sent_by(writer).fits(reader)).then_some(types::PROST_FAILS);
    Some(Issue::new(if reader.is_map { &TO_MAP } else { &TO_SINGULAR }, wire, say).shown_by(link, sent).noting(note))
}

/// A message with more than a key and a value, read as a map's entry.
pub(super) fn extra_in_entry<'a>(scope: Scope<'a>, via: Link<'a>) -> Option<Issue<'a>> {
    let extra = scope.writer.fields.last().filter(|last| via.reader.is_map && last.number > 2)?;
    let say = move |path: &str| {
        let (reading, extra) = (scope.pair.reader.name, code(&extra.name));
        format!("{path} is a map in {reading}, with no room for {extra}, so an entry that has one vanishes.")
    };
    let note = "Python drops the whole entry, as here. C++ and Java keep its key and its value.";
    Some(Issue { proof: Proof::Samples(vec![extra]), ..Issue::new(&TO_MAP, Wire::Misreads, say).noting(Some(note)) })
}
