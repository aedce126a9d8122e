//! Writes a graph out for the validator: one text, one draft, and no chain of references that only pass a value on.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};
use skew_format_kit::pointer;

use super::cost::Irregular;
use crate::{
    base::{
        ByName, Names,
        decimal::Decimal,
        graph::{self, Id},
        pattern::{Pattern, exactly},
        types::Types,
    },
    schema::{Form, Graph, Node, ROOT},
};

/// From so many nodes on, the document is compiled piece by piece.
const LARGE: usize = 300;

const IN_FRAGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/');

struct Writer<'a> {
    schema: &'a Graph,
    enforce_format: bool,
    irregular: &'a Irregular<'a>,
    /// Whether a node is referred to, and so goes under `$defs`.
    shared: Vec<bool>,
    pieces: Vec<String>,
}

/// The document, and the pointers to compile, each after those that it needs. The last is the root's.
pub fn write(schema: &Graph, enforce_format: bool, irregular: &Irregular) -> (Value, Vec<String>) {
    let meant = |node: &Node| node.children().into_iter().map(|id| schema.meant[id]).collect();
    let edges: Vec<Vec<Id>> = schema.nodes.iter().map(meant).collect();
    let mut shared = vec![false; edges.len()];
    for id in schema.nodes.iter().flat_map(Node::references).chain([ROOT]) {
        shared[schema.meant[id]] = true;
    }
    let mut writer = Writer { schema, enforce_format, irregular, shared, pieces: Vec::new() };
    let mut definitions = Map::new();
    for id in graph::components(&edges).into_iter().flatten() {
        if writer.shared[id] {
            definitions.insert(id.to_string(), writer.node(id, &format!("/$defs/{id}")));
            writer.piece(format!("/$defs/{id}"));
        }
    }
    writer.pieces.push(format!("/$defs/{}", schema.meant[ROOT]));
    (Value::Object(Map::from_iter([("$defs".into(), definitions.into())])), writer.pieces)
}

fn number(limit: Decimal) -> Value {
    limit.to_number().map_or_else(|| limit.to_f64().clamp(f64::MIN, f64::MAX).into(), Value::Number)
}

fn names(names: &Names) -> Value {
    names.iter().map(|name| &**name).collect()
}

impl Writer<'_> {
    fn piece(&mut self, pointer: String) {
        if self.schema.nodes.len() >= LARGE {
            self.pieces.push(pointer);
        }
    }

    fn child(&mut self, id: Id, parent: &str, tokens: &[&str]) -> Value {
        let encoded =
            tokens.iter().map(|token| utf8_percent_encode(&pointer::child("", token), IN_FRAGMENT).to_string());
        let pointer = if self.schema.nodes.len() >= LARGE {
            parent.to_owned() + &encoded.collect::<String>()
        } else {
            String::new()
        };
        let id = self.schema.meant[id];
        let written = if self.shared[id] { json!({"$ref": format!("#/$defs/{id}")}) } else { self.node(id, &pointer) };
        self.piece(pointer);
        written
    }

    fn children(&mut self, ids: &[Id], parent: &str, word: &str) -> Value {
        ids.iter().enumerate().map(|(at, &id)| self.child(id, parent, &[word, &at.to_string()])).collect()
    }

    /// An irregular pattern becomes the list of the message's strings that it matches.
    fn pattern(&self, pattern: &Pattern) -> String {
        match pattern.regular {
            Some(_) => pattern.translated.clone(),
            None => exactly(self.irregular.get(&*pattern.source).into_iter().flatten().map(String::as_str)),
        }
    }

    fn node(&mut self, id: Id, at: &str) -> Value {
        let node = &self.schema[id];
        if let Some(literal) = node.literal {
            return literal.into();
        }
        let mut out = self.values(node);
        let (first, _, rest) = node.items();
        let plain = node
            .slots
            .iter()
            .filter(|(word, _)| !word.starts_with('$') && !matches!(*word, "items" | "additionalItems"));
        for (word, id) in plain.copied().chain(rest.map(|id| ("items", id))) {
            out.insert(word.into(), self.child(id, at, &[word]));
        }
        let listed = |word| node.list(word).unwrap_or_default().to_vec();
        let (any, one) = if node.branches_may_overlap { ("oneOf", "anyOf") } else { ("anyOf", "oneOf") };
        let (all, any) = (self.schema.distinct(node.conjuncts()), self.schema.distinct(listed(any)));
        for (word, ids) in [("prefixItems", first.to_vec()), ("allOf", all), ("anyOf", any), ("oneOf", listed(one))] {
            if !ids.is_empty() {
                out.insert(word.into(), self.children(&ids, at, word));
            }
        }
        self.keyed(node, at, &mut out);
        Value::Object(out)
    }

    fn keyed(&mut self, node: &Node, at: &str, out: &mut Map<String, Value>) {
        let named = |by_name: &ByName<Id>| by_name.iter().map(|(name, &id)| (name.to_string(), id)).collect::<Vec<_>>();
        // The empty groups keep apart two patterns that come out alike.
        let patterns = node
            .patterns
            .iter()
            .enumerate()
            .map(|(nth, it)| (format!("{}(?:){{{nth}}}", self.pattern(&it.0)), it.1))
            .collect();
        for (word, entries) in [
            ("properties", named(&node.properties)),
            ("patternProperties", patterns),
            ("dependentSchemas", named(&node.dependent_schemas)),
        ] {
            if !entries.is_empty() {
                let written = entries.into_iter().map(|(key, id)| (self.child(id, at, &[word, &key]), key));
                out.insert(word.into(), written.map(|(value, key)| (key, value)).collect());
            }
        }
    }

    /// The keywords that hold no schema.
    fn values(&self, node: &Node) -> Map<String, Value> {
        let dependents = node.dependent_names.iter().map(|(trigger, needed)| (trigger.to_string(), names(needed)));
        let entries = [
            ("type", (!node.types.is_empty()).then(|| Types::union(node.types.iter().copied()).words().into())),
            ("enum", node.values.as_ref().map(|set| set.values().into())),
            ("const", node.constant.as_ref().map(|set| set.values()[0].clone())),
            ("pattern", node.pattern.as_ref().map(|pattern| self.pattern(pattern).into())),
            ("format", node.format.as_deref().filter(|_| self.enforce_format).map(Value::from)),
            ("$ref", node.metaschema.as_ref().map(|metaschema| metaschema.address.as_str().into())),
            ("uniqueItems", node.flag("uniqueItems").then_some(true.into())),
            ("required", (!node.required.is_empty()).then(|| names(&node.required))),
            ("dependentRequired", (!node.dependent_names.is_empty()).then(|| dependents.collect())),
        ];
        let mut out: Map<_, _> =
            entries.into_iter().filter_map(|(word, value)| Some((word.to_owned(), value?))).collect();
        for &(keyword, limit) in &node.numbers {
            out.insert(
                node.bound_word(keyword).into(),
                if keyword.form == Form::Count { limit.to_count().into() } else { number(limit) },
            );
        }
        out
    }
}
