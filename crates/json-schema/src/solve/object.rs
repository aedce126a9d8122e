//! Objects: which names are present, and what each one's value must be.

use serde_json::{Map, Value};

use super::{Claim, Demand, Doubt, Goal, Outcome, Solver, State, check::all, first_of, state::Pending};
use crate::{
    base::{ByName, Name, Names, types::Types},
    logic::{Kind, Members},
};

/// How many optional properties an example fills in each object, and how deep a search it does that in.
const GENEROUS_NAMES: usize = 12;
const GENEROUS_DEPTH: usize = 9;

/// The atoms of a state, sorted by what they do to an object.
pub struct Object<'s, 'a> {
    solver: &'s Solver<'a>,
    state: &'s State,
    members: Vec<(Claim, &'a Members)>,
    required: Vec<(Claim, &'a Names)>,
    name_rules: Vec<Claim>,
    /// The terms to be broken, each by one name.
    broken: Vec<Claim>,
    /// Whether names need not be declared.
    open: bool,
}

/// What has been chosen beyond the required names.
#[derive(Clone, Default)]
struct Plan {
    present: ByName<Goal>,
    absent: Vec<Name>,
}

impl<'a> Solver<'a> {
    pub fn minds_unlisted(&self, side: Claim, members: &Members) -> bool {
        !members.patterns.is_empty() || members.others.is_some_and(|id| self.term(side.to(id)).must != Types::ALL)
    }

    pub fn object<'s>(&'s self, state: &'s State) -> Object<'s, 'a> {
        let (members, required, name_rules, broken) = Default::default();
        let mut object = Object { solver: self, state, members, required, name_rules, broken, open: self.undeclared };
        // What the writer negates may force an undeclared name, but missing the other branches of a `oneOf` does not.
        let chose_a_branch =
            state.pending.iter().any(|it| matches!(it, Pending::Exclusion { union, .. } if union.of_writer));
        let mut least = 0;
        for &claim in &state.atoms {
            match (&self.term(claim).kind, claim.holds) {
                (Kind::Members(members), true) => object.members.push((claim, members)),
                (Kind::Required(names), true) => object.required.push((claim, names)),
                (Kind::Names(rule), true) => object.name_rules.push(claim.to(*rule)),
                (Kind::Required(_), false) => object.broken.push(claim),
                // First, so that the other terms can be broken by the same name.
                (Kind::Names(_), false) => {
                    object.broken.insert(0, claim);
                    object.open |= claim.of_writer;
                }
                (Kind::Members(members), false) => {
                    object.broken.push(claim);
                    object.open |= claim.of_writer && !chose_a_branch && self.minds_unlisted(claim, members);
                }
                (Kind::Bound(bound), holds) if claim.of_writer && bound.upper != holds => {
                    least = least.max(bound.limit.to_count() + usize::from(!holds));
                }
                (Kind::Opaque { .. }, _) => object.open |= claim.of_writer,
                _ => {}
            }
        }
        // A writer that must send more properties than it declares sends undeclared ones.
        object.open |= least > 0 && !object.is_map() && least > object.declared_names().len();
        object
    }
}

impl<'a> Object<'_, 'a> {
    fn kinds_broken(&self) -> impl Iterator<Item = (Claim, &'a Kind)> {
        self.broken.iter().map(|&claim| (claim, &self.solver.term(claim).kind))
    }

    fn is_map(&self) -> bool {
        let by_rule =
            |members: &Members| members.declares_others || (members.declares_listed && !members.patterns.is_empty());
        self.members.iter().any(|(claim, members)| claim.of_writer && by_rule(members))
    }

    pub fn requires(&self, name: &str) -> bool {
        self.required.iter().any(|(_, names)| names.contains(name))
    }

    /// In the writer's order.
    fn declared_names(&self) -> Names {
        let own = self.members.iter().filter(|(claim, members)| claim.of_writer && members.declares_listed);
        let listed =
            own.flat_map(|&(claim, members)| members.listed.iter().map(move |(name, &id)| (name, claim.to(id))));
        let possible = listed.filter(|&(_, term)| self.solver.term(term).may != Types::NONE).map(|it| it.0);
        possible.chain(self.required.iter().filter(|it| it.0.of_writer).flat_map(|it| it.1)).cloned().collect()
    }

    /// Every name that some atom mentions.
    pub fn known_names(&self) -> Names {
        let mut names = Names::default();
        for &claim in &self.state.atoms {
            match &self.solver.term(claim).kind {
                Kind::Members(members) => names.extend(members.listed.keys().cloned()),
                Kind::Required(required) => names.extend(required.iter().cloned()),
                _ => {}
            }
        }
        _ = self.solver.spend(names.len() / 8);
        names
    }

