//! Finds what an edit did to a twin, type by type, and does the same to the files that declare those types.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use skew_json_text::{
    Node,
    edit::{self, Edit},
};
use skew_model::{Settings, Source};

use super::{idl, json, print::Printer};
use crate::{
    definitions::{Definition, Definitions},
    document::Syntax,
    linked::Linked,
    translate::Translation,
};

/// One declared type, before and after, as in [`Definitions::plain`].
pub struct Change<'a> {
    /// The text of the file that declares it.
    pub text: &'a str,
    pub node: &'a Node<'a>,
    pub old: &'a Value,
    pub new: &'a Value,
}

/// The keys whose values differ, each with its new value, if it still has one.
pub fn changed_keys<'v>(old: &'v Value, new: &'v Value) -> impl Iterator<Item = (&'v str, Option<&'v Value>)> {
    let keys = |value: &'v Value| value.as_object().into_iter().flat_map(|members| members.keys());
    let all = keys(new).chain(keys(old).filter(|key| new.get(key).is_none()));
    all.filter(|key| old.get(key) != new.get(key)).map(|key| (key.as_str(), new.get(key)))
}

pub fn entries<'v>(definition: &'v Value, key: &str) -> &'v [Value] {
    definition[key].as_array().map_or(&[], Vec::as_slice)
}

/// Edits a list's entry, given its node and its old and new values.
type ChangeEntry<'a> = dyn FnMut(&Node, &Value, &Value) -> Option<Vec<Edit>> + 'a;

impl Change<'_> {
    /// For each new field or symbol, the old one whose place in the text it takes. The places are in order.
    pub fn places(&self, key: &str) -> Vec<Option<usize>> {
        let names = |definition| entries(definition, key).iter().map(|it| it.get("name").unwrap_or(it).as_str());
        let old: BTreeMap<_, _> = names(self.old).zip(0..).collect();
        let mut places: Vec<Option<usize>> = names(self.new).map(|name| old.get(&name).copied()).collect();
        let kept: BTreeSet<usize> = places.iter().flatten().copied().collect();
        places.iter_mut().flatten().zip(&kept).for_each(|(place, &next)| *place = next);
        // A new name where an old one went takes over its line, and so its comments.
        let mut next = 0;
        for place in &mut places {
            *place = place.or(Some(next).filter(|next| *next < old.len() && !kept.contains(next)));
            next = place.map_or(next, |place| place + 1);
        }
        places
    }

    /// Edits a list with commas: an enum's symbols, or fields in JSON.
    pub fn list(
        &self,
        key: &str,
        write: &mut dyn FnMut(&Value) -> String,
        change: &mut ChangeEntry,
    ) -> Option<Vec<Edit>> {
        let (container, places) = (self.node.get(key)?, self.places(key));
        let (nodes, old) = (container.as_array()?, entries(self.old, key));
        let (mut edits, mut added, mut gone) = (Vec::new(), Vec::new(), (0..old.len()).collect::<BTreeSet<_>>());
        for (new, place) in entries(self.new, key).iter().zip(places) {
            let Some(place) = place else {
                added.push(write(new));
                continue;
            };
            gone.remove(&place);
            edits.extend(added.drain(..).map(|entry| edit::insert(self.text, container, place, &entry)));
            if old[place] != *new {
                edits.extend(change(&nodes[place], &old[place], new)?);
            }
        }
        edits.extend((!added.is_empty()).then(|| edit::append(self.text, container, &added)));
        edits.extend(edit::remove(self.text, container, &gone.into_iter().collect::<Vec<_>>()));
        Some(edits)
    }
}

/// The files that change, in order, each with its new text, so that `source` compiles to `proposed`.
pub fn carry(source: &Source, settings: &Settings, proposed: &str) -> Option<Vec<(u32, String)>> {
    let linked = Linked::new(source).ok()?;
    let Translation { definitions: old, root, .. } = Translation::new(&linked, settings).ok()?;
    let target = skew_json_text::parse(proposed, 0).ok()?.root;
    let new = Definitions::of([&target]);
    let mut added: Vec<&Definition> = new.all.iter().filter(|it| old.get(&it.name).is_none()).collect();
    let mut pairs: Vec<_> = new.all.iter().filter_map(|it| Some((old.get(&it.name)?, it))).collect();
    let mut in_use = BTreeSet::new();
    old.inline(old.mention(&root, ""), &mut in_use, 0)?;
    let vanished: Vec<_> =
        in_use.iter().filter(|name| new.get(name).is_none()).filter_map(|name| old.get(name)).collect();
    // One name for another is a rename, unless the old type is still needed by one outside this schema.
    if let ([before], [after]) = (&vanished[..], &added[..]) {
        let mut others = old.all.iter().filter(|it| !in_use.contains(&it.name)).flat_map(|it| old.used_by(it));
        if before.kind() == after.kind() && !others.any(|used| old.all[used].name == before.name) {
            pairs.push((before, added.pop()?));
        }
    }
    let mut edits: BTreeMap<u32, Vec<Edit>> = BTreeMap::new();
    let mut declared: BTreeSet<String> =
        old.all.iter().chain(pairs.iter().map(|it| it.1)).map(|it| it.name.clone()).collect();
    let file_namespace = linked.main.namespace.as_ref().and_then(Node::as_str).unwrap_or_default();
    let printer = |namespace| Printer { namespace, uses_question_marks: source.main().contains("? ") };
    for (before, after) in pairs {
        let (file, old_plain, new_plain) = (before.node.span.file, old.plain(before), new.plain(after));
        let change = Change { text: source.text(file), node: before.node, old: &old_plain, new: &new_plain };
        if old_plain == new_plain {
            continue;
        }
        edits.entry(file).or_default().extend(match Syntax::of(change.text) {
            Syntax::Idl => idl::edits(&change, &printer(after.namespace()))?,
            _ => json::edits(&change, &new, &mut declared)?,
        });
    }
    if Syntax::of(source.main()) == Syntax::Idl {
        let printer = printer(file_namespace);
        let undeclared = added.iter().filter(|it| !declared.contains(&it.name)).map(|it| new.plain(it));
        let mut main: Vec<Edit> =
            undeclared.map(|it| idl::declare(source.main(), &linked, &it, &printer)).collect::<Option<_>>()?;
        let new_root = new.mention(&target, "");
        if let Some(schema) = linked.main.main.as_ref().filter(|it| {
            old.mention(it, file_namespace) == old.mention(&root, "") && old.mention(&root, "") != new_root
        }) {
            main.push(edit::replace(schema.span, printer.ty(&new_root, &Value::Null)));
        }
        edits.entry(0).or_default().splice(..0, main);
    }
    let edited = edits.into_iter().filter(|(_, edits)| !edits.is_empty());
    let texts: Vec<_> = edited.map(|(file, edits)| (file, edit::apply(source.text(file), edits))).collect();
    (compiled(source, settings, &texts)? == new.whole(&target)?).then_some(texts)
}

fn compiled(source: &Source, settings: &Settings, texts: &[(u32, String)]) -> Option<Value> {
    let text = |file: u32| texts.iter().find(|it| it.0 == file).map_or(source.text(file), |it| &it.1);
    let source =
        Source::new(text(0), &source.others().map(|(file, name, _)| (name.into(), text(file).into())).collect());
    let linked = Linked::new(&source).ok()?;
    let Translation { definitions, root, .. } = Translation::new(&linked, settings).ok()?;
    definitions.whole(&root)
}
