//! What has been decided about a value of one type, and what follows from that without any choice.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Claim, Demand, Doubt, Goal, Solver};
use crate::{
    base::{
        graph::{Id, Print},
        only,
        route::Step,
        types::Types,
        values::ValueSet,
    },
    logic::{Kind, Union},
    validator::Formats,
};

#[derive(Clone)]
pub struct State {
    /// Exactly one type.
    pub kind: Types,
    /// The claims that need no choice.
    pub atoms: Vec<Claim>,
    pub pending: Vec<Pending>,
    pub demands: Vec<Demand>,
    /// The writer's nodes that describe the value, for plausible examples.
    pub nodes: Vec<Id>,
    pub(super) taken: FxHashSet<Claim>,
    facts: FxHashSet<(Print, bool)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pending {
    /// It can be met in several ways.
    Choice(Claim),
    /// No branch of this union fits, but for the one chosen.
    Exclusion { union: Claim, chosen: Option<usize> },
}

/// One way to meet a choice.
#[derive(Clone)]
pub struct Case {
    pub claims: Vec<Claim>,
    pub exclusion: Option<Pending>,
    /// The position of the branch, if the choice is a union's.
    pub branch: Option<usize>,
}

impl Case {
    pub fn of(claims: impl Into<Vec<Claim>>) -> Case {
        Case { claims: claims.into(), exclusion: None, branch: None }
    }
}

impl<'a> Solver<'a> {
    /// `None`, here and below, means a contradiction.
    pub fn start(&self, goal: &Goal, kind: Types) -> Result<Option<State>, Doubt> {
        let (taken, facts, demands) = (FxHashSet::default(), FxHashSet::default(), goal.demands.clone());
        let state = State { kind, atoms: Vec::new(), pending: Vec::new(), demands, nodes: Vec::new(), taken, facts };
        self.take(state, Case::of(goal.claims.clone()))
    }

    pub fn take(&self, mut state: State, case: Case) -> Result<Option<State>, Doubt> {
        self.spend(1 + state.taken.len() / 32)?;
        state.pending.extend(case.exclusion);
        let mut todo = case.claims;
        while let Some(claim) = todo.pop() {
            self.spend(1)?;
            let term = self.term(claim);
            let known = self.by_type(claim, state.kind);
            if known == Some(false) || state.facts.contains(&(term.print, !claim.holds)) {
                return Ok(None);
            }
            if !state.taken.insert(claim) {
                continue;
            }
            state.facts.insert((term.print, claim.holds));
            if claim.declares() && claim.id < self.writer.nodes.len() {
                state.nodes.push(claim.id);
            }
            match &term.kind {
                Kind::All(parts) if claim.holds || parts.len() == 1 => {
                    todo.extend(parts.iter().rev().map(|&id| claim.to(id).signed(claim.holds)));
                }
                Kind::Not(inner) => todo.push(claim.to(*inner).signed(!claim.holds)),
                // A branch that is sure to fit may still declare properties.
                Kind::Any(_) | Kind::If { .. } if claim.declares() && state.kind.is_container() => {
                    state.pending.push(Pending::Choice(claim))
                }
                Kind::Members(_) if claim.holds && state.kind == Types::OBJECT => state.atoms.push(claim),
                _ if known.is_some() => {}
                Kind::Any(_) if !claim.holds => state.pending.push(Pending::Exclusion { union: !claim, chosen: None }),
                Kind::All(_) | Kind::Any(_) | Kind::One(_) | Kind::If { .. } => {
                    state.pending.push(Pending::Choice(claim))
                }
                _ => state.atoms.push(claim),
            }
        }
        Ok(Some(state))
    }

    fn by_type(&self, claim: Claim, kind: Types) -> Option<bool> {
        let term = self.term(claim);
        let idle = matches!(&term.kind, Kind::Format(name) if self.formats.is_none() || !Formats::knows(name));
        let fits = idle || term.must.meets(kind);
        (fits || !term.may.meets(kind)).then_some(fits == claim.holds)
    }

