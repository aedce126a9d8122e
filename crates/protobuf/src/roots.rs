//! Which messages are sent on their own, and which of the reader's receives which of the writer's.

use rustc_hash::FxHashMap;
use skew_model::{Pair, Settings};

use crate::schema::{Message, Schema};

pub(crate) fn chosen(settings: &Settings) -> Option<&str> {
    settings.message.as_deref().map(str::trim).filter(|name| !name.is_empty())
}

/// The main file's top-level messages that no other uses; of those that only use each other, the first. Then any other
/// message that one of its RPCs sends or that it extends, unless those already hold it.
pub(crate) fn find(schema: &Schema) -> Vec<usize> {
    let mut used = vec![false; schema.messages.len()];
    for message in &schema.messages {
        let outermost = std::iter::successors(Some(message.id), |&id| schema.messages[id].head.parent).last();
        let types = message.fields.iter().filter_map(|field| field.kind.message());
        types.filter(|&id| Some(id) != outermost).for_each(|id| used[id] = true);
    }
    let called = schema.methods().flat_map(|it| [it.request.message, it.response.message]).flatten();
    let is_extended = |it: &&Message| it.fields.iter().any(|field| field.is_extension && field.spans.whole.file == 0);
    let extended = schema.messages.iter().filter(is_extended).map(|it| it.id);
    let others = called.chain(extended).filter(|&id| !schema.is_built_in(&schema.messages[id].head));
    let mut reached = vec![false; schema.messages.len()];
    let mut roots = Vec::new();
    for candidate in schema.top.iter().filter(|&&id| !used[id]).chain(&schema.top).copied().chain(others) {
        if !reached[candidate] {
            roots.push(candidate);
        }
        reach(schema, candidate, &mut reached);
    }
    roots.sort_unstable();
    roots
}

/// Marks a message and every message that it can hold.
pub(crate) fn reach(schema: &Schema, start: usize, reached: &mut [bool]) {
    let mut stack = vec![start];
    while let Some(id) = stack.pop() {
        if !std::mem::replace(&mut reached[id], true) {
            stack.extend(schema.messages[id].fields.iter().filter_map(|field| field.kind.message()));
        }
    }
}

/// The messages to follow in one version.
pub(crate) fn of<'a>(schema: &'a Schema, settings: &Settings) -> Vec<&'a Message> {
    let all = || schema.roots.iter().map(|&id| &schema.messages[id]).collect();
    match chosen(settings).map(|name| schema.message_named(name).or_else(|| in_another_package(schema, name))) {
        Some(Some(message)) => vec![message],
        Some(None) if schema.roots.len() > 1 => Vec::new(),
        _ => all(),
    }
}

fn in_another_package<'a>(schema: &'a Schema, name: &str) -> Option<&'a Message> {
    name.match_indices('.').find_map(|(dot, _)| schema.message_named(&name[dot + 1..]))
}

/// Each root of the reader with the writer's root that it reads.
pub(crate) fn matched<'a>(pair: &Pair<'a, Schema>) -> Vec<(&'a Message, &'a Message)> {
    let (reader, writer) = (pair.reader.schema, pair.writer.schema);
    let (readers, writers) = (of(reader, pair.settings), of(writer, pair.settings));
    if chosen(pair.settings).is_some() {
        return readers.into_iter().zip(writers).collect();
    }
    // A message that has come to be used by another may well still be sent on its own, so one side's word is enough.
    let (mut matches, mut lone_readers, mut lone_writers) = (Vec::new(), Vec::new(), Vec::new());
    for &root in &writers {
        match reader.message_like(&root.head) {
            Some(namesake) => matches.push((namesake, root)),
            None => lone_writers.push(root),
        }
    }
    for &root in &readers {
        match writer.message_like(&root.head) {
            Some(namesake) if writer.roots.binary_search(&namesake.id).is_err() => matches.push((root, namesake)),
            Some(_) => {}
            None => lone_readers.push(root),
        }
    }
    if let ([reader], [writer]) = (&lone_readers[..], &lone_writers[..]) {
        let shares_a_field =
            || writer.fields.iter().any(|it| reader.field(it.number).is_some_and(|same| same.name == it.name));
        if readers.len() == 1 && writers.len() == 1 || shares_a_field() {
            matches.push((reader, writer));
            matches.sort_by_key(|(_, writer)| writer.id);
        }
    }
    matches
}

/// What paths below this root start with: nothing if it is the only one, or else its name.
pub(crate) fn prefix<'a>(roots: &[&Message], root: &'a Message) -> &'a str {
    if matches!(roots, [only] if only.id == root.id) { "" } else { &root.head.short_name }
}

/// The field names of `path` below `root`, if it has that path. The path may start with the root's name.
pub(crate) fn steps<'p>(schema: &Schema, root: &Message, path: &'p str) -> Option<Vec<&'p str>> {
    let below =
        |name: &str| path.strip_prefix(name).and_then(|rest| rest.strip_prefix('.').or(rest.is_empty().then_some("")));
    let forms = [Some(path), below(&root.head.short_name), below(&root.head.full_name)];
    forms.into_iter().flatten().map(|form| form.split_terminator('.').collect::<Vec<_>>()).find(|names| {
        let mut holder = Some(root);
        for name in names {
            let Some(field) = holder.and_then(|message| message.named(name)) else { return false };
            let field = schema.held_by(field);
            if matches!(field.kind, crate::schema::Kind::Missing) {
                return true;
            }
            holder = schema.message_of(field);
        }
        true
    })
}

/// The first root that has `path`, with the path's [`steps`].
pub(crate) fn holding<'a, 'p>(
    schema: &'a Schema,
    settings: &Settings,
    path: &'p str,
) -> Option<(&'a Message, Vec<&'p str>)> {
    let below = |root: &'a Message| Some((root, steps(schema, root, path)?));
    if chosen(settings).is_some() || path.is_empty() {
        return of(schema, settings).into_iter().find_map(below);
    }
    let by_start = schema.roots_by_start.get_or_init(|| by_start(schema));
    let starts = path.match_indices('.').map(|(dot, _)| &path[..dot]).chain([path]);
    let found = starts.filter_map(|start| by_start.get(start)?.iter().find_map(|&id| below(&schema.messages[id])));
    found.min_by_key(|(root, _)| root.id)
}

fn by_start(schema: &Schema) -> FxHashMap<String, Vec<usize>> {
    let mut found: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for root in schema.roots.iter().map(|&id| &schema.messages[id]) {
        for start in root.by_name.keys().chain([&root.head.short_name, &root.head.full_name]) {
            found.entry(start.clone()).or_default().push(root.id);
        }
    }
    found
}
