//! Collects edits to one version's texts, by node and keyword.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use skew_json_text::{
    Node as Json,
    edit::{self, Edit, quote},
};
use skew_model::{RemedyEdit, Role, Side, Span};

use crate::{
    base::graph::{self, Id},
    schema::{Graph, Node, ROOT},
};

/// What is to happen to the entries of one JSON object or array.
#[derive(Default)]
struct Changes {
    removed: FxHashSet<String>,
    /// Members by key, or items with no key.
    added: Vec<(Option<String>, String)>,
}

pub struct Patch<'a> {
    pub side: Side<'a, Graph>,
    replaced: Vec<(Span, String)>,
    /// By node, and by the keyword whose value is changed, if it is not the node's own object.
    changes: BTreeMap<(Id, Option<&'static str>), Changes>,
}

impl<'a> Patch<'a> {
    pub fn new(side: Side<'a, Graph>) -> Self {
        Patch { side, replaced: Vec::new(), changes: BTreeMap::new() }
    }

    pub fn replace(&mut self, span: Span, json: impl Into<String>) {
        self.replaced.push((span, json.into()));
    }

    fn at(&mut self, id: Id, word: Option<&'static str>) -> &mut Changes {
        self.changes.entry((id, word)).or_default()
    }

    pub fn set(&mut self, id: Id, word: &str, json: impl Into<String>) {
        match self.side.schema[id].keyword(word) {
            Some(written) => self.replace(written.value, json),
            None => self.at(id, None).added.push((Some(word.into()), json.into())),
        }
    }

    pub fn unset(&mut self, id: Id, word: &str) {
        self.at(id, None).removed.insert(word.into());
    }

    /// `None` if that would forbid a property which another schema for the same object lists.
    pub fn close(&mut self, id: Id) -> Option<()> {
        let schema = self.side.schema;
        let listed = schema.properties(&schema.applied_with(id));
        let has_all = listed
            .values()
            .all(|declared| declared.is_empty() || schema[id].properties.values().any(|own| declared.contains(own)));
        has_all.then(|| self.set(id, "additionalProperties", "false"))
    }

    /// Adds to a keyword's list, which is made if it is not there.
    pub fn push(&mut self, id: Id, word: &'static str, json: impl Into<String>) {
        self.at(id, Some(word)).added.push((None, json.into()));
    }

    /// Takes a value, given as compact JSON, out of a keyword's list.
    pub fn pull(&mut self, id: Id, word: &'static str, json: String) {
        self.at(id, Some(word)).removed.insert(json);
    }

    pub fn add_property(&mut self, id: Id, name: &str, json: impl Into<String>) {
        self.at(id, Some("properties")).added.push((Some(name.into()), json.into()));
    }

    pub fn remove_property(&mut self, id: Id, name: &str) {
        self.at(id, Some("properties")).removed.insert(name.into());
        self.set_required(id, name, false);
    }

    pub fn rename_property(&mut self, id: Id, name: &str, new_name: &str) {
        let Some(&property) = self.side.schema[id].properties.get(name) else { return };
        let node = &self.side.schema[property];
        let key = self.side.source.slice(Span { end: node.span.start, ..node.place() });
        let length = skew_json_text::parse_sequence(key.rsplit_once(':').map_or(key, |it| it.0), 0)
            .ok()
            .map(|it| it[0].span.end);
        let end = node.place().start + length.unwrap_or_default();
        self.replace(Span { end, ..node.place() }, quote(new_name));
    }

    pub fn set_required(&mut self, id: Id, name: &str, required: bool) {
        match (self.side.schema[id].required.contains(name), required) {
            (true, false) => self.pull(id, "required", quote(name)),
            (false, true) => self.push(id, "required", quote(name)),
            _ => {}
        }
    }

    /// The new texts, by file.
    pub fn texts(mut self) -> Vec<(u32, String)> {
        let (schema, source) = (self.side.schema, self.side.source);
        let mut edits: BTreeMap<u32, Vec<Edit>> = BTreeMap::new();
        let mut documents = BTreeMap::new();
        // Keywords come before their node, since a keyword may have to be added to it or removed from it.
        while let Some(((id, word), changes)) = self.changes.pop_last() {
            let Span { file, .. } = schema[id].span;
            let document = documents.entry(file).or_insert_with(|| skew_json_text::parse(source.text(file), file).ok());
            let Some(object) =
                document.as_ref().and_then(|it| it.root.find(schema[id].span)).filter(|it| it.as_object().is_some())
            else {
                continue;
            };
            match (word, word.map_or(Some(object), |word| object.get(word))) {
                // Draft 4 has no empty `required`.
                (Some("required"), Some(list))
                    if changes.added.is_empty()
                        && list.as_array().is_some_and(|it| it.len() == changes.removed.len()) =>
                {
                    self.unset(id, "required")
                }
                (_, Some(container)) => {
                    edits.entry(file).or_default().extend(changes.edits(source.text(file), container))
                }
                (word, None) if !changes.added.is_empty() => self.set(id, word.unwrap_or_default(), changes.spelled()),
                _ => {}
            }
        }
        for (span, json) in self.replaced {
            edits
                .entry(span.file)
                .or_default()
                .push(edit::replace(span, indented(&json, source.text(span.file), span)));
        }
        edits.retain(|_, edits| !edits.is_empty());
        edits.into_iter().map(|(file, edits)| (file, edit::apply(source.text(file), edits))).collect()
    }

