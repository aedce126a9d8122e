//! The inferred shape as a JSON Schema and as an Avro schema.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};
use skew_model::{Conversion, FormatId};

use crate::{
    base::{Name, graph::Id, types::Types},
    schema::{Graph, ROOT},
};

const ORIGIN: &str = "Inferred from sample events.";

pub fn conversions(shape: &Graph) -> Vec<Conversion> {
    let head = [("$schema", "http://json-schema.org/draft-07/schema#"), ("description", ORIGIN)];
    let schema =
        head.into_iter().map(|(word, text)| (word.to_owned(), text.into())).chain(json_schema(shape, ROOT)).collect();
    let mut avro = Avro { shape, names: FxHashSet::default() }.of(ROOT, "Event", false);
    if let Some(record) = avro.as_object_mut().filter(|it| it.contains_key("fields")) {
        record.shift_insert(2, "doc".into(), ORIGIN.into());
    }
    [(FormatId::JsonSchema, schema), (FormatId::Avro, avro)]
        .map(|(format, value): (_, Value)| Conversion { format, text: format!("{value:#}\n") })
        .into()
}

fn one_or_list(mut values: Vec<Value>) -> Value {
    if values.len() == 1 { values.remove(0) } else { values.into() }
}

fn json_schema(shape: &Graph, id: Id) -> Map<String, Value> {
    let node = &shape[id];
    let mut out =
        Map::from_iter([("type".into(), one_or_list(node.types[0].words().into_iter().map(Value::from).collect()))]);
    if node.has("properties") {
        out.insert(
            "properties".into(),
            node.properties.iter().map(|(name, &id)| (&**name, json_schema(shape, id))).collect(),
        );
    }
    if !node.required.is_empty() {
        out.insert("required".into(), node.required.iter().map(|name| &**name).collect());
    }
    out.extend(node.slot("items").map(|items| ("items".into(), json_schema(shape, items).into())));
    out
}

struct Avro<'a> {
    shape: &'a Graph,
    /// The names of the records so far.
    names: FxHashSet<String>,
}

/// `name` as Avro can spell it, and unlike all in `taken`.
fn legal(name: &str, taken: &mut FxHashSet<String>) -> String {
    let mut name: String = name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
    if !name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_') {
        name.insert(0, '_');
    }
    let numbered = (taken.len()..).map(|number| format!("{name}{number}"));
    [name.clone()].into_iter().chain(numbered).find(|it| taken.insert(it.clone())).unwrap_or(name)
}

fn pascal_case(name: &str) -> String {
    let words = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
}

impl Avro<'_> {
    fn of(&mut self, id: Id, name: &str, optional: bool) -> Value {
        let node = &self.shape[id];
        let types = if optional { node.types[0] | Types::NULL } else { node.types[0] };
        let mut words = types.words();
        // A default must be of a union's first type.
        words.sort_by_key(|&word| word != "null");
        let branch = |word| match word {
            "integer" => "long".into(),
            "number" => "double".into(),
            "array" => {
                json!({"type": "array", "items": node.slot("items").map_or("string".into(), |id| self.of(id, &format!("{name}Item"), false))})
            }
            "object" => self.record(id, name),
            other => other.into(),
        };
        one_or_list(words.into_iter().map(branch).collect())
    }

    fn record(&mut self, id: Id, name: &str) -> Value {
        let (node, name) = (&self.shape[id], legal(name, &mut self.names));
        let mut taken = FxHashSet::default();
        let field = |(key, &id): (&Name, &Id)| {
            let (optional, name) = (!node.required.contains(key), legal(key, &mut taken));
            let mut field = json!({"name": name, "type": self.of(id, &pascal_case(key), optional)});
            if optional || self.shape[id].types[0].meets(Types::NULL) {
                field["default"] = Value::Null;
            }
            if name != **key {
                field["doc"] = format!("In JSON: {key}").into();
            }
            field
        };
        let fields: Vec<Value> = node.properties.iter().map(field).collect();
        json!({"type": "record", "name": name, "fields": fields})
    }
}
