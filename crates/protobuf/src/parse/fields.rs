//! The second pass: resolves each field's type, and settles what its label and options mean for the data.

use std::mem;

use prost_types::{
    FieldDescriptorProto, UninterpretedOption,
    field_descriptor_proto::{Label as ProtoLabel, Type},
};
use skew_model::{Span, text::code};

use super::{
    ParseError,
    declare::Pending,
    digest,
    features::{self, Features, Presence, Target},
    places::tag,
    rewrite::MAP_AS_A_NAME,
    unit::Unit,
    validate,
};
use crate::{
    data::Datum,
    schema::{Coding, Field, FieldSpans, Int, Kind, Label, Message, Schema, Syntax, TypeId, qualify},
};

pub(super) fn resolve(schema: &mut Schema, units: &[Unit], pending: &[Pending]) -> Result<(), ParseError> {
    let mut fields: Vec<Vec<Field>> = pending.iter().map(|_| Vec::new()).collect();
    for (file, unit) in units.iter().enumerate() {
        let linker =
            Linker { schema, units, file, scope: unit.proto.package(), features: unit.features, in_entry: false };
        linker.extensions(&unit.proto.extension, &[tag::FILE_EXTENSION], &mut fields)?;
    }
    // Backwards, so that a map's entry is resolved before the field that holds it.
    for (message, Pending { proto, path, features }) in schema.messages.iter().zip(pending).rev() {
        let (file, scope) = (message.head.file, &message.head.full_name);
        let linker = Linker { schema, units, file, scope, features: *features, in_entry: message.is_entry() };
        for (at, field) in (0..).zip(&proto.field) {
            let field = linker.field(field, &[&path[..], &[tag::MESSAGE_FIELD, at]].concat());
            let mut field = field.map_err(|ParseError(span, text)| {
                ParseError(map_span(message, &units[file], pending).unwrap_or(span), text)
            })?;
            if let (Kind::Message(entry), true) = (&field.kind, field.is_map) {
                let entry = &mut fields[*entry];
                field.type_name = format!("map<{}, {}>", entry[0].type_name, entry[1].type_name);
                for part in entry {
                    (part.spans, part.checks_utf8) = (field.spans, field.checks_utf8);
                    part.signature = signature(part, schema.message_of(part));
                }
            }
            fields[message.id].push(field);
        }
        linker.extensions(&proto.extension, &[&path[..], &[tag::MESSAGE_EXTENSION]].concat(), &mut fields)?;
    }
    for ((message, fields), pending) in schema.messages.iter_mut().zip(fields).zip(pending) {
        index(message, fields);
        if !units[message.head.file].built_in {
            validate::message(message, pending.features.unique_json_names)?;
        }
    }
    Ok(())
}

/// The type of the map field that an entry stands for.
fn map_span(entry: &Message, unit: &Unit, pending: &[Pending]) -> Option<Span> {
    let Pending { proto: holder, path, .. } = &pending[entry.head.parent.filter(|_| entry.is_entry())?];
    let at = holder.field.iter().position(|field| field.type_name() == entry.head.name)?;
    unit.places.find(path, &[tag::MESSAGE_FIELD, at as i32, tag::FIELD_TYPE_NAME])
}

fn index(message: &mut Message, mut fields: Vec<Field>) {
    fields.sort_by_key(|field| (field.number, field.spans.whole.start));
    for (at, field) in fields.iter().enumerate() {
        message.by_name.entry(field.name.clone()).or_insert(at);
        message.by_json_name.entry(field.json_name.clone()).or_insert(at);
        if let Some(oneof) = field.oneof {
            message.oneofs[oneof].numbers.push(field.number);
        }
    }
    let members: Vec<_> = fields.iter().map(|field| (field.signature, field.oneof)).collect();
    message.signature = digest((message.origin, members));
    message.fields = fields;
}

/// The value of a built-in boolean option.
pub(super) fn flag(options: &[UninterpretedOption], name: &str) -> Option<bool> {
    let is_named =
        |it: &&UninterpretedOption| matches!(&it.name[..], [part] if !part.is_extension && part.name_part == name);
    options.iter().find(is_named).map(|option| option.identifier_value() == "true")
}

/// Looks from the innermost scope outwards. Like the registries, it also takes a type from an import's import.
pub(super) fn find_type(schema: &Schema, units: &[Unit], file: usize, scope: &str, name: &str) -> Option<TypeId> {
    let name = &name.replace(MAP_AS_A_NAME, "map");
    if let Some(absolute) = name.strip_prefix('.') {
        return schema.types.get(absolute).copied();
    }
    let outer = scope.rmatch_indices('.').map(|(dot, _)| &scope[..dot]);
    let scopes = [scope].into_iter().chain(outer).chain([""]);
    let mut found = scopes.filter_map(|scope| schema.types.get(&qualify(scope, name)).copied()).peekable();
    let innermost = found.peek().copied();
    let is_visible = |home| home == file || units[file].imports.contains(&home) || units[home].public;
    found.find(|&id| is_visible(schema.head(id).file)).or(innermost)
}

