//! What a consumer that rejects the unknown adds to a pair's answer.

use skew_model::{Example, Reading, Rule, Wire, text::code};

use super::{Issue, Judge, enums, lists, types, unknown};
use crate::{
    data::Datum,
    schema::Field,
    wire::{Link, Scope},
};

pub(crate) const UNKNOWN: Rule = Rule {
    id: "protobuf/strict-reader",
    explanation: "This consumer rejects fields and enum values that it does not know, as Google's JSON parsers do unless \
                  they are told otherwise.",
    remedy: "Deploy the consumer first, or let it ignore what it does not know.",
    example: Example {
        writer: proto3!("string id = 1;", "string note = 2;"),
        reader: proto3!("string id = 1;"),
        reading: Reading::Strict,
        ..Example::PLAIN
    },
};

pub(super) fn check<'a>(scope: Scope<'a>, writer: &'a Field, judge: &mut Judge<'a>) -> Option<Issue<'a>> {
    let (reading, writing) = scope.versions();
    let rejected = |what: Option<&'a str>| {
        let say = move |path: &str| {
            let what = what.map_or(path.into(), |what| format!("{what} in {path}"));
            format!(
                "{writing} can send {what}, which {reading} does not know, so a strict consumer rejects the message."
            )
        };
        Issue::new(&UNKNOWN, Wire::Fails, say)
    };
    let Some(link @ Link { reader, .. }) = scope.link_from(writer) else {
        return Some(rejected(None).of_field(None, writer));
    };
    if let Some(issue) = unknown::missing_type(link) {
        Some(issue)
    } else if lists::hides_values(link) {
        Some(rejected(Some("a packed list")).of_field(Some(reader), writer))
    } else if enums::applies(link) {
        let value = judge.enums.unrecognised(link)?;
        let say = move |path: &str| {
            let value = code(&value.name);
            format!(
                "{writing} can send {value} in {path}, which {reading} does not know, so a strict consumer rejects the message."
            )
        };
        Some(Issue::new(&UNKNOWN, Wire::Fails, say).shown_by(link, vec![Datum::Int(value.number.into())]))
    } else if types::is_plainly_kept(link) {
        None
    } else {
        Some(rejected(Some("a value")).shown_by(link, judge.trials.of_type(link).unrecognised.clone()?))
    }
}
