//! What registries answer. Each has its rules for one pair of schemas; the [`Judge`] does the recursion for both.

mod behaviours;
mod confluent;
mod karapace;
mod matching;

use std::hash::Hash;

pub use behaviours::{Stored, behaviours, ruling};
use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::limits;

use crate::base::{Name, graph::Id, route::Step};

/// A difference that makes the registry reject a schema.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// The registry's own name for it.
    pub code: String,
    pub keyword: &'static str,
    pub route: Vec<Step>,
    pub writer: Id,
    pub reader: Id,
}

/// The refusals, or why the registry has no answer.
pub type Ruling = Result<Vec<Refusal>, String>;

trait Rules: Sized {
    /// A schema, or a part of one that the registry takes for a schema.
    type View: Copy + Eq + Hash;

    fn compare(judge: &mut Judge<Self>, writer: Self::View, reader: Self::View)
    -> Result<Vec<Entry<Self::View>>, Stop>;
}

/// The writer's and the reader's.
type Views<V> = (V, V);

enum Entry<V> {
    /// Its route is at most one step, from the pair that it was found in.
    Refusal(Refusal),
    /// A pair further in has refusals.
    Inside(Option<Step>, Views<V>),
    /// The same for a pair of branches, whose refusals the registry reports under this one code.
    Branch(&'static str, Views<V>),
}

enum Stop {
    /// The stack is deep enough. The comparisons under way are run again once the innermost is known.
    Suspended,
    NoAnswer(String),
}

enum Progress<V> {
    /// Met again inside its own comparison, a pair counts as passing.
    Open {
        assumed: bool,
    },
    Done(Vec<Entry<V>>),
}

const DEPTH: usize = 64;

struct Judge<R: Rules> {
    rules: R,
    pairs: FxHashMap<Views<R::View>, Progress<R::View>>,
    suspended: Vec<Views<R::View>>,
    depth: usize,
    comparisons: usize,
    /// Whether a pair that was assumed to pass then failed.
    misled: bool,
}

impl<R: Rules> Judge<R> {
    /// `size` is the number of nodes on both sides.
    fn rule(rules: R, root: Views<R::View>, size: usize) -> Ruling {
        let comparisons = 50_000 + 5 * size;
        let mut judge =
            Judge { rules, pairs: FxHashMap::default(), suspended: Vec::new(), depth: 0, comparisons, misled: false };
        loop {
            let mut todo = vec![root];
            while let Some(pair) = todo.pop() {
                match judge.run(pair) {
                    Ok(_) => {}
                    Err(Stop::Suspended) => todo.extend(judge.suspended.drain(..).rev()),
                    Err(Stop::NoAnswer(reason)) => return Err(reason),
                }
            }
            let refusals = judge.refusals(root);
            if !refusals.is_empty() || !std::mem::take(&mut judge.misled) {
                return Ok(refusals);
            }
            judge.pairs.retain(|_, progress| matches!(progress, Progress::Done(entries) if !entries.is_empty()));
        }
    }

    fn run(&mut self, pair: Views<R::View>) -> Result<bool, Stop> {
        let too_many = || {
            Stop::NoAnswer("These schemas have too many branches for Skew to work out the registry's answer.".into())
        };
        self.comparisons = self.comparisons.checked_sub(1).ok_or_else(too_many)?;
        self.pairs.entry(pair).or_insert(Progress::Open { assumed: false });
        self.depth += 1;
        let entries = if self.depth > DEPTH { Err(Stop::Suspended) } else { R::compare(self, pair.0, pair.1) };
        self.depth -= 1;
        let entries = entries.inspect_err(|_| self.suspended.push(pair))?;
        let passes = entries.is_empty();
        let before = self.pairs.insert(pair, Progress::Done(entries));
        self.misled |= !passes && matches!(before, Some(Progress::Open { assumed: true }));
        Ok(passes)
    }

