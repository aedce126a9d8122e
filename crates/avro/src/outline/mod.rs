//! A schema as a list of its fields, from which the engine lists changes.

mod traits;

use std::rc::Rc;

use rustc_hash::FxHashSet;
use skew_model::{Field as Entry, limits::OUTLINE_FIELDS};

pub use traits::scrutiny;

use crate::{
    issue::join,
    schema::{BRANCHES_SHOWN, Field, Graph, Kind, Name, Ty, TypeId, spelling::sorted},
};

/// Past this length a path starts afresh from its record's name, or a long chain of types would take quadratic space.
const MOST_PATH_BYTES: usize = 1_000;
/// A key also names each union branch on the way.
const MOST_KEY_BYTES: usize = 4 * MOST_PATH_BYTES;
/// Past this much text, reused types are no longer repeated, however few entries there are.
const MOST_BYTES: usize = 4_000_000;

enum Task<'a> {
    /// With its record, the entry that holds it, and the key that it extends.
    Field(Ty<'a>, &'a Field, usize, Rc<str>),
    Record(Ty<'a>, usize, Rc<str>),
    Leave(TypeId),
}

#[derive(Default)]
struct Outliner<'a> {
    entries: Vec<Entry>,
    tasks: Vec<Task<'a>>,
    /// The named types that some entry describes.
    described: FxHashSet<TypeId>,
    bytes: usize,
    /// That of the root or, in a union, of its first named type.
    namespace: Option<&'a str>,
}

pub fn outline(graph: &Graph) -> Vec<Entry> {
    let first_name = parts(graph.root()).into_iter().find_map(|it| it.get().name.as_deref());
    let mut outliner = Outliner { namespace: first_name.and_then(Name::namespace), ..Outliner::default() };
    let (mut open, mut listed) = (FxHashSet::default(), FxHashSet::default());
    outliner.add(Entry { span: graph.root().head(), ..Entry::default() }, graph.root());
    while let Some(task) = outliner.tasks.pop() {
        match task {
            Task::Record(record, parent, key) => {
                if (listed.insert(record.id) || outliner.has_room()) && open.insert(record.id) {
                    let fields = record.fields().iter().rev().map(|it| Task::Field(record, it, parent, key.clone()));
                    outliner.tasks.extend([Task::Leave(record.id)].into_iter().chain(fields));
                }
            }
            Task::Field(record, field, parent, key) => {
                outliner.add(outliner.field_entry(record, field, parent, &key), record.at(field.ty));
            }
            Task::Leave(id) => {
                open.remove(&id);
            }
        }
    }
    outliner.entries
}

impl<'a> Outliner<'a> {
    fn has_room(&self) -> bool {
        self.entries.len() + self.tasks.len() < OUTLINE_FIELDS && self.bytes < MOST_BYTES
    }

    fn field_entry(&self, record: Ty, field: &Field, parent: usize, key: &str) -> Entry {
        let is_too_long = self.entries[parent].path.len() > MOST_PATH_BYTES || key.len() > MOST_KEY_BYTES;
        let afresh = is_too_long.then(|| format!("…{}.{}", record.short_name(), field.name));
        let mut traits = Vec::from_iter(field.default.as_ref().map(|default| (Entry::DEFAULT.into(), sorted(default))));
        if !field.aliases.is_empty() {
            traits.push((Entry::ALIASES.into(), field.aliases.join(", ")));
        }
        let mut entry = Entry {
            key: afresh.as_ref().map_or_else(|| join(key, &field.name), |it| format!("{}{it}", self.entries.len())),
            path: afresh.unwrap_or_else(|| join(&self.entries[parent].path, &field.name)),
            parent: Some(parent),
            is_field: true,
            doc: field.doc.as_deref().map(str::to_owned),
            traits,
            span: field.name_span,
            ..Entry::default()
        };
        traits::add_attributes(&mut entry, "", &field.props, None);
        entry
    }