    pub fn declares(&self, name: &str) -> bool {
        let matches = |side: Claim, pattern| self.solver.check(side.to(pattern), &name.into()) != Some(false);
        let by_members = |&(side, members): &(Claim, &Members)| {
            let listed = || members.listed.contains_key(name) || members.patterns.iter().any(|it| matches(side, it.0));
            side.of_writer && if listed() { members.declares_listed } else { members.declares_others }
        };
        let by_negation = |(claim, kind): (Claim, &Kind)| {
            claim.of_writer && matches!(kind, Kind::Members(it) if it.listed.contains_key(name))
        };
        self.open
            || self.members.iter().any(by_members)
            || self.required.iter().any(|(claim, names)| claim.of_writer && names.contains(name))
            || self.kinds_broken().any(by_negation)
    }

    /// What the value of `name` must be, if it is there.
    pub fn goal_for(&self, name: &str) -> Result<Goal, Doubt> {
        let terms = self.members.iter().map(|&(side, members)| self.solver.terms_for(side, members, name));
        Ok(Goal::of(terms.collect::<Result<Vec<_>, _>>()?.concat()))
    }

    /// A value for `name`, if the object may hold it.
    fn value(&self, name: &Name, plan: &Plan) -> Outcome {
        let solver = self.solver;
        let named = all(self.name_rules.iter().map(|&rule| solver.check(rule, &Value::from(&**name))));
        if plan.absent.contains(name) || !named.ok_or(Doubt::Keyword("propertyNames"))? {
            return Ok(None);
        }
        let goal = plan.present.get(name).into_iter().fold(self.goal_for(name)?, Goal::and);
        if self.declares(name) {
            return solver.solve(&goal);
        }
        let conditional = solver.writer.logic().conditional();
        if (conditional.any_name || conditional.names.contains(name)) && solver.solve(&goal) != Ok(None) {
            solver.lean();
        }
        Ok(None)
    }

    /// One name for each way in which a name that nothing mentions can match the patterns, that of `also` included.
    pub fn unlisted_names(&self, also: Option<Claim>, taken: &Names) -> Result<Vec<Name>, Doubt> {
        let solver = self.solver;
        if !self.open {
            let conditional = solver.writer.logic().conditional();
            let is_closed = |&(side, members): &(Claim, &Members)| {
                members.patterns.is_empty()
                    && members.others.is_some_and(|id| solver.term(side.to(id)).may == Types::NONE)
            };
            if !self.members.iter().any(is_closed)
                && (conditional.any_name || conditional.names.iter().any(|it| !taken.contains(it)))
            {
                solver.lean();
            }
            if !self.is_map() {
                return Ok(Vec::new());
            }
        }
        let mut base =
            Goal::typed(Types::STRING).with(self.name_rules.clone()).except(taken.iter().map(|it| Value::from(&**it)));
        let mut patterns = Vec::new();
        for claim in self.state.atoms.iter().copied().chain(also) {
            match &solver.term(claim).kind {
                Kind::Members(members) => patterns.extend(members.patterns.iter().map(|it| claim.to(it.0))),
                Kind::Names(rule) if Some(claim) == also => base = base.with([!claim.to(*rule)]),
                _ => {}
            }
        }
        let mut classes = Vec::from_iter(solver.solve(&base)?.map(|name| (base, name)));
        for pattern in patterns {
            for (class, _) in std::mem::take(&mut classes) {
                for goal in [class.clone().with([pattern]), class.with([!pattern])] {
                    classes.extend(solver.solve(&goal)?.map(|name| (goal, name)));
                }
            }
        }
        Ok(classes.iter().filter_map(|(_, name)| name.as_str()).map(Name::from).collect())
    }

    fn taken_names(&self, plan: &Plan) -> Names {
        let mut names = self.known_names();
        names.extend(plan.present.keys().chain(&plan.absent).cloned());
        names
    }

    pub(super) fn build(&self) -> Outcome {
        let Some(lengths) = self.solver.lengths(self.state) else { return Ok(None) };
        let mut plan = Plan::default();
        for demand in &self.state.demands {
            match demand {
                Demand::Lacks(name) => plan.absent.push(name.clone()),
                Demand::Holds(step, goal) => {
                    let wanted = step.name().map(|name| plan.present.entry(name.clone()).or_default());
                    wanted.into_iter().for_each(|wanted| *wanted = wanted.clone().and(goal));
                }
                Demand::Except(_) => {}
            }
        }
        if plan.absent.iter().any(|name| self.requires(name)) {
            return Ok(None);
        }
        self.break_from(0, &plan, lengths)
    }

