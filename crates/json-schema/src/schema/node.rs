//! One schema object, with its keywords read and its references resolved.

use std::rc::Rc;

use serde_json::Value;
use skew_model::Span;

use super::{Draft, Keyword};
use crate::{
    base::{ByName, Name, Names, decimal::Decimal, graph::Id, pattern::Pattern, types::Types, values::ValueSet},
    validator::Metaschema,
};

#[derive(Clone, Default)]
pub struct Node {
    pub span: Span,
    pub draft: Draft,
    /// The property that this is the schema of, with the span of its name and schema together.
    pub property: Option<(Name, Span)>,
    /// For the schemas `true` and `false`.
    pub literal: Option<bool>,
    /// Whether it is written `{}`.
    pub bare: bool,
    /// The keywords that count in its draft, in the order written.
    pub written: Vec<Written>,
    /// The other keys, each with the span of its value.
    pub ignored: Vec<(Name, Span)>,
    pub description: Option<String>,
    pub default: Option<Value>,
    pub examples: Vec<Value>,
    /// In the order written. Empty if there is no `type`.
    pub types: Vec<Types>,
    /// Whether `type` is written as a list, which registries take for an `anyOf`.
    pub lists_types: bool,
    /// OpenAPI 3.0 allows one `type`, and `nullable` beside it.
    pub is_openapi_30: bool,
    pub values: Option<Rc<ValueSet>>,
    pub constant: Option<Rc<ValueSet>>,
    /// Bounds, counts and `multipleOf`.
    pub numbers: Vec<(&'static Keyword, Decimal)>,
    /// `uniqueItems`, and draft 4's `exclusiveMinimum` and `exclusiveMaximum`, if they are `true`.
    pub flags: Vec<&'static str>,
    pub pattern: Option<Rc<Pattern>>,
    pub format: Option<Name>,
    /// The keywords that hold one schema or refer to one.
    pub slots: Vec<(&'static str, Id)>,
    /// The keywords that hold a list of schemas.
    pub lists: Vec<(&'static str, Vec<Id>)>,
    pub properties: Rc<ByName<Id>>,
    pub patterns: Vec<(Rc<Pattern>, Id)>,
    pub required: Rc<Names>,
    pub dependent_names: ByName<Rc<Names>>,
    pub dependent_schemas: ByName<Id>,
    /// A dynamic reference whose target depends on the way there.
    pub unresolved: Option<&'static str>,
    /// What `$ref` refers to, if it is a draft's own metaschema.
    pub metaschema: Option<Rc<Metaschema>>,
    /// For an array inferred from samples in which it was always empty: it sends no items, and takes any.
    pub no_items_seen: bool,
    /// Whether its `oneOf` is applied as an `anyOf`, which it then does not have.
    pub branches_may_overlap: bool,
}

#[derive(Clone)]
pub struct Written {
    pub keyword: &'static Keyword,
    /// From the key to the end of the value.
    pub span: Span,
    pub value: Span,
}

const REFERENCES: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];

impl Node {
    pub fn keyword(&self, word: &str) -> Option<&Written> {
        self.written.iter().find(|it| it.keyword.word == word)
    }

    pub fn has(&self, word: &str) -> bool {
        self.keyword(word).is_some()
    }

    pub fn slot(&self, word: &str) -> Option<Id> {
        self.slots.iter().find(|it| it.0 == word).map(|it| it.1)
    }

    pub fn list(&self, word: &str) -> Option<&[Id]> {
        self.lists.iter().find(|it| it.0 == word).map(|it| it.1.as_slice())
    }

    pub fn number(&self, word: &str) -> Option<Decimal> {
        self.numbers.iter().find(|it| it.0.word == word).map(|it| it.1)
    }

    pub fn flag(&self, word: &str) -> bool {
        self.flags.contains(&word)
    }

    /// A bound as later drafts spell it: draft 4 makes `minimum` exclusive with a flag.
    pub fn bound_word(&self, keyword: &Keyword) -> &'static str {
        match keyword.word {
            "minimum" if self.flag("exclusiveMinimum") => "exclusiveMinimum",
            "maximum" if self.flag("exclusiveMaximum") => "exclusiveMaximum",
            word => word,
        }
    }

    /// `dependencies`, or the keyword that later drafts have in its place.
    pub fn dependency_word(&self, modern: &'static str) -> &'static str {
        if self.has(modern) { modern } else { "dependencies" }
    }

    /// Where to point at the schema as a whole.
    pub fn place(&self) -> Span {
        self.property.as_ref().map_or(self.span, |it| it.1)
    }

    pub fn assertions(&self) -> impl Iterator<Item = &'static Keyword> {
        self.written.iter().map(|it| it.keyword).filter(|keyword| keyword.asserts())
    }

    /// `true`, or an object that asserts nothing.
    pub fn accepts_all(&self) -> bool {
        self.literal.unwrap_or_else(|| self.assertions().next().is_none())
    }

    /// The schemas of the first items, and the keyword and schema for the rest, as a validator takes them.
    pub fn items(&self) -> (&[Id], &'static str, Option<Id>) {
        let (first, rest) = match self.list("items") {
            Some(first) => (first, "additionalItems"),
            None => (self.list("prefixItems").filter(|_| self.draft == Draft::V2020).unwrap_or_default(), "items"),
        };
        (first, rest, self.slot(rest))
    }

    pub fn references(&self) -> impl Iterator<Item = Id> {
        self.slots.iter().filter(|it| REFERENCES.contains(&it.0)).map(|it| it.1)
    }

    /// The schemas that every value must fit as well.
    pub fn conjuncts(&self) -> impl Iterator<Item = Id> {
        self.references().chain(self.list("allOf").unwrap_or_default().iter().copied())
    }

    /// The schemas that some values fit as well.
    pub fn branches(&self) -> impl Iterator<Item = Id> {
        let unions = ["anyOf", "oneOf"].into_iter().filter_map(|word| self.list(word)).flatten().copied();
        let outcomes = ["then", "else"].into_iter().filter_map(|word| self.slot("if").and(self.slot(word)));
        unions.chain(outcomes).chain(self.dependent_schemas.values().copied())
    }

    /// Each branch with the schema that decides whether it applies, and the answer that makes it apply.
    pub fn guarded_branches(&self) -> impl Iterator<Item = (Id, Id, bool)> {
        self.branches().map(|branch| match self.slot("if") {
            Some(test) if self.slot("then") == Some(branch) => (branch, test, true),
            Some(test) if self.slot("else") == Some(branch) => (branch, test, false),
            _ => (branch, branch, true),
        })
    }

    /// The schemas that are applied to the very value that this one is.
    pub fn in_place(&self) -> impl Iterator<Item = Id> {
        self.conjuncts().chain(self.branches()).chain(self.slot("if")).chain(self.slot("not"))
    }

    pub fn children(&self) -> Vec<Id> {
        let listed = self.lists.iter().flat_map(|it| &it.1).chain(self.properties.values());
        let keyed = self.patterns.iter().map(|it| &it.1).chain(self.dependent_schemas.values());
        self.slots.iter().map(|it| &it.1).chain(listed).chain(keyed).copied().collect()
    }
}
