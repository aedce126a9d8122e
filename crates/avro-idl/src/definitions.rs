//! The named types of some trees, and each of them as plain JSON in one spelling.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};
use skew_json_text::{Kind, Node};
use skew_model::limits;

use crate::{
    tree::{items_of, text_of},
    types::PRIMITIVES,
};

pub struct Definition<'n> {
    /// With its namespace.
    pub name: String,
    pub node: &'n Node<'n>,
}

impl Definition<'_> {
    pub fn kind(&self) -> &str {
        text_of(self.node, "type").unwrap_or_default()
    }

    pub fn namespace(&self) -> &str {
        split(&self.name).0
    }
}

/// A full name's namespace and short name.
pub fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or(("", name))
}

pub fn qualify(name: &str, namespace: &str) -> String {
    if name.contains('.') || namespace.is_empty() {
        name.trim_start_matches('.').into()
    } else {
        format!("{namespace}.{name}")
    }
}

fn defined_name(node: &Node, enclosing: &str) -> Option<String> {
    let is_named = matches!(text_of(node, "type")?, "record" | "error" | "enum" | "fixed");
    Some(qualify(text_of(node, "name").filter(|_| is_named)?, text_of(node, "namespace").unwrap_or(enclosing)))
}

/// The types that stand directly in a type or a field.
fn parts<'n>(node: &'n Node<'n>) -> impl Iterator<Item = &'n Node<'n>> {
    let held = ["type", "items", "values"].into_iter().filter_map(|key| node.get(key));
    node.as_array()
        .into_iter()
        .flatten()
        .chain(held)
        .chain(items_of(node, "fields").iter().filter_map(|it| it.get("type")))
}

#[derive(Default)]
pub struct Definitions<'n> {
    /// In the order written. Of two with one name, the first.
    pub all: Vec<Definition<'n>>,
    positions: BTreeMap<String, usize>,
}

impl<'n> Definitions<'n> {
    pub fn of(trees: impl IntoIterator<Item = &'n Node<'n>>) -> Self {
        let mut definitions = Definitions::default();
        trees.into_iter().for_each(|tree| definitions.collect(tree, ""));
        definitions
    }

    /// Those inside one type, which stands in `namespace`.
    pub fn within(ty: &'n Node<'n>, namespace: &str) -> Self {
        let mut definitions = Definitions::default();
        definitions.collect(ty, namespace);
        definitions
    }

    fn collect(&mut self, node: &'n Node<'n>, namespace: &str) {
        let name = defined_name(node, namespace);
        if let Some(name) = name.as_ref().filter(|name| !self.positions.contains_key(*name)) {
            self.positions.insert(name.clone(), self.all.len());
            self.all.push(Definition { name: name.clone(), node });
        }
        parts(node).for_each(|part| self.collect(part, name.as_deref().map_or(namespace, |name| split(name).0)));
    }

    pub fn get(&self, name: &str) -> Option<&Definition<'n>> {
        self.positions.get(name).map(|&position| &self.all[position])
    }

    /// Where in `all` the type is that `node` names or defines.
    fn position(&self, node: &Node, namespace: &str) -> Option<usize> {
        let Some(name) = node.as_str() else { return self.positions.get(&defined_name(node, namespace)?).copied() };
        let found = self.positions.get(&qualify(name, namespace)).or_else(|| self.positions.get(name));
        found.filter(|_| !PRIMITIVES.contains(&name)).copied()
    }

    /// The positions of the named types that a definition holds directly.
    pub fn used_by(&self, definition: &Definition) -> Vec<usize> {
        let (mut used, mut pending): (_, Vec<_>) = (Vec::new(), parts(definition.node).collect());
        while let Some(node) = pending.pop() {
            match self.position(node, definition.namespace()) {
                Some(position) => used.push(position),
                None => pending.extend(parts(node)),
            }
        }
        used
    }

    /// For each of `all`, whether one of these types or fields holds it, directly or not.
    pub fn reached<'t>(&self, starts: impl IntoIterator<Item = &'t Node<'t>>, namespace: &str) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.all.len()], Vec::new());
        let mut nodes = Vec::from_iter(starts);
        while let Some(node) = nodes.pop() {
            match self.position(node, namespace) {
                Some(position) => pending.push(position),
                None => nodes.extend(parts(node)),
            }
        }
        while let Some(position) = pending.pop() {
            if !std::mem::replace(&mut reached[position], true) {
                pending.extend(self.used_by(&self.all[position]));
            }
        }
        reached
    }

    /// A type, with every named type in it given by its full name alone.
    pub fn mention(&self, node: &Node, namespace: &str) -> Value {
        match (self.position(node, namespace), &node.kind) {
            (Some(position), _) => self.all[position].name.as_str().into(),
            (None, Kind::Array(branches)) => branches.iter().map(|branch| self.mention(branch, namespace)).collect(),
            (None, Kind::Object(members)) if members.len() == 1 => self.mention(&members[0].value, namespace),
            (None, Kind::Object(_)) => self.members(node, namespace, &["items", "values"]).into(),
            (None, _) => node.to_value(),
        }
    }

    /// A definition, with its name in two parts and its fields' types as in [`Definitions::mention`].
    pub fn plain(&self, definition: &Definition) -> Value {
        let (namespace, name) = split(&definition.name);
        let mut plain = self.members(definition.node, namespace, &[]);
        plain.extend([("name".into(), name.into()), ("namespace".into(), namespace.into())]);
        if let Some(fields) = plain.get_mut("fields") {
            *fields = items_of(definition.node, "fields")
                .iter()
                .map(|it| Value::from(self.members(it, namespace, &["type"])))
                .collect();
        }
        plain.into()
    }

    fn members(&self, node: &Node, namespace: &str, type_keys: &[&str]) -> Map<String, Value> {
        let value = |key: &str, node| {
            if type_keys.contains(&key) { self.mention(node, namespace) } else { Node::to_value(node) }
        };
        node.as_object().into_iter().flatten().map(|it| (it.key.to_string(), value(&it.key, &it.value))).collect()
    }

    /// `root` as one schema that needs no other file.
    pub fn whole(&self, root: &Node) -> Option<Value> {
        self.inline(self.mention(root, ""), &mut BTreeSet::new(), 0)
    }

    /// Defines each type that is not yet `seen` where it is first used, as Avro's tools write a schema. `None` if
    /// that would nest too deeply.
    pub fn inline(&self, mut ty: Value, seen: &mut BTreeSet<String>, depth: usize) -> Option<Value> {
        if let Some(definition) = ty.as_str().and_then(|name| self.get(name)).filter(|it| seen.insert(it.name.clone()))
        {
            ty = self.plain(definition);
        }
        let (step, inner): (_, Vec<&mut Value>) = match &mut ty {
            _ if depth > limits::JSON_DEPTH => return None,
            Value::Array(branches) => (1, branches.iter_mut().collect()),
            Value::Object(members) => {
                match members.iter_mut().find(|it| matches!(it.0.as_str(), "fields" | "items" | "values")) {
                    Some((key, Value::Array(fields))) if key == "fields" => {
                        (3, fields.iter_mut().filter_map(|it| it.get_mut("type")).collect())
                    }
                    held => (1, held.map(|it| it.1).into_iter().collect()),
                }
            }
            _ => (0, Vec::new()),
        };
        for part in inner {
            *part = self.inline(part.take(), seen, depth + step)?;
        }
        Some(ty)
    }
}
