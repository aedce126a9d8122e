//! A dry run of the validator, which remembers nothing and has no limits of its own.

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::{
    base::{graph::Id, pattern::Pattern, values::weight},
    schema::{Graph, Node, ROOT},
    solve::Doubt,
};

/// Schemas applied one inside another: what a 1 MiB stack holds with room to spare. Unoptimised, each takes 18 KB.
pub const DEPTH: usize = if cfg!(debug_assertions) { 32 } else { 140 };

/// For each pattern that the validator cannot compile, the strings of the message that it matches.
pub type Irregular<'a> = FxHashMap<&'a str, Vec<String>>;

/// Applies every schema that the validator might, without judging, and gives up if that is too much.
/// The steps that it took are added to `cost`.
pub fn survey<'a>(schema: &'a Graph, message: &Value, cost: &mut usize) -> Result<Irregular<'a>, Doubt> {
    let steps = 20_000 + 10 * (schema.nodes.len() + weight(message));
    let mut survey = Survey { schema, steps, irregular: Irregular::default() };
    let outcome = survey.apply(ROOT, message, 0);
    *cost += steps - survey.steps;
    outcome.map(|()| survey.irregular)
}

struct Survey<'a> {
    schema: &'a Graph,
    steps: usize,
    irregular: Irregular<'a>,
}

impl<'a> Survey<'a> {
    fn apply(&mut self, id: Id, value: &Value, depth: usize) -> Result<(), Doubt> {
        let schema = self.schema;
        let node = &schema[schema.meant[id]];
        // A shared schema is reached through a reference, which is a level of its own.
        let depth = depth + 1 + usize::from(schema.meant[id] != id);
        self.steps = self.steps.checked_sub(1).filter(|_| depth <= DEPTH).ok_or(Doubt::Effort)?;
        if let Some(word) = node.unresolved {
            return Err(Doubt::Keyword(word));
        }
        if let Some(metaschema) = &node.metaschema {
            metaschema.accepts(value).ok_or(Doubt::Keyword("$ref"))?;
        }
        let unions = schema.distinct(node.list("anyOf").unwrap_or_default().iter().copied());
        let others = node
            .branches()
            .skip(node.list("anyOf").map_or(0, <[Id]>::len))
            .chain(node.slot("if"))
            .chain(node.slot("not"));
        for inner in schema.distinct(node.conjuncts()).into_iter().chain(unions).chain(others) {
            self.apply(inner, value, depth)?;
        }
        match value {
            Value::String(text) => node.pattern.iter().try_for_each(|pattern| self.try_pattern(pattern, text)),
            Value::Array(items) => items.iter().enumerate().try_for_each(|(position, item)| {
                let (first, _, rest) = node.items();
                let own = first.get(position).copied().or(rest).or(node.slot("unevaluatedItems"));
                own.into_iter().chain(node.slot("contains")).try_for_each(|id| self.apply(id, item, depth))
            }),
            Value::Object(object) => {
                object.iter().try_for_each(|(name, member)| self.member(node, name, member, depth))
            }
            _ => Ok(()),
        }
    }

    fn member(&mut self, node: &'a Node, name: &str, value: &Value, depth: usize) -> Result<(), Doubt> {
        self.steps = self.steps.checked_sub(1).ok_or(Doubt::Effort)?;
        node.slot("propertyNames").into_iter().try_for_each(|id| self.apply(id, &name.into(), depth))?;
        let mut applied = Vec::from_iter(node.properties.get(name).copied());
        for (pattern, id) in &node.patterns {
            self.try_pattern(pattern, name)?;
            applied.extend(pattern.matches(name).unwrap_or(true).then_some(*id));
        }
        if applied.is_empty() {
            applied.extend(node.slot("additionalProperties").or(node.slot("unevaluatedProperties")));
        }
        applied.into_iter().try_for_each(|id| self.apply(id, value, depth))
    }

    fn try_pattern(&mut self, pattern: &'a Pattern, text: &str) -> Result<(), Doubt> {
        if pattern.regular.is_none() && pattern.matches(text).ok_or(Doubt::Keyword("pattern"))? {
            self.irregular.entry(&pattern.source).or_default().push(text.into());
        }
        Ok(())
    }
}
