//! Field defaults. Java checks one when it parses and builds it when it reads, and the two disagree in places.

use rustc_hash::FxHashSet;
use serde_json::Value;
use skew_model::text::{clip, code};

use super::{Field, Kind, Type, TypeId, quirks::Quirk};
use crate::{
    clients::{DefaultUse, JAVA, Library},
    message::{Datum, MOST_DEPTH, MOST_VALUES},
};

/// What a reader can do when the writer has no such field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fallback {
    None,
    Usable,
    /// The library makes another value of it.
    Misread,
    /// The library throws. Java does so while it sets up the reader.
    Unusable,
    /// The default reader of Java 1.12.1 throws on it; the classic one does not.
    EmptyArrayInUnion,
    /// Through the defaults of nested fields, it grows beyond reason.
    TooLarge,
}

pub enum DefaultError {
    Unusable(String),
    TooLarge,
}

/// Works on defaults within one allowance, because record defaults can expand exponentially.
pub struct Defaults<'a> {
    pub(super) types: &'a [Type],
    library: &'static Library,
    allowance: usize,
    /// The fields whose own defaults are being built.
    expanding: Vec<*const Field>,
    /// Records that Java has not finished defining. It throws if a default makes it look inside one.
    pub unfinished: FxHashSet<TypeId>,
    pub met_unfinished: bool,
}

impl<'a> Defaults<'a> {
    pub fn new(types: &'a [Type]) -> Self {
        Defaults::of(&JAVA, types)
    }

    pub fn of(library: &'static Library, types: &'a [Type]) -> Self {
        Defaults {
            types,
            library,
            allowance: MOST_VALUES,
            expanding: Vec::new(),
            unfinished: FxHashSet::default(),
            met_unfinished: false,
        }
    }

    pub(super) fn spend(&mut self, values: usize) -> Result<(), DefaultError> {
        self.allowance = self.allowance.saturating_sub(values);
        if self.allowance == 0 { Err(DefaultError::TooLarge) } else { Ok(()) }
    }

    /// Whether a strict parser takes `value`. A nested field's own default is checked where it is declared.
    pub fn is_valid(&mut self, id: TypeId, value: &Value) -> bool {
        match &self.types[id].kind {
            Kind::Null => value.is_null(),
            Kind::Boolean => value.is_boolean(),
            Kind::Int => value.as_i64().is_some_and(|number| i32::try_from(number).is_ok()),
            Kind::Long => value.is_i64(),
            Kind::Float | Kind::Double => value.is_number(),
            Kind::Bytes | Kind::String | Kind::Enum(_) | Kind::Fixed(_) => value.is_string(),
            &Kind::Array(items) => value.as_array().is_some_and(|all| all.iter().all(|it| self.is_valid(items, it))),
            &Kind::Map(values) => value.as_object().is_some_and(|all| all.values().all(|it| self.is_valid(values, it))),
            Kind::Union(union) => {
                self.spend(union.branches.len()).is_err() && value.is_object()
                    || union.branches.iter().any(|&branch| self.is_valid(branch, value))
            }
            Kind::Record(record) => value.as_object().is_some_and(|given| {
                self.met_unfinished |= self.unfinished.contains(&id);
                self.spend(record.fields.len()).is_err()
                    || record.fields.iter().all(|field| {
                        given.get(&*field.name).map_or(field.default.is_some(), |it| self.is_valid(field.ty, it))
                    })
            }),
        }
    }

    pub fn fallback(&mut self, field: &Field) -> Fallback {
        match field.default.as_ref().map(|_| self.value(field)) {
            None => Fallback::None,
            Some(Ok(Datum::Branch(_, inner))) if *inner == Datum::Array(Vec::new()) => Fallback::EmptyArrayInUnion,
            Some(Ok(_)) => Fallback::Usable,
            Some(Err(DefaultError::Unusable(_))) => Fallback::Unusable,
            Some(Err(DefaultError::TooLarge)) => Fallback::TooLarge,
        }
    }

    /// The value that the library makes of a default.
    pub fn value(&mut self, field: &Field) -> Result<Datum, DefaultError> {
        self.given_or_default(field, None, 0)
    }

    /// A record in which every field has its default.
    pub fn record(&mut self, id: TypeId) -> Result<Datum, DefaultError> {
        self.build(id, &Value::Null, 0)
    }

    fn given_or_default(&mut self, field: &Field, given: Option<&Value>, depth: usize) -> Result<Datum, DefaultError> {
        let unusable = |what: &str| Err(DefaultError::Unusable(format!("{what} {}", code(&field.name))));
        match (given, &field.default) {
            (Some(given), _) => self.build(field.ty, given, depth),
            (None, None) => unusable("it has no value for"),
            _ if self.expanding.contains(&std::ptr::from_ref(field)) => unusable("it contains itself, in"),
            _ if self.ignores_default_of(&self.types[field.ty]) => Ok(Datum::Branch(0, Box::new(Datum::Null))),
            (None, Some(default)) => {
                self.expanding.push(field);
                let built = self.build(field.ty, default, depth);
                self.expanding.pop();
                built
            }
        }
    }

