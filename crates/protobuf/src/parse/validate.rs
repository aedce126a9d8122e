//! What protoc refuses in a file that parses, as far as it bears on the data.

use rustc_hash::FxHashSet;
use skew_model::text::code;

use super::Flaw;
use crate::schema::{Declaration, Enum, INTERNAL_NUMBERS, Message, Reservation};

fn reserved_names(head: &Declaration) -> FxHashSet<&str> {
    let names = head.reserved.iter().filter_map(|it| match &it.what {
        Reservation::Name(name) => Some(name.as_str()),
        Reservation::Numbers(_) => None,
    });
    names.collect()
}

pub(super) fn message(message: &Message, proto3: bool) -> Result<(), Flaw> {
    let reserved_names = reserved_names(&message.head);
    for (at, field) in message.fields.iter().enumerate() {
        let (name, number, owner) = (|| code(&field.name), field.number, || code(&message.head.name));
        let of_number = |text: String| Err(Flaw(field.spans.number, text));
        let of_name = |text: String| Err(Flaw(field.spans.name, text));
        if let Some(first) = message.fields[..at].last().filter(|it| it.number == number) {
            return of_number(format!("{} and {} both have the number {number}.", code(&first.name), name()));
        }
        if INTERNAL_NUMBERS.contains(&number) {
            return of_number("Protobuf keeps the numbers 19000 to 19999 for itself.".into());
        }
        if message.reserved_numbers.holding(number).is_some() {
            return of_number(format!("{} has the number {number}, which {} reserves.", name(), owner()));
        }
        match (message.extension_numbers.holding(number).is_some(), field.is_extension) {
            (true, true) => continue,
            (true, false) => return of_number(format!("{} keeps the number {number} for extensions.", owner())),
            (false, true) => return of_number(format!("{} has no extension with the number {number}.", owner())),
            (false, false) => {}
        }
        if reserved_names.contains(field.name.as_str()) {
            return of_name(format!("{} reserves the name {}.", owner(), name()));
        }
        if message.named(&field.name).is_some_and(|first| first.number != number && !first.is_extension) {
            return of_name(format!("{} has two fields named {}.", owner(), name()));
        }
        if let Some(first) = message.json_named(&field.json_name).filter(|first| proto3 && first.number != number) {
            return of_name(format!(
                "{} and {} are both {} in JSON.",
                code(&first.name),
                name(),
                code(&field.json_name)
            ));
        }
    }
    Ok(())
}

pub(super) fn enumeration(enumeration: &Enum, allows_aliases: bool) -> Result<(), Flaw> {
    let owner = code(&enumeration.head.name);
    match enumeration.values.first() {
        None => return Err(Flaw(enumeration.head.name_span, format!("{owner} needs at least one value."))),
        Some(first) if first.number != 0 && !enumeration.closed => {
            return Err(Flaw(first.number_span, format!("In proto3, the first value of {owner} must be 0.")));
        }
        Some(_) => {}
    }
    let reserved_names = reserved_names(&enumeration.head);
    for (at, value) in enumeration.values.iter().enumerate() {
        let (name, number) = (|| code(&value.name), value.number);
        let first = enumeration.by_number[&number];
        let (span, text) = if enumeration.by_name[&value.name] != at {
            (value.name_span, format!("{owner} has two values named {}.", name()))
        } else if first != at && !allows_aliases {
            let first = code(&enumeration.values[first].name);
            (
                value.number_span,
                format!("{first} and {} are both {number}, which needs `option allow_alias = true;`.", name()),
            )
        } else if enumeration.reserved_numbers.holding(number).is_some() {
            (value.number_span, format!("{} has the number {number}, which {owner} reserves.", name()))
        } else if reserved_names.contains(value.name.as_str()) {
            (value.name_span, format!("{owner} reserves the name {}.", name()))
        } else {
            continue;
        };
        return Err(Flaw(span, text));
    }
    Ok(())
}