    fn passes(&mut self, writer: R::View, reader: R::View) -> Result<bool, Stop> {
        match self.pairs.get_mut(&(writer, reader)) {
            Some(Progress::Done(entries)) => Ok(entries.is_empty()),
            Some(Progress::Open { assumed }) => {
                *assumed = true;
                Ok(true)
            }
            None => self.run((writer, reader)),
        }
    }

    /// Compares a pair further in, and keeps its refusals.
    fn descend(
        &mut self,
        notes: &mut Notes<R::View>,
        step: Option<Step>,
        writer: R::View,
        reader: R::View,
    ) -> Result<bool, Stop> {
        let passes = self.passes(writer, reader)?;
        notes.entries.extend((!passes).then_some(Entry::Inside(step, (writer, reader))));
        Ok(passes)
    }

    /// Rejects two combinators whose branches do not pair off. The registry only says that they changed, so the reasons
    /// are taken from the `counterparts` that fail.
    fn refuse_branches(
        &mut self,
        notes: &mut Notes<R::View>,
        (code, keyword): (&'static str, &'static str),
        counterparts: impl IntoIterator<Item = Views<R::View>>,
    ) -> Result<(), Stop> {
        let before = notes.entries.len();
        for (writer, reader) in counterparts {
            if !self.passes(writer, reader)? {
                notes.entries.push(Entry::Branch(code, (writer, reader)));
            }
        }
        if notes.entries.len() == before {
            notes.refuse(code, keyword);
        }
        Ok(())
    }

    /// A reused pair's refusals are listed at its first use.
    fn refusals(&self, root: Views<R::View>) -> Vec<Refusal> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut todo = vec![(root, Vec::new(), None)];
        while let Some((pair, route, outer_code)) = todo.pop() {
            let (true, Some(Progress::Done(entries))) = (seen.insert(pair), self.pairs.get(&pair)) else { continue };
            let below =
                |steps: &[Step]| route.iter().chain(steps).take(limits::JSON_DEPTH).cloned().collect::<Vec<_>>();
            let first = todo.len();
            for entry in entries {
                match entry {
                    Entry::Refusal(refusal) => {
                        let code = outer_code.map_or_else(|| refusal.code.clone(), String::from);
                        found.push(Refusal { code, route: below(&refusal.route), ..*refusal });
                    }
                    Entry::Inside(step, inner) => todo.push((*inner, below(step.as_slice()), outer_code)),
                    Entry::Branch(code, inner) => todo.push((*inner, route.clone(), outer_code.or(Some(*code)))),
                }
            }
            todo[first..].reverse();
        }
        found
    }
}

/// The entries for one pair of nodes.
struct Notes<V> {
    writer: Id,
    reader: Id,
    entries: Vec<Entry<V>>,
}

impl<V> Notes<V> {
    fn new(writer: Id, reader: Id) -> Self {
        Notes { writer, reader, entries: Vec::new() }
    }

    fn refuse(&mut self, code: impl Into<String>, keyword: &'static str) {
        self.refuse_at(None, code, keyword);
    }

    fn refuse_name(&mut self, name: &Name, code: impl Into<String>, keyword: &'static str) {
        self.refuse_at(Some(Step::Name(name.clone())), code, keyword);
    }

    fn refuse_at(&mut self, step: Option<Step>, code: impl Into<String>, keyword: &'static str) {
        let Notes { writer, reader, .. } = *self;
        self.entries.push(Entry::Refusal(Refusal {
            code: code.into(),
            keyword,
            route: Vec::from_iter(step),
            writer,
            reader,
        }));
    }
}

/// The step into a map's values.
fn any_key() -> Option<Step> {
    Some(Step::Key("key".into()))
}

/// `maxLength` as `max_length`.
fn snake_case(word: &str) -> String {
    word.chars()
        .flat_map(|it| it.is_ascii_uppercase().then_some('_').into_iter().chain([it.to_ascii_lowercase()]))
        .collect()
}