    fn build(&mut self, id: TypeId, value: &Value, depth: usize) -> Result<Datum, DefaultError> {
        if depth > MOST_DEPTH {
            return Err(DefaultError::TooLarge);
        }
        if depth > 1 {
            self.spend(1 + value.as_str().map_or(0, |text| text.len() / 16))?;
        }
        let ty = &self.types[id];
        let built = match &ty.kind {
            Kind::Record(record) => {
                self.spend(record.fields.len())?;
                let build = |field: &Field| self.given_or_default(field, value.get(&*field.name), depth + 1);
                Some(Datum::Record(record.fields.iter().map(build).collect::<Result<_, _>>()?))
            }
            &Kind::Array(items) => {
                let given = value.as_array().into_iter().flatten();
                let given = given.chain(value.as_object().into_iter().flat_map(|object| object.values()));
                Some(Datum::Array(given.map(|it| self.build(items, it, depth + 1)).collect::<Result<_, _>>()?))
            }
            Kind::Map(_) if value.as_array().is_some_and(|items| !items.is_empty()) => None,
            &Kind::Map(values) => {
                let given = value.as_object().into_iter().flatten();
                let entries = given.map(|(key, it)| Ok((key.clone(), self.build(values, it, depth + 1)?)));
                Some(Datum::Map(entries.collect::<Result<_, _>>()?))
            }
            Kind::Union(union) => match union.branches.iter().position(|&it| self.is_branch_for(it, value)) {
                Some(at) => Some(Datum::Branch(at, Box::new(self.build(union.branches[at], value, depth + 1)?))),
                None => None,
            },
            Kind::Bytes | Kind::Fixed(_) if self.encodes_as_utf8(&ty.kind) => {
                value.as_str().map(|it| Datum::Bytes(it.into()))
            }
            Kind::Fixed(_) if self.library.defaults != DefaultUse::Java => scalar(&Kind::Bytes, value),
            &Kind::Fixed(size) => {
                self.spend(size / 16)?;
                value.as_str().map(|text| Datum::Bytes(latin1(text).chain(std::iter::repeat(0)).take(size).collect()))
            }
            Kind::Enum(_) if self.library.misreads_default(Quirk::UnknownSymbol) => scalar(&Kind::String, value),
            kind => scalar(kind, value),
        };
        built.ok_or_else(|| {
            let wanted = if matches!(ty.kind, Kind::Enum(_)) { "a symbol of" } else { "a value of" };
            let label = if ty.is_union() { "any branch".into() } else { code(ty.short_name()) };
            DefaultError::Unusable(format!("{} is not {wanted} {label}", code(clip(&value.to_string(), 40))))
        })
    }

    fn is_branch_for(&mut self, branch: TypeId, value: &Value) -> bool {
        match self.library.defaults {
            DefaultUse::Java => is_tried(&self.types[branch].kind, value),
            DefaultUse::OnDemand { .. } => self.is_valid(branch, value),
        }
    }

    fn ignores_default_of(&self, union: &Type) -> bool {
        self.library.misreads_default(Quirk::DefaultAfterNull)
            && union.branch_ids().first().is_some_and(|&first| matches!(self.types[first].kind, Kind::Null))
    }

    fn encodes_as_utf8(&self, kind: &Kind) -> bool {
        self.library.misreads_default(if matches!(kind, Kind::Bytes) {
            Quirk::NonAsciiBytes
        } else {
            Quirk::NonAsciiFixed
        })
    }
}

/// The numbers that JSON cannot hold, as Java spells them.
pub fn special_number(text: &str) -> Option<f64> {
    matches!(text.strip_prefix(['+', '-']).unwrap_or(text), "NaN" | "Infinity").then(|| text.parse().ok())?
}

/// Java builds a union's default as the first branch that passes this test, which any complex type does.
fn is_tried(kind: &Kind, value: &Value) -> bool {
    match kind {
        Kind::Null => value.is_null(),
        Kind::Boolean => value.is_boolean(),
        Kind::Int | Kind::Long | Kind::Float | Kind::Double => value.is_number(),
        Kind::Bytes | Kind::String | Kind::Fixed(_) => value.is_string(),
        _ => true,
    }
}

fn scalar(kind: &Kind, value: &Value) -> Option<Datum> {
    let real = || value.as_f64().or_else(|| special_number(value.as_str()?));
    match kind {
        Kind::Null => value.is_null().then_some(Datum::Null),
        Kind::Boolean => value.as_bool().map(Datum::Boolean),
        Kind::Int => Some(Datum::Integer(value.as_i64().map_or(value.as_f64()? as i32, |it| it as i32).into())),
        Kind::Long => Some(Datum::Integer(value.as_i64().unwrap_or(value.as_f64()? as i64))),
        Kind::Float => real().map(|number| Datum::Float(number as f32)),
        Kind::Double => real().map(Datum::Double),
        Kind::String => value.as_str().map(|text| Datum::String(text.into())),
        Kind::Bytes => value.as_str().map(|text| Datum::Bytes(latin1(text).collect())),
        Kind::Enum(enumeration) => enumeration.positions.get(value.as_str()?).copied().map(Datum::Symbol),
        _ => None,
    }
}

fn latin1(text: &str) -> impl Iterator<Item = u8> {
    text.chars().map(|character| u8::try_from(character).unwrap_or(b'?'))
}

/// Whether Java's validation takes the default of `field`. Its parser turns text into a number for a bare float.
pub fn has_valid_default(defaults: &mut Defaults, field: &Field) -> bool {
    let is_real = matches!(defaults.types[field.ty].kind, Kind::Float | Kind::Double);
    field.default.as_ref().is_none_or(|value| is_real && value.is_string() || defaults.is_valid(field.ty, value))
}
