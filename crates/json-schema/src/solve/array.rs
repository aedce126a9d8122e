//! Arrays: which positions must hold what, and how many there are.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Claim, Demand, Doubt, Goal, Outcome, Solver, State, first_of};
use crate::{
    base::{graph::Id, route::Step, types::Types, values::weight},
    logic::Kind,
};

/// More items than this, each placed by a search of its own, are not attempted.
const MOST_PLACED: usize = 24;

/// Something that one position, or two, must provide.
#[derive(Clone, Copy)]
enum Need<'a> {
    /// An item that misses its term.
    Misfit {
        side: Claim,
        first: &'a [Id],
        rest: Option<Id>,
    },
    /// An item that fits, at a later position than the last if it is `another` of the same.
    Match {
        item: Claim,
        another: bool,
    },
    Twins,
}

struct Array<'s, 'a> {
    solver: &'s Solver<'a>,
    state: &'s State,
    needs: Vec<Need<'a>>,
    /// Terms that at most so many items may fit.
    caps: Vec<(Claim, usize)>,
    unique: bool,
    /// From here on, no term tells positions apart.
    alike_from: usize,
    least: usize,
    most: usize,
}

#[derive(Clone, Default)]
struct Plan {
    wanted: BTreeMap<usize, Goal>,
    twins: Option<(usize, usize)>,
    last_match: usize,
}

impl Plan {
    fn length(&self) -> usize {
        self.wanted.last_key_value().map_or(0, |(last, _)| last + 1)
    }

    fn with(&self, position: usize, goal: &Goal) -> Plan {
        let mut plan = self.clone();
        let wanted = plan.wanted.entry(position).or_default();
        *wanted = wanted.clone().and(goal);
        plan
    }
}

impl Solver<'_> {
    /// What the item at `position` must be, if it is there.
    pub fn item_goal(&self, state: &State, position: usize) -> Goal {
        let mut goal = Goal::default();
        for &claim in &state.atoms {
            match &self.term(claim).kind {
                Kind::Items { none_seen: true, .. } if claim.declares() => goal.types = Types::NONE,
                Kind::Items { first, rest, .. } if claim.holds => {
                    goal = goal.with(first.get(position).or(rest.as_ref()).map(|&id| claim.to(id)))
                }
                Kind::Contains { item, least: 1 } if !claim.holds => goal = goal.with([!claim.to(*item)]),
                _ => {}
            }
        }
        goal
    }

    /// The first position from which all are alike.
    pub fn tuple_length(&self, state: &State) -> usize {
        let lengths = state
            .atoms
            .iter()
            .map(|&claim| if let Kind::Items { first, .. } = &self.term(claim).kind { first.len() } else { 0 });
        lengths.max().unwrap_or(0)
    }

    pub(super) fn build_array(&self, state: &State) -> Outcome {
        let Some((least, most)) = self.lengths(state) else { return Ok(None) };
        let alike_from = self.tuple_length(state);
        // Two tuples whose tags differ are both met only by an array that ends before the tag.
        let is_impossible = |&position: &usize| {
            let goal = self.item_goal(state, position);
            goal.claims.iter().any(|&claim| !self.term(claim).may.is_container()) && self.solve(&goal) == Ok(None)
        };
        let most = (0..alike_from.min(most)).find(is_impossible).unwrap_or(most);
        let mut array =
            Array { solver: self, state, needs: Vec::new(), caps: Vec::new(), unique: false, alike_from, least, most };
        let mut twins = false;
        for &claim in &state.atoms {
            match (&self.term(claim).kind, claim.holds) {
                (Kind::Items { first, rest, .. }, false) => {
                    array.needs.push(Need::Misfit { side: claim, first, rest: *rest })
                }
                (Kind::Contains { least: 0, .. }, false) => return Ok(None),
                (Kind::Contains { item, least }, false) => array.caps.push((claim.to(*item), least - 1)),
                (Kind::Contains { least, .. }, true) if *least > MOST_PLACED => {
                    return Err(Doubt::Keyword("minContains"));
                }
                (Kind::Contains { item, least }, true) => {
                    array.needs.extend((0..*least).map(|nth| Need::Match { item: claim.to(*item), another: nth > 0 }));
                }
                (Kind::Unique, true) => array.unique = true,
                (Kind::Unique, false) => twins = true,
                _ => {}
            }
        }
        // Last, because twins share all that is asked of either.
        array.needs.extend(twins.then_some(Need::Twins));
        let mut plan = Plan::default();
        for demand in &state.demands {
            if let Demand::Holds(Step::Index(position), goal) = demand {
                plan = plan.with(*position, goal);
            }
        }
        array.place_from(0, &plan)
    }
}

