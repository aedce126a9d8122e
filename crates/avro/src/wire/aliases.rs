//! Java does not match by alias. It renames the writer's types and fields throughout the schema, checks the result
//! as if it were a new schema, and then does all that once more.

use std::{mem, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    parse::link::repeated_branch,
    schema::{
        Field, Graph, Kind, Record, Schema, Ty, Type, TypeId,
        defaults::{Defaults, has_valid_default},
        shape::Shapes,
    },
};

/// How many readers' renamings a writer keeps. Most histories have fewer different sets of aliases.
const RENAMINGS_KEPT: usize = 4;

type Renames = FxHashMap<Rc<str>, Rc<str>>;

/// All of a reader's aliases, from the old name to the new.
#[derive(Default, PartialEq)]
pub struct Aliases {
    types: Renames,
    /// By a record's full name, an index into `field_renames`. A record shares its entry with its aliases.
    records: FxHashMap<Rc<str>, usize>,
    field_renames: Vec<Renames>,
}

/// Why Java cannot rebuild the writer's schema. No message can then be read.
#[derive(Clone, Copy)]
pub struct RebuildError {
    pub cause: Cause,
    pub writer: TypeId,
}

#[derive(Clone, Copy)]
pub enum Cause {
    TwoBranches,
    /// With the position of the second.
    TwoFields(usize),
    InvalidDefault(usize),
}

pub struct Renaming {
    aliases: Rc<Aliases>,
    /// `None` if no alias names anything in the writer.
    pub graph: Option<Rc<Graph>>,
    failure: Option<RebuildError>,
}

impl Aliases {
    /// In Java's order, because of two aliases that clash the later wins.
    pub fn of(graph: &Graph) -> Option<Aliases> {
        let has_alias = |ty: Ty| !ty.aliases().is_empty() || ty.fields().iter().any(|field| !field.aliases.is_empty());
        if !graph.all().any(has_alias) {
            return None;
        }
        let mut aliases = Aliases::default();
        walk(graph, &mut |visit| match visit {
            Visit::Use(id) => aliases.add_type(&graph.types[id]),
            Visit::Field(id, position) => aliases.add_field(&graph.types[id], position),
            Visit::Close(id) => aliases.share_fields(&graph.types[id]),
            Visit::Open(_) => {}
        });
        Some(aliases)
    }

    fn add_type(&mut self, ty: &Type) {
        if let Some(name) = &ty.name {
            self.types.extend(name.aliases.iter().map(|alias| (alias.full.clone(), name.full.clone())));
        }
    }

    fn add_field(&mut self, record: &Type, position: usize) {
        let field = &record.fields()[position];
        for alias in &field.aliases {
            let index = *self.records.entry(record.label().into()).or_insert_with(|| {
                self.field_renames.push(Renames::default());
                self.field_renames.len() - 1
            });
            self.field_renames[index].insert(alias.clone(), field.name.clone());
        }
    }

    fn share_fields(&mut self, record: &Type) {
        if let Some(&index) = self.records.get(record.label()) {
            self.records.extend(record.aliases().iter().map(|alias| (alias.full.clone(), index)));
        }
    }

    /// `None` if nothing in it changes.
    fn rename(&self, ty: &Type) -> Option<Type> {
        let name = ty.name.as_ref()?;
        let full = self.types.get(&name.full).unwrap_or(&name.full);
        let renames = self.records.get(full).map(|&index| &self.field_renames[index]);
        let new_name = |old: &Rc<str>| renames?.get(old).filter(|new| *new != old);
        if *full == name.full && !ty.fields().iter().any(|field| new_name(&field.name).is_some()) {
            return None;
        }
        let mut renamed = Type { name: Some(Rc::new(name.renamed(full.clone()))), ..ty.clone() };
        if let Kind::Record(record) = &mut renamed.kind {
            let mut fields = record.fields.clone();
            fields.iter_mut().for_each(|field| field.name = new_name(&field.name).unwrap_or(&field.name).clone());
            *record = Rc::new(Record::new(fields, record.is_error));
        }
        Some(renamed)
    }
}

