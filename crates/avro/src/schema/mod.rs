//! A parsed schema: a graph of types that refer to each other by index, so that no walk has to recurse through names.

pub mod connect;
pub mod defaults;
mod logical;
pub mod pairing;
pub mod quirks;
pub mod shape;
pub mod spelling;
mod types;

use std::{
    cell::{OnceCell, RefCell},
    ops::Deref,
    rc::Rc,
};

use rustc_hash::FxHashMap;

pub use logical::{LOGICAL_KEYS, Logical, Unit};
use quirks::QuirkAt;
use shape::{Facts, Shapes};
use spelling::Detail;
pub use types::{Alias, Enum, Field, Kind, Name, Props, Record, Type, Union, short};

use crate::wire::aliases::{Aliases, RebuildError, Renaming};

pub type TypeId = usize;

/// How many branches of a union are named when it is put into words.
pub const BRANCHES_SHOWN: usize = 6;

/// One parsed version.
pub struct Schema {
    pub(crate) graph: Rc<Graph>,
    /// `None` if it declares no alias.
    pub(crate) aliases: Option<Rc<Aliases>>,
    pub(crate) quirks: Vec<QuirkAt>,
    spelled: OnceCell<String>,
    pub(crate) sorted_json: OnceCell<String>,
}

impl Schema {
    pub(crate) fn new(graph: Graph, quirks: Vec<QuirkAt>) -> Self {
        let aliases = Aliases::of(&graph).map(Rc::new);
        Schema { graph: Rc::new(graph), aliases, quirks, spelled: OnceCell::new(), sorted_json: OnceCell::new() }
    }

    /// Whether the two say the same in every detail, whatever their layout.
    pub(crate) fn equals(&self, other: &Schema) -> bool {
        self.graph.root().shape() == other.graph.root().shape() && self.spelled() == other.spelled()
    }

    fn spelled(&self) -> &str {
        self.spelled.get_or_init(|| self.graph.spell(Detail::Everything))
    }
}

pub struct Graph {
    pub types: Vec<Type>,
    pub root: TypeId,
    /// The types that a message can hold, each before those that it is the first to use.
    pub reachable: Vec<TypeId>,
    pub facts: Vec<Facts>,
    pub field_shapes: Vec<u32>,
    java_form: OnceCell<String>,
    by_name: OnceCell<FxHashMap<Rc<str>, TypeId>>,
    /// What the aliases of recent readers made of this writer.
    pub renamings: RefCell<Vec<Rc<Renaming>>>,
    /// What stops Java from building it again, as it does for a reader that has aliases.
    pub rebuilding: OnceCell<Option<RebuildError>>,
}

impl Graph {
    pub fn new(types: Vec<Type>, root: TypeId, shapes: &Shapes) -> Self {
        let reachable = reachable(&types, root);
        let mut facts = shapes.study(&types, &reachable);
        let field_shapes = shapes.study_fields(&types, &reachable, &mut facts);
        Graph {
            types,
            root,
            reachable,
            facts,
            field_shapes,
            java_form: OnceCell::new(),
            by_name: OnceCell::new(),
            renamings: RefCell::default(),
            rebuilding: OnceCell::new(),
        }
    }

    pub fn root(&self) -> Ty<'_> {
        self.at(self.root)
    }

    pub fn at(&self, id: TypeId) -> Ty<'_> {
        Ty { graph: self, id }
    }

    /// By the full name in the text.
    pub fn named(&self, full: &str) -> Option<Ty<'_>> {
        let index = || self.all().filter_map(|ty| Some((ty.name.as_ref()?.declared.clone(), ty.id))).collect();
        self.by_name.get_or_init(index).get(full).map(|&id| self.at(id))
    }

    pub fn all(&self) -> impl Iterator<Item = Ty<'_>> {
        self.reachable.iter().map(|&id| self.at(id))
    }
}