    /// Completes an entry from its type, and queues the records in that type. The traits of its first named type go
    /// unlabelled, so that they still match after a second has joined it.
    fn add(&mut self, mut entry: Entry, ty: Ty<'a>) {
        entry.kind = ty.words();
        let (mut labels, first_task) = (FxHashSet::default(), self.tasks.len());
        let parts = parts(ty);
        let has_branches = parts.iter().any(|it| matches!(it.kind, Kind::Union(_)));
        for part in parts {
            let label = match &part.name {
                None => None,
                Some(_) if !labels.insert(part.get().short_name()) => Some(part.label()),
                Some(_) => Some(part.short_name()).filter(|_| labels.len() > 1),
            };
            if part.name.is_none() || self.described.insert(part.id) || self.has_room() {
                describe(&mut entry, part, &label.map(|label| format!("{label} ")).unwrap_or_default(), self.namespace);
            }
            if part.is_record() {
                let branch = has_branches.then(|| format!("[{}]", label.unwrap_or(part.short_name())));
                let key = format!("{}{}", entry.key, branch.unwrap_or_default());
                self.tasks.push(Task::Record(part, self.entries.len(), key.into()));
            }
        }
        self.tasks[first_task..].reverse();
        let texts = entry.members.iter().chain(entry.traits.iter().map(|(_, value)| value)).chain(&entry.doc);
        self.bytes += texts.map(|text| size_of::<String>() + text.len()).sum::<usize>();
        self.entries.push(entry);
    }
}

/// A type and what it holds, short of any record's fields. A named type is listed once.
fn parts(ty: Ty<'_>) -> Vec<Ty<'_>> {
    let (mut parts, mut seen, mut stack) = (Vec::new(), FxHashSet::default(), vec![ty]);
    while let Some(ty) = stack.pop() {
        if ty.name.is_none() || seen.insert(ty.id) {
            parts.push(ty);
        }
        if !ty.is_record() {
            stack.extend(ty.get().children().rev().map(|id| ty.at(id)));
        }
    }
    parts
}

fn describe(entry: &mut Entry, ty: Ty, prefix: &str, root_namespace: Option<&str>) {
    let is_root = entry.parent.is_none();
    let mut notes: Vec<(&str, String)> = Vec::new();
    if let Some(name) = &ty.name {
        // A move of the whole schema is one change, at the root.
        let usual = root_namespace.filter(|_| !is_root || !prefix.is_empty());
        if name.namespace() != usual {
            notes.push((traits::NAMESPACE, name.namespace().unwrap_or("none").into()));
        }
        if !name.aliases.is_empty() {
            let aliases: Vec<&str> = name.aliases.iter().map(|alias| &*alias.spelled).collect();
            notes.push((traits::TYPE_ALIASES, aliases.join(", ")));
        }
        match &name.doc {
            Some(doc) if is_root && prefix.is_empty() => entry.doc = Some(doc.to_string()),
            Some(doc) => notes.push((traits::TYPE_DOC, doc.to_string())),
            None => {}
        }
    }
    match &ty.kind {
        Kind::Fixed(size) => notes.push((traits::SIZE, size.to_string())),
        Kind::Record(record) if record.is_error => notes.push((traits::ERROR, true.to_string())),
        Kind::Union(union) if union.branches.len() > BRANCHES_SHOWN => {
            entry.members.extend(ty.branches().map(Ty::words))
        }
        Kind::Enum(enumeration) => {
            notes.extend(enumeration.default.map(|at| (Entry::ENUM_DEFAULT, enumeration.symbols[at].to_string())));
            entry.members.extend(enumeration.symbols.iter().map(|symbol| format!("{prefix}{symbol}")));
        }
        _ => {}
    }
    notes.into_iter().for_each(|(name, value)| traits::add(entry, format!("{prefix}{name}"), value));
    traits::add_attributes(entry, prefix, &ty.props, Some(ty));
}
