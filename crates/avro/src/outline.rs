//! A schema as a list of its fields, from which the engine lists changes.

use rustc_hash::FxHashSet;
use skew_model::{Field as Entry, limits::OUTLINE_FIELDS};

use crate::{
    issue::join,
    schema::{Field, Graph, Kind, LOGICAL_KEYS, Props, Ty, TypeId, spelling::sorted},
};

/// Past this depth a path starts afresh from its record's name, or a long chain of types would take quadratic space.
const MOST_PATH_BYTES: usize = 1_000;

enum Task<'a> {
    /// With its record, the entry that holds it, and the key of that entry's branch.
    Field(Ty<'a>, &'a Field, usize, std::rc::Rc<str>),
    Record(Ty<'a>, usize, String),
    Leave(TypeId),
}

pub fn outline(graph: &Graph) -> Vec<Entry> {
    let (mut entries, mut tasks) = (Vec::new(), Vec::new());
    let (mut open, mut shown) = (FxHashSet::default(), FxHashSet::default());
    add(&mut entries, &mut tasks, Entry { span: graph.root().head(), ..Entry::default() }, graph.root());
    while let Some(task) = tasks.pop() {
        match task {
            Task::Record(record, parent, key) => {
                let is_first = shown.insert(record.id);
                if (is_first || entries.len() + tasks.len() < OUTLINE_FIELDS) && open.insert(record.id) {
                    let key: std::rc::Rc<str> = key.into();
                    tasks.push(Task::Leave(record.id));
                    tasks.extend(
                        record.fields().iter().rev().map(|field| Task::Field(record, field, parent, key.clone())),
                    );
                }
            }
            Task::Field(record, field, parent, key) => {
                let entry = field_entry(record, field, parent, &entries[parent], &key, entries.len());
                add(&mut entries, &mut tasks, entry, record.at(field.ty));
            }
            Task::Leave(id) => drop(open.remove(&id)),
        }
    }
    entries
}

fn field_entry(record: Ty, field: &Field, parent: usize, holder: &Entry, key: &str, index: usize) -> Entry {
    let is_deep = key.len() > MOST_PATH_BYTES;
    let afresh = |mark: &str| format!("…{}{mark}.{}", record.short_name(), field.name);
    let mut traits = Vec::new();
    traits.extend(field.default.as_ref().map(|default| ("default".into(), sorted(default))));
    if !field.aliases.is_empty() {
        traits.push(("aliases".into(), field.aliases.join(", ")));
    }
    add_props(&mut traits, "", &field.props, false);
    Entry {
        path: if is_deep { afresh("") } else { join(&holder.path, &field.name) },
        key: if is_deep { afresh(&format!("#{index}")) } else { join(key, &field.name) },
        parent: Some(parent),
        is_field: true,
        doc: field.doc.as_deref().map(str::to_owned),
        traits,
        span: field.name_span,
        ..Entry::default()
    }
}

/// Completes an entry from its type, and queues the records in that type.
fn add<'a>(entries: &mut Vec<Entry>, tasks: &mut Vec<Task<'a>>, mut entry: Entry, ty: Ty<'a>) {
    entry.kind = ty.words();
    let mut parts = Vec::new();
    list_parts(ty, &mut parts);
    let is_one_of_many = parts.iter().filter(|part| part.name.is_some()).count() > 1;
    let records = parts.iter().filter(|part| part.is_record()).count();
    let mut labels = FxHashSet::default();
    let first_task = tasks.len();
    for part in parts {
        let is_clash = !labels.insert(part.get().short_name());
        let label = if is_clash { part.label() } else { part.short_name() };
        describe(
            &mut entry,
            part,
            &if is_one_of_many && !part.is_union() { format!("{label} ") } else { String::new() },
        );
        if part.is_record() {
            let key = if records > 1 { format!("{}[{label}]", entry.key) } else { entry.key.clone() };
            tasks.push(Task::Record(part, entries.len(), key));
        }
    }
    tasks[first_task..].reverse();
    entries.push(entry);
}

/// A type and what it holds, short of any record's fields. A named type is listed once.
fn list_parts<'a>(ty: Ty<'a>, parts: &mut Vec<Ty<'a>>) {
    let (mut seen, mut stack) = (FxHashSet::default(), vec![ty]);
    while let Some(ty) = stack.pop() {
        if ty.name.is_none() || seen.insert(ty.id) {
            parts.push(ty);
        }
        if !ty.is_record() {
            stack.extend(ty.get().children().rev().map(|id| ty.at(id)));
        }
    }
}

fn describe(entry: &mut Entry, ty: Ty, prefix: &str) {
    let mut note = |name: &str, value: String| entry.traits.push((format!("{prefix}{name}"), value));
    if let Some(name) = &ty.name {
        name.namespace().into_iter().for_each(|namespace| note("namespace", namespace.into()));
        if !name.aliases.is_empty() {
            note("type aliases", name.aliases.iter().map(|alias| &*alias.spelled).collect::<Vec<_>>().join(", "));
        }
        match &name.doc {
            Some(doc) if entry.parent.is_none() && prefix.is_empty() => entry.doc = Some(doc.to_string()),
            Some(doc) => note("type doc", doc.to_string()),
            None => {}
        }
    }
    match &ty.kind {
        Kind::Fixed(size) => note("size", size.to_string()),
        Kind::Bytes | Kind::String if ty.logical.is_some() => note("stored as", ty.kind.word().into()),
        Kind::Union(union) if union.branches.len() > crate::schema::BRANCHES_SHOWN => {
            entry.members.extend(ty.branches().map(Ty::words));
        }
        Kind::Enum(enumeration) => {
            enumeration.default.into_iter().for_each(|at| note("enum default", enumeration.symbols[at].to_string()));
            entry.members.extend(enumeration.symbols.iter().map(|symbol| format!("{prefix}{symbol}")));
        }
        _ => {}
    }
    add_props(&mut entry.traits, prefix, &ty.props, ty.logical.is_some());
}

fn add_props(traits: &mut Vec<(String, String)>, prefix: &str, props: &Props, is_logical: bool) {
    let is_in_kind = |key: &str| is_logical && LOGICAL_KEYS.contains(&key);
    for (key, value) in props.iter().filter(|(key, _)| !is_in_kind(key)) {
        traits.push((format!("{prefix}{key}"), value.as_str().map_or_else(|| sorted(value), str::to_owned)));
    }
}
