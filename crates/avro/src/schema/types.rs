//! The parts of a schema.

use std::{cell::OnceCell, mem::discriminant, rc::Rc};

use rustc_hash::FxHashMap;
use serde_json::Value;
use skew_model::Span;

use super::{Logical, TypeId, defaults::Fallback, quirks::Quirk};

/// The attributes that Avro itself does not interpret, sorted by key.
pub type Props = Vec<(String, Value)>;

pub fn prop<'a>(props: &'a Props, key: &str) -> Option<&'a Value> {
    props.iter().find(|(name, _)| name == key).map(|(_, value)| value)
}

#[derive(Clone)]
pub struct Type {
    pub kind: Kind,
    /// Present for records, enums and fixed types.
    pub name: Option<Rc<Name>>,
    /// A valid logical type that Java knows, or else what Kafka Connect's name for the type means.
    pub logical: Option<Logical>,
    /// Only `connect.name` gives `logical`, so Avro libraries don't see it.
    pub is_connect_only: bool,
    pub props: Props,
    pub span: Span,
}

#[derive(Clone)]
pub enum Kind {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Array(TypeId),
    Map(TypeId),
    Union(Rc<Union>),
    Record(Rc<Record>),
    Enum(Rc<Enum>),
    Fixed(usize),
}

#[derive(Clone)]
pub struct Name {
    pub full: Rc<str>,
    /// Where the short name starts in `full`.
    short_start: usize,
    /// The full name in the text. It differs from `full` once a reader's alias has renamed a writer's type.
    pub declared: Rc<str>,
    pub aliases: Vec<Alias>,
    pub doc: Option<Rc<str>>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Alias {
    pub full: Rc<str>,
    pub spelled: Rc<str>,
    /// It is an enum's or a fixed type's, and gets its namespace from the dots in that type's name.
    pub relies_on_dotted_name: bool,
}

#[derive(Clone, Default)]
pub struct Union {
    pub branches: Vec<TypeId>,
    pub(super) by_short_name: OnceCell<FxHashMap<Box<str>, Vec<usize>>>,
}

#[derive(Clone, Default)]
pub struct Record {
    pub fields: Vec<Field>,
    pub is_error: bool,
    positions: OnceCell<FxHashMap<Rc<str>, usize>>,
}

#[derive(Clone)]
pub struct Field {
    pub name: Rc<str>,
    /// As in [`Name`].
    pub declared: Rc<str>,
    pub aliases: Vec<Rc<str>>,
    pub ty: TypeId,
    pub default: Option<Value>,
    /// In Java. [`Library::fallback`](crate::clients::Library::fallback) has the answer for any library.
    pub fallback: Fallback,
    /// Those of its default.
    pub quirks: Vec<Quirk>,
    pub doc: Option<Rc<str>>,
    /// These include a sort order other than the usual one.
    pub props: Props,
    pub span: Span,
    pub name_span: Span,
}

pub struct Enum {
    pub symbols: Vec<Rc<str>>,
    pub positions: FxHashMap<Rc<str>, usize>,
    pub default: Option<usize>,
}

/// A full name without its namespace.
pub fn short(full: &str) -> &str {
    full.rsplit_once('.').map_or(full, |(_, name)| name)
}

impl Name {
    pub fn new(full: Rc<str>, span: Span) -> Self {
        let short_start = full.len() - short(&full).len();
        Name { declared: full.clone(), full, short_start, aliases: Vec::new(), doc: None, span }
    }

    pub fn renamed(&self, full: Rc<str>) -> Self {
        Name { declared: self.declared.clone(), aliases: self.aliases.clone(), ..Name::new(full, self.span) }
    }

    pub fn namespace(&self) -> Option<&str> {
        self.full.get(..self.short_start.checked_sub(1)?)
    }
}

impl Field {
    /// Whether a reader's alias has given it another name.
    pub fn is_renamed(&self) -> bool {
        !Rc::ptr_eq(&self.name, &self.declared) && self.name != self.declared
    }
}

impl Union {
    pub fn new(branches: Vec<TypeId>) -> Self {
        Union { branches, ..Union::default() }
    }
}

impl Record {
    pub fn new(fields: Vec<Field>, is_error: bool) -> Self {
        Record { fields, is_error, positions: OnceCell::new() }
    }
}

impl Kind {
    pub const PRIMITIVES: [Kind; 8] =
        [Kind::Null, Kind::Boolean, Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Bytes, Kind::String];

