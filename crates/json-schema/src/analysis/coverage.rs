//! Properties that a side declares only in some branches, and the messages that fit none of those.

use rustc_hash::FxHashSet;

use super::{Graphs, readable};
use crate::{
    base::{graph::Id, route::Step, types::Types},
    schema::{Graph, ROOT},
    solve::{Claim, Doubt, Goal, Outcome, Solver, first_of},
};

/// For which values of some schemas a route is declared.
enum Coverage {
    Always,
    /// Where one of these holds.
    Within(Vec<Claim>),
}

/// One side, on its way along a route.
struct Follower<'a> {
    schema: &'a Graph,
    side: Claim,
    /// Whether an object or an array that says nothing of its contents counts as declaring them all.
    free_form_covers: bool,
    ids: Vec<Id>,
}

impl Follower<'_> {
    fn is_free_form(&self, about: &[Id]) -> bool {
        self.free_form_covers && !self.schema.lists_properties(about) && self.schema.elements(about).is_empty()
    }

    fn leads_on(&self, id: Id, route: &[Step]) -> bool {
        let Some(mut ids) = self.schema.step(&[id], &route[0]) else { return false };
        for step in &route[1..] {
            let about = self.schema.about(ids);
            match self.schema.step(&about, step) {
                Some(next) => ids = next,
                None => return !about.is_empty() && self.is_free_form(&about),
            }
        }
        true
    }

    /// Takes the route's first step.
    fn advance(&mut self, solver: &Solver, route: &[Step]) -> Result<Coverage, Doubt> {
        let (schema, kind) = (self.schema, route[0].container());
        let mut about = schema.about(self.ids.clone());
        solver.afford(about.len() * route.len() / 16)?;
        schema.sort_innermost_first(&mut about);
        let (mut covering, mut guards) = (FxHashSet::default(), Vec::new());
        for &id in &about {
            let node = &schema[id];
            let is_typed_free_form = |id: Id| {
                schema.types(id) != Types::ALL && schema.types(id).meets(kind) && self.is_free_form(&schema.about([id]))
            };
            let covers = |id: &Id| covering.contains(id) || is_typed_free_form(*id);
            let mut unions = ["anyOf", "oneOf"].into_iter().filter_map(|word| node.list(word));
            let is_covering = self.leads_on(id, route)
                || node.conjuncts().any(|id| covering.contains(&id))
                || unions.any(|branches| {
                    branches.iter().any(covers)
                        && branches.iter().all(|it| covers(it) || !schema.types(*it).meets(kind))
                });
            let guarded = node.guarded_branches().filter(|(branch, ..)| covers(branch));
            guards.extend(guarded.map(|(_, test, holds)| self.side.to(test).signed(holds)));
            covering.extend(is_covering.then_some(id));
        }
        let is_always = self.ids.iter().any(|id| covering.contains(id)) || self.is_free_form(&about);
        self.ids = schema.step(&about, &route[0]).unwrap_or_default();
        Ok(if is_always { Coverage::Always } else { Coverage::Within(guards) })
    }
}

/// A value at `level` of the route for which none of `guards` holds.
fn outside(guards: &[Claim], route: &[Step], level: usize) -> Goal {
    Goal::typed(route[level].container()).with(guards.iter().map(|&guard| !guard))
}

/// A message that the reader accepts, in a branch where it expects `route` and the writer does not declare it.
pub(super) fn never_sent(pair: &Graphs, solver: &Solver, route: &[Step]) -> Outcome {
    let follower = |schema, side| Follower { schema, side, free_form_covers: false, ids: vec![ROOT] };
    let mut writer = follower(pair.writer.schema, Claim::writer(ROOT));
    let mut reader = follower(pair.reader.schema, Claim::reader(ROOT));
    first_of(0..route.len(), |level| {
        let (sent, expected) = (writer.advance(solver, &route[level..])?, reader.advance(solver, &route[level..])?);
        let Coverage::Within(sent) = sent else { return Ok(None) };
        let mut here = outside(&sent, route, level);
        if let [Step::Name(name)] = &route[level..] {
            here = here.lacking(name.clone());
        }
        let fact = |guard: &Claim| (solver.term(*guard).print, guard.holds);
        let shared: FxHashSet<_> = sent.iter().map(fact).collect();
        let expecting: Vec<Option<Claim>> = match expected {
            Coverage::Always => vec![None],
            Coverage::Within(guards) => guards.into_iter().filter(|it| !shared.contains(&fact(it))).map(Some).collect(),
        };
        first_of(expecting, |guard| readable(pair, solver, here.clone().with(guard).at(&route[..level])))
    })
}

/// A message that the reader accepts and that meets `goal`, in a branch where the reader does not declare `route`.
pub(super) fn never_read(pair: &Graphs, solver: &Solver, route: &[Step], goal: &Goal) -> Outcome {
    let (schema, side) = (pair.reader.schema, Claim::reader(ROOT));
    let mut reader = Follower { schema, side, free_form_covers: true, ids: vec![ROOT] };
    first_of(0..route.len(), |level| match reader.advance(solver, &route[level..])? {
        Coverage::Always => Ok(None),
        Coverage::Within(known) => readable(pair, solver, outside(&known, route, level).at(&route[..level]).and(goal)),
    })
}
