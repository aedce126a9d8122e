//! Numbers for structurally equal types, so that a verdict found for one version serves all the others.
//!
//! Equal shapes mean equal verdicts: a shape covers everything that a rule looks at, and leaves out docs, properties
//! and the values of defaults. Unequal shapes mean nothing. A number is never given out twice.

use std::{
    cell::{Cell, RefCell},
    cmp::Reverse,
    collections::BinaryHeap,
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Kind, Type, TypeId, connect, defaults::Fallback};

/// What is known of a type together with all that it holds.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub shape: u32,
    /// It leads to a cycle.
    pub recursive: bool,
    /// It may hold a field alias or an error record, on which a registry's checker can throw.
    pub irregular: bool,
    /// It may hold a default that Java cannot build.
    pub unusable_default: bool,
    /// How many values the smallest one takes, or `None` if there is none.
    pub smallest: Option<u32>,
    /// Where its fields start in [`Graph::field_shapes`](super::Graph::field_shapes).
    pub first_field: u32,
}

/// Stands for a field on which a registry's checker could throw. It equals nothing.
pub const NO_SHAPE: u32 = u32::MAX;

#[derive(Default)]
pub struct Shapes {
    numbers: RefCell<FxHashMap<Box<[u8]>, u32>>,
    issued: Cell<u32>,
}

impl Shapes {
    pub fn len(&self) -> usize {
        self.numbers.borrow().len()
    }

    pub fn keep_only(&self, live: &FxHashSet<u32>) {
        self.numbers.borrow_mut().retain(|_, number| live.contains(number));
    }

    /// The first of `count` consecutive numbers that belong to `key`.
    fn number(&self, key: &[u8], count: usize) -> u32 {
        let mut numbers = self.numbers.borrow_mut();
        numbers.get(key).copied().unwrap_or_else(|| {
            let first = self.issued.replace(self.issued.get() + count as u32);
            numbers.insert(key.into(), first);
            first
        })
    }

    pub fn study(&self, types: &[Type], reachable: &[TypeId]) -> Vec<Facts> {
        let users = Users::of(types, reachable);
        let mut facts = vec![Facts::default(); types.len()];
        let mut waiting: Vec<usize> = types.iter().map(|ty| ty.children().count()).collect();
        let mut ready: Vec<TypeId> = reachable.iter().copied().filter(|&id| waiting[id] == 0).collect();
        let mut key = Key::default();
        while let Some(id) = ready.pop() {
            key.0.clear();
            key.describe(&types[id], &facts);
            facts[id] = Facts { shape: self.number(&key.0, 1), ..flags(&types[id], &facts, Facts::default()) };
            for user in users.of_type(id) {
                waiting[user] -= 1;
                if waiting[user] == 0 {
                    ready.push(user);
                }
            }
        }
        let recursive: Vec<TypeId> = reachable.iter().copied().filter(|&id| waiting[id] > 0).collect();
        if !recursive.is_empty() {
            self.study_together(types, &recursive, &mut facts);
        }
        measure(types, reachable, &users, &mut facts);
        facts
    }

    /// Numbers every field by its name and type, so that two records can pass over those that they share without reading them.
    pub fn study_fields(&self, types: &[Type], reachable: &[TypeId], facts: &mut [Facts]) -> Vec<u32> {
        let (mut shapes, mut key) = (Vec::with_capacity(types.len()), Key::default());
        for &id in reachable {
            facts[id].first_field = shapes.len() as u32;
            for field in types[id].fields() {
                key.0.clear();
                key.text("field");
                key.text(&field.name);
                key.number(facts[field.ty].shape as usize);
                let is_regular = field.aliases.is_empty() && !facts[field.ty].irregular;
                shapes.push(if is_regular { self.number(&key.0, 1) } else { NO_SHAPE });
            }
        }
        shapes
    }

    /// The types that lead to a cycle are numbered as one group, in which they refer to each other by position.
    fn study_together(&self, types: &[Type], group: &[TypeId], facts: &mut [Facts]) {
        let mut shared = Facts { recursive: true, ..Facts::default() };
        for (position, &id) in (0..).zip(group) {
            facts[id] = Facts { shape: position, ..shared };
        }
        let mut key = Key(b"group".to_vec());
        for &id in group {
            key.describe(&types[id], facts);
            shared = flags(&types[id], facts, shared);
        }
        let first = self.number(&key.0, group.len());
        for (shape, &id) in (first..).zip(group) {
            facts[id] = Facts { shape, ..shared };
        }
    }
}