    pub fn primitive(word: &str) -> Option<Kind> {
        Some(match word {
            "null" => Kind::Null,
            "boolean" => Kind::Boolean,
            "int" => Kind::Int,
            "long" => Kind::Long,
            "float" => Kind::Float,
            "double" => Kind::Double,
            "bytes" => Kind::Bytes,
            "string" => Kind::String,
            _ => return None,
        })
    }

    pub fn word(&self) -> &'static str {
        match self {
            Kind::Null => "null",
            Kind::Boolean => "boolean",
            Kind::Int => "int",
            Kind::Long => "long",
            Kind::Float => "float",
            Kind::Double => "double",
            Kind::Bytes => "bytes",
            Kind::String => "string",
            Kind::Array(_) => "array",
            Kind::Map(_) => "map",
            Kind::Union(_) => "union",
            Kind::Record(_) => "record",
            Kind::Enum(_) => "enum",
            Kind::Fixed(_) => "fixed",
        }
    }
}

impl Type {
    pub fn plain(kind: Kind, span: Span) -> Self {
        Type { kind, name: None, logical: None, is_connect_only: false, props: Props::new(), span }
    }

    /// Its `logicalType`, if that is valid and the specification has it.
    pub fn standard_logical_name(&self) -> Option<&str> {
        self.logical.filter(|_| !self.is_connect_only).and_then(|_| prop(&self.props, "logicalType")?.as_str())
    }

    pub fn same_kind(&self, other: &Type) -> bool {
        discriminant(&self.kind) == discriminant(&other.kind)
    }

    pub fn promotes_to(&self, reader: &Type) -> bool {
        matches!(
            (&self.kind, &reader.kind),
            (Kind::Int, Kind::Long | Kind::Float | Kind::Double)
                | (Kind::Long, Kind::Float | Kind::Double)
                | (Kind::Float, Kind::Double)
                | (Kind::String, Kind::Bytes)
                | (Kind::Bytes, Kind::String)
        )
    }

    pub fn is_union(&self) -> bool {
        matches!(self.kind, Kind::Union(_))
    }

    pub fn is_record(&self) -> bool {
        matches!(self.kind, Kind::Record(_))
    }

    pub fn is_error(&self) -> bool {
        matches!(&self.kind, Kind::Record(record) if record.is_error)
    }

    /// What tells a union's branches apart: the full name, or else the kind.
    pub fn label(&self) -> &str {
        self.name.as_ref().map_or(self.kind.word(), |name| &name.full)
    }

    pub fn declared_label(&self) -> &str {
        self.name.as_ref().map_or(self.kind.word(), |name| &name.declared)
    }

    pub fn short_name(&self) -> &str {
        self.name.as_ref().map_or(self.kind.word(), |name| &name.full[name.short_start..])
    }

    pub fn aliases(&self) -> &[Alias] {
        self.name.as_ref().map_or(&[], |name| &name.aliases)
    }

    /// Empty unless this is a record.
    pub fn fields(&self) -> &[Field] {
        if let Kind::Record(record) = &self.kind { &record.fields } else { &[] }
    }

    /// The position of a field. Versions mostly keep their order, so `likely` usually saves the lookup.
    pub fn position_of(&self, name: &str, likely: usize) -> Option<usize> {
        let Kind::Record(record) = &self.kind else { return None };
        if record.fields.get(likely).is_some_and(|field| &*field.name == name) {
            return Some(likely);
        }
        let index = || record.fields.iter().enumerate().map(|(at, field)| (field.name.clone(), at)).collect();
        record.positions.get_or_init(index).get(name).copied()
    }

    pub fn branch_ids(&self) -> &[TypeId] {
        if let Kind::Union(union) = &self.kind { &union.branches } else { &[] }
    }

    /// An array's items or a map's values.
    pub fn element(&self) -> Option<TypeId> {
        if let Kind::Array(element) | Kind::Map(element) = self.kind { Some(element) } else { None }
    }

    pub fn children(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        let fields = self.fields().iter().map(|field| field.ty);
        fields.chain(self.branch_ids().iter().copied()).chain(self.element())
    }

    /// Where to point at it: a definition can run for pages, so there it is the name.
    pub fn head(&self) -> Span {
        self.name.as_ref().map_or(self.span, |name| name.span)
    }
}
