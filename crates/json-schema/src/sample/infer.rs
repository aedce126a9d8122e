//! From sample events to a graph: the types that were seen, and as required what every sample has.

use std::rc::Rc;

use skew_json_text::{Kind, Node as Json, SyntaxError};
use skew_model::{
    Problem, Source,
    text::{clip, code, list},
};

use crate::{
    base::{ByName, Name, graph::Id, route, types::Types},
    schema::{Keyword, Node, ROOT, Written},
};

/// Whole events that are kept to serve as witnesses.
const KEPT_EVENTS: usize = 20;
/// A larger object or array is put together again from its parts.
const KEPT_BYTES: usize = 1_000;

/// The events in a text. A lone array of objects is a list of events.
pub fn events(text: &str) -> Result<Vec<Json<'_>>, SyntaxError> {
    let mut values = skew_json_text::parse_sequence(text, 0)?;
    match &mut values[..] {
        [Json { kind: Kind::Array(items), .. }] if is_list_of_events(items) => Ok(std::mem::take(items)),
        _ => Ok(values),
    }
}

pub fn is_list_of_events(items: &[Json]) -> bool {
    !items.is_empty() && items.iter().all(|item| item.as_object().is_some())
}

#[derive(Default)]
pub struct Inference {
    pub nodes: Vec<Node>,
    /// Paths at which the samples show no type.
    only_null: Vec<(String, Id)>,
    always_empty: Vec<(String, Id)>,
}

fn type_of(json: &Json) -> Types {
    match &json.kind {
        Kind::Null => Types::NULL,
        Kind::Bool(_) => Types::BOOLEAN,
        // Whoever writes `25.0` holds a float.
        Kind::Number(text) if text.contains(['.', 'e', 'E']) => Types::NUMBER,
        Kind::Number(_) => Types::INTEGER,
        Kind::String(_) => Types::STRING,
        Kind::Array(_) => Types::ARRAY,
        Kind::Object(_) => Types::OBJECT,
    }
}

impl Inference {
    /// `values` are all that were seen at one place, and there is at least one.
    pub fn add(&mut self, values: &[&Json], path: &str) -> Id {
        let id = self.nodes.len();
        self.nodes.push(Node::default());
        let types = Types::union(values.iter().map(|value| type_of(value)));
        let mut node =
            Node { span: values[0].span, types: vec![types], examples: examples(values, id), ..Node::default() };
        let mut words = vec!["type"];
        if types.meets(Types::OBJECT) {
            self.properties(&mut node, values, path);
            words.push("properties");
        }
        let items: Vec<&Json> = values.iter().filter_map(|value| value.as_array()).flatten().collect();
        if !items.is_empty() {
            node.slots.push(("items", self.add(&items, path)));
        } else if types.meets(Types::ARRAY) {
            node.no_items_seen = true;
            self.always_empty.push((path.into(), id));
        } else if types == Types::NULL {
            self.only_null.push((path.into(), id));
        }
        let written = |keyword| Written { keyword, span: node.span, value: node.span };
        node.written = words.into_iter().filter_map(Keyword::named).map(written).collect();
        self.nodes[id] = node;
        id
    }

    fn properties(&mut self, node: &mut Node, values: &[&Json], path: &str) {
        let objects: Vec<_> = values.iter().filter_map(|value| value.as_object()).collect();
        let mut seen: indexmap::IndexMap<&str, Vec<(usize, &skew_json_text::Member)>> = indexmap::IndexMap::new();
        for (object, member) in
            objects.iter().enumerate().flat_map(|(at, members)| members.iter().map(move |it| (at, it)))
        {
            let uses = seen.entry(&member.key).or_default();
            // Of repeated keys, the last wins.
            uses.pop_if(|last| last.0 == object);
            uses.push((object, member));
        }
        let mut properties = ByName::default();
        for (name, uses) in seen {
            let id = self.add(&uses.iter().map(|it| &it.1.value).collect::<Vec<_>>(), &route::join(path, name));
            let name = Name::from(name);
            self.nodes[id].property = Some((name.clone(), uses[0].1.span));
            if uses.len() == objects.len() {
                Rc::make_mut(&mut node.required).insert(name.clone());
            }
            properties.insert(name, id);
        }
        node.properties = Rc::new(properties);
    }

    pub fn warnings(&self, source: &Source) -> Vec<Problem> {
        let kinds = [
            (&self.only_null, "The samples hold only `null` for", "so any other value counts as a change of type"),
            (&self.always_empty, "The samples hold only an empty array for", "so Skew can't check its items"),
        ];
        let warning = |(places, start, outcome): (&Vec<(String, Id)>, &str, &str)| {
            let paths =
                list(places.iter().map(|it| if it.0.is_empty() { "the event".into() } else { code(clip(&it.0, 80)) }));
            let message = format!("{start} {paths}, {outcome}. Add a sample with a value there.");
            Some(Problem::warning(message).at(source, self.nodes[places.first()?.1].place()))
        };
        kinds.into_iter().filter_map(warning).collect()
    }
}

/// The first events whole, and elsewhere the first value of each type.
fn examples(values: &[&Json], id: Id) -> Vec<serde_json::Value> {
    if id == ROOT {
        return values.iter().take(KEPT_EVENTS).map(|value| value.to_value()).collect();
    }
    let mut seen = Vec::new();
    let is_small = |value: &Json| !type_of(value).is_container() || value.span.range().len() <= KEPT_BYTES;
    let firsts = values.iter().filter(|value| {
        let is_first = is_small(value) && !seen.contains(&type_of(value));
        seen.extend(is_first.then(|| type_of(value)));
        is_first
    });
    firsts.map(|value| value.to_value()).collect()
}
