//! Sets of JSON types.

use std::ops::{BitAnd, BitOr, Not};

use serde_json::Value;

use super::decimal::Decimal;

/// Whole and fractional numbers are kept apart, so that every value has exactly one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Types(u8);

impl Types {
    pub const NONE: Types = Types(0);
    pub const STRING: Types = Types(1);
    pub const INTEGER: Types = Types(2);
    pub const FRACTION: Types = Types(4);
    pub const NUMBER: Types = Types(6);
    pub const BOOLEAN: Types = Types(8);
    pub const OBJECT: Types = Types(16);
    pub const ARRAY: Types = Types(32);
    pub const NULL: Types = Types(64);
    pub const ALL: Types = Types(127);

    const WORDS: [(&str, Types); 7] = [
        ("string", Types::STRING),
        ("number", Types::NUMBER),
        ("integer", Types::INTEGER),
        ("boolean", Types::BOOLEAN),
        ("object", Types::OBJECT),
        ("array", Types::ARRAY),
        ("null", Types::NULL),
    ];

    pub fn named(word: &str) -> Option<Types> {
        Self::WORDS.iter().find(|it| it.0 == word).map(|it| it.1)
    }

    pub fn of(value: &Value) -> Types {
        match value {
            Value::Null => Types::NULL,
            Value::Bool(_) => Types::BOOLEAN,
            Value::Number(number) if Decimal::of(number).is_whole() => Types::INTEGER,
            Value::Number(_) => Types::FRACTION,
            Value::String(_) => Types::STRING,
            Value::Array(_) => Types::ARRAY,
            Value::Object(_) => Types::OBJECT,
        }
    }

    pub fn union(all: impl IntoIterator<Item = Types>) -> Types {
        all.into_iter().fold(Types::NONE, BitOr::bitor)
    }

    pub fn meets(self, other: Types) -> bool {
        self & other != Types::NONE
    }

    pub fn is_container(self) -> bool {
        self.meets(Types::OBJECT | Types::ARRAY)
    }

    pub fn each(self) -> impl Iterator<Item = Types> {
        (0..7).map(|bit| Types(1 << bit)).filter(move |one| self.meets(*one))
    }

    /// As `type` would list them.
    pub fn words(self) -> Vec<&'static str> {
        let listed = |types| match types {
            Types::NUMBER => self.meets(Types::FRACTION),
            Types::INTEGER => self & Types::NUMBER == Types::INTEGER,
            other => self.meets(other),
        };
        Self::WORDS.iter().filter(|it| listed(it.1)).map(|it| it.0).collect()
    }

    /// "a string or null".
    pub fn phrase(self) -> String {
        let with_article = |word: &str| match word {
            "null" => word.to_owned(),
            "integer" | "object" | "array" => format!("an {word}"),
            _ => format!("a {word}"),
        };
        match self {
            Types::NONE => "nothing".into(),
            Types::ALL => "any value".into(),
            Types::FRACTION => "a number with a fraction".into(),
            _ => self.words().into_iter().map(with_article).collect::<Vec<_>>().join(" or "),
        }
    }
}

impl BitOr for Types {
    type Output = Types;

    fn bitor(self, other: Types) -> Types {
        Types(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Types;

    fn bitand(self, other: Types) -> Types {
        Types(self.0 & other.0)
    }
}

impl Not for Types {
    type Output = Types;

    fn not(self) -> Types {
        Types(!self.0 & Types::ALL.0)
    }
}
