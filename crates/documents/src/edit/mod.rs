//! Carries a format's edit of a plain text back to the user's own, keeping its comments and layout.

mod block;
mod print;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use skew_json_text::{
    Kind, Member, Node,
    edit::{self as flow, Edit},
};
use skew_model::{FormatId, Source, Span};

use self::print::Entry;
use crate::{
    files::Files,
    syntax::is_json,
    translate::{Draft, Plain, Translation},
};

/// The user's files that change, by number, for these whole new plain texts. `None` if an edit has no place in them.
pub(crate) fn carried_back(
    written: &Source,
    translation: &Translation,
    format: FormatId,
    references: &FxHashMap<String, String>,
    edited: impl IntoIterator<Item = (u32, String)>,
) -> Option<BTreeMap<u32, String>> {
    let files = Files::new(written);
    let draft = Draft::of(&files, format, translation.wanted.as_deref()).ok()?;
    let (mut carrier, mut replaced) = (Carrier { files: &files, references, edits: Vec::new() }, BTreeMap::new());
    for (file, text) in edited {
        match draft.texts.get(file as usize)? {
            Plain::File(own) => _ = replaced.insert(*own, text),
            Plain::Tree(root) => carrier.value(root, &skew_json_text::parse(&text, 0).ok()?.root.to_value())?,
            Plain::Text(_, span) => {
                carrier.edits.push((span.file, block::replace_text(written.text(span.file), *span, &text)))
            }
        }
    }
    // What an alias or a `$ref` repeats is edited once.
    let mut edits = carrier.edits;
    edits.sort_by_key(|(file, edit)| (*file, edit.range.start, edit.range.end));
    edits.dedup();
    for of_file in edits.chunk_by(|one, other| one.0 == other.0) {
        let file = of_file[0].0;
        replaced.insert(file, flow::apply(written.text(file), of_file.iter().map(|(_, edit)| edit.clone())));
    }
    Some(replaced)
}

struct Carrier<'n, 'a> {
    files: &'n Files<'a>,
    references: &'n FxHashMap<String, String>,
    edits: Vec<(u32, Edit)>,
}

/// What happens to the entries of one object or array, by their places in the plain tree.
#[derive(Default)]
struct Changes {
    removed: Vec<usize>,
    /// They go before the entry at this index, or last.
    added: (Option<usize>, Vec<Entry>),
    replaced: Vec<(usize, Entry)>,
}

impl Carrier<'_, '_> {
    /// Edits inside `old`. `None` if it has to be replaced whole.
    fn value(&mut self, old: &Node, new: &Value) -> Option<()> {
        let changes = match (&old.kind, new) {
            _ if old.to_value() == *new => return Some(()),
            (Kind::Object(members), Value::Object(new)) => self.members(members, new),
            (Kind::Array(items), Value::Array(new)) => self.items(items, new),
            _ => return None,
        };
        self.apply(old, changes)
    }

    /// Whether the edits inside `old` could be made. If not, none of them is kept.
    fn is_edited_inside(&mut self, old: &Node, new: &Value) -> bool {
        let before = self.edits.len();
        let is_done = self.value(old, new).is_some();
        self.edits.truncate(if is_done { usize::MAX } else { before });
        is_done
    }

    fn members(&mut self, old: &[Member], new: &Map<String, Value>) -> Changes {
        let mut changes = Changes::default();
        for (index, member) in old.iter().enumerate() {
            match new.get(&*member.key) {
                None => changes.removed.push(index),
                Some(value) if self.is_edited_inside(&member.value, value) => {}
                Some(value) => changes.replaced.push((index, self.entry(Some(&member.key), value))),
            }
        }
        let added = new.iter().filter(|(key, _)| old.iter().all(|member| member.key != **key));
        changes.added.1 = added.map(|(key, value)| self.entry(Some(key), value)).collect();
        changes
    }

