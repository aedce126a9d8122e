//! The client libraries, as named behaviours of the one resolver. `tests/clients` compares each with the real thing.

#[cfg(test)]
mod manual;
mod table;

use skew_model::{Client, Settings};

pub use table::{JAVA, LIBRARIES};

use crate::schema::{Field, Kind, Type, defaults::Fallback, quirks::Quirk};

/// What a library does when it reads a message with both the writer's schema and its own.
pub struct Library {
    pub client: Client,
    /// For the middle of a sentence.
    pub name: &'static str,
    /// The release and the entry point that the row describes.
    pub decoder: &'static str,
    pub names: Names,
    pub aliases: AliasUse,
    pub branch: BranchChoice,
    /// Whether a type that is not a union can read one.
    pub reads_union_as_plain_type: bool,
    /// Whether an `error` and a `record` can read each other.
    pub reads_error_as_record: bool,
    pub items: Items,
    pub text: Text,
    pub reals: Reals,
    pub uses_enum_default: bool,
    pub logical_types: LogicalTypes,
    /// It decodes a `long` through a double. It fails beyond 2^53, and below -2^52 it gets the value wrong.
    pub has_only_doubles: bool,
    /// Whether a mismatch anywhere in the two schemas fails every message, even one that doesn't reach it.
    pub checks_up_front: bool,
    pub defaults: DefaultUse,
    /// It doesn't load a schema that has one of these, whether the reader's or the writer's.
    pub rejects: &'static [Quirk],
}

/// How records, enums and fixed types are matched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Short,
    Full,
    Ignored,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AliasUse {
    /// It renames the writer's whole schema first. See [`crate::wire::aliases`].
    Rewrites,
    /// A written value goes to one field, and a name comes before an alias.
    OneField,
    /// A written value goes to each field that asks for it.
    EveryField,
    Ignores,
}

/// Which branch of the reader's union gets a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BranchChoice {
    /// The same type, and only then a promotion.
    Closest,
    /// The first that the writer's type matches or is promoted to.
    FirstMatch,
    /// The first that the decoded value fits.
    FirstFit,
}

/// The items of an array, or the values of a map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Items {
    Resolved,
    /// A mismatch fails even an empty collection.
    CheckedFirst,
    /// As `CheckedFirst`, and a promotion or a new union is a mismatch too.
    SameKind,
}

/// Bytes read as a string, and the reverse.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Text {
    ReplacesInvalid,
    RejectsInvalid,
    NotConverted,
}

/// What a whole number becomes when it is read as a float or a double.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reals {
    AsDeclared,
    AlwaysDouble,
    StayWhole,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LogicalTypes {
    /// The stored value arrives, and the consumer takes it for what its own schema says.
    Readers,
    /// It converts these by the writer's schema, and ignores the reader's.
    Writers(&'static [&'static str]),
    /// It decodes by the writer's, and fails unless that value is valid for the reader's.
    MustAgree,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DefaultUse {
    /// As [`Defaults`](crate::schema::defaults::Defaults) builds them, before the first message.
    Java,
    /// When a message lacks the field.
    OnDemand { fails_on: &'static [Quirk], misreads: &'static [Quirk] },
}

impl Library {
    /// Another format's library means the default.
    pub fn of(settings: &Settings) -> &'static Library {
        LIBRARIES.into_iter().find(|library| Some(library.client) == settings.client).unwrap_or(&JAVA)
    }

    pub fn promotes(&self, writer: &Type, reader: &Type) -> bool {
        writer.promotes_to(reader)
            && !(self.text == Text::NotConverted && matches!(writer.kind, Kind::String | Kind::Bytes))
    }

    /// The type that a value has once it is promoted to `reader`.
    pub fn promoted(&self, writer: &Kind, reader: &Kind) -> Kind {
        match (self.reals, writer, reader) {
            (Reals::AlwaysDouble, Kind::Int | Kind::Long, Kind::Float) => Kind::Double,
            (Reals::StayWhole, Kind::Int | Kind::Long, Kind::Float | Kind::Double) => Kind::Long,
            _ => reader.clone(),
        }
    }

    pub fn matches_aliases_by_field(&self) -> bool {
        matches!(self.aliases, AliasUse::OneField | AliasUse::EveryField)
    }

    /// Whether it converts a value that was written with this type, whatever the reader's type is.
    pub fn converts(&self, ty: &Type) -> bool {
        let LogicalTypes::Writers(known) = self.logical_types else { return false };
        ty.standard_logical_name().is_some_and(|name| known.contains(&name))
    }

    pub fn fallback(&self, field: &Field) -> Fallback {
        let has = |quirks: &[Quirk]| field.quirks.iter().any(|quirk| quirks.contains(quirk));
        match (self.defaults, field.fallback) {
            (DefaultUse::Java, fallback) | (_, fallback @ (Fallback::None | Fallback::TooLarge)) => fallback,
            (DefaultUse::OnDemand { fails_on, .. }, _) if has(fails_on) || has(self.rejects) => Fallback::Unusable,
            (DefaultUse::OnDemand { misreads, .. }, _) if has(misreads) => Fallback::Misread,
            _ => Fallback::Usable,
        }
    }

    pub fn misreads_default(&self, quirk: Quirk) -> bool {
        matches!(self.defaults, DefaultUse::OnDemand { misreads, .. } if misreads.contains(&quirk))
    }
}