struct Linker<'a> {
    schema: &'a Schema,
    units: &'a [Unit<'a>],
    file: usize,
    scope: &'a str,
    features: Features,
    in_entry: bool,
}

impl Linker<'_> {
    fn find(&self, name: &str) -> Option<TypeId> {
        find_type(self.schema, self.units, self.file, self.scope, name)
    }

    /// Adds extensions to the messages that they extend. Custom options are left out: no data holds them.
    fn extensions(
        &self,
        protos: &[FieldDescriptorProto],
        path: &[i32],
        fields: &mut [Vec<Field>],
    ) -> Result<(), ParseError> {
        for (at, proto) in (0..).zip(protos) {
            let Some(TypeId::Message(id)) = self.find(proto.extendee()) else { continue };
            let extended = &self.schema.messages[id];
            if !self.units[extended.head.file].built_in && !extended.is_entry() {
                let field = self.field(proto, &[path, &[at]].concat())?;
                let json_name = format!("[{}]", qualify(self.scope, &field.name));
                let signature = digest((field.signature, &json_name));
                fields[id].push(Field { json_name, signature, is_extension: true, ..field });
            }
        }
        Ok(())
    }

    /// A descriptor holds full names. Shortened as a person would write them, they equal those of a `.proto` file.
    fn type_name(&self, written: &str) -> String {
        let unit = &self.units[self.file];
        let Some(id) = self.find(written).filter(|_| unit.places.written().is_none()) else {
            return written.replace(MAP_AS_A_NAME, "map");
        };
        let head = self.schema.head(id);
        let is_local = self.schema.files[head.file].package == unit.proto.package();
        let endings = head.short_name.rmatch_indices('.').map(|(dot, _)| &head.short_name[dot + 1..]);
        let local = endings.chain([head.short_name.as_str()]).filter(|_| is_local);
        local.chain([head.full_name.as_str()]).find(|name| self.find(name) == Some(id)).unwrap_or(written).into()
    }

    fn kind(&self, proto: &FieldDescriptorProto) -> Option<Kind> {
        let int = |coding, signed, bits| Kind::Int(Int { coding, signed, bits });
        Some(match proto.r#type.map(|_| proto.r#type()) {
            Some(Type::Int32) => int(Coding::Varint, true, 32),
            Some(Type::Int64) => int(Coding::Varint, true, 64),
            Some(Type::Uint32) => int(Coding::Varint, false, 32),
            Some(Type::Uint64) => int(Coding::Varint, false, 64),
            Some(Type::Sint32) => int(Coding::Zigzag, true, 32),
            Some(Type::Sint64) => int(Coding::Zigzag, true, 64),
            Some(Type::Fixed32) => int(Coding::Fixed, false, 32),
            Some(Type::Fixed64) => int(Coding::Fixed, false, 64),
            Some(Type::Sfixed32) => int(Coding::Fixed, true, 32),
            Some(Type::Sfixed64) => int(Coding::Fixed, true, 64),
            Some(Type::Bool) => Kind::Bool,
            Some(Type::Float) => Kind::Float,
            Some(Type::Double) => Kind::Double,
            Some(Type::String) => Kind::String,
            Some(Type::Bytes) => Kind::Bytes,
            written @ (None | Some(Type::Message | Type::Group | Type::Enum)) => match self.find(proto.type_name()) {
                Some(TypeId::Message(id)) if written == Some(Type::Group) => Kind::Group(id),
                Some(TypeId::Message(id)) => Kind::Message(id),
                Some(TypeId::Enum(id)) => Kind::Enum(self.schema.enums[id].clone()),
                None => self.units[self.file].incomplete.then_some(Kind::Missing)?,
            },
        })
    }

    fn field(&self, proto: &FieldDescriptorProto, path: &[i32]) -> Result<Field, ParseError> {
        let unit = &self.units[self.file];
        let places = &unit.places;
        let type_span = places.find(path, &[tag::FIELD_TYPE_NAME]).or_else(|| places.find(path, &[tag::FIELD_TYPE]));
        let spans = FieldSpans {
            whole: places.span(path, &[]),
            kind: type_span.unwrap_or_default(),
            name: places.span(path, &[tag::NAME]),
            number: places.span(path, &[tag::FIELD_NUMBER]),
        };
        let type_name = match &proto.type_name {
            Some(written) => self.type_name(written),
            None => proto.r#type().as_str_name().trim_start_matches("TYPE_").to_ascii_lowercase(),
        };
        let type_error = |what: &str| ParseError(spans.kind, format!("The type {} {what}", code(&type_name)));
        let kind =
            self.kind(proto).ok_or_else(|| type_error("is not declared. Check its spelling, or import its file."))?;
        let message = kind.message().map(|id| &self.schema.messages[id]);
        let is_map = message.is_some_and(Message::is_entry);
        if is_map && proto.r#type.is_none() {
            return Err(type_error("is a map's entry, and no field can use it."));
        }
        let options = proto.options.as_ref().map_or(&[][..], |it| &it.uninterpreted_option);
        let features = self.features.with(options, Target::Field, unit.syntax);
        let features = features.map_err(|message| ParseError(spans.whole, message))?;
        let (label, oneof) = (self.label(proto, path), proto.oneof_index.filter(|_| !proto.proto3_optional()));
        let is_plain = label == Label::None && oneof.is_none() && !self.in_entry && proto.extendee.is_none();
        let packed = flag(options, "packed").or(proto.options.as_ref().and_then(|it| it.packed));
        let default = default(&kind, proto.default_value.as_deref()).ok_or_else(|| {
            let message =
                format!("The default {} is not a value of {}.", code(proto.default_value()), code(&type_name));
            ParseError(spans.whole, message)
        })?;
        let mut field = Field {
            name: proto.name().into(),
            json_name: proto.json_name.clone().unwrap_or_else(|| camel_case(proto.name())),
            number: proto.number(),
            type_name,
            is_map,
            is_extension: false,
            is_group: matches!(kind, Kind::Group(_)),
            in_entry: self.in_entry,
            implicit: is_plain && kind.is_scalar() && features.presence == Presence::Implicit,
            required: label == Label::Required || is_plain && features.presence == Presence::Required,
            packed: label == Label::Repeated && kind.is_number() && packed.unwrap_or(features.packed),
            checks_utf8: features.checks_utf8,
            doc: places.doc(path),
            options: places.options(path, tag::FIELD_OPTIONS),
            signature: 0,
            label,
            kind: match kind {
                Kind::Message(id) if features.delimited && !is_map && !self.in_entry => Kind::Group(id),
                kind => kind,
            },
            oneof: oneof.map(|at| at as usize),
            default,
            spans,
        };
        if matches!(unit.syntax, Syntax::Edition(_)) {
            let presence = features::sets(options, "field_presence").then_some(features.presence);
            validate::field_in_edition(&field, proto, presence, packed.is_some())?;
        }
        field.signature = signature(&field, message);
        Ok(field)
    }

    /// As it is written. An edition's fields were given `optional` only so that protox reads them.
    fn label(&self, proto: &FieldDescriptorProto, path: &[i32]) -> Label {
        let unit = &self.units[self.file];
        match (proto.label(), unit.syntax) {
            (ProtoLabel::Repeated, _) => Label::Repeated,
            (ProtoLabel::Required, _) => Label::Required,
            (_, Syntax::Edition(_)) => Label::None,
            (_, Syntax::Proto2) if unit.built_in => Label::Optional,
            _ if unit.places.find(path, &[tag::FIELD_LABEL]).is_some() => Label::Optional,
            _ => Label::None,
        }
    }
}

