//! Turns each node's keywords into terms.

use std::rc::Rc;

use super::{Bound, Kind, Members, Term, Union};
use crate::{
    base::{
        Name, Names,
        graph::{Id, Print},
        types::Types,
    },
    schema::{Graph, Node},
};

pub(super) struct Lowering<'a> {
    pub schema: &'a Graph,
    /// The node in hand.
    pub node: Id,
    /// The term that accepts everything.
    pub anything: Id,
    /// How many more nodes `unevaluated…` may look at, so that nested uses do not take quadratic time.
    pub looks: usize,
    terms: Vec<Term>,
}

pub(super) fn lower(schema: &Graph) -> Vec<Term> {
    let count = schema.nodes.len();
    let mut lowering = Lowering { schema, node: 0, anything: count, looks: 10_000 + 10 * count, terms: Vec::new() };
    for id in 0..=count {
        lowering.node = id % count;
        lowering.add("", Kind::All(Vec::new()));
    }
    for (id, node) in schema.nodes.iter().enumerate() {
        lowering.node = id;
        lowering.terms[id].kind = Kind::All(lowering.parts(node));
    }
    lowering.terms
}

impl Lowering<'_> {
    pub fn add(&mut self, keyword: &'static str, kind: Kind) -> Id {
        self.terms.push(Term { kind, node: self.node, keyword, print: 0, may: Types::ALL, must: Types::NONE });
        self.terms.len() - 1
    }

    fn parts(&mut self, node: &Node) -> Vec<Id> {
        if self.schema.meant[self.node] != self.node {
            return vec![self.schema.meant[self.node]];
        }
        let mut kinds = values(node);
        self.objects(node, &mut kinds);
        self.arrays(node, &mut kinds);
        self.choices(node, &mut kinds);
        let mut parts: Vec<Id> = kinds.into_iter().map(|(keyword, kind)| self.add(keyword, kind)).collect();
        parts.extend(self.schema.distinct(node.conjuncts()));
        let unevaluated = self.unevaluated(node, &parts);
        parts.extend(unevaluated);
        parts
    }

    fn objects(&mut self, node: &Node, kinds: &mut Vec<(&'static str, Kind)>) {
        if !node.required.is_empty() {
            kinds.push(("required", Kind::Required(node.required.clone())));
        }
        let others = node.slot("additionalProperties").filter(|&id| self.schema[id].literal != Some(true));
        if !node.properties.is_empty() || !node.patterns.is_empty() || others.is_some() {
            let mut patterns = Vec::new();
            for (pattern, value) in &node.patterns {
                patterns.push((self.add("patternProperties", Kind::Pattern(pattern.clone())), *value));
            }
            let declares_others = others.is_some_and(|id| self.schema[id].literal.is_none());
            let members =
                Members { listed: node.properties.clone(), patterns, others, declares_listed: true, declares_others };
            kinds.push(("additionalProperties", Kind::Members(members)));
        }
        kinds.extend(node.slot("propertyNames").map(|names| ("propertyNames", Kind::Names(names))));
        for (trigger, names) in &node.dependent_names {
            let then = self.add("required", Kind::Required(names.clone()));
            kinds.push((
                node.dependency_word("dependentRequired"),
                Kind::If { test: self.holds(trigger), then, otherwise: self.anything },
            ));
        }
        for (trigger, &then) in &node.dependent_schemas {
            kinds.push((
                node.dependency_word("dependentSchemas"),
                Kind::If { test: self.holds(trigger), then, otherwise: self.anything },
            ));
        }
    }

    /// The term for an object that has this property.
    pub fn holds(&mut self, name: &Name) -> Id {
        let object = self.add("type", Kind::Types(Types::OBJECT));
        let present = self.add("required", Kind::Required(Rc::new(Names::from_iter([name.clone()]))));
        self.add("", Kind::All(vec![object, present]))
    }

    fn arrays(&mut self, node: &Node, kinds: &mut Vec<(&'static str, Kind)>) {
        let (first, word, rest) = node.items();
        if !first.is_empty() || rest.is_some() || node.no_items_seen {
            kinds.push((word, Kind::Items { first: first.to_vec(), rest, none_seen: node.no_items_seen }));
        }
        if node.flag("uniqueItems") {
            kinds.push(("uniqueItems", Kind::Unique));
        }
        let Some(item) = node.slot("contains") else { return };
        let least = node.number("minContains");
        kinds.push((
            least.map_or("contains", |_| "minContains"),
            Kind::Contains { item, least: least.map_or(1, |it| it.to_count()) },
        ));
        if let Some(most) = node.number("maxContains") {
            let test = self.add("type", Kind::Types(Types::ARRAY));
            let too_many = self.add("maxContains", Kind::Contains { item, least: most.to_count() + 1 });
            let then = self.add("maxContains", Kind::Not(too_many));
            kinds.push(("maxContains", Kind::If { test, then, otherwise: self.anything }));
        }
    }

    fn choices(&self, node: &Node, kinds: &mut Vec<(&'static str, Kind)>) {
        if let Some(branches) = node.list("anyOf") {
            kinds.push(("anyOf", Kind::Any(Union::new(self.schema.distinct(branches.iter().copied())))));
        }
        if let Some(branches) = node.list("oneOf") {
            let union = Union::new(branches.iter().map(|&id| self.schema.meant[id]).collect());
            kinds.push(("oneOf", if node.branches_may_overlap { Kind::Any(union) } else { Kind::One(union) }));
        }
        kinds.extend(node.slot("not").map(|inner| ("not", Kind::Not(inner))));
        if let Some(test) = node.slot("if") {
            let [then, otherwise] = ["then", "else"].map(|word| node.slot(word).unwrap_or(self.anything));
            kinds.push(("if", Kind::If { test, then, otherwise }));
        }
        if let Some(word) = node.unresolved {
            // Its address is shared with no node of another schema.
            let salt = std::ptr::from_ref(node).addr() as Print;
            kinds.push((word, Kind::Opaque { family: Types::ALL, over: Vec::new(), salt }));
        }
    }
}

/// The keywords that hold no schema.
fn values(node: &Node) -> Vec<(&'static str, Kind)> {
    let mut kinds = Vec::new();
    if node.literal == Some(false) {
        kinds.push(("false", Kind::Types(Types::NONE)));
    }
    if !node.types.is_empty() {
        kinds.push(("type", Kind::Types(Types::union(node.types.iter().copied()))));
    }
    kinds.extend(node.values.clone().map(|values| ("enum", Kind::Values(values))));
    kinds.extend(node.constant.clone().map(|value| ("const", Kind::Values(value))));
    for &(keyword, limit) in &node.numbers {
        let (upper, exclusive) = (keyword.is_upper_bound(), node.bound_word(keyword).starts_with("exclusive"));
        match keyword.word {
            "minContains" | "maxContains" => {}
            "multipleOf" => kinds.push((keyword.word, Kind::MultipleOf(limit))),
            word => kinds.push((word, Kind::Bound(Bound { family: keyword.family, limit, upper, exclusive }))),
        }
    }
    kinds.extend(node.pattern.clone().map(|pattern| ("pattern", Kind::Pattern(pattern))));
    kinds.extend(node.metaschema.clone().map(|metaschema| ("$ref", Kind::Metaschema(metaschema))));
    kinds.extend(node.format.clone().map(|format| ("format", Kind::Format(format))));
    kinds
}
