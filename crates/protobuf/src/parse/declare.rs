//! The first pass: gives every message and enum its name and its place. Fields follow once all names are known.

use std::{ops::RangeInclusive, rc::Rc};

use prost_types::{DescriptorProto, EnumDescriptorProto, UninterpretedOption};
use skew_model::text::code;

use super::{
    ParseError, digest,
    features::{Features, Target},
    places::tag,
    unit::Unit,
    validate,
};
use crate::{
    data::well_known,
    schema::{
        Declaration, Enum, EnumValue, File, Message, Oneof, Origin, Ranges, Reservation, Reserved, Schema, TypeId,
        qualify,
    },
};

/// A message whose fields are still to be resolved.
pub(super) struct Pending<'a> {
    pub proto: &'a DescriptorProto,
    /// In its file.
    pub path: Vec<i32>,
    pub features: Features,
}

pub(super) fn types<'a>(units: &'a [Unit]) -> Result<(Schema, Vec<Pending<'a>>), ParseError> {
    let (mut schema, mut pending) = (Schema::default(), Vec::new());
    schema.files =
        units.iter().enumerate().map(|(index, unit)| file(unit, units[0].imports.contains(&index))).collect();
    // Imports go first, so that a name declared twice is reported in the file that the user is editing.
    for (file, unit) in units.iter().enumerate().rev() {
        let mut declarer = Declarer { schema: &mut schema, pending: &mut pending, unit, file };
        let messages = (0..).zip(&unit.proto.message_type);
        let top = messages.map(|(at, proto)| declarer.message(proto, vec![tag::FILE_MESSAGE, at], None));
        let top = top.collect::<Result<_, _>>()?;
        for (at, proto) in (0..).zip(&unit.proto.enum_type) {
            declarer.enumeration(proto, &[tag::FILE_ENUM, at], None)?;
        }
        schema.top = top;
    }
    Ok((schema, pending))
}

fn file(unit: &Unit, direct: bool) -> File {
    File {
        name: unit.proto.name().into(),
        package: unit.proto.package().into(),
        package_span: unit.places.span(&[tag::FILE_PACKAGE], &[]),
        syntax_span: unit.places.span(&[tag::FILE_SYNTAX], &[]),
        syntax: unit.syntax,
        text_file: unit.places.written().filter(|_| !unit.built_in).map(|_| unit.places.file),
        built_in: unit.built_in,
        direct,
        text_digest: digest(&unit.places.text),
        options: unit.places.options(&[], tag::FILE_OPTIONS),
    }
}

struct Declarer<'a, 'b> {
    schema: &'b mut Schema,
    pending: &'b mut Vec<Pending<'a>>,
    unit: &'a Unit<'a>,
    file: usize,
}