pub fn reachable(types: &[Type], root: TypeId) -> Vec<TypeId> {
    let (mut seen, mut found, mut stack) = (vec![false; types.len()], Vec::new(), vec![root]);
    while let Some(id) = stack.pop() {
        if !std::mem::replace(&mut seen[id], true) {
            found.push(id);
            stack.extend(types[id].children().rev());
        }
    }
    found
}

/// A type, with the graph that its parts lie in.
#[derive(Clone, Copy)]
pub struct Ty<'a> {
    pub graph: &'a Graph,
    pub id: TypeId,
}

impl Deref for Ty<'_> {
    type Target = Type;

    fn deref(&self) -> &Type {
        self.get()
    }
}

impl<'a> Ty<'a> {
    pub fn get(self) -> &'a Type {
        &self.graph.types[self.id]
    }

    pub fn at(self, id: TypeId) -> Ty<'a> {
        self.graph.at(id)
    }

    pub fn facts(self) -> Facts {
        self.graph.facts[self.id]
    }

    pub fn shape(self) -> u32 {
        self.facts().shape
    }

    /// An empty union or enum has no values, and nor has a record that must contain itself.
    pub fn has_values(self) -> bool {
        self.facts().smallest.is_some()
    }

    pub fn fields(self) -> &'a [Field] {
        self.get().fields()
    }

    fn field_shapes(self) -> &'a [u32] {
        &self.graph.field_shapes[self.facts().first_field as usize..][..self.fields().len()]
    }

    pub fn field_type(self, index: usize) -> Ty<'a> {
        self.at(self.fields()[index].ty)
    }

    pub fn branch(self, index: usize) -> Ty<'a> {
        self.at(self.branch_ids()[index])
    }

    /// Empty unless this is a union.
    pub fn branches(self) -> impl Iterator<Item = Ty<'a>> {
        self.get().branch_ids().iter().map(move |&id| self.at(id))
    }

    pub fn is_nullable(self) -> bool {
        self.branches().any(|branch| matches!(branch.kind, Kind::Null))
    }

    /// The positions of this union's named branches that have `short_name`, or an alias that has it.
    pub fn branches_called(self, short_name: &str) -> &'a [usize] {
        let Kind::Union(union) = &self.get().kind else { return &[] };
        let index = union.by_short_name.get_or_init(|| {
            let mut index = FxHashMap::<Box<str>, Vec<usize>>::default();
            for (position, branch) in self.branches().enumerate() {
                let Some(name) = &branch.name else { continue };
                for full in [&name.full].into_iter().chain(name.aliases.iter().map(|alias| &alias.full)) {
                    index.entry(short(full).into()).or_default().push(position);
                }
            }
            index
        });
        index.get(short_name).map_or(&[], Vec::as_slice)
    }

    /// The type as people say it: `optional long`, `array of Line`, `decimal(9,2)`.
    pub fn words(self) -> String {
        match (&self.kind, self.logical) {
            (_, Some(Logical::Decimal { precision, scale })) => format!("decimal({precision},{scale})"),
            _ if self.is_connect_only => connect::name(&self.props).unwrap_or_default().into(),
            (_, Some(logical)) => logical.to_string(),
            (&Kind::Array(items), _) => format!("array of {}", self.at(items).words()),
            (&Kind::Map(values), _) => format!("map of {}", self.at(values).words()),
            (Kind::Union(union), _) if union.branches.is_empty() => "empty union".into(),
            (Kind::Union(union), _) => {
                let others = || self.branches().filter(|branch| !matches!(branch.kind, Kind::Null));
                let mut words: Vec<String> = others().take(BRANCHES_SHOWN).map(Ty::words).collect();
                if others().count() > BRANCHES_SHOWN {
                    words.push(format!("{} more", others().count() - BRANCHES_SHOWN));
                }
                match (words.is_empty(), others().count() < union.branches.len()) {
                    (true, _) => "null".into(),
                    (false, true) => format!("optional {}", words.join(" or ")),
                    (false, false) => words.join(" or "),
                }
            }
            _ => short(self.declared_label()).into(),
        }
    }
}
