//! Things in a schema that Java accepts and some registry or client library doesn't.

use serde_json::Value;
use skew_model::Span;

use super::{
    Field, Kind, Logical, TypeId, Unit,
    defaults::{Defaults, has_valid_default},
};
use crate::message::MOST_DEPTH;

/// The largest `long` that avsc holds in a JavaScript number.
pub const LARGEST_SAFE_LONG: u64 = (1 << 53) - 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quirk {
    Comment,
    UseBeforeDefinition,
    NameOutsideNamespace,
    EmptiedNameInNamespace,
    EmptiedNameWithoutNamespace,
    SecondDefinition,
    NameInObject,
    UpperCaseOrder,
    EnumDefaultNotText,
    ErrorRecord,
    AliasOfSibling,
    LeadingDot,
    NonAsciiFieldName,
    InvalidName,
    InvalidAlias,
    EarlyDefault,
    InvalidDefault,
    DefaultAfterNull,
    DefaultAfterScalar,
    DefaultAfterOther,
    NestedLaterBranch,
    WholeNumberForReal,
    NumberAsText,
    SpecialNumber,
    NonAsciiBytes,
    NonAsciiFixed,
    LogicalDefault,
    UnknownSymbol,
    WrongFixedSize,
    InvalidLogicalDefault,
    HugeLong,
}

/// The first place where a schema has a quirk.
#[derive(Clone, Copy)]
pub struct QuirkAt {
    pub quirk: Quirk,
    pub span: Span,
}

impl Quirk {
    /// What a strict parser rejects. Parsing warns of these, whatever the registry.
    pub const INVALID: &[Quirk] = &[
        Quirk::NonAsciiFieldName,
        Quirk::InvalidName,
        Quirk::InvalidAlias,
        Quirk::EarlyDefault,
        Quirk::InvalidDefault,
    ];

    /// Completes "The schema has …".
    pub fn phrase(self) -> &'static str {
        match self {
            Quirk::Comment => "a comment",
            Quirk::UseBeforeDefinition => "a name that is used before its definition",
            Quirk::NameOutsideNamespace => "a short name for a type outside the namespace",
            Quirk::EmptiedNameInNamespace => "a nested type with an empty namespace, used in the namespace around it",
            Quirk::EmptiedNameWithoutNamespace => "a nested type with an empty namespace, used in a record with none",
            Quirk::SecondDefinition => "a type that is defined twice",
            Quirk::NameInObject => "a type's name wrapped in an object",
            Quirk::UpperCaseOrder => "an `order` in upper case",
            Quirk::EnumDefaultNotText => "an enum whose default is not text",
            Quirk::ErrorRecord => "a record of type `error`",
            Quirk::AliasOfSibling => "an alias that is the name of a later field",
            Quirk::LeadingDot => "a name that starts with a dot",
            Quirk::NonAsciiFieldName => "a field name with letters outside ASCII",
            Quirk::InvalidName => "an invalid name, namespace or symbol",
            Quirk::InvalidAlias => "an invalid alias",
            Quirk::EarlyDefault => "a default for a type that is defined further down",
            Quirk::InvalidDefault => "a default that doesn't fit its type",
            Quirk::DefaultAfterNull => "a default other than null for a union that starts with null",
            Quirk::DefaultAfterScalar => "a default for a later branch of a union that starts with a simple type",
            Quirk::DefaultAfterOther => {
                "a default for a later branch of a union that starts with a float, a double, a collection or a record"
            }
            Quirk::WholeNumberForReal => "a default for a float or double that has no decimal point",
            Quirk::NumberAsText => "a default for a float or double that is in quotes",
            Quirk::SpecialNumber => "a default of `NaN` or `Infinity`",
            Quirk::NonAsciiBytes => "a default for bytes with a value above 127",
            Quirk::NonAsciiFixed => "a default for a fixed type with a value above 127",
            Quirk::LogicalDefault => "a default for a decimal, a date or a time",
            Quirk::NestedLaterBranch => "a default that holds a value for a later branch of a union",
            Quirk::UnknownSymbol => "a default that is not a symbol of its enum",
            Quirk::WrongFixedSize => "a default of the wrong size for its fixed type",
            Quirk::InvalidLogicalDefault => "a default that is not a valid UUID or decimal",
            Quirk::HugeLong => "a default beyond 2^53 for a long",
        }
    }
}