/// The writer's schema as the decoder has it.
pub fn apply(reader: &Schema, writer: &Schema, shapes: &Shapes) -> (Rc<Graph>, Option<RebuildError>) {
    let mut graph = writer.graph.clone();
    let Some(aliases) = &reader.aliases else { return (graph, None) };
    for _ in 0..2 {
        let renaming = renaming(&graph, aliases, shapes);
        if renaming.graph.is_none() && renaming.failure.is_none() || graph.equals_in_java(&reader.graph) {
            break;
        }
        graph = renaming.graph.clone().unwrap_or(graph);
        if renaming.failure.is_some() {
            return (graph, renaming.failure);
        }
    }
    (graph, None)
}

fn renaming(writer: &Graph, aliases: &Rc<Aliases>, shapes: &Shapes) -> Rc<Renaming> {
    let mut kept = writer.renamings.borrow_mut();
    if let Some(known) = kept.iter().find(|it| Rc::ptr_eq(&it.aliases, aliases) || it.aliases == *aliases) {
        return known.clone();
    }
    let changes: Vec<(TypeId, Type)> = writer.all().filter_map(|ty| Some((ty.id, aliases.rename(&ty)?))).collect();
    let graph = (!changes.is_empty()).then(|| {
        let mut types = writer.types.clone();
        changes.into_iter().for_each(|(id, ty)| types[id] = ty);
        Rc::new(Graph::new(types, writer.root, shapes))
    });
    let rebuilt = graph.as_deref().unwrap_or(writer);
    let failure = *rebuilt.rebuilding.get_or_init(|| first_failure(rebuilt));
    let renaming = Rc::new(Renaming { aliases: aliases.clone(), graph, failure });
    kept.truncate(RENAMINGS_KEPT - 1);
    kept.insert(0, renaming.clone());
    renaming
}

fn first_failure(graph: &Graph) -> Option<RebuildError> {
    let (mut defaults, mut failure) = (Defaults::new(&graph.types), None);
    walk(graph, &mut |visit| {
        let (writer, cause) = match visit {
            Visit::Use(id) => (id, repeated_branch(&graph.types, &graph.types[id]).map(|_| Cause::TwoBranches)),
            Visit::Open(id) => return defaults.unfinished.extend([id]),
            Visit::Close(id) => {
                let cause = record_failure(&graph.types[id], &mut defaults);
                defaults.unfinished.remove(&id);
                (id, cause)
            }
            Visit::Field(..) => return,
        };
        failure = failure.or(cause.map(|cause| RebuildError { cause, writer }));
    });
    failure
}

fn record_failure(record: &Type, defaults: &mut Defaults) -> Option<Cause> {
    let (fields, mut names) = (record.fields(), FxHashSet::default());
    if fields.iter().any(Field::is_renamed)
        && let Some(second) = fields.iter().position(|field| !names.insert(&field.name))
    {
        return Some(Cause::TwoFields(second));
    }
    fields
        .iter()
        .position(|field| !has_valid_default(defaults, field) || defaults.met_unfinished)
        .map(Cause::InvalidDefault)
}

#[derive(Clone, Copy)]
enum Visit {
    /// Any type, at each of its uses.
    Use(TypeId),
    /// A record, at its first use.
    Open(TypeId),
    Field(TypeId, usize),
    Close(TypeId),
}

/// Depth first, in the order of Java's recursion.
fn walk(graph: &Graph, visitor: &mut dyn FnMut(Visit)) {
    let (mut seen, mut stack) = (vec![false; graph.types.len()], vec![Visit::Use(graph.root)]);
    while let Some(visit) = stack.pop() {
        visitor(visit);
        match visit {
            Visit::Use(id) if !graph.types[id].is_record() => {
                stack.extend(graph.types[id].children().rev().map(Visit::Use))
            }
            Visit::Use(id) if !mem::replace(&mut seen[id], true) => stack.extend([Visit::Close(id), Visit::Open(id)]),
            Visit::Open(id) => stack.extend((0..graph.types[id].fields().len()).rev().map(|at| Visit::Field(id, at))),
            Visit::Field(id, position) => {
                // A primitive has no aliases, and nothing in it can clash.
                let used = graph.types[id].fields()[position].ty;
                let ty = &graph.types[used];
                if ty.name.is_some() || ty.is_union() || ty.element().is_some() {
                    stack.push(Visit::Use(used));
                }
            }
            _ => {}
        }
    }
}
