//! The drafts, and the keywords that each knows.

use crate::base::types::Types;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Draft {
    V4,
    V6,
    /// Registries take a schema with no `$schema`, or an unknown one, for this.
    #[default]
    V7,
    V2019,
    V2020,
}

impl Draft {
    pub fn named_by(address: &str) -> Option<Draft> {
        let address = address.strip_prefix("https://").or(address.strip_prefix("http://"))?;
        match address.trim_end_matches('#').strip_prefix("json-schema.org/")?.strip_suffix("/schema")? {
            "draft-04" => Some(Draft::V4),
            "draft-06" => Some(Draft::V6),
            "draft-07" => Some(Draft::V7),
            "draft/2019-09" => Some(Draft::V2019),
            "draft/2020-12" => Some(Draft::V2020),
            _ => None,
        }
    }

    pub fn label(self) -> &'static str {
        ["draft 4", "draft 6", "draft 7", "draft 2019-09", "draft 2020-12"][self as usize]
    }

    pub fn id_keyword(self) -> &'static str {
        if self == Draft::V4 { "id" } else { "$id" }
    }

    /// Whether keywords beside a `$ref` count.
    pub fn is_modern(self) -> bool {
        self >= Draft::V2019
    }
}

/// What a keyword's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Asserts nothing.
    Annotation,
    /// Schemas that count only where they are referred to.
    Definitions,
    Reference,
    Schema,
    Schemas,
    SchemasByName,
    Dependencies,
    Count,
    Number,
    /// A form of its own.
    Other,
}

#[derive(Debug)]
pub struct Keyword {
    pub word: &'static str,
    pub form: Form,
    /// The type that it speaks of, or `NONE` if it speaks of any value.
    pub family: Types,
    since: Draft,
    until: Draft,
}

impl Keyword {
    pub fn named(word: &str) -> Option<&'static Keyword> {
        KEYWORDS.iter().find(|keyword| keyword.word == word)
    }

    pub fn all() -> impl Iterator<Item = &'static Keyword> {
        KEYWORDS.iter()
    }

    pub fn is_in(&self, draft: Draft) -> bool {
        (self.since..=self.until).contains(&draft)
    }

    pub fn asserts(&self) -> bool {
        !matches!(self.form, Form::Annotation | Form::Definitions)
    }

    pub fn is_bound(&self) -> bool {
        matches!(self.form, Form::Count | Form::Number) && self.word != "multipleOf"
    }

    pub fn is_upper_bound(&self) -> bool {
        self.word.starts_with("max") || self.word == "exclusiveMaximum"
    }

    const fn since(self, since: Draft) -> Keyword {
        Keyword { since, ..self }
    }

    const fn until(self, until: Draft) -> Keyword {
        Keyword { until, ..self }
    }
}

const fn of(family: Types, word: &'static str, form: Form) -> Keyword {
    Keyword { word, form, family, since: Draft::V4, until: Draft::V2020 }
}

const fn general(word: &'static str, form: Form) -> Keyword {
    of(Types::NONE, word, form)
}

static KEYWORDS: &[Keyword] = &[
    general("type", Form::Other),
    general("description", Form::Annotation),
    general("title", Form::Annotation),
    general("default", Form::Annotation),
    general("examples", Form::Annotation),
    general("deprecated", Form::Annotation),
    general("readOnly", Form::Annotation),
    general("writeOnly", Form::Annotation),
    general("contentEncoding", Form::Annotation),
    general("contentMediaType", Form::Annotation),
    // OpenAPI 3.0's. Where it counts, it adds `null` to `type`.
    general("nullable", Form::Annotation),
    general("connect.type", Form::Annotation),
    general("$schema", Form::Annotation),
    general("$id", Form::Annotation),
    general("id", Form::Annotation).until(Draft::V4),
    general("$comment", Form::Annotation),
    general("$defs", Form::Definitions),
    general("definitions", Form::Definitions),
    general("$ref", Form::Reference),
    general("$recursiveRef", Form::Reference).since(Draft::V2019).until(Draft::V2019),
    general("$dynamicRef", Form::Reference).since(Draft::V2020),
    general("enum", Form::Other),
    general("const", Form::Other).since(Draft::V6),
    general("allOf", Form::Schemas),
    general("anyOf", Form::Schemas),
    general("oneOf", Form::Schemas),
    general("not", Form::Schema),
    general("if", Form::Schema).since(Draft::V7),
    general("then", Form::Schema).since(Draft::V7),
    general("else", Form::Schema).since(Draft::V7),
    of(Types::STRING, "minLength", Form::Count),
    of(Types::STRING, "maxLength", Form::Count),
    of(Types::STRING, "pattern", Form::Other),
    of(Types::STRING, "format", Form::Other),
    of(Types::NUMBER, "minimum", Form::Number),
    of(Types::NUMBER, "maximum", Form::Number),
    of(Types::NUMBER, "exclusiveMinimum", Form::Number),
    of(Types::NUMBER, "exclusiveMaximum", Form::Number),
    of(Types::NUMBER, "multipleOf", Form::Number),
    of(Types::OBJECT, "properties", Form::SchemasByName),
    of(Types::OBJECT, "required", Form::Other),
    of(Types::OBJECT, "additionalProperties", Form::Schema),
    of(Types::OBJECT, "patternProperties", Form::SchemasByName),
    of(Types::OBJECT, "propertyNames", Form::Schema).since(Draft::V6),
    of(Types::OBJECT, "minProperties", Form::Count),
    of(Types::OBJECT, "maxProperties", Form::Count),
    of(Types::OBJECT, "dependencies", Form::Dependencies).until(Draft::V7),
    of(Types::OBJECT, "dependentRequired", Form::Dependencies).since(Draft::V2019),
    of(Types::OBJECT, "dependentSchemas", Form::Dependencies).since(Draft::V2019),
    of(Types::OBJECT, "unevaluatedProperties", Form::Schema).since(Draft::V2019),
    of(Types::ARRAY, "items", Form::Schema),
    of(Types::ARRAY, "additionalItems", Form::Schema),
    // Validators know it from 2020-12 on, but Confluent compares it in 2019-09 too.
    of(Types::ARRAY, "prefixItems", Form::Schemas).since(Draft::V2019),
    of(Types::ARRAY, "unevaluatedItems", Form::Schema).since(Draft::V2019),
    of(Types::ARRAY, "minItems", Form::Count),
    of(Types::ARRAY, "maxItems", Form::Count),
    of(Types::ARRAY, "uniqueItems", Form::Other),
    of(Types::ARRAY, "contains", Form::Schema).since(Draft::V6),
    of(Types::ARRAY, "minContains", Form::Count).since(Draft::V2019),
    of(Types::ARRAY, "maxContains", Form::Count).since(Draft::V2019),
];
