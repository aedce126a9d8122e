//! The schema as a tree of fields, for the change list and for picking the fields that a consumer depends on.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use skew_format_kit::pointer;
use skew_model::{Field, Source, Span, limits, text::count};

use super::{Form, Graph, Node, ROOT, Written};
use crate::base::{
    Name,
    graph::{self, Id},
    only,
    route::{self, Step},
    types::Types,
};

/// Keywords that show in a field's kind, members, doc or children, or that say nothing of the data.
const SHOWN_ELSEWHERE: &[&str] =
    &["type", "enum", "const", "description", "required", "properties", "$schema", "$comment", "$id", "id"];

/// Starts the name of a trait that belongs to an array's items, or to a map's keys or values.
pub const OF_ELEMENTS: &str = "each element's ";
/// Starts the name of a trait for a key that validators ignore.
pub const IGNORED: &str = "ignored ";
/// The trait that shows a property leaving or joining one branch while another has it.
pub const DECLARATIONS: &str = "number of declarations";

pub fn outline(schema: &Graph, source: &Source) -> Vec<Field> {
    let (mut fields, mut holders): (Vec<Field>, Vec<Vec<Id>>) = (Vec::new(), Vec::new());
    let mut expanded = FxHashSet::default();
    let mut queue = VecDeque::from([(Field::default(), vec![ROOT], true, 0)]);
    while let Some((field, ids, required, depth)) = queue.pop_front() {
        let own = schema.about(ids.iter().copied());
        let all =
            graph::reach(own.iter().copied(), |id| schema.about(schema.elements(&[id]).into_iter().map(|it| it.1)));
        let objects: Vec<Id> = all.iter().copied().filter(|&id| !schema[id].properties.is_empty()).collect();
        let mut above = std::iter::successors(field.parent, |&index| fields[index].parent);
        let is_new = objects.iter().fold(false, |new, &id| expanded.insert(id) | new);
        let repeats = fields.len() + queue.len() < limits::OUTLINE_FIELDS
            && (objects.is_empty() || !above.any(|index| holders[index] == objects));
        if (is_new || repeats) && depth < limits::JSON_DEPTH {
            let sure = unconditional(schema, &ids);
            let (required, sometimes) = (always_required(schema, &ids), required_by(schema, &all));
            let always_declared = schema.properties(&sure);
            for (name, ids) in schema.properties(&all) {
                let (path, key) = (route::join(&field.path, &name), pointer::child(&field.key, &name));
                let span = ids.first().map_or(field.span, |&id| schema[id].place());
                let mut traits = Vec::new();
                if sometimes.contains(&name) && !required.contains(&name) {
                    traits.push(("required".into(), "in a branch".into()));
                }
                if ids.len() > 1 || !always_declared.contains_key(&name) {
                    traits.push((DECLARATIONS.into(), ids.len().to_string()));
                }
                let child =
                    Field { path, key, parent: Some(fields.len()), is_field: true, span, traits, ..Field::default() };
                queue.push_back((child, ids, required.contains(&name), depth + 1));
            }
        }
        let sets = all.iter().flat_map(|&id| schema[id].values.iter().chain(&schema[id].constant));
        let members: indexmap::IndexSet<String> = sets
            .flat_map(|set| set.values())
            .map(|it| it.as_str().map_or_else(|| it.to_string(), String::from))
            .collect();
        fields.push(Field {
            kind: field_kind(schema, &ids, required),
            doc: own.iter().find_map(|&id| schema[id].description.clone()),
            traits: if schema.inferred {
                Vec::new()
            } else {
                [field.traits, traits(schema, source, &own, &all)].concat()
            },
            members: members.into_iter().collect(),
            span: if field.parent.is_some() { field.span } else { schema[ROOT].span },
            ..field
        });
        holders.push(objects);
    }
    fields
}

fn required_by<'a>(schema: &'a Graph, ids: &[Id]) -> FxHashSet<&'a Name> {
    ids.iter().flat_map(|&id| schema[id].required.iter()).collect()
}

/// The names that every object here has, whichever branch it fits.
pub fn always_required<'a>(schema: &'a Graph, ids: &[Id]) -> FxHashSet<&'a Name> {
    required_within(schema, ids, 2)
}

fn required_within<'a>(schema: &'a Graph, ids: &[Id], nested_unions: usize) -> FxHashSet<&'a Name> {
    let sure = unconditional(schema, ids);
    let mut required = required_by(schema, &sure);
    let unions = sure.iter().flat_map(|&id| ["anyOf", "oneOf"].map(|word| schema[id].list(word))).flatten();
    for branches in unions.filter(|_| nested_unions > 0) {
        let containers = branches.iter().filter(|&&id| schema.types(id).is_container());
        let mut each = containers.map(|&id| required_within(schema, &[id], nested_unions - 1));
        let mut shared = each.next().unwrap_or_default();
        while let Some(next) = (!shared.is_empty()).then(|| each.next()).flatten() {
            shared.retain(|name| next.contains(name));
        }
        required.extend(shared);
    }
    required
}