    fn items(&mut self, old: &[Node], new: &[Value]) -> Changes {
        let is_same = |(old, new): &(&Node, &Value)| old.to_value() == **new;
        let start = old.iter().zip(new).take_while(is_same).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
        let (old_end, new_end) = (old.len() - end, new.len() - end);
        let paired_end = old_end.min(new_end);
        let mut changes = Changes { removed: (paired_end..old_end).collect(), ..Changes::default() };
        for index in start..paired_end {
            if !self.is_edited_inside(&old[index], &new[index]) {
                changes.replaced.push((index, self.entry(None, &new[index])));
            }
        }
        let added = new[paired_end..new_end].iter().map(|value| self.entry(None, value));
        changes.added = ((end > 0).then_some(old_end), added.collect());
        changes
    }

    fn entry(&self, key: Option<&str>, value: &Value) -> Entry {
        Entry { key: key.map(Into::into), value: self.with_own_references(key, value) }
    }

    fn with_own_references(&self, key: Option<&str>, value: &Value) -> Value {
        match value {
            Value::String(bundled) if key == Some("$ref") => {
                self.references.get(bundled).unwrap_or(bundled).as_str().into()
            }
            Value::Array(items) => items.iter().map(|item| self.with_own_references(None, item)).collect(),
            Value::Object(members) => {
                members.iter().map(|(key, value)| (key.clone(), self.with_own_references(Some(key), value))).collect()
            }
            scalar => scalar.clone(),
        }
    }

    /// `None` if the container or an entry is not written in one place, as with an alias or what a bundle adds.
    fn apply(&mut self, plain: &Node, Changes { removed, added: (before, added), replaced }: Changes) -> Option<()> {
        if removed.is_empty() && added.is_empty() && replaced.is_empty() {
            return Some(());
        }
        let (file, text) = (plain.span.file, self.files.source.text(plain.span.file));
        let own =
            find(self.files.tree(file).ok()?, plain.span).filter(|_| !text[plain.span.range()].starts_with('*'))?;
        let spans = entry_spans(own);
        let own_index = |index: usize| {
            let own_index = match plain.as_object() {
                Some(members) => own.as_object()?.iter().position(|it| it.span == members[index].span)?,
                None => index,
            };
            spans.get(own_index).filter(|it| own.span.start <= it.start && it.end <= own.span.end).map(|_| own_index)
        };
        let removed: Vec<usize> = removed.into_iter().map(own_index).collect::<Option<_>>()?;
        let replaced: Vec<_> =
            replaced.into_iter().map(|(at, entry)| Some((own_index(at)?, entry))).collect::<Option<_>>()?;
        if removed.len() == spans.len() && !spans.is_empty() {
            return None;
        }
        let mut edits = Vec::new();
        if text[own.span.range()].starts_with(['{', '[']) {
            let printed = |entry: &Entry| if is_json(text) { entry.json() } else { entry.flow() };
            edits.extend(replaced.iter().map(|(at, entry)| flow::replace(spans[*at], printed(entry))));
            edits.extend(flow::remove(text, own, &removed));
            let added: Vec<String> = added.iter().map(printed).collect();
            match before {
                Some(index) => edits.extend(added.iter().map(|entry| flow::insert(text, own, index, entry))),
                None => edits.extend((!added.is_empty()).then(|| flow::append(text, own, &added))),
            }
        } else {
            let block = block::Block::of(text, own, &spans)?;
            edits.extend(replaced.iter().map(|(at, entry)| block.replace(*at, entry)));
            edits.extend(removed.iter().map(|&at| block.remove(at)));
            edits.extend(added.iter().map(|entry| block.insert(before, entry)));
        }
        self.edits.extend(edits.into_iter().map(|edit| (file, edit)));
        Some(())
    }
}

fn entry_spans(container: &Node) -> Vec<Span> {
    let members = container.as_object().into_iter().flatten().map(|member| member.span);
    members.chain(container.as_array().into_iter().flatten().map(|item| item.span)).collect()
}

/// The object or array that is written at `span`.
fn find<'n, 'a>(node: &'n Node<'a>, span: Span) -> Option<&'n Node<'a>> {
    if span.range().is_empty() || span.start < node.span.start || node.span.end < span.end {
        return None;
    }
    let members = node.as_object().into_iter().flatten().map(|member| &member.value);
    let mut inside = node.as_array().into_iter().flatten().chain(members);
    if node.span == span { Some(node) } else { inside.find_map(|inner| find(inner, span)) }
}