    /// Chooses a name to break each term from `next` on.
    fn break_from(&self, next: usize, plan: &Plan, lengths: (usize, usize)) -> Outcome {
        let Some(&claim) = self.broken.get(next) else { return self.fill(plan, lengths) };
        let solver = self.solver;
        let go_on = |plan: &Plan| solver.deeper(|| self.break_from(next + 1, plan, lengths));
        let with = |name: &Name, term: Option<Claim>| {
            let mut plan = plan.clone();
            let wanted = plan.present.entry(name.clone()).or_default();
            *wanted = wanted.clone().with(term);
            if self.value(name, &plan)?.is_some() { go_on(&plan) } else { Ok(None) }
        };
        let by_any_name = |breaks: &dyn Fn(&Name) -> Outcome| {
            let taken = self.taken_names(plan);
            first_of([false, true], |unlisted| match unlisted {
                false => first_of(&taken, breaks),
                true => first_of(&self.unlisted_names(Some(claim), &taken)?, breaks),
            })
        };
        match &solver.term(claim).kind {
            Kind::Required(names) => {
                let optional = names.iter().filter(|name| !self.requires(name) && !plan.present.contains_key(*name));
                first_of(optional, |name| {
                    go_on(&Plan { absent: [&plan.absent[..], std::slice::from_ref(name)].concat(), ..plan.clone() })
                })
            }
            Kind::Names(rule) => by_any_name(&|name| {
                let fits =
                    solver.check(claim.to(*rule), &Value::from(&**name)).ok_or(Doubt::Keyword("propertyNames"))?;
                if fits { Ok(None) } else { with(name, None) }
            }),
            Kind::Members(members) => {
                let breaks =
                    |name: &Name| first_of(solver.terms_for(claim, members, name)?, |term| with(name, Some(!term)));
                if solver.minds_unlisted(claim, members) {
                    by_any_name(&breaks)
                } else {
                    first_of(members.listed.keys(), breaks)
                }
            }
            _ => Err(Doubt::Effort),
        }
    }

    fn fill(&self, plan: &Plan, (least, most): (usize, usize)) -> Outcome {
        let required = self.required.iter().flat_map(|it| it.1);
        let wanted: Names = required.chain(plan.present.keys()).cloned().collect();
        if wanted.len() > most {
            // One name might have broken two rules about names, and that was not tried.
            let shared = self.kinds_broken().filter(|it| matches!(it.1, Kind::Names(_))).count() > 1;
            return if shared { Err(Doubt::Keyword("propertyNames")) } else { Ok(None) };
        }
        let mut values = ByName::default();
        for name in wanted {
            let Some(value) = self.value(&name, plan)? else { return Ok(None) };
            values.insert(name, value);
        }
        if values.len() < least && !self.pad(&mut values, plan, least)? {
            return Ok(None);
        }
        Ok(Some(self.in_order(values, plan, most)))
    }

    fn in_order(&self, mut values: ByName<Value>, plan: &Plan, most: usize) -> Value {
        let generous = self.solver.generous && self.solver.depth.get() <= GENEROUS_DEPTH;
        let mut room = if generous { GENEROUS_NAMES.min(most - values.len()) } else { 0 };
        let mut object = Map::new();
        for name in if values.len() > 1 || generous { self.declared_names() } else { Names::default() } {
            let optional = || {
                room = room.checked_sub(1)?;
                self.value(&name, plan).ok().flatten()
            };
            object.extend(values.swap_remove(&name).or_else(optional).map(|value| (name.to_string(), value)));
        }
        object.extend(values.into_iter().map(|(name, value)| (name.to_string(), value)));
        Value::Object(object)
    }

    /// Adds properties until there are `least`. False if there cannot be so many.
    fn pad(&self, values: &mut ByName<Value>, plan: &Plan, least: usize) -> Result<bool, Doubt> {
        let mut taken = self.taken_names(plan);
        let mut names: Vec<Name> = taken.iter().cloned().collect();
        for round in 0.. {
            let before = values.len();
            for name in names {
                taken.insert(name.clone());
                if values.len() < least && !values.contains_key(&name) {
                    values.extend(self.value(&name, plan)?.map(|value| (name.clone(), value)));
                }
                // Names that only differ by a number nearly always match the same patterns, and cost no search.
                let more = if round > 0 && values.contains_key(&name) { least - values.len() } else { 0 };
                for number in (2u64..).take(more) {
                    let like = Name::from(format!("{name}{number}"));
                    let Some(value) = self.value(&like, plan)? else { break };
                    values.entry(like.clone()).or_insert(value);
                    taken.insert(like);
                }
            }
            if values.len() >= least || (round > 0 && values.len() == before) {
                break;
            }
            names = self.unlisted_names(None, &taken)?;
        }
        Ok(values.len() >= least)
    }
}