/// The schemas that every object here fits. A branch counts if it is the only one for objects and arrays.
fn unconditional(schema: &Graph, ids: &[Id]) -> Vec<Id> {
    graph::reach(ids.iter().copied(), |id| {
        let unions = ["anyOf", "oneOf"].into_iter().filter_map(|word| schema[id].list(word));
        let sole =
            unions.filter_map(|branches| only(branches.iter().copied().filter(|&it| schema.types(it).is_container())));
        let elements = schema.elements(&[id]).into_iter().map(|it| it.1);
        schema[id].conjuncts().chain(sole).chain(elements).collect::<Vec<_>>()
    })
}

pub fn field_kind(schema: &Graph, ids: &[Id], required: bool) -> String {
    format!("{}{}", if required { "" } else { "optional " }, kind(schema, ids, 0))
}

fn kind(schema: &Graph, ids: &[Id], depth: usize) -> String {
    let about = schema.about(ids.iter().copied());
    let types = Types::union(ids.iter().map(|&id| schema.types(id)));
    let spoken_of = Types::union(about.iter().flat_map(|&id| schema[id].assertions()).map(|it| it.family));
    if ids.is_empty() || types == Types::ALL {
        return if spoken_of.meets(Types::OBJECT) { "object or anything else" } else { "any" }.into();
    }
    let elements = |of_array: bool| -> Vec<Id> {
        let elements = schema.elements(&about).into_iter().filter(|it| matches!(it.0, Step::Index(_)) == of_array);
        elements.map(|it| it.1).filter(|_| depth < 3).collect()
    };
    let word = |word| match (word, elements(word == "array")) {
        ("array", items) if !items.is_empty() => format!("array of {}", kind(schema, &items, depth + 1)),
        ("object", values) if !values.is_empty() && schema.properties(&about).is_empty() => {
            format!("map of {}", kind(schema, &values, depth + 1))
        }
        _ => word.to_owned(),
    };
    if types == Types::NONE {
        "nothing".into()
    } else {
        types.words().into_iter().map(word).collect::<Vec<_>>().join(" or ")
    }
}

fn traits(schema: &Graph, source: &Source, own: &[Id], all: &[Id]) -> Vec<(String, String)> {
    let own: FxHashSet<Id> = own.iter().copied().collect();
    let mut found: indexmap::IndexMap<String, Vec<String>> = indexmap::IndexMap::new();
    // These keywords show as their own text, which leaves out what they refer to and hides what they ignore.
    let tests = all.iter().flat_map(|&id| ["propertyNames", "contains", "not", "if"].map(|word| schema[id].slot(word)));
    let tested = graph::reach(tests.flatten(), |id| schema[id].children());
    for (id, is_tested) in all.iter().map(|&id| (id, false)).chain(tested.into_iter().map(|id| (id, true))) {
        let (node, start) = (&schema[id], if own.contains(&id) { "" } else { OF_ELEMENTS });
        let counted = node.written.iter().filter(|it| !is_tested || it.keyword.word == "format");
        let counted = counted.map(|it| (it.keyword.word.to_owned(), said(schema, source, node, it)));
        // Like `$schema`, this key only chooses the dialect, whose effects show elsewhere.
        let ignored = node
            .ignored
            .iter()
            .filter(|(key, _)| &**key != "openapi")
            .map(|(key, value)| (format!("{IGNORED}{key}"), compact(source, *value)));
        for (name, text) in counted.chain(ignored).filter_map(|(name, text)| Some((name, text?))) {
            found.entry(format!("{start}{name}")).or_default().push(text);
        }
    }
    found.into_iter().map(|(name, texts)| (name, pooled(texts))).collect()
}

/// What several branches say. Where they disagree each one counts, so that none can change to another's value unseen.
fn pooled(mut texts: Vec<String>) -> String {
    texts.sort();
    if texts.first() == texts.last() {
        texts.truncate(1);
    }
    texts.join(", ")
}

fn said(schema: &Graph, source: &Source, node: &Node, written: &Written) -> Option<String> {
    let word = written.keyword.word;
    let is_literal = node.slot(word).is_some_and(|id| schema[id].literal.is_some());
    match (word, written.keyword.form) {
        (_, Form::Reference) if node.metaschema.is_some() => compact(source, written.value),
        (_, Form::Definitions | Form::Reference) | ("allOf", _) => None,
        _ if SHOWN_ELSEWHERE.contains(&word) => None,
        (_, Form::Schemas) | ("items", _) if !is_literal => node.list(word).map(|listed| count(listed.len(), "schema")),
        ("additionalProperties", _) if !is_literal => Some("a schema".into()),
        // The solver knows that such an object may hold anything.
        ("additionalProperties", _) if node.properties.is_empty() && source.slice(written.value) == "true" => {
            Some("true (free-form)".into())
        }
        ("patternProperties", _) => Some(node.patterns.iter().map(|it| &*it.0.source).collect::<Vec<_>>().join(", ")),
        _ => compact(source, written.value),
    }
}

fn compact(source: &Source, value: Span) -> Option<String> {
    Some(skew_json_text::parse(source.slice(value), 0).ok()?.root.to_value().to_string())
}