    pub fn is_refuted(&self, state: &State, claim: Claim) -> bool {
        self.by_type(claim, state.kind) == Some(false) || state.facts.contains(&(self.term(claim).print, !claim.holds))
    }

    /// Takes every choice that has only one case left.
    pub(super) fn settle(&self, mut state: State) -> Result<Option<State>, Doubt> {
        let mut next = 0;
        while let Some(&pending) = state.pending.get(next) {
            next += 1;
            match pending {
                Pending::Exclusion { union, chosen } => {
                    if self.known_branches(&state, union)?.into_iter().any(|at| Some(at) != chosen) {
                        return Ok(None);
                    }
                }
                Pending::Choice(claim) => {
                    let mut cases: Vec<Case> = self.cases(&state, claim)?.take(2).collect();
                    let (Some(case), true) = (cases.pop(), cases.is_empty()) else {
                        if cases.is_empty() {
                            return Ok(None);
                        }
                        continue;
                    };
                    next -= 1;
                    state.pending.remove(next);
                    let Some(taken) = self.take(state, case)? else { return Ok(None) };
                    state = taken;
                }
            }
        }
        Ok(Some(state))
    }

    pub(super) fn union(&self, claim: Claim) -> Option<&'a Union> {
        if let Kind::Any(union) | Kind::One(union) = &self.term(claim).kind { Some(union) } else { None }
    }

    /// The positions of the branches that are already known to fit.
    fn known_branches(&self, state: &State, claim: Claim) -> Result<Vec<usize>, Doubt> {
        self.spend(1 + state.facts.len() / 16)?;
        let Some(union) = self.union(claim) else { return Ok(Vec::new()) };
        let affirmed = state.facts.iter().filter(|fact| fact.1);
        Ok(affirmed.flat_map(|fact| union.printed(self.logic(claim), fact.0)).copied().collect())
    }

    /// The positions and claims of the branches that can still fit.
    pub fn live_branches(&self, state: &State, claim: Claim) -> Result<Vec<(usize, Claim)>, Doubt> {
        let Some(union) = self.union(claim) else { return Ok(Vec::new()) };
        let by_tag = union.tag(self.logic(claim)).and_then(|tag| {
            let values = match &tag.step {
                Some(step) => self.values_at(state, step).filter(|_| self.always_has(state, step)),
                None => self.values(state),
            };
            Some(tag.branches(values?.values()))
        });
        let positions = by_tag
            .or_else(|| self.not_excluded(state, claim, union))
            .unwrap_or_else(|| (0..union.branches.len()).collect());
        self.spend(1 + positions.len() / 8)?;
        let branches = positions.into_iter().map(|at| (at, claim.to(union.branches[at])));
        Ok(branches.filter(|&(_, branch)| !self.is_refuted(state, branch)).collect())
    }

    /// Once a branch of another `oneOf` is chosen, the branches that both unions share are out, except for that one.
    fn not_excluded(&self, state: &State, claim: Claim, union: &Union) -> Option<Vec<usize>> {
        let (side, chosen) = state.pending.iter().find_map(|pending| match *pending {
            Pending::Exclusion { union, chosen: Some(chosen) } => Some((union, chosen)),
            _ => None,
        })?;
        let (other, logic) = (self.union(side)?, self.logic(claim));
        let is_new = |&at: &usize| other.printed(self.logic(side), logic[union.branches[at]].print).is_empty();
        let mut novelties = self.novelties.borrow_mut();
        let new = novelties
            .entry((claim, side))
            .or_insert_with(|| (0..union.branches.len()).filter(is_new).collect::<Rc<_>>());
        Some([union.printed(logic, self.term(side.to(other.branches[chosen])).print), new].concat())
    }

