//! The registries, as named behaviours of the one check.

use skew_model::Registry;

use crate::schema::quirks::Quirk::{self, *};

pub struct Behaviour {
    /// It rejects a new schema that has one of these.
    pub rejects: &'static [Quirk],
    /// The same, unless its validation is switched off.
    pub rejects_when_strict: &'static [Quirk],
    /// Whether it takes two versions for one only if their JSON is equal, so that `"int"` and `{"type": "int"}` differ.
    pub compares_json: bool,
    /// Whether a type's alias is compared as it is spelled, without the namespace that it inherits.
    pub takes_aliases_literally: bool,
    /// Whether a field that matches several of the writer's makes the check throw.
    pub throws_on_ambiguous_alias: bool,
    /// If not, the check throws on a reader's `error` record, and a writer's matches nothing.
    pub knows_error_records: bool,
    /// Whether a check that throws counts as incompatible. If not, the request fails.
    pub rejects_on_exception: bool,
    pub has_lower_case_codes: bool,
}

/// Java's `SchemaCompatibility`.
static CONFLUENT: Behaviour = Behaviour {
    rejects: &[],
    rejects_when_strict: Quirk::INVALID,
    compares_json: false,
    takes_aliases_literally: false,
    throws_on_ambiguous_alias: true,
    knows_error_records: true,
    rejects_on_exception: true,
    has_lower_case_codes: false,
};

/// Python's port of it.
static KARAPACE: Behaviour = Behaviour {
    rejects: &[
        Comment,
        UseBeforeDefinition,
        NameOutsideNamespace,
        EmptiedNameInNamespace,
        SecondDefinition,
        NameInObject,
        UpperCaseOrder,
        EnumDefaultNotText,
    ],
    rejects_when_strict: &[InvalidName, LeadingDot],
    compares_json: true,
    takes_aliases_literally: true,
    throws_on_ambiguous_alias: false,
    knows_error_records: false,
    rejects_on_exception: false,
    has_lower_case_codes: true,
};

impl Behaviour {
    pub fn of(registry: Registry) -> &'static Behaviour {
        match registry {
            Registry::Confluent => &CONFLUENT,
            Registry::Karapace => &KARAPACE,
        }
    }
}
