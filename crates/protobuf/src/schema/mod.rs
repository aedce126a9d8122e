//! One version, linked: its messages and enums, with every type name resolved.

mod field;
mod reserved;
mod service;

use std::{cell::OnceCell, fmt, ops::RangeInclusive, rc::Rc};

use rustc_hash::FxHashMap;
use skew_model::Span;

pub(crate) use self::{
    field::{Coding, Field, FieldSpans, Int, Kind, Label},
    reserved::{Ranges, Reservation, Reserved},
    service::{Body, Method, Service},
};
use crate::wire::between::Trails;

/// Each option's name and value, as they are written.
pub(crate) type Options = Vec<(String, String)>;

pub(crate) const MAX_NUMBER: i32 = 536_870_911;
/// Field numbers that Protobuf keeps for itself.
pub(crate) const INTERNAL_NUMBERS: RangeInclusive<i32> = 19_000..=19_999;

/// A parsed `.proto` file with its imports. Declarations in built-in files have empty spans.
#[derive(Debug, Default)]
pub struct Schema {
    /// The main file comes first.
    pub(crate) files: Vec<File>,
    pub(crate) messages: Vec<Message>,
    pub(crate) enums: Vec<Rc<Enum>>,
    pub(crate) services: Vec<Service>,
    /// Every type, by full name.
    pub(crate) types: FxHashMap<String, TypeId>,
    /// The main file's top-level messages.
    pub(crate) top: Vec<usize>,
    /// The messages that are sent on their own, ascending. See [`roots::find`](crate::roots::find).
    pub(crate) roots: Vec<usize>,
    /// Of all declarations, without layout or comments.
    pub(crate) digest: u64,
    pub(crate) comments_digest: u64,
    /// Text that Karapace's parser cannot take, and what it is.
    pub(crate) karapace_obstacle: Option<(Span, &'static str)>,
    pub(crate) trails: Trails,
    /// `roots`, by each name that a path below one can start with.
    pub(crate) roots_by_start: OnceCell<FxHashMap<String, Vec<usize>>>,
}

#[derive(Debug)]
pub(crate) struct File {
    /// As it is imported; empty for the main file.
    pub name: String,
    pub package: String,
    pub package_span: Span,
    pub syntax_span: Span,
    pub syntax: Syntax,
    /// Its number in the version's [`Source`](skew_model::Source), if it is there as text that can be edited.
    pub text_file: Option<u32>,
    pub built_in: bool,
    /// Whether the main file imports it.
    pub direct: bool,
    pub text_digest: u64,
    pub options: Options,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Syntax {
    #[default]
    Proto2,
    Proto3,
    Edition(u16),
}

impl Syntax {
    /// What stands before the type of an ordinary field.
    pub fn plain_label(self) -> &'static str {
        if self == Syntax::Proto2 { Label::Optional.prefix() } else { "" }
    }

    /// A name as a `reserved` statement holds it.
    pub fn reserved_name(self, name: &str) -> String {
        if matches!(self, Syntax::Edition(_)) { name.into() } else { format!("\"{name}\"") }
    }
}

impl fmt::Display for Syntax {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Syntax::Proto2 => out.write_str("proto2"),
            Syntax::Proto3 => out.write_str("proto3"),
            Syntax::Edition(year) => write!(out, "edition {year}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypeId {
    Message(usize),
    Enum(usize),
}

/// What messages and enums have in common.
#[derive(Debug, Default)]
pub(crate) struct Declaration {
    pub name: String,
    /// With enclosing messages and without the package: `Order.Line`.
    pub short_name: String,
    pub full_name: String,
    pub file: usize,
    /// The enclosing message.
    pub parent: Option<usize>,
    pub span: Span,
    pub name_span: Span,
    pub doc: Option<String>,
    pub options: Options,
    pub reserved: Vec<Reserved>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    #[default]
    Declared,
    MapEntry,
    Group,
}

#[derive(Debug, Default)]
pub(crate) struct Message {
    pub id: usize,
    pub head: Declaration,
    pub origin: Origin,
    /// A well-known type with a JSON form of its own, such as `Timestamp`.
    pub special: bool,
    /// By ascending number, extensions included.
    pub fields: Vec<Field>,
    pub by_name: FxHashMap<String, usize>,
    pub by_json_name: FxHashMap<String, usize>,
    pub oneofs: Vec<Oneof>,
    /// The messages declared inside it with `message`.
    pub nested: Vec<usize>,
    pub reserved_numbers: Ranges,
    pub extension_numbers: Ranges,
    /// Equal for two messages whose own fields are the same in every way that data can show.
    pub signature: u64,
}

#[derive(Debug)]
pub(crate) struct Oneof {
    pub name: String,
    pub span: Span,
    /// Ascending.
    pub numbers: Vec<i32>,
    pub options: Options,
}

impl Message {
    pub fn field(&self, number: i32) -> Option<&Field> {
        self.fields.binary_search_by_key(&number, |field| field.number).ok().map(|at| &self.fields[at])
    }

    pub fn named(&self, name: &str) -> Option<&Field> {
        self.by_name.get(name).map(|&at| &self.fields[at])
    }

    pub fn json_named(&self, name: &str) -> Option<&Field> {
        self.by_json_name.get(name).map(|&at| &self.fields[at])
    }