    /// The few values that are left, if an `enum` or a `const` holds.
    pub fn values(&self, state: &State) -> Option<&'a ValueSet> {
        let sets = state.atoms.iter().filter(|claim| claim.holds).filter_map(|&claim| match &self.term(claim).kind {
            Kind::Values(values) => Some(&**values),
            _ => None,
        });
        sets.min_by_key(|set| set.values().len())
    }

    fn always_has(&self, state: &State, step: &Step) -> bool {
        match step {
            Step::Index(index) => self.lengths(state).is_some_and(|(least, _)| least > *index),
            Step::Name(name) | Step::Key(name) => state.atoms.iter().any(|&claim| {
                claim.holds && matches!(&self.term(claim).kind, Kind::Required(names) if names.contains(name))
            }),
        }
    }

    /// The few values that are left for a property or an item, if it is there.
    fn values_at(&self, state: &State, step: &Step) -> Option<&'a ValueSet> {
        let sets = state.atoms.iter().filter(|claim| claim.holds).filter_map(|&claim| {
            let id = match (&self.term(claim).kind, step) {
                (Kind::Members(members), Step::Name(name)) => members.listed.get(name),
                (Kind::Items { first, .. }, Step::Index(index)) => first.get(*index),
                _ => None,
            };
            self.logic(claim).values(*id?)
        });
        sets.min_by_key(|set| set.values().len())
    }

    /// The only branch that a value can fit if it has its tag, even where it may leave the tag out.
    pub fn branch_by_tag(&self, state: &State, claim: Claim) -> Option<Claim> {
        let union = self.union(claim)?;
        let tag = union.tag(self.logic(claim))?;
        let tagged = tag.branches(self.values_at(state, tag.step.as_ref()?)?.values()).into_iter();
        only(tagged.map(|at| claim.to(union.branches[at])).filter(|&branch| !self.is_refuted(state, branch)))
    }

    /// The ways to meet a choice that are not plainly impossible.
    pub fn cases(&self, state: &State, claim: Claim) -> Result<Box<dyn Iterator<Item = Case>>, Doubt> {
        let mut cases = match &self.term(claim).kind {
            Kind::If { test, then, otherwise } => [(true, then), (false, otherwise)]
                .map(|(passed, &id)| Case::of([claim.to(*test).signed(passed), claim.to(id).signed(claim.holds)]))
                .into(),
            Kind::One(_) if !claim.holds => return self.none_or_two(state, claim),
            Kind::One(union) => {
                let mut known = self.known_branches(state, claim)?;
                if known.is_empty() {
                    known.extend(self.live_branches(state, claim)?.into_iter().map(|branch| branch.0));
                }
                let chosen = |at| Some(Pending::Exclusion { union: claim, chosen: Some(at) });
                let case =
                    |at| Case { exclusion: chosen(at), branch: Some(at), ..Case::of([claim.to(union.branches[at])]) };
                known.into_iter().map(case).collect()
            }
            Kind::Any(_) => {
                let live = self.live_branches(state, claim)?.into_iter();
                live.map(|(at, branch)| Case { branch: Some(at), ..Case::of([branch]) }).collect()
            }
            _ => self
                .logic(claim)
                .conjuncts(claim.id)
                .into_iter()
                .map(|id| Case::of([!claim.to(id)]))
                .collect::<Vec<_>>(),
        };
        self.spend(cases.len() / 8)?;
        cases.retain(|case| !case.claims.iter().any(|&claim| self.is_refuted(state, claim)));
        Ok(Box::new(cases.into_iter()))
    }

    /// The two ways to miss a `oneOf`.
    fn none_or_two(&self, state: &State, claim: Claim) -> Result<Box<dyn Iterator<Item = Case>>, Doubt> {
        let live: Rc<[Claim]> = self.live_branches(state, claim)?.into_iter().map(|branch| branch.1).collect();
        let known = live.iter().position(|&branch| self.is_refuted(state, !branch));
        let none = Case { exclusion: Some(Pending::Exclusion { union: !claim, chosen: None }), ..Case::of([]) };
        let count = live.len();
        let firsts = known.map_or(0..count, |known| known..known + 1);
        let pairs =
            firsts.flat_map(move |a| (known.map_or(a, |_| 0)..count).filter(move |&b| a != b).map(move |b| (a, b)));
        Ok(Box::new(
            known.is_none().then_some(none).into_iter().chain(pairs.map(move |(a, b)| Case::of([live[a], live[b]]))),
        ))
    }
}
