//! The features that bear on messages. proto2 and proto3 are fixed sets of them, and an edition lets a file choose.

use prost_types::UninterpretedOption;
use skew_model::text::{code, list};

use crate::schema::Syntax;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Presence {
    #[default]
    Explicit,
    Implicit,
    Required,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Features {
    pub presence: Presence,
    pub closed_enums: bool,
    pub packed: bool,
    pub checks_utf8: bool,
    /// Whether a message is sent as a group.
    pub delimited: bool,
    /// Whether two fields may not share a JSON name.
    pub unique_json_names: bool,
}

/// What an option is set on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    File,
    Message,
    Field,
    Enum,
}

struct Feature {
    name: &'static str,
    /// Besides the file.
    targets: &'static [Target],
    values: &'static [&'static str],
    set: fn(&mut Features, &str),
}

const FEATURES: &[Feature] = &[
    Feature {
        name: "field_presence",
        targets: &[Target::Field],
        values: &["EXPLICIT", "IMPLICIT", "LEGACY_REQUIRED"],
        set: |it, value| {
            it.presence = match value {
                "IMPLICIT" => Presence::Implicit,
                "LEGACY_REQUIRED" => Presence::Required,
                _ => Presence::Explicit,
            }
        },
    },
    Feature {
        name: "enum_type",
        targets: &[Target::Enum],
        values: &["OPEN", "CLOSED"],
        set: |it, value| it.closed_enums = value == "CLOSED",
    },
    Feature {
        name: "repeated_field_encoding",
        targets: &[Target::Field],
        values: &["PACKED", "EXPANDED"],
        set: |it, value| it.packed = value == "PACKED",
    },
    Feature {
        name: "utf8_validation",
        targets: &[Target::Field],
        values: &["VERIFY", "NONE"],
        set: |it, value| it.checks_utf8 = value == "VERIFY",
    },
    Feature {
        name: "message_encoding",
        targets: &[Target::Field],
        values: &["LENGTH_PREFIXED", "DELIMITED"],
        set: |it, value| it.delimited = value == "DELIMITED",
    },
    Feature {
        name: "json_format",
        targets: &[Target::Message, Target::Enum],
        values: &["ALLOW", "LEGACY_BEST_EFFORT"],
        set: |it, value| it.unique_json_names = value == "ALLOW",
    },
];

/// Features that only steer the compiler.
const FOR_THE_COMPILER: [&str; 2] = ["enforce_naming_style", "default_symbol_visibility"];

/// Whether the parser works this option into the fields and enums that the rules compare.
pub(crate) fn is_feature(option: &str) -> bool {
    option.strip_prefix("features.").is_some_and(|name| FEATURES.iter().any(|it| it.name == name))
}

impl Features {
    pub fn of(syntax: Syntax) -> Self {
        let modern = Features { packed: true, checks_utf8: true, unique_json_names: true, ..Features::default() };
        match syntax {
            Syntax::Proto2 => Features { closed_enums: true, ..Features::default() },
            Syntax::Proto3 => Features { presence: Presence::Implicit, ..modern },
            Syntax::Edition(_) => modern,
        }
    }

    /// These features, with those that `options` set. The error says what `protoc` would reject.
    pub fn with(mut self, options: &[UninterpretedOption], target: Target, syntax: Syntax) -> Result<Self, String> {
        for (name, value) in options.iter().flat_map(settings) {
            if !matches!(syntax, Syntax::Edition(_)) {
                return Err(format!("Features such as {} need an edition, but this file is {syntax}.", code(name)));
            }
            let Some(feature) = FEATURES.iter().find(|it| it.name == name) else {
                if FOR_THE_COMPILER.contains(&name) {
                    continue;
                }
                return Err(format!("There is no feature {}. Check its spelling.", code(name)));
            };
            if !feature.values.contains(&value) {
                let values = list(feature.values.iter().map(code));
                return Err(format!("The feature {} has no value {}. It has {values}.", code(name), code(value)));
            }
            if target != Target::File && !feature.targets.contains(&target) {
                return Err(format!("The feature {} can't be set here. Set it for the whole file.", code(name)));
            }
            (feature.set)(&mut self, value);
        }
        match (target, self.presence) {
            (Target::File, Presence::Required) => Err("`LEGACY_REQUIRED` can only be set on a field.".into()),
            _ => Ok(self),
        }
    }
}

/// Whether `options` set this feature.
pub(super) fn sets(options: &[UninterpretedOption], feature: &str) -> bool {
    options.iter().flat_map(settings).any(|(name, _)| name == feature)
}

/// The names and values in `features.name = VALUE` or `features = { name: VALUE }`. A language's own are left out.
fn settings(option: &UninterpretedOption) -> Vec<(&str, &str)> {
    match &option.name[..] {
        [first, ..] if first.is_extension || first.name_part != "features" => Vec::new(),
        [_, name] if !name.is_extension => vec![(&name.name_part, option.identifier_value())],
        [_] => {
            let is_separator = |it: char| !it.is_alphanumeric() && it != '_';
            let words: Vec<_> = option.aggregate_value().split(is_separator).filter(|it| !it.is_empty()).collect();
            words
                .windows(2)
                .filter(|it| FEATURES.iter().any(|known| known.name == it[0]))
                .map(|it| (it[0], it[1]))
                .collect()
        }
        _ => Vec::new(),
    }
}
