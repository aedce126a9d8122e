//! What protoc rejects in a file that parses, as far as it bears on the data.

use prost_types::FieldDescriptorProto;
use rustc_hash::FxHashSet;
use skew_model::text::code;

use super::{ParseError, features::Presence};
use crate::schema::{Declaration, Enum, Field, INTERNAL_NUMBERS, Message, Reservation};

fn reserved_names(head: &Declaration) -> FxHashSet<&str> {
    let names = head.reserved.iter().filter_map(|it| match &it.what {
        Reservation::Name(name) => Some(name.as_str()),
        Reservation::Numbers(_) => None,
    });
    names.collect()
}

pub(super) fn message(message: &Message, unique_json_names: bool) -> Result<(), ParseError> {
    let reserved_names = reserved_names(&message.head);
    for (at, field) in message.fields.iter().enumerate() {
        let (name, number, owner) = (|| code(&field.name), field.number, || code(&message.head.name));
        let of_number = |text: String| Err(ParseError(field.spans.number, text));
        let of_name = |text: String| Err(ParseError(field.spans.name, text));
        if let Some(first) = message.fields[..at].last().filter(|it| it.number == number) {
            return of_number(format!(
                "The fields {} and {} both have the number {number}.",
                code(&first.name),
                name()
            ));
        }
        if INTERNAL_NUMBERS.contains(&number) {
            return of_number("Protobuf keeps the numbers 19000 to 19999 for itself.".into());
        }
        if message.reserved_numbers.holding(number).is_some() {
            return of_number(format!("The field {} has the number {number}, which {} reserves.", name(), owner()));
        }
        match (message.extension_numbers.holding(number).is_some(), field.is_extension) {
            (true, true) => continue,
            (true, false) => {
                return of_number(format!("The message {} keeps the number {number} for extensions.", owner()));
            }
            (false, true) => {
                return of_number(format!("The message {} has no extension range with the number {number}.", owner()));
            }
            (false, false) => {}
        }
        if reserved_names.contains(field.name.as_str()) {
            return of_name(format!("The message {} reserves the name {}.", owner(), name()));
        }
        if message.named(&field.name).is_some_and(|first| first.number != number && !first.is_extension) {
            return of_name(format!("The message {} has two fields named {}.", owner(), name()));
        }
        if let Some(first) =
            message.json_named(&field.json_name).filter(|first| unique_json_names && first.number != number)
        {
            return of_name(format!(
                "The fields {} and {} are both {} in JSON.",
                code(&first.name),
                name(),
                code(&field.json_name)
            ));
        }
    }
    Ok(())
}

/// `presence` is what the field's own options set.
pub(super) fn field_in_edition(
    field: &Field,
    proto: &FieldDescriptorProto,
    presence: Option<Presence>,
    sets_packed: bool,
) -> Result<(), ParseError> {
    let has_fixed_presence = field.is_repeated() || field.oneof.is_some() || proto.extendee.is_some();
    let message = if sets_packed {
        "Editions have no `packed` option. Use `features.repeated_field_encoding`."
    } else if presence.is_some() && has_fixed_presence {
        "A list, a map, a oneof member or an extension can't set `field_presence`."
    } else if presence == Some(Presence::Implicit) && field.kind.message().is_some() {
        "A message field can't have implicit presence."
    } else if field.implicit && proto.default_value.is_some() {
        "A field with implicit presence can't have a default."
    } else if field.implicit && field.kind.enumeration().is_some_and(|it| it.closed) {
        "A field with implicit presence can't use a closed enum."
    } else {
        return Ok(());
    };
    Err(ParseError(field.spans.whole, message.into()))
}

pub(super) fn enumeration(enumeration: &Enum, allows_aliases: bool) -> Result<(), ParseError> {
    let owner = code(&enumeration.head.name);
    match enumeration.values.first() {
        None => {
            return Err(ParseError(enumeration.head.name_span, format!("The enum {owner} needs at least one value.")));
        }
        Some(first) if first.number != 0 && !enumeration.closed => {
            return Err(ParseError(first.number_span, format!("The first value of the open enum {owner} must be 0.")));
        }
        Some(_) => {}
    }
    let reserved_names = reserved_names(&enumeration.head);
    for (at, value) in enumeration.values.iter().enumerate() {
        let (name, number) = (|| code(&value.name), value.number);
        let first = enumeration.by_number[&number];
        let (span, text) = if enumeration.by_name[&value.name] != at {
            (value.name_span, format!("The enum {owner} has two values named {}.", name()))
        } else if first != at && !allows_aliases {
            let first = code(&enumeration.values[first].name);
            (
                value.number_span,
                format!(
                    "The values {first} and {} are both {number}, which needs `option allow_alias = true;`.",
                    name()
                ),
            )
        } else if enumeration.reserved_numbers.holding(number).is_some() {
            (value.number_span, format!("The value {} has the number {number}, which {owner} reserves.", name()))
        } else if reserved_names.contains(value.name.as_str()) {
            (value.name_span, format!("The enum {owner} reserves the name {}.", name()))
        } else {
            continue;
        };
        return Err(ParseError(span, text));
    }
    Ok(())
}
