//! What goes wrong only for a consumer that rejects whatever it does not know.

use skew_model::{Example, Reading, Rule, Wire, text::code};

use super::{Check, Detail, Issue, Judge, RaisedFor, Scene, enums, lists, types, unknown};
use crate::{data::Datum, edit::fixes, schema::Field, wire::Scope};

pub(super) static CHECKS: &[&Check] = &[&UNKNOWN];

pub(crate) static UNKNOWN: Check = Check {
    rule: Rule {
        id: "protobuf/strict-reader",
        explanation: "This consumer rejects fields and enum values that it doesn't know, as Google's JSON parsers do \
                      by default.",
        remedy: "Upgrade the consumer first, or let it ignore what it doesn't know.",
        example: Example {
            writer: proto3!("string id = 1;", "string note = 2;"),
            reader: proto3!("string id = 1;"),
            reading: Reading::Strict,
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Strict,
    say,
    fixes: &[fixes::bring_back, enums::restore_values],
};

pub(super) fn check<'a>(scope: Scope<'a>, writer: &'a Field, judge: &mut Judge<'a>) -> Option<Issue<'a>> {
    let issue = Issue::new(&UNKNOWN, Wire::Fails);
    let Some(link) = scope.link_from(writer) else { return Some(issue.of_field(None, writer)) };
    if let Some(issue) = unknown::missing_type(link) {
        Some(issue)
    } else if lists::hides_values(link) {
        Some(issue.of_field(Some(link.reader), writer).with(Detail::Unrecognised(None)))
    } else if enums::applies(link) {
        let value = judge.enums.unrecognised(link)?;
        Some(issue.shown_by(link, vec![Datum::Int(value.number.into())]).with(Detail::Unrecognised(Some(value))))
    } else if types::is_plainly_kept(link) {
        None
    } else {
        Some(issue.shown_by(link, judge.trials.of_type(link).unrecognised.clone()?).with(Detail::Unrecognised(None)))
    }
}

fn say(Scene { reading, writing, path, detail, .. }: &Scene) -> String {
    let what = match detail {
        Detail::Unrecognised(Some(value)) => format!("{} in {path}", code(&value.name)),
        Detail::Unrecognised(None) => format!("a value in {path}"),
        _ => (*path).into(),
    };
    format!("A message of {writing} can hold {what}, which {reading} doesn't know, so a strict consumer rejects it.")
}
