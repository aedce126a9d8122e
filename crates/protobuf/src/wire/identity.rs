//! Whether a field or an enum value is still the same one. The bytes cannot tell; names and history can.

use skew_format_kit::renames;
use skew_model::{Encoding, Pair};

use super::{
    Scope,
    between::{Between, Renaming},
};
use crate::{
    data::encode::WireType,
    schema::{Declaration, Enum, EnumValue, Field, Schema},
};

/// Why a number that has a new name has a new meaning too.
#[derive(Clone, Copy)]
pub(crate) enum Evidence<'a> {
    /// This version, which lies between the two, has nothing under the number, or something else altogether.
    Gap(&'a str),
    /// The reader's type is not the writer's under a new name, since both versions have both.
    OtherType,
    /// The review denies the rename, or gives the old field another successor.
    Declared,
}

/// How a writer's field misses the reader's field of the same meaning.
#[derive(Clone, Copy)]
pub(crate) enum MixUp<'a> {
    /// The reader's field of that name has another number.
    Renumbered(&'a Field),
    /// The number belongs to a field that is itself renumbered.
    Displaced,
    Reused(Evidence<'a>),
    /// The reader's field goes by another key.
    RenamedInJson(&'a Field),
    /// The reader's field has both another name and another number.
    Replaced(&'a Field, renames::Evidence),
}

/// Whether these are two types, and not one under two names. Nobody renames a built-in type.
fn are_distinct(pair: &Pair<Schema>, reader: &Declaration, writer: &Declaration) -> bool {
    let (reading, writing) = (pair.reader.schema, pair.writer.schema);
    let are_built_in = reading.is_built_in(reader) && writing.is_built_in(writer);
    let are_in_both = reading.types.contains_key(&writer.full_name) && writing.types.contains_key(&reader.full_name);
    reader.full_name != writer.full_name && (are_built_in || are_in_both)
        || reader.short_name != writer.short_name && reading.has_type_like(writer) && writing.has_type_like(reader)
}

impl<'a> Scope<'a> {
    /// Whether a field was pointed at another message, as opposed to its message being renamed.
    pub fn is_retargeted(self) -> bool {
        !self.reader.is_entry()
            && !self.writer.is_entry()
            && are_distinct(self.pair, &self.reader.head, &self.writer.head)
    }

    pub fn mix_up(self, writer: &'a Field, between: &Between) -> Option<MixUp<'a>> {
        let receiver = self.link_from(writer).map(|link| link.reader);
        if receiver.is_some_and(|it| it.name == writer.name) {
            return None;
        }
        let namesake = self.reader.named(&writer.name).filter(|it| !it.is_extension && !writer.is_extension);
        let replaced = || {
            let (number, evidence) = between.successor(self, writer.number)?;
            Some(MixUp::Replaced(self.reader.field(number)?, evidence))
        };
        if self.is_json() {
            let is_heir = |it: &&'a Field| self.link_to(it).is_none() && self.evidence(it, writer, between).is_none();
            let heir = || self.reader.field(writer.number).filter(|_| receiver.is_none()).filter(is_heir);
            return namesake.or_else(heir).map(MixUp::RenamedInJson).or_else(replaced);
        }
        match (namesake, receiver) {
            (Some(namesake), _) => Some(MixUp::Renumbered(namesake)),
            (None, Some(receiver)) if self.writer.named(&receiver.name).is_some() => Some(MixUp::Displaced),
            (None, Some(receiver)) => self.evidence(receiver, writer, between).map(MixUp::Reused),
            (None, None) => replaced(),
        }
    }

    fn evidence(self, receiver: &Field, field: &Field, between: &Between) -> Option<Evidence<'a>> {
        let (reader, writer) = (&self.reader.head, &self.writer.head);
        if self.reader.is_entry() || self.writer.is_entry() {
            return None;
        }
        if self.is_retargeted() {
            return Some(Evidence::OtherType);
        }
        // `None` if a version has no such message, which says nothing of the number.
        let holder = |schema: &'a Schema| {
            Some(schema.message_like(writer).or_else(|| schema.message_like(reader))?.field(field.number))
        };
        let wire_types = [field, receiver].map(|it| WireType::of(&it.kind));
        let is_akin = |it: &Field| wire_types.contains(&WireType::of(&it.kind)) || it.name == field.name;
        let renaming = Renaming { reader, writer, number: field.number, wire_type: Some(wire_types[1]) };
        let unsteady =
            between.unsteady(self.pair, renaming, |schema| holder(schema).is_none_or(|it| it.is_some_and(is_akin)));
        let is_either = |it: &Field| is_akin(it) || it.name == receiver.name;
        if let Some(gap) = unsteady.iter().find(|side| holder(side.schema).is_some_and(|it| !it.is_some_and(is_either)))
        {
            return Some(Evidence::Gap(gap.name));
        }
        if self.pair.declared.is_empty() {
            return None;
        }
        let others = self
            .pair
            .between
            .iter()
            .filter_map(|side| holder(side.schema)?)
            .filter(|it| it.name != field.name && it.name != receiver.name);
        let declared =
            [field, receiver].into_iter().chain(others).filter(|it| between.is_declared(self.pair, &it.name));
        // A rename that is confirmed names both of its ends.
        (declared.take(2).count() == 1).then_some(Evidence::Declared)
    }
}

/// What becomes of one of the writer's enum values.
#[derive(Clone, Copy)]
pub(crate) enum Fate<'a> {
    Kept,
    /// The reader has no such value.
    Unknown,
    /// Its name or its number belongs with another in the reader.
    Moved,
    Reused(Evidence<'a>),
    RenamedInJson,
}

pub(crate) fn fate<'a>(
    pair: &'a Pair<'a, Schema>,
    reader: &Enum,
    writer: &Enum,
    value: &EnumValue,
    between: &Between,
) -> Fate<'a> {
    let (namesake, receiver) = (reader.named(&value.name), reader.value(value.number.into()));
    let formerly = receiver.and_then(|it| writer.named(&it.name)).map(|it| it.number);
    if pair.settings.encoding == Encoding::Json {
        return match (namesake, receiver) {
            (Some(_), _) => Fate::Kept,
            (None, Some(_)) if formerly.is_none_or(|number| number == value.number) => Fate::RenamedInJson,
            (None, _) => Fate::Unknown,
        };
    }
    match (namesake.map(|it| it.number).or(formerly), receiver) {
        (Some(number), _) if number == value.number => Fate::Kept,
        (Some(_), _) => Fate::Moved,
        (None, None) => Fate::Unknown,
        (None, Some(_)) if are_distinct(pair, &reader.head, &writer.head) && value.number != 0 => {
            Fate::Reused(Evidence::OtherType)
        }
        (None, Some(_)) => {
            let lacks = |schema: &Schema| {
                let like = schema.enum_like(&writer.head).or_else(|| schema.enum_like(&reader.head));
                like.is_some_and(|it| it.value(value.number.into()).is_none())
            };
            let renaming =
                Renaming { reader: &reader.head, writer: &writer.head, number: value.number, wire_type: None };
            let gap = between.unsteady(pair, renaming, |schema| !lacks(schema)).first();
            gap.map_or(Fate::Kept, |side| Fate::Reused(Evidence::Gap(side.name)))
        }
    }
}