    /// The field that a JSON parser fills from this key.
    pub fn for_key(&self, key: &str) -> Option<&Field> {
        self.json_named(key).or_else(|| self.named(key))
    }

    pub fn is_entry(&self) -> bool {
        self.origin == Origin::MapEntry
    }

    pub fn is_any(&self) -> bool {
        self.special && self.head.name == "Any"
    }

    pub fn oneof_of(&self, field: &Field) -> Option<&Oneof> {
        field.oneof.map(|at| &self.oneofs[at])
    }

    pub fn members<'a>(&'a self, oneof: &'a Oneof) -> impl Iterator<Item = &'a Field> {
        oneof.numbers.iter().filter_map(|&number| self.field(number))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Enum {
    pub head: Declaration,
    /// A proto2 enum: a number that it does not declare is put among the unknown fields.
    pub closed: bool,
    /// In the order of their declaration. Never empty.
    pub values: Vec<EnumValue>,
    /// Of aliases, the first.
    pub by_number: FxHashMap<i32, usize>,
    pub by_name: FxHashMap<String, usize>,
    pub reserved_numbers: Ranges,
    pub signature: u64,
}

#[derive(Debug)]
pub(crate) struct EnumValue {
    pub name: String,
    pub number: i32,
    pub span: Span,
    pub name_span: Span,
    pub number_span: Span,
    pub options: Options,
}

impl Enum {
    pub fn value(&self, number: i128) -> Option<&EnumValue> {
        self.by_number.get(&i32::try_from(number).ok()?).map(|&at| &self.values[at])
    }

    pub fn named(&self, name: &str) -> Option<&EnumValue> {
        self.by_name.get(name).map(|&at| &self.values[at])
    }
}

/// Joins a scope, which may be empty, and a name.
pub(crate) fn qualify(scope: &str, name: &str) -> String {
    if scope.is_empty() || name.is_empty() { format!("{scope}{name}") } else { format!("{scope}.{name}") }
}

impl Schema {
    pub(crate) fn main(&self) -> &File {
        &self.files[0]
    }

    pub(crate) fn message_of(&self, field: &Field) -> Option<&Message> {
        field.kind.message().map(|id| &self.messages[id])
    }

    /// Whether the main file declares no message, enum or service.
    pub(crate) fn is_empty(&self) -> bool {
        self.roots.is_empty() && self.services.is_empty() && self.enums.iter().all(|it| it.head.file != 0)
    }

    /// Whether all of the user's files are text, and none is a descriptor.
    pub(crate) fn is_text(&self) -> bool {
        self.files.iter().all(|it| it.built_in || it.text_file.is_some())
    }

    pub(crate) fn methods(&self) -> impl Iterator<Item = &Method> {
        self.services.iter().flat_map(|service| &service.methods)
    }

    pub(crate) fn is_built_in(&self, head: &Declaration) -> bool {
        self.files[head.file].built_in
    }

    /// What a field holds: itself, or a map's value.
    pub(crate) fn held_by<'a>(&'a self, field: &'a Field) -> &'a Field {
        self.entry_of(field).map_or(field, |(_, value)| value)
    }

    /// A map's key and value.
    pub(crate) fn entry_of(&self, field: &Field) -> Option<(&Field, &Field)> {
        self.message_of(field).filter(|entry| entry.is_entry()).map(|entry| (&entry.fields[0], &entry.fields[1]))
    }

    /// The message with this name, with or without the main file's package.
    pub(crate) fn message_named(&self, name: &str) -> Option<&Message> {
        let name = name.trim().trim_start_matches('.');
        match self.types.get(name).or_else(|| self.types.get(&qualify(&self.main().package, name)))? {
            TypeId::Message(id) => Some(&self.messages[*id]),
            TypeId::Enum(_) => None,
        }
    }

    fn type_like(&self, other: &Declaration) -> Option<TypeId> {
        let in_main = || self.types.get(&qualify(&self.main().package, &other.short_name));
        self.types.get(&other.full_name).or_else(in_main).copied()
    }

    /// This version's message with the name of another version's.
    pub(crate) fn message_like(&self, other: &Declaration) -> Option<&Message> {
        match self.type_like(other)? {
            TypeId::Message(id) => Some(&self.messages[id]),
            TypeId::Enum(_) => None,
        }
    }

    pub(crate) fn enum_like(&self, other: &Declaration) -> Option<&Enum> {
        match self.type_like(other)? {
            TypeId::Enum(id) => Some(&self.enums[id]),
            TypeId::Message(_) => None,
        }
    }

    pub(crate) fn has_type_like(&self, other: &Declaration) -> bool {
        self.type_like(other).is_some()
    }

    pub(crate) fn head(&self, id: TypeId) -> &Declaration {
        match id {
            TypeId::Message(id) => &self.messages[id].head,
            TypeId::Enum(id) => &self.enums[id].head,
        }
    }

    /// The declaration of a field's message or enum.
    pub(crate) fn head_of<'a>(&'a self, field: &'a Field) -> Option<&'a Declaration> {
        self.message_of(field).map(|it| &it.head).or(field.kind.enumeration().map(|it| &it.head))
    }
}
