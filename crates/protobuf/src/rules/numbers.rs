//! A field's number is its identity in the bytes.

use skew_model::{Example, Rule, Wire, text::code};

use super::{Issue, json};
use crate::{
    schema::Field,
    wire::{
        Scope,
        identity::{Evidence, MixUp},
    },
};

pub(crate) const RENUMBERED: Rule = Rule {
    id: "protobuf/field-renumbered",
    explanation: "The bytes hold a field's number, not its name. With another number in the reader, the value is \
                  skipped, or read as whichever field has that number now.",
    remedy: "Give the field its number back.",
    example: Example {
        writer: proto3!("string payer = 1;", "string payee = 2;"),
        reader: proto3!("string payer = 2;", "string payee = 1;"),
        ..Example::PLAIN
    },
};

pub(crate) const REUSED: Rule = Rule {
    id: "protobuf/number-reused",
    explanation: "One number stands for two different fields, so one's values are read as the other's. If the types \
                  agree, no registry notices.",
    remedy: "Give the newer field a number that was never used, and reserve the old one.",
    example: Example {
        writer: proto3!("string id = 1;", "string coupon = 2;"),
        between: Some(proto3!("string id = 1;")),
        reader: proto3!("string id = 1;", "string email = 2;"),
        ..Example::PLAIN
    },
};

pub(crate) const NOT_RESERVED: Rule = Rule {
    id: "protobuf/number-not-reserved",
    explanation: "Removing a field does no harm by itself. But nothing stops a later field from taking its number and \
                  reading its old values.",
    remedy: "Reserve the number and the name.",
    example: Example {
        writer: proto3!("string id = 1;", "string coupon = 2;"),
        reader: proto3!("string id = 1;"),
        ..Example::PLAIN
    },
};

pub(super) fn mixed_up<'a>(scope: Scope<'a>, writer: &'a Field, mix_up: MixUp<'a>) -> Option<Issue<'a>> {
    let (reading, writing) = scope.versions();
    let (receiver, number) = (scope.reader.field(writer.number), writer.number);
    match mix_up {
        MixUp::Displaced => None,
        MixUp::RenamedInJson(reader) => Some(json::field_renamed(scope, reader, writer)),
        MixUp::Renumbered(namesake) => {
            let say = move |path: &str| {
                let fate =
                    receiver.map_or("its value vanishes".into(), |it| format!("its value goes to {}", code(&it.name)));
                format!("{path} is number {number} in {writing} and {} in {reading}, so {fate}.", namesake.number)
            };
            let is_missed = namesake.is_required() && scope.link_to(namesake).is_none();
            Some(
                Issue::new(&RENUMBERED, if is_missed { Wire::Fails } else { Wire::Misreads }, say)
                    .of_field(Some(namesake), writer),
            )
        }
        MixUp::Reused(evidence) => {
            let say = move |path: &str| {
                let why = match evidence {
                    Evidence::Gap(version) => format!("{version} has neither field, so this is no rename"),
                    Evidence::Declared => "The review says that this is no rename".into(),
                    Evidence::OtherType => {
                        format!(
                            "{} and {} are different messages",
                            code(&scope.writer.head.name),
                            code(&scope.reader.head.name)
                        )
                    }
                };
                let was = code(&writer.name);
                format!(
                    "Number {number} is {was} in {writing} and {path} in {reading}. {why}: one field's values go to the other."
                )
            };
            Some(Issue::new(&REUSED, Wire::Misreads, say).of_field(receiver, writer))
        }
    }
}

/// Advice, not harm. It is the one place that asks which version is the later: otherwise every added field would
/// look like a removed one.
pub(super) fn not_reserved<'a>(scope: Scope<'a>, writer: &'a Field) -> Option<Issue<'a>> {
    let (message, number) = (scope.reader, writer.number);
    let is_removed = scope.pair.reader.index > scope.pair.writer.index && message.head.name == scope.writer.head.name;
    let is_free = message.field(number).is_none() && message.reserved_numbers.holding(number).is_none();
    let say = move |path: &str| {
        let reading = scope.pair.reader.name;
        format!(
            "{reading} drops {path} without reserving its number, {number}. A later field could take it and read the old values."
        )
    };
    (is_removed && is_free && !writer.is_extension)
        .then(|| Issue::new(&NOT_RESERVED, Wire::Safe, say).of_field(None, writer))
}