    /// `None` if another file would have to change.
    pub fn main_text(self) -> Option<String> {
        let unchanged = self.side.source.main();
        match &mut self.texts()[..] {
            [] => Some(unchanged.into()),
            [(0, text)] => Some(std::mem::take(text)),
            _ => None,
        }
    }

    pub fn remedy_edits(self, role: Role) -> impl Iterator<Item = RemedyEdit> {
        self.texts().into_iter().map(move |(file, text)| RemedyEdit { role, file, text })
    }
}

impl Changes {
    /// The added entries as a container of their own.
    fn spelled(&self) -> String {
        let entries: Vec<String> = self
            .added
            .iter()
            .map(|(key, json)| key.as_ref().map_or(json.clone(), |key| format!("{}: {json}", quote(key))))
            .collect();
        if self.added[0].0.is_some() {
            format!("{{{}}}", entries.join(", "))
        } else {
            format!("[{}]", entries.join(", "))
        }
    }

    fn edits(&self, text: &str, container: &Json) -> Vec<Edit> {
        let members = container.as_object().into_iter().flatten().map(|it| (it.key.to_string(), it.span));
        let entries: Vec<_> = members
            .chain(container.as_array().into_iter().flatten().map(|it| (it.to_value().to_string(), it.span)))
            .collect();
        let mut removed: Vec<usize> =
            (0..entries.len()).filter(|&index| self.removed.contains(&entries[index].0)).collect();
        let spell = |(key, json): &(Option<String>, String)| {
            let json = indented(json, text, entries.last().map_or(container.span, |last| last.1));
            key.as_ref().map_or(json.clone(), |key| edit::member(text, container, key, &json))
        };
        let added: Vec<String> = self.added.iter().map(spell).collect::<indexmap::IndexSet<_>>().into_iter().collect();
        // New entries take the place of a removed one, so that the commas come out right.
        let addition = match removed.pop_if(|_| !added.is_empty()) {
            Some(index) => Some(edit::replace(entries[index].1, added.join(", "))),
            None => (!added.is_empty()).then(|| edit::append(text, container, &added)),
        };
        edit::remove(text, container, &removed).into_iter().chain(addition).collect()
    }
}

/// `json`, moved sideways to start on the line of `text` that `place` does.
fn indented(json: &str, text: &str, place: Span) -> String {
    fn margin(text: &str) -> &str {
        let line = text.rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }
    if !json.contains('\n') {
        return json.into();
    }
    json.replace(&format!("\n{}", margin(json)), &format!("\n{}", margin(&text[..place.start as usize])))
}

/// A node's text with its references written out, so that it means the same in another version.
pub fn portable(side: Side<Graph>, id: Id) -> String {
    written_out(side, id, &[], &mut 32)
}

/// A reference back to one of the nodes `above` stays a reference.
fn written_out(side: Side<Graph>, id: Id, above: &[Id], references_left: &mut usize) -> String {
    let (schema, whole) = (side.schema, side.schema[id].span);
    let inside = |id: Id| {
        schema[id].children().into_iter().filter(move |&child| schema[id].references().all(|target| target != child))
    };
    let (mut edits, above) = (Vec::new(), [above, &[id, ROOT]].concat());
    let is_plain = |node: &Node, target: &Id| node.assertions().count() == 1 && !above.contains(target);
    for node in graph::reach([id], inside).into_iter().map(|id| &schema[id]) {
        if let Some(target) = node.slot("$ref").filter(|target| *references_left > 0 && is_plain(node, target)) {
            *references_left -= 1;
            let range = (node.span.start - whole.start) as usize..(node.span.end - whole.start) as usize;
            let json = written_out(side, target, &above, references_left);
            edits.push(Edit { range, text: indented(&json, side.source.text(whole.file), node.span) });
        }
    }
    edit::apply(side.source.slice(whole), edits)
}
