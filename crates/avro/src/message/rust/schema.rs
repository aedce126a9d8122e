//! A reader's schema as apache-avro holds it, built directly so that its parser is neither run nor linked.

use std::{cell::RefCell, collections::BTreeMap, num::NonZero};

use apache_avro::schema::{
    ArraySchema, DecimalSchema, EnumSchema, FixedSchema, InnerDecimalSchema, MapSchema, Name, RecordField,
    RecordSchema, Schema, UnionSchema, UuidSchema,
};
use rustc_hash::FxHashMap;

use crate::schema::{Graph, Kind, Logical, Ty, TypeId, Unit};

/// Its parser stops at about this depth.
const MOST_LEVELS: usize = 64;

pub fn convert(graph: &Graph) -> Option<Schema> {
    Converter::default().ty(graph.root(), 0)
}

/// Its resolution only needs names to tell types apart. Making one runs a regular expression, so they are reused.
fn numbered_name(number: usize) -> Option<Name> {
    thread_local! {
        static NAMES: RefCell<Vec<Name>> = const { RefCell::new(Vec::new()) };
    }
    NAMES.with_borrow_mut(|names| {
        while names.len() <= number {
            names.push(Name::new(format!("n{}", names.len())).ok()?);
        }
        Some(names[number].clone())
    })
}

#[derive(Default)]
struct Converter {
    names: FxHashMap<TypeId, Name>,
}

impl Converter {
    fn ty(&mut self, ty: Ty, depth: usize) -> Option<Schema> {
        let attributes = BTreeMap::new();
        Some(match ty.kind {
            _ if depth > MOST_LEVELS => return None,
            _ if ty.name.is_some() => self.named(ty, depth)?,
            Kind::Array(items) => {
                Schema::Array(ArraySchema { items: self.ty(ty.at(items), depth + 1)?.into(), attributes })
            }
            Kind::Map(values) => {
                Schema::Map(MapSchema { types: self.ty(ty.at(values), depth + 1)?.into(), attributes })
            }
            // It panics on the default of an empty union.
            Kind::Union(_) if ty.branch_ids().is_empty() => return None,
            Kind::Union(_) => {
                let branches = ty.branches().map(|branch| self.ty(branch, depth + 1)).collect::<Option<_>>()?;
                Schema::Union(UnionSchema::new(branches).ok()?)
            }
            _ => primitive(ty)?,
        })
    }

    fn named(&mut self, ty: Ty, depth: usize) -> Option<Schema> {
        if let Some(name) = self.names.get(&ty.id) {
            return Some(Schema::Ref { name: name.clone() });
        }
        let name = numbered_name(self.names.len())?;
        self.names.insert(ty.id, name.clone());
        let (aliases, doc, attributes) = (None, None, BTreeMap::new());
        Some(match &ty.kind {
            Kind::Enum(enumeration) => {
                let symbols: Vec<String> = enumeration.symbols.iter().map(|symbol| symbol.to_string()).collect();
                let default = enumeration.default.map(|position| symbols[position].clone());
                Schema::Enum(EnumSchema { name, aliases, doc, symbols, default, attributes })
            }
            &Kind::Fixed(size) => {
                let fixed = FixedSchema { name, aliases, doc, size, attributes };
                match ty.logical {
                    Some(Logical::Uuid) => Schema::Uuid(UuidSchema::Fixed(fixed)),
                    Some(Logical::Duration) => Schema::Duration(fixed),
                    Some(logical) => decimal(logical, InnerDecimalSchema::Fixed(fixed))?,
                    None => Schema::Fixed(fixed),
                }
            }
            _ => {
                let fields = ty.fields().iter().map(|field| {
                    Some(RecordField {
                        name: field.name.to_string(),
                        doc: None,
                        aliases: field.aliases.iter().map(|alias| alias.to_string()).collect(),
                        default: field.default.clone(),
                        schema: self.ty(ty.at(field.ty), depth + 1)?,
                        custom_attributes: BTreeMap::new(),
                    })
                });
                let fields = fields.collect::<Option<_>>()?;
                Schema::Record(RecordSchema { name, aliases, doc, fields, lookup: BTreeMap::new(), attributes })
            }
        })
    }
}

fn decimal(logical: Logical, inner: InnerDecimalSchema) -> Option<Schema> {
    let Logical::Decimal { precision, scale } = logical else { return None };
    Some(Schema::Decimal(DecimalSchema { precision: NonZero::new(precision as usize)?, scale: scale as usize, inner }))
}

fn primitive(ty: Ty) -> Option<Schema> {
    Some(match (ty.logical, &ty.kind) {
        (Some(logical @ Logical::Decimal { .. }), _) => decimal(logical, InnerDecimalSchema::Bytes)?,
        (Some(Logical::Uuid), _) => Schema::Uuid(UuidSchema::String),
        (Some(Logical::Date), _) => Schema::Date,
        (Some(Logical::Time(Unit::Millis)), _) => Schema::TimeMillis,
        (Some(Logical::Time(_)), _) => Schema::TimeMicros,
        (Some(Logical::Timestamp(Unit::Millis)), _) => Schema::TimestampMillis,
        (Some(Logical::Timestamp(Unit::Micros)), _) => Schema::TimestampMicros,
        (Some(Logical::Timestamp(Unit::Nanos)), _) => Schema::TimestampNanos,
        (Some(Logical::LocalTimestamp(Unit::Millis)), _) => Schema::LocalTimestampMillis,
        (Some(Logical::LocalTimestamp(Unit::Micros)), _) => Schema::LocalTimestampMicros,
        (Some(Logical::LocalTimestamp(Unit::Nanos)), _) => Schema::LocalTimestampNanos,
        (Some(Logical::BigDecimal | Logical::Duration), _) => return None,
        (None, Kind::Boolean) => Schema::Boolean,
        (None, Kind::Int) => Schema::Int,
        (None, Kind::Long) => Schema::Long,
        (None, Kind::Float) => Schema::Float,
        (None, Kind::Double) => Schema::Double,
        (None, Kind::Bytes) => Schema::Bytes,
        (None, Kind::String) => Schema::String,
        (None, _) => Schema::Null,
    })
}
