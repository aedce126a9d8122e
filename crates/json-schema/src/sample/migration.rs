//! Expand and contract for sample events, and which field takes over from which, going by their values.

use rustc_hash::FxHashMap;
use serde_json::Value;
use skew_model::{ExpandContract, Side};

use super::infer::events;
use crate::{
    analysis::Graphs,
    base::{graph::Id, only, route, types::Types},
    edits::{
        migration::{is_redefined, moves},
        successor,
    },
    schema::{Graph, ROOT},
};

/// How the writer's fields differ from the reader's.
#[derive(Default)]
pub struct Differences {
    /// What the review declares.
    renamed: Vec<(String, String)>,
    /// Each with its node.
    lost: Vec<(String, Id)>,
    gained: Vec<(String, Id)>,
    /// Each path that changes type, with its new path and the path that holds the old value from then on.
    retyped: Vec<(String, String, String)>,
}

/// Beyond so many on either side, values are not compared.
const MOST_COMPARED: usize = 200;

/// A flag or a null is too common to tell two fields' kinship.
fn same_value(old: &Graph, was: Id, new: &Graph, is: Id) -> bool {
    old[was].examples.iter().any(|value| !value.is_null() && !value.is_boolean() && new[is].examples.contains(value))
}

/// A field and the fields inside it.
fn descendants(shape: &Graph, path: String, id: Id, found: &mut Vec<(String, Id)>) {
    shape[id].properties.iter().for_each(|(name, &id)| descendants(shape, route::join(&path, name), id, found));
    found.push((path, id));
}

impl Differences {
    pub fn of(pair: &Graphs, renamed: &[(String, String)]) -> Differences {
        let mut differences = Differences { renamed: renamed.to_vec(), ..Differences::default() };
        differences.compare(pair, "", ROOT, ROOT);
        differences
    }

    fn compare(&mut self, pair: &Graphs, path: &str, was: Id, is: Id) {
        let (old, new) = (pair.writer.schema, pair.reader.schema);
        if let Some((was, is)) = old[was].slot("items").zip(new[is].slot("items")) {
            self.compare(pair, path, was, is);
        }
        for (name, &id) in old[was].properties.iter().filter(|it| !new[is].properties.contains_key(it.0)) {
            descendants(old, route::join(path, name), id, &mut self.lost);
        }
        for (name, &after) in new[is].properties.iter() {
            let own = route::join(path, name);
            match old[was].properties.get(name) {
                None => descendants(new, own, after, &mut self.gained),
                Some(&before) if clash(old, before, new, after) || is_redefined(&self.renamed, &own) => {
                    let new_path = route::join(
                        path,
                        &successor(name, |it| {
                            old[was].properties.contains_key(it) || new[is].properties.contains_key(it)
                        }),
                    );
                    let mut members = Vec::new();
                    descendants(new, new_path.clone(), after, &mut members);
                    let by_value = members.iter().find(|it| same_value(old, before, new, it.1));
                    let heir = by_value.or(only(members.iter().filter(|it| new.types(it.1) == old.types(before))));
                    self.retyped.push((own, new_path.clone(), heir.map_or(new_path, |it| it.0.clone())));
                }
                Some(&before) => self.compare(pair, &own, before, after),
            }
        }
    }

    /// Each lost path with the one gained path that holds the same value, unless the review has spoken of either.
    pub fn guessed_renames(&self, pair: &Graphs) -> Vec<(String, String)> {
        let (old, new) = (pair.writer.schema, pair.reader.schema);
        if self.lost.len().max(self.gained.len()) > MOST_COMPARED {
            return Vec::new();
        }
        let guess = |(from, was): &(String, Id)| {
            let (to, is) = only(self.gained.iter().filter(|it| same_value(old, *was, new, it.1)))?;
            only(self.lost.iter().filter(|it| same_value(old, it.1, new, *is)))?;
            (!pair.declared.contains(from) && !pair.declared.contains(to)).then(|| (from.clone(), to.clone()))
        };
        self.lost.iter().filter_map(guess).collect()
    }
}