/// Where a value lies in a default.
#[derive(Clone, Copy)]
struct Level {
    depth: usize,
    /// It is some field's default, and not just a part of one.
    is_whole_default: bool,
}

impl Level {
    const OWN: Level = Level { depth: 0, is_whole_default: true };
}

impl Defaults<'_> {
    /// The quirks of a field's default, each once, starting with those that the parser has noted.
    pub fn quirks(&mut self, field: &Field) -> Vec<Quirk> {
        let mut found = field.quirks.clone();
        match &field.default {
            Some(_) if !has_valid_default(self, field) => found.push(Quirk::InvalidDefault),
            Some(default) => self.find_quirks(field.ty, default, Level::OWN, &mut found),
            None => {}
        }
        found
    }

    fn find_quirks(&mut self, id: TypeId, value: &Value, level: Level, found: &mut Vec<Quirk>) {
        if level.depth > MOST_DEPTH || level.depth > 1 && self.spend(1).is_err() {
            return;
        }
        let (types, text) = (self.types, value.as_str().unwrap_or_default());
        let inside = Level { depth: level.depth + 1, is_whole_default: false };
        let mut note = |quirk, applies: bool| {
            if applies && !found.contains(&quirk) {
                found.push(quirk);
            }
        };
        let logical = types[id].logical.filter(|_| !types[id].is_connect_only);
        let is_converted = match logical {
            Some(Logical::Time(unit) | Logical::Timestamp(unit)) => unit != Unit::Nanos,
            _ => matches!(logical, Some(Logical::Decimal { .. } | Logical::Date)),
        };
        note(Quirk::LogicalDefault, is_converted);
        let is_valid_logical = match logical {
            Some(Logical::Uuid) => types[id].name.is_some() || apache_avro::Uuid::try_parse(text).is_ok(),
            Some(Logical::Decimal { .. }) => !text.is_empty(),
            _ => true,
        };
        note(Quirk::InvalidLogicalDefault, !is_valid_logical);
        match &types[id].kind {
            Kind::Long => note(Quirk::HugeLong, value.as_i64().is_some_and(|it| it.unsigned_abs() > LARGEST_SAFE_LONG)),
            Kind::Float | Kind::Double => {
                note(Quirk::WholeNumberForReal, value.is_number() && !value.is_f64());
                note(Quirk::SpecialNumber, value.is_string());
            }
            Kind::Bytes => note(Quirk::NonAsciiBytes, !text.is_ascii()),
            &Kind::Fixed(size) => {
                note(Quirk::NonAsciiFixed, !text.is_ascii());
                note(Quirk::WrongFixedSize, text.chars().count() != size);
            }
            Kind::Enum(enumeration) => note(Quirk::UnknownSymbol, !enumeration.positions.contains_key(text)),
            Kind::Union(union) => {
                let Some(at) = union.branches.iter().position(|&branch| self.is_valid(branch, value)) else { return };
                let quirk = after(&types[union.branches[0]].kind);
                note(
                    if level.is_whole_default || quirk == Quirk::DefaultAfterOther {
                        quirk
                    } else {
                        Quirk::NestedLaterBranch
                    },
                    at > 0,
                );
                self.find_quirks(union.branches[at], value, inside, found);
            }
            &Kind::Array(items) => {
                value.as_array().into_iter().flatten().for_each(|it| self.find_quirks(items, it, inside, found))
            }
            &Kind::Map(values) => {
                let entries = value.as_object().into_iter().flatten();
                entries.for_each(|(_, it)| self.find_quirks(values, it, inside, found));
            }
            Kind::Record(record) if self.spend(record.fields.len()).is_ok() => {
                for field in &record.fields {
                    let given = value.get(&*field.name);
                    if let Some(inner) = given.or(field.default.as_ref()) {
                        self.find_quirks(field.ty, inner, Level { is_whole_default: given.is_none(), ..inside }, found);
                    }
                }
            }
            _ => {}
        }
    }
}

/// Libraries that try a default on a union's first branch fare differently, depending on that branch.
fn after(first: &Kind) -> Quirk {
    match first {
        Kind::Null => Quirk::DefaultAfterNull,
        Kind::Float | Kind::Double | Kind::Array(_) | Kind::Map(_) | Kind::Record(_) => Quirk::DefaultAfterOther,
        _ => Quirk::DefaultAfterScalar,
    }
}
