//! The versions between a reader and a writer, searched so that a long history does not search them for every pair.
//!
//! A writer's readers share the start of the way to them. So the writer remembers, for each of its numbers, how many
//! versions on that way are known to keep the number in use, and the next search starts there.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
    sync::atomic::{AtomicU64, Ordering},
};

use rustc_hash::{FxHashMap, FxHashSet};
use skew_format_kit::renames::Evidence;
use skew_model::{Pair, Side};

use super::{
    Scope,
    successors::{self, Successors},
};
use crate::{
    data::encode::WireType,
    schema::{Declaration, Schema},
};

/// What a version remembers as a writer.
#[derive(Debug)]
pub(crate) struct Trails {
    /// No other parsed version has it.
    serial: u64,
    /// Towards earlier readers, and towards later ones.
    ways: [RefCell<Rc<RefCell<Trail>>>; 2],
}

impl Default for Trails {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Trails { serial: NEXT.fetch_add(1, Ordering::Relaxed), ways: Default::default() }
    }
}

#[derive(Debug, Default)]
struct Trail {
    /// Of the versions on the way. It only grows: another way gets another trail.
    serials: Vec<u64>,
    /// By the address of the writer's declaration, and by number.
    progress: FxHashMap<(*const Declaration, i32), Progress>,
}

/// The first `steady` versions keep a number in use, for a reader of this description.
#[derive(Debug, Default)]
struct Progress {
    steady: usize,
    reader_names: [String; 2],
    wire_type: Option<WireType>,
}

/// A number that has one name in the writer's message or enum and another in the reader's.
#[derive(Clone, Copy)]
pub(crate) struct Renaming<'a> {
    pub reader: &'a Declaration,
    pub writer: &'a Declaration,
    pub number: i32,
    /// Of the reader's field.
    pub wire_type: Option<WireType>,
}

/// One pair's view. It must not be used for another.
#[derive(Default)]
pub(crate) struct Between {
    trail: OnceCell<Rc<RefCell<Trail>>>,
    declared: OnceCell<FxHashSet<String>>,
    /// By the reader's and the writer's message.
    successors: RefCell<FxHashMap<(usize, usize), Successors>>,
}

impl Between {
    /// Whether the review declares the fate of some field with this name.
    pub fn is_declared(&self, pair: &Pair<Schema>, name: &str) -> bool {
        let names = || pair.declared.iter().filter_map(|path| path.rsplit('.').next()).map(String::from).collect();
        self.declared.get_or_init(names).contains(name)
    }

    /// The number of the reader's field that seems to take over from the writer's field with this number.
    pub fn successor(&self, scope: Scope, number: i32) -> Option<(i32, Evidence)> {
        let mut known = self.successors.borrow_mut();
        let found = known.entry((scope.reader.id, scope.writer.id)).or_insert_with(|| successors::find(scope, self));
        found.get(&number).copied()
    }

    /// The versions from the first that is not steady. That may depend on nothing but the writer and `renaming`.
    pub fn unsteady<'a>(
        &self,
        pair: &Pair<'a, Schema>,
        renaming: Renaming,
        is_steady: impl Fn(&'a Schema) -> bool,
    ) -> &'a [Side<'a, Schema>] {
        if pair.between.is_empty() {
            return &[];
        }
        let Renaming { reader, writer, number, wire_type } = renaming;
        let mut trail = self.trail.get_or_init(|| trail(pair)).borrow_mut();
        let known = trail.progress.entry((writer, number)).or_default();
        let names = [&reader.full_name, &reader.short_name];
        if known.reader_names.each_ref() != names || known.wire_type != wire_type {
            *known = Progress { steady: 0, reader_names: names.map(String::clone), wire_type };
        }
        known.steady += pair.between.iter().skip(known.steady).take_while(|side| is_steady(side.schema)).count();
        pair.between.get(known.steady..).unwrap_or_default()
    }
}

/// The writer's trail through the pair's versions, which is a new one if an edit has changed any of them.
fn trail(pair: &Pair<Schema>) -> Rc<RefCell<Trail>> {
    let serials = pair.between.iter().map(|side| side.schema.trails.serial);
    let mut way = pair.writer.schema.trails.ways[usize::from(pair.reader.index > pair.writer.index)].borrow_mut();
    if way.borrow().serials.iter().zip(serials.clone()).any(|(&known, serial)| known != serial) {
        *way = Rc::default();
    }
    let known = way.borrow().serials.len();
    way.borrow_mut().serials.extend(serials.skip(known));
    way.clone()
}
