//! The settings that are spelled as one word.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// An enum that is spelled as one word, read in any letter case. The first variant is the default.
///
/// strum would supply only the `match` in `word`. The other five impls have a released shape, and would stay.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident, $what:literal: $($(#[$note:meta])* $variant:ident = $word:literal),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "&str")]
        pub enum $name { $($(#[$note])* $variant),+ }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),+];

            pub fn word(self) -> &'static str {
                match self { $($name::$variant => $word),+ }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let known = Self::ALL.iter().find(|it| it.word().eq_ignore_ascii_case(text.trim()));
                known.copied().ok_or_else(|| format!("`{text}` is not {}; use {}", $what, [$($word),+].join(" or ")))
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }

        impl From<$name> for &'static str {
            fn from(value: $name) -> Self {
                value.word()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.pad(self.word())
            }
        }
    };
}

keywords!(FormatId, "a format":
    Avro = "avro", Protobuf = "protobuf", JsonSchema = "json-schema", JsonSample = "json-sample");
keywords!(Registry, "a registry": Confluent = "confluent", Karapace = "karapace");
keywords!(
    /// Confluent's compatibility policy, which matters for JSON Schema only.
    Policy, "a policy": Strict = "STRICT", Lenient = "LENIENT");
keywords!(Encoding, "an encoding": Binary = "binary", Json = "json");
keywords!(Cleanup, "a cleanup policy": Delete = "delete", Compact = "compact");
keywords!(ServiceRole, "a role": Consumer = "consumer", Producer = "producer");
keywords!(Decodes, "a way to decode":
    /// Every field, as generated classes do.
    All = "all",
    /// Only its `needs`, as plain JSON code does.
    Needed = "needed");

impl FormatId {
    pub fn label(self) -> &'static str {
        match self {
            FormatId::Avro => "Avro",
            FormatId::Protobuf => "Protobuf",
            FormatId::JsonSchema => "JSON Schema",
            FormatId::JsonSample => "Sample events",
        }
    }
}

/// What sets a registry apart, whatever the format. Each format has a table of its own for the rest.
struct RegistryProfile {
    label: &'static str,
    checks_newest_first: bool,
    has_compatibility_groups: bool,
}

impl Registry {
    fn profile(self) -> RegistryProfile {
        match self {
            Registry::Confluent => {
                RegistryProfile { label: "Confluent", checks_newest_first: true, has_compatibility_groups: true }
            }
            Registry::Karapace => {
                RegistryProfile { label: "Karapace", checks_newest_first: false, has_compatibility_groups: false }
            }
        }
    }

    pub fn label(self) -> &'static str {
        self.profile().label
    }

    /// Whether a transitive mode starts with the newest version. That decides which one a rejection names.
    pub fn checks_newest_first(self) -> bool {
        self.profile().checks_newest_first
    }

    /// Whether it honours [`Review::compatibility_group`](crate::Review::compatibility_group).
    pub fn has_compatibility_groups(self) -> bool {
        self.profile().has_compatibility_groups
    }

    #[deprecated(note = "there may be more than two: filter `Registry::ALL`")]
    pub fn other(self) -> Registry {
        Registry::ALL[(self as usize + 1) % Registry::ALL.len()]
    }
}
