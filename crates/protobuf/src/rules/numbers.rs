//! A field's number is its identity in a binary message.

use skew_model::{Example, Remedy, Rule, Wire, text::code};

use super::{Check, Detail, Issue, RaisedFor, Scene, json, types};
use crate::{
    edit::{Numbering, View, fixes},
    schema::Field,
    wire::{
        Scope,
        identity::{Evidence, MixUp},
    },
};

pub(super) static CHECKS: &[&Check] = &[&RENUMBERED, &REPLACED, &REUSED, &NOT_RESERVED];

pub(crate) static RENUMBERED: Check = Check {
    rule: Rule {
        id: "protobuf/field-renumbered",
        explanation: "A binary message holds a field's number, not its name. If the reader has another number for the \
                      field, the value is skipped, or read as whichever field has that number now.",
        remedy: "Give the field its number back.",
        example: Example {
            writer: proto3!("string payer = 1;", "string payee = 2;"),
            reader: proto3!("string payer = 2;", "string payee = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_renumbered,
    fixes: &[restore_numbers, fixes::restore, fixes::make_it_a_new_field],
};

pub(crate) static REPLACED: Check = Check {
    rule: Rule {
        id: "protobuf/field-renamed-and-renumbered",
        explanation: "A field seems to be renamed, but it has a new number too. To Protobuf that is another field, so \
                      the value is lost with no error.",
        remedy: "Keep the old number when you rename a field.",
        example: Example {
            writer: proto3!("string user_name = 1;"),
            reader: proto3!("string username = 2;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_replaced,
    fixes: &[keep_number, fixes::restore],
};

pub(crate) static REUSED: Check = Check {
    rule: Rule {
        id: "protobuf/number-reused",
        explanation: "One number stands for two different fields, so the values of one are read as the other. If the \
                      types agree, no registry notices.",
        remedy: "Give the newer field a number that was never used, and reserve the old one.",
        example: Example {
            writer: proto3!("string id = 1;", "string coupon = 2;"),
            between: Some(proto3!("string id = 1;")),
            reader: proto3!("string id = 1;", "string email = 2;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_reused,
    fixes: &[take_a_new_number, fixes::restore],
};

pub(crate) static NOT_RESERVED: Check = Check {
    rule: Rule {
        id: "protobuf/number-not-reserved",
        explanation: "Removing a field does no harm by itself. But a later field could take its number and read its \
                      old values.",
        remedy: "Reserve the number and the name.",
        example: Example {
            writer: proto3!("string id = 1;", "string coupon = 2;"),
            reader: proto3!("string id = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_not_reserved,
    fixes: &[reserve, fixes::bring_back],
};

pub(super) fn mixed_up<'a>(scope: Scope<'a>, writer: &'a Field, mix_up: MixUp<'a>) -> Option<Issue<'a>> {
    Some(match mix_up {
        MixUp::Displaced => return None,
        MixUp::RenamedInJson(reader) => json::field_renamed(reader, writer),
        MixUp::Replaced(reader, evidence) if scope.is_json() => {
            json::field_renamed(reader, writer).with(Detail::Renamed(evidence))
        }
        MixUp::Replaced(reader, evidence) => {
            Issue::new(&REPLACED, Wire::Misreads).of_field(Some(reader), writer).with(Detail::Renamed(evidence))
        }
        MixUp::Renumbered(namesake) => {
            let fails =
                namesake.required && scope.runtime().checks_required_fields && scope.link_to(namesake).is_none();
            Issue::new(&RENUMBERED, if fails { Wire::Fails } else { Wire::Misreads }).of_field(Some(namesake), writer)
        }
        MixUp::Reused(evidence) => Issue::new(&REUSED, Wire::Misreads)
            .of_field(scope.reader.field(writer.number), writer)
            .with(Detail::Reused(evidence)),
    })
}

/// Advice, not harm. It is the one place that asks which version is the later: otherwise every added field would
/// look like a removed one.
pub(super) fn not_reserved<'a>(scope: Scope<'a>, writer: &'a Field) -> Option<Issue<'a>> {
    let (message, number) = (scope.reader, writer.number);
    let is_removed = scope.pair.reader.index > scope.pair.writer.index && message.head.name == scope.writer.head.name;
    let is_free = message.field(number).is_none() && message.reserved_numbers.holding(number).is_none();
    (is_removed && is_free && !writer.is_extension)
        .then(|| Issue::new(&NOT_RESERVED, Wire::Safe).of_field(None, writer))
}

fn say_renumbered(Scene { reading, writing, path, reader, writer, .. }: &Scene) -> String {
    let (was, now) = (writer.number(), reader.number());
    let receiver = reader.message.and_then(|it| it.field(was));
    let fate = receiver.map_or("is lost".into(), |it| format!("goes to {}", code(&it.name)));
    format!("The field {path} is number {was} in {writing} and {now} in {reading}, so its value {fate}.")
}

fn say_replaced(Scene { reading, writing, path, reader, writer, detail, .. }: &Scene) -> String {
    let (name, was, now) = (writer.name(), writer.number(), reader.number());
    let is_guess = matches!(detail, Detail::Renamed(evidence) if evidence.is_guess());
    let so = if is_guess { "If they are the same field, its value is lost" } else { "The value is lost" };
    format!("The field {name} is number {was} in {writing}, and {path} is number {now} in {reading}. {so}.")
}

fn say_reused(scene @ Scene { reading, writing, path, reader, writer, .. }: &Scene) -> String {
    let why = match scene.detail {
        Detail::Reused(Evidence::Gap(version)) => format!(" This isn't a rename, because {version} has neither field."),
        Detail::Reused(Evidence::Declared) => " The review says that this isn't a rename.".into(),
        Detail::Reused(Evidence::OtherType) => {
            format!(" They belong to different messages, {} and {}.", writer.message_name(), reader.message_name())
        }
        Detail::Trial(_) => return types::say(scene),
        _ => String::new(),
    };
    let (number, was) = (writer.number(), writer.name());
    format!("Number {number} is {was} in {writing} and {path} in {reading}, so one field gets the other's values.{why}")
}

fn say_not_reserved(Scene { reading, path, writer, .. }: &Scene) -> String {
    format!(
        "The field {path} is removed in {reading}, but its number, {}, is not reserved. A later field could take it \
         and read the old values.",
        writer.number()
    )
}

/// All of the message's fields at once, since fields that swapped numbers cannot be fixed one by one.
pub(super) fn restore_numbers(view: &View) -> Option<Remedy> {
    let (home, away, mut draft) = (view.here.message?, view.there.message?, view.draft());
    let former = |field: &Field| away.named(&field.name).map(|it| it.number).filter(|&number| number != field.number);
    let moved: Vec<(&Field, i32)> = home.fields.iter().filter_map(|field| Some((field, former(field)?))).collect();
    let mut numbering = Numbering::across(view.pair, home, away);
    for &(field, number) in &moved {
        draft.replace(field.spans.number, number.to_string());
        if let Some(squatter) = home.field(number).filter(|it| former(it).is_none()) {
            draft.replace(squatter.spans.number, numbering.number().to_string());
        }
    }
    draft.release(&home.head, &moved.iter().map(|(_, number)| *number).collect::<Vec<_>>(), &[]);
    let title = match moved[..] {
        [(field, number)] => format!("Give {} the number {number}, as {} does", code(&field.name), view.other.name),
        _ => format!("Number the fields of {} as {} does", code(&home.head.name), view.other.name),
    };
    view.remedy(title, draft)
}

fn keep_number(view: &View) -> Option<Remedy> {
    let ((home, _, field, theirs), mut draft) = (view.both()?, view.draft());
    draft.replace(field.spans.number, theirs.number.to_string());
    draft.release(&home.head, &[theirs.number], &[]);
    view.remedy(format!("Give {} the number of {}, {}", code(&field.name), code(&theirs.name), theirs.number), draft)
}

fn take_a_new_number(view: &View) -> Option<Remedy> {
    let (name, number, draft) = fixes::move_and_reserve(view)?;
    view.remedy(format!("Give {} the new number {number}, and reserve {}", code(name), view.there.field?.number), draft)
}

fn reserve(view: &View) -> Option<Remedy> {
    let ((home, _, theirs), mut draft) = (view.absent()?, view.draft());
    let is_name_free = Numbering::new(vec![home]).name(&theirs.name) == theirs.name;
    let name = is_name_free.then(|| format!("reserved {};", draft.syntax.reserved_name(&theirs.name)));
    draft.add_inside(home.head.span, [format!("reserved {};", theirs.number)].into_iter().chain(name));
    view.remedy(format!("Reserve the number {} and the name {}", theirs.number, code(&theirs.name)), draft)
}