fn flags(ty: &Type, facts: &[Facts], mut flags: Facts) -> Facts {
    flags.irregular |= ty.is_error() || ty.fields().iter().any(|field| !field.aliases.is_empty());
    flags.unusable_default |= ty.fields().iter().any(|field| field.fallback == Fallback::Unusable);
    for child in ty.children() {
        flags.irregular |= facts[child].irregular;
        flags.unusable_default |= facts[child].unusable_default;
    }
    flags
}

/// Finds each type's smallest value, smallest first, as Dijkstra finds shortest paths.
fn measure(types: &[Type], reachable: &[TypeId], users: &Users, facts: &mut [Facts]) {
    let mut unmeasured: Vec<usize> = types.iter().map(|ty| ty.fields().len()).collect();
    let mut sums = vec![1u32; types.len()];
    let mut queue = BinaryHeap::new();
    let leaves = reachable.iter().filter_map(|&id| match &types[id].kind {
        Kind::Union(_) => None,
        Kind::Record(record) if !record.fields.is_empty() => None,
        Kind::Enum(enumeration) if enumeration.symbols.is_empty() => None,
        Kind::Fixed(size) => Some((1 + (size / 16) as u32, id)),
        _ => Some((1, id)),
    });
    let mut units = Vec::new();
    leaves.for_each(|leaf| if leaf.0 == 1 { units.push(leaf) } else { queue.push(Reverse(leaf)) });
    while let Some((size, id)) = units.pop().or_else(|| queue.pop().map(|next| next.0)) {
        if facts[id].smallest.is_some() {
            continue;
        }
        facts[id].smallest = Some(size);
        for user in users.of_type(id) {
            if types[user].is_union() {
                queue.push(Reverse((size.saturating_add(1), user)));
            } else if types[user].is_record() {
                sums[user] = sums[user].saturating_add(size);
                unmeasured[user] -= 1;
                if unmeasured[user] == 0 {
                    queue.push(Reverse((sums[user], user)));
                }
            }
        }
    }
}

/// For each type, the types that hold it, once for each use: linked lists that share one vector.
struct Users {
    first: Vec<Option<usize>>,
    links: Vec<(TypeId, Option<usize>)>,
}

impl Users {
    fn of(types: &[Type], reachable: &[TypeId]) -> Self {
        let mut users = Users { first: vec![None; types.len()], links: Vec::with_capacity(types.len()) };
        for &user in reachable {
            for child in types[user].children() {
                let next = users.first[child].replace(users.links.len());
                users.links.push((user, next));
            }
        }
        users
    }

    fn of_type(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(self.first[id], |&link| self.links[link].1).map(|link| self.links[link].0)
    }
}

#[derive(Default)]
struct Key(Vec<u8>);

impl Key {
    fn number(&mut self, number: usize) {
        self.0.extend((number as u32).to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
        // No UTF-8 text holds this byte.
        self.0.push(0xFF);
    }

    fn describe(&mut self, ty: &Type, facts: &[Facts]) {
        self.text(if ty.is_error() { "error" } else { ty.kind.word() });
        match ty.logical {
            Some(logical) => self.text(&logical.to_string()),
            None => self.text(""),
        }
        if ty.is_connect_only {
            self.text(connect::name(&ty.props).unwrap_or_default());
        }
        if let Some(name) = &ty.name {
            self.text(&name.full);
            self.text(&name.declared);
            self.number(name.aliases.len());
            for alias in &name.aliases {
                self.text(&alias.full);
                self.text(&alias.spelled);
                self.0.push(alias.relies_on_dotted_name.into());
            }
        }
        match &ty.kind {
            Kind::Fixed(size) => self.number(*size),
            Kind::Union(union) => self.number(union.branches.len()),
            Kind::Enum(enumeration) => {
                self.number(enumeration.default.map_or(0, |position| position + 1));
                self.number(enumeration.symbols.len());
                enumeration.symbols.iter().for_each(|symbol| self.text(symbol));
            }
            Kind::Record(record) => {
                self.number(record.fields.len());
                for field in &record.fields {
                    self.text(&field.name);
                    self.text(&field.declared);
                    self.0.extend([field.fallback as u8, field.quirks.len() as u8]);
                    self.0.extend(field.quirks.iter().map(|&quirk| quirk as u8));
                    self.number(field.aliases.len());
                    field.aliases.iter().for_each(|alias| self.text(alias));
                }
            }
            _ => {}
        }
        for child in ty.children() {
            self.0.push(facts[child].recursive.into());
            self.number(facts[child].shape as usize);
        }
    }
}