impl Array<'_, '_> {
    fn goal(&self, plan: &Plan, position: usize) -> Goal {
        let twins = plan.twins.filter(|&(a, b)| position == a || position == b).unwrap_or((position, position));
        let own = |at: usize| plan.wanted.get(&at).into_iter().fold(self.solver.item_goal(self.state, at), Goal::and);
        if twins.0 == twins.1 { own(position) } else { own(twins.0).and(&own(twins.1)) }
    }

    fn place_from(&self, next: usize, plan: &Plan) -> Outcome {
        let Some(&need) = self.needs.get(next) else { return self.fill(plan) };
        let go_on = |plan: Plan, position: usize| match self.solver.solve(&self.goal(&plan, position))? {
            Some(_) => self.solver.deeper(|| self.place_from(next + 1, &plan)),
            None => Ok(None),
        };
        // Of the positions that are alike and still unused, the first stands for all.
        let unused = self.alike_from.max(plan.length());
        let up_to = |last: usize| 0..self.most.min(last + 1);
        match need {
            Need::Misfit { side, first, rest } => first_of(up_to(unused), |at| match first.get(at).or(rest.as_ref()) {
                Some(&id) => go_on(plan.with(at, &Goal::of([!side.to(id)])), at),
                None => Ok(None),
            }),
            Need::Match { item, another } => {
                first_of(up_to(unused).filter(|&at| !another || at > plan.last_match), |at| {
                    go_on(Plan { last_match: at, ..plan.with(at, &Goal::of([item])) }, at)
                })
            }
            Need::Twins => first_of(up_to(unused + 1).flat_map(|b| (0..b).map(move |a| (a, b))), |(a, b)| {
                go_on(Plan { twins: Some((a, b)), ..plan.with(b, &Goal::default()) }, b)
            }),
        }
    }

    fn fill(&self, plan: &Plan) -> Outcome {
        let length = self.least.max(plan.length());
        if length > self.most {
            return Ok(None);
        }
        let (mut items, mut room) = (Vec::new(), self.caps.iter().map(|cap| cap.1).collect::<Vec<_>>());
        let mut guessed = false;
        for position in 0..length {
            if !self.unique && self.caps.is_empty() && position > self.alike_from.max(plan.length()) {
                let like: Value = items.last().cloned().unwrap_or_default();
                self.solver.spend((length - position).saturating_mul(weight(&like)) / 2)?;
                items.resize(length, like);
                break;
            }
            let mut goal = self.goal(plan, position);
            if self.solver.solve(&goal)?.is_none() {
                return Ok(None);
            }
            for (&(item, _), room) in self.caps.iter().zip(&mut room) {
                let avoiding = goal.clone().with([!item]);
                if self.solver.solve(&avoiding)?.is_some() {
                    (goal, guessed) = (avoiding, guessed || self.caps.len() > 1);
                } else if *room == 0 {
                    return if guessed { Err(Doubt::Keyword("maxContains")) } else { Ok(None) };
                } else {
                    *room -= 1;
                }
            }
            if self.unique {
                self.solver.spend(items.len() / 16)?;
                goal = goal.except(items.iter().cloned());
            }
            match self.solver.solve(&goal)? {
                Some(item) => items.push(item),
                // If all positions are alike, they have run out of values. Otherwise another order might do.
                None if self.alike_from == 0 && plan.wanted.is_empty() && self.caps.iter().all(|cap| cap.1 == 0) => {
                    return Ok(None);
                }
                None => return Err(Doubt::Keyword("uniqueItems")),
            }
        }
        if self.solver.generous && length == 0 && self.most > 0 {
            items.extend(self.solver.solve(&self.goal(plan, 0)).ok().flatten().filter(|_| self.caps.is_empty()));
        }
        Ok(Some(Value::Array(items)))
    }
}
