//! The search over choices. It first finds a value that ignores them, and splits only on one that the value misses.

use serde_json::Value;

use super::{
    Claim, Demand, Doubt, Goal, Outcome, Solver, State,
    check::all,
    first_of,
    state::{Case, Pending},
};
use crate::{
    base::{route::Step, types::Types, values::ValueSet},
    logic::Kind,
    schema::ROOT,
};

/// A choice to split on, or a branch to rule out.
enum Split {
    Choice(usize, Claim),
    Exclude(Claim),
}

impl Solver<'_> {
    pub(super) fn solve_by_type(&self, goal: &Goal) -> Outcome {
        if let Some(sample) = self.sample_that_meets(goal) {
            return Ok(Some(sample));
        }
        first_of(self.types_in_order(goal), |kind| self.start(goal, kind)?.map_or(Ok(None), |state| self.search(state)))
    }

    /// Nothing shows a break better than the user's own event, or a part of it.
    fn sample_that_meets(&self, goal: &Goal) -> Option<Value> {
        let node = goal.claims.iter().find(|claim| self.writer.inferred && claim.declares())?;
        let samples = self.writer.nodes.get(node.id).map_or(&[][..], |node| &node.examples);
        let fitting = samples.iter().filter(|sample| self.meets(goal, sample) == Some(true));
        fitting.min_by_key(|sample| node.id != ROOT && sample.is_null()).cloned()
    }

    /// The types that are possible, first those that the writer has keywords or examples for.
    pub fn types_in_order(&self, goal: &Goal) -> Vec<Types> {
        let (mut possible, mut likely) = (goal.types, Types::NONE);
        for &claim in &goal.claims {
            let term = self.term(claim);
            possible = possible & if claim.holds { term.may } else { !term.must };
            if let Some(node) = self.writer.nodes.get(claim.id).filter(|_| claim.declares()) {
                likely = likely
                    | Types::union(node.assertions().map(|it| it.family).chain(node.examples.iter().map(Types::of)));
            }
        }
        likely = likely & !Types::NULL;
        (possible & likely).each().chain((possible & !likely).each()).collect()
    }

    fn search(&self, state: State) -> Outcome {
        self.deeper(|| {
            let Some(state) = self.settle(state)? else { return Ok(None) };
            if let Some(values) = self.values(&state) {
                return self.first_that_fits(&state, values.values());
            }
            let liberties = self.liberties.get();
            let (outcome, leaned) = self.leaning(|| self.build(&state));
            match self.next_split(&state, &outcome, leaned, self.liberties.get() != liberties) {
                Some(split) => self.split(state, split),
                None => outcome,
            }
        })
    }

    fn next_split(&self, state: &State, outcome: &Outcome, leaned: bool, took_liberty: bool) -> Option<Split> {
        let value = match outcome {
            Ok(None) if !leaned => return None,
            Err(Doubt::Effort) => return None,
            Ok(value) => value.as_ref(),
            Err(_) => None,
        };
        // A branch that declares more can undo a proof that leaned on what is declared, and nothing else can.
        // It can also end an object's being free-form.
        let only_declarations = *outcome == Ok(None) || took_liberty || (self.generous && state.kind.is_container());
        let mut order: Vec<usize> = (0..state.pending.len()).collect();
        order.sort_by_key(|&at| self.urgency(state.pending[at]));
        order.into_iter().find_map(|at| match state.pending[at] {
            Pending::Choice(claim) if only_declarations && claim.declares() => Some(Split::Choice(at, claim)),
            _ if *outcome == Ok(None) => None,
            Pending::Choice(claim) => {
                value.is_none_or(|it| self.check(claim, it) != Some(true)).then_some(Split::Choice(at, claim))
            }
            Pending::Exclusion { union, chosen } => {
                let mut others =
                    self.branches_against(state, union, chosen, value).filter(|&it| !state.taken.contains(&!it));
                others.find(|&branch| value.is_none_or(|it| self.check(branch, it) != Some(false))).map(Split::Exclude)
            }
        })
    }

    /// What the reader rejects comes first: most of its cases fall at once to what the writer affirms.
    fn urgency(&self, pending: Pending) -> u8 {
        match pending {
            Pending::Choice(claim) => match self.term(claim).kind {
                Kind::All(_) => 0,
                Kind::Any(_) | Kind::One(_) if claim.holds => 1,
                Kind::One(_) => 3,
                _ => 2,
            },
            Pending::Exclusion { union, .. } => 4 + u8::from(union.of_writer),
        }
    }

    /// The branches that an exclusion rules out, less those that cannot fit anyway.
    fn branches_against(
        &self,
        state: &State,
        side: Claim,
        chosen: Option<usize>,
        value: Option<&Value>,
    ) -> impl Iterator<Item = Claim> {
        let found = self.union(side).map(|union| {
            let positions =
                value.map_or_else(|| (0..union.branches.len()).collect(), |it| union.candidates(self.logic(side), it));
            positions.into_iter().filter(move |&at| Some(at) != chosen).map(move |at| side.to(union.branches[at]))
        });
        found.into_iter().flatten().filter(|&branch| self.term(branch).may.meets(state.kind))
    }

    fn split(&self, mut state: State, split: Split) -> Outcome {
        let (at, claim) = match split {
            Split::Choice(at, claim) => (at, claim),
            Split::Exclude(branch) => return self.search_case(&state, Case::of([!branch])),
        };
        state.pending.remove(at);
        let can_overlap =
            claim.declares() && state.kind.is_container() && matches!(self.term(claim).kind, Kind::Any(_));
        first_of(self.cases(&state, claim)?, |case| match can_overlap {
            true => self.search_overlaps(&state, claim, case),
            false => self.search_case(&state, case),
        })
    }

    fn search_case(&self, state: &State, case: Case) -> Outcome {
        self.take(state.clone(), case)?.map_or(Ok(None), |state| self.search(state))
    }

    /// A message may fit several branches of an `anyOf`, and hold what any of them declares.
    fn search_overlaps(&self, state: &State, union: Claim, case: Case) -> Outcome {
        let position = case.branch;
        let Some(state) = self.take(state.clone(), case)? else { return Ok(None) };
        match self.leaning(|| self.search(state.clone())) {
            (Ok(None), true) => self.deeper(|| {
                let later = self.cases(&state, union)?.filter(|case| case.branch > position);
                first_of(later, |case| self.search_overlaps(&state, union, case))
            }),
            (outcome, _) => outcome,
        }
    }

    fn first_that_fits(&self, state: &State, values: &[Value]) -> Outcome {
        first_of(values.iter().filter(|value| Types::of(value) == state.kind), |value| {
            self.spend(1)?;
            let pending = state.pending.iter().map(|&pending| match pending {
                Pending::Choice(claim) => self.check(claim, value),
                Pending::Exclusion { union, chosen } => all(self
                    .branches_against(state, union, chosen, Some(value))
                    .map(|branch| self.check(!branch, value))),
            });
            let fits = all([self.fits_atoms(state, value)].into_iter().chain(pending));
            Ok(fits.ok_or(Doubt::Keyword("enum"))?.then(|| value.clone()))
        })
    }

    pub(super) fn fits_atoms(&self, state: &State, value: &Value) -> Option<bool> {
        let demands = state.demands.iter().map(|demand| self.grants(demand, value));
        all(demands.chain(state.atoms.iter().map(|&claim| self.check(claim, value))))
    }

    /// A value for the atoms alone.
    fn build(&self, state: &State) -> Outcome {
        let Some(value) = self.build_of_type(state)? else { return Ok(None) };
        // No builder can aim at a metaschema, so a value that misses one proves nothing.
        let misses = |&claim: &Claim| {
            matches!(self.term(claim).kind, Kind::Metaschema(_)) && self.check(claim, &value) != Some(true)
        };
        if state.atoms.iter().any(misses) { Err(Doubt::Keyword("$ref")) } else { Ok(Some(value)) }
    }

    fn build_of_type(&self, state: &State) -> Outcome {
        match state.kind {
            Types::OBJECT | Types::ARRAY => self.build_container(state),
            _ if state.atoms.iter().any(|&claim| matches!(self.term(claim).kind, Kind::Opaque { .. })) => {
                Err(Doubt::Keyword("$dynamicRef"))
            }
            Types::STRING => self.build_string(state),
            Types::INTEGER | Types::FRACTION => self.build_number(state),
            _ => first_of(
                [true.into(), false.into(), Value::Null].into_iter().filter(|it| Types::of(it) == state.kind),
                |value| Ok(self.fits_atoms(state, &value).ok_or(Doubt::Effort)?.then_some(value)),
            ),
        }
    }

    /// The values that the state rules out one by one.
    pub(super) fn excluded<'s>(&'s self, state: &'s State) -> impl Iterator<Item = &'s ValueSet> {
        let demanded =
            state.demands.iter().filter_map(|it| if let Demand::Except(set) = it { Some(&**set) } else { None });
        demanded.chain(state.atoms.iter().filter_map(|&claim| match &self.term(claim).kind {
            Kind::Values(set) if !claim.holds => Some(&**set),
            _ => None,
        }))
    }

    fn build_container(&self, state: &State) -> Outcome {
        let build = |state: &State| {
            if state.kind == Types::OBJECT { self.object(state).build() } else { self.build_array(state) }
        };
        let is_new = |value: &Value| !self.excluded(state).any(|set| set.contains(value));
        match build(state)? {
            Some(value) if !is_new(&value) => {
                let mut varied =
                    self.variants(state, &value).into_iter().filter_map(|variant| build(&variant).ok().flatten());
                varied.find(is_new).map(Some).ok_or(Doubt::Keyword("enum"))
            }
            found => Ok(found),
        }
    }

    /// States whose values differ in one member from all that are excluded.
    fn variants(&self, state: &State, value: &Value) -> Vec<State> {
        let steps: Vec<Step> = match value {
            Value::Array(items) => (0..=items.len()).map(Step::Index).collect(),
            _ => self.object(state).known_names().into_iter().chain(["extra".into()]).map(Step::Name).collect(),
        };
        let variant = |step: Step| {
            let taken = self.excluded(state).flat_map(|set| set.values()).filter_map(|other| step.take(other)).cloned();
            let mut variant = state.clone();
            variant.demands.extend(Goal::default().except(taken).under(&step).demands);
            variant
        };
        steps.into_iter().take(8).map(variant).collect()
    }

    /// The least and the greatest length that the atoms allow. `None` if there is no such length.
    pub(super) fn lengths(&self, state: &State) -> Option<(usize, usize)> {
        let (mut least, mut most) = (0, usize::MAX);
        for &claim in &state.atoms {
            if let Kind::Bound(bound) = self.term(claim).kind {
                let bound = if claim.holds { bound } else { bound.negated() };
                let (limit, margin) = (bound.limit.to_count(), usize::from(bound.exclusive));
                if bound.upper {
                    most = most.min(limit.checked_sub(margin)?)
                } else {
                    least = least.max(limit + margin)
                }
            }
        }
        (least <= most).then_some((least, most))
    }
}