impl<'a> Declarer<'a, '_> {
    fn head(&mut self, id: TypeId, name: &str, path: &[i32], parent: Option<usize>) -> Result<Declaration, ParseError> {
        let places = &self.unit.places;
        let enclosing = parent.map(|id| &self.schema.messages[id].head);
        let short_name = qualify(enclosing.map_or("", |it| &it.short_name), name);
        let full_name = qualify(self.unit.proto.package(), &short_name);
        // A map's entry has no text of its own.
        let name_span = places.find(path, &[tag::NAME]).or(enclosing.map(|it| it.name_span)).unwrap_or_default();
        if let Some(first) = self.schema.types.insert(full_name.clone(), id) {
            let file = self.schema.head(first).file;
            let place = match file == self.file {
                true => "twice".into(),
                false => format!("here and in {}", code(&self.schema.files[file].name)),
            };
            return Err(ParseError(name_span, format!("The name {} is declared {place}.", code(full_name))));
        }
        let options_tag = if matches!(id, TypeId::Enum(_)) { tag::ENUM_OPTIONS } else { tag::MESSAGE_OPTIONS };
        Ok(Declaration {
            name: name.into(),
            short_name,
            full_name,
            file: self.file,
            parent,
            span: places.span(path, &[]),
            name_span,
            doc: places.doc(path),
            options: places.options(path, options_tag),
            reserved: Vec::new(),
        })
    }

    fn features(
        &self,
        head: &Declaration,
        options: &[UninterpretedOption],
        target: Target,
    ) -> Result<Features, ParseError> {
        let inherited = head.parent.map_or(self.unit.features, |id| self.pending[id].features);
        inherited.with(options, target, self.unit.syntax).map_err(|message| ParseError(head.name_span, message))
    }

    fn reserved(&self, path: &[i32], tag: i32, items: impl Iterator<Item = Reservation>) -> Vec<Reserved> {
        let statements = self.unit.places.spans(path, &[tag]);
        let place = |(at, what)| {
            let span = self.unit.places.span(path, &[tag, at]);
            let statement = statements.get(statements.partition_point(|it| it.end < span.end));
            Reserved { what, span, statement: statement.copied().unwrap_or_default() }
        };
        (0..).zip(items).map(place).collect()
    }

    fn reservations(
        &self,
        path: &[i32],
        tags: [i32; 2],
        ranges: &[RangeInclusive<i32>],
        names: &[String],
    ) -> Vec<Reserved> {
        let mut all = self.reserved(path, tags[0], ranges.iter().cloned().map(Reservation::Numbers));
        all.extend(self.reserved(path, tags[1], names.iter().cloned().map(Reservation::Name)));
        all
    }

    fn message(
        &mut self,
        proto: &'a DescriptorProto,
        path: Vec<i32>,
        parent: Option<usize>,
    ) -> Result<usize, ParseError> {
        let id = self.schema.messages.len();
        let mut head = self.head(TypeId::Message(id), proto.name(), &path, parent)?;
        let ranges: Vec<_> = proto.reserved_range.iter().map(|it| it.start()..=it.end() - 1).collect();
        let tags = [tag::MESSAGE_RESERVED_RANGE, tag::MESSAGE_RESERVED_NAME];
        head.reserved = self.reservations(&path, tags, &ranges, &proto.reserved_name);
        let text = self.unit.places.slice(&path, &[]).unwrap_or_default();
        let options = proto.options.as_ref().map_or(&[][..], |it| &it.uninterpreted_option);
        let features = self.features(&head, options, Target::Message)?;
        let origin = match proto.options.as_ref().is_some_and(|it| it.map_entry()) {
            true => Origin::MapEntry,
            false if text.is_empty() || text.starts_with("message") => Origin::Declared,
            false => Origin::Group,
        };
        let oneofs = (0..).zip(&proto.oneof_decl).map(|(at, oneof)| Oneof {
            name: oneof.name().into(),
            span: self.unit.places.span(&path, &[tag::MESSAGE_ONEOF, at]),
            numbers: Vec::new(),
            options: self.unit.places.options(&[&path[..], &[tag::MESSAGE_ONEOF, at]].concat(), tag::ONEOF_OPTIONS),
        });
        // The oneofs that stand in for proto3's `optional` come last.
        let real_oneofs = proto.oneof_decl.len() - proto.field.iter().filter(|it| it.proto3_optional()).count();
        self.schema.messages.push(Message {
            id,
            origin,
            special: self.unit.built_in
                && self.unit.proto.package() == "google.protobuf"
                && well_known::has_own_json(&head.name),
            head,
            oneofs: oneofs.take(real_oneofs).collect(),
            reserved_numbers: Ranges::new(ranges),
            extension_numbers: Ranges::new(proto.extension_range.iter().map(|it| it.start()..=it.end() - 1)),
            ..Message::default()
        });
        self.pending.push(Pending { proto, path: path.clone(), features });
        for (at, nested) in (0..).zip(&proto.nested_type) {
            let nested = self.message(nested, [&path[..], &[tag::MESSAGE_NESTED, at]].concat(), Some(id))?;
            if self.schema.messages[nested].origin == Origin::Declared {
                self.schema.messages[id].nested.push(nested);
            }
        }
        for (at, nested) in (0..).zip(&proto.enum_type) {
            self.enumeration(nested, &[&path[..], &[tag::MESSAGE_ENUM, at]].concat(), Some(id))?;
        }
        Ok(id)
    }

    fn enumeration(
        &mut self,
        proto: &EnumDescriptorProto,
        path: &[i32],
        parent: Option<usize>,
    ) -> Result<(), ParseError> {
        let mut head = self.head(TypeId::Enum(self.schema.enums.len()), proto.name(), path, parent)?;
        let ranges: Vec<_> = proto.reserved_range.iter().map(|it| it.start()..=it.end()).collect();
        let tags = [tag::ENUM_RESERVED_RANGE, tag::ENUM_RESERVED_NAME];
        head.reserved = self.reservations(path, tags, &ranges, &proto.reserved_name);
        let places = &self.unit.places;
        let values = (0..).zip(&proto.value).map(|(at, value)| EnumValue {
            name: value.name().into(),
            number: value.number(),
            span: places.span(path, &[tag::ENUM_VALUE, at]),
            name_span: places.span(path, &[tag::ENUM_VALUE, at, tag::NAME]),
            number_span: places.span(path, &[tag::ENUM_VALUE, at, tag::VALUE_NUMBER]),
            options: places.options(&[path, &[tag::ENUM_VALUE, at]].concat(), tag::VALUE_OPTIONS),
        });
        let values: Vec<_> = values.collect();
        let options = proto.options.as_ref().map_or(&[][..], |it| &it.uninterpreted_option);
        let closed = self.features(&head, options, Target::Enum)?.closed_enums;
        let members: Vec<_> = values.iter().map(|it| (&it.name, it.number)).collect();
        let enumeration = Enum {
            signature: digest((&head.short_name, closed, members)),
            by_number: values.iter().enumerate().rev().map(|(at, it)| (it.number, at)).collect(),
            by_name: values.iter().enumerate().rev().map(|(at, it)| (it.name.clone(), at)).collect(),
            reserved_numbers: Ranges::new(ranges),
            head,
            closed,
            values,
        };
        if !self.unit.built_in {
            validate::enumeration(&enumeration, super::fields::flag(options, "allow_alias") == Some(true))?;
        }
        self.schema.enums.push(Rc::new(enumeration));
        Ok(())
    }
}