fn signature(field: &Field, message: Option<&Message>) -> u64 {
    let of_type = match &field.kind {
        Kind::Int(int) => digest(int),
        Kind::Enum(enumeration) => enumeration.signature,
        _ => message.map_or(0, |it| digest((&it.head.short_name, it.special))),
    };
    let flags = [field.is_map, field.in_entry, field.implicit, field.required, field.packed, field.checks_utf8];
    let identity = (&field.name, &field.json_name, field.number, field.label);
    digest((identity, mem::discriminant(&field.kind), of_type, flags, field.default.to_key()))
}

pub(crate) fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words
        .filter(|word| !word.is_empty())
        .fold(first, |camel, word| camel + &word[..1].to_ascii_uppercase() + &word[1..])
}

/// protox has checked the text of a default against every type but an enum.
fn default(kind: &Kind, text: Option<&str>) -> Option<Datum> {
    Some(match (kind, text) {
        (Kind::Int(_), _) => Datum::Int(text.map_or(Ok(0), str::parse).ok()?),
        (Kind::Bool, _) => Datum::Int((text == Some("true")).into()),
        (Kind::Float, _) => Datum::Float(text.map_or(Ok(0.0), str::parse::<f32>).ok()?.into()),
        (Kind::Double, _) => Datum::Float(text.map_or(Ok(0.0), str::parse).ok()?),
        (Kind::String, _) => Datum::Text(text.unwrap_or_default().into()),
        (Kind::Bytes, _) => Datum::Bytes(unescape(text.unwrap_or_default().as_bytes())),
        (Kind::Enum(it), Some(name)) => Datum::Int(it.named(name)?.number.into()),
        (Kind::Enum(it), None) => Datum::Int(it.values[0].number.into()),
        (Kind::Message(_) | Kind::Group(_), Some(_)) => return None,
        (Kind::Message(_) | Kind::Group(_) | Kind::Missing, _) => Datum::Record(Default::default()),
    })
}

/// A descriptor holds a default of bytes with C's escapes.
fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        let (byte, rest) = match text {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', rest @ ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, rest)
            }
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', b'r', rest @ ..] => (b'\r', rest),
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (*byte, rest),
            [] => return bytes,
        };
        bytes.push(byte);
        text = rest;
    }
}