/// Whether no value suits both, in the field itself or in its items.
fn clash(old: &Graph, was: Id, new: &Graph, is: Id) -> bool {
    let (before, after) = (old.types(was), new.types(is));
    let items = old[was].slot("items").zip(new[is].slot("items"));
    let shared = before & after;
    (!shared.meets(!Types::NULL) && shared != before && shared != after)
        || items.is_some_and(|(was, is)| clash(old, was, new, is))
}

fn values(side: Side<Graph>) -> Vec<Value> {
    events(side.source.main()).unwrap_or_default().iter().map(skew_json_text::Node::to_value).collect()
}

fn give_new_names(value: &mut Value, path: &str, retyped: &FxHashMap<&str, &str>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| give_new_names(item, path, retyped)),
        Value::Object(members) => {
            for (name, mut member) in std::mem::take(members) {
                let own = route::join(path, &name);
                let new_name = retyped.get(own.as_str()).map(|it| it[own.len() - name.len()..].to_owned());
                give_new_names(&mut member, &own, retyped);
                members.insert(new_name.unwrap_or(name), member);
            }
        }
        _ => {}
    }
}

/// Every one of each list with one of the other.
fn paired<'a>(old: &'a [Value], new: &'a [Value]) -> impl Iterator<Item = Value> {
    old.iter().cycle().zip(new.iter().cycle()).take(old.len().max(new.len())).map(|(old, new)| merged(old, new))
}

/// The fields of both. Where the two differ in type, the value that both sides can read.
fn merged(old: &Value, new: &Value) -> Value {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let kept = old
                .iter()
                .map(|(name, value)| (name, new.get(name).map_or_else(|| value.clone(), |new| merged(value, new))));
            kept.chain(new.iter().filter(|it| !old.contains_key(it.0)).map(|(name, value)| (name, value.clone())))
                .collect()
        }
        (Value::Array(old), Value::Array(new)) => paired(old, new).collect(),
        _ if old.is_null() || (old.is_f64() && !new.is_f64() && new.is_number()) => new.clone(),
        _ => old.clone(),
    }
}

/// Indented as `model` is.
fn text<'a>(events: impl IntoIterator<Item = &'a Value>, model: &str) -> String {
    let indent = model.lines().map(|line| &line[..line.len() - line.trim_start().len()]).find(|it| !it.is_empty());
    let line = |line: &str| {
        let content = line.trim_start();
        format!("{}{content}\n", indent.unwrap_or("  ").repeat((line.len() - content.len()) / 2))
    };
    events.into_iter().map(|event| format!("{event:#}").lines().map(line).collect::<String>()).collect()
}

pub fn expand_contract(pair: &Graphs, renamed: &[(String, String)]) -> Vec<ExpandContract> {
    let differences = Differences::of(pair, renamed);
    let (old, mut new) = (values(pair.writer), values(pair.reader));
    let new_paths = differences.retyped.iter().rev().map(|it| (it.0.as_str(), it.1.as_str())).collect();
    new.iter_mut().for_each(|event| give_new_names(event, "", &new_paths));
    let model = pair.reader.source.main();
    let contract = if differences.retyped.is_empty() { model.into() } else { text(&new, model) };
    let is_open = |guess: &(String, String)| {
        renamed.iter().all(|known| route::below(&guess.0, &known.0).is_none() && known.1 != guess.1)
    };
    let guessed = differences.guessed_renames(pair).into_iter().filter(is_open);
    let moved = moves(&renamed.iter().cloned().chain(guessed).collect::<Vec<_>>(), &differences.retyped);
    let both: Vec<Value> = paired(&old, &new).collect();
    // First events that both sides can read; failing that, a version that reads the events of both.
    let expansions = [text(&both, model), text(both.iter().chain(&old).chain(&new), model)];
    expansions
        .into_iter()
        .map(|expand| ExpandContract { expand, contract: contract.clone(), moved: moved.clone() })
        .collect()
}
