//! Puts an object together: a name to break each term that is to fail, then the required names, then padding.

use serde_json::{Map, Value};

use super::Object;
use crate::{
    base::{ByName, Name, Names},
    logic::Kind,
    solve::{Claim, Demand, Doubt, Goal, Outcome, check::all, first_of},
};

/// How many optional properties an example fills in each object, and how deep a search it does that in.
const GENEROUS_NAMES: usize = 12;
const GENEROUS_DEPTH: usize = 9;

/// What has been chosen beyond the required names.
#[derive(Clone, Default)]
struct Plan {
    present: ByName<Goal>,
    absent: Vec<Name>,
}

impl Object<'_, '_> {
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
        if self.free_form {
            return Ok(solver.solve(&goal)?.inspect(|_| solver.take_liberty()));
        }
        if self.is_declared_in_a_branch(name) && solver.solve(&goal) != Ok(None) {
            solver.lean();
        }
        Ok(None)
    }

    fn taken_names(&self, plan: &Plan) -> Names {
        let mut names = self.known_names();
        names.extend(plan.present.keys().chain(&plan.absent).cloned());
        names
    }

    pub fn build(&self) -> Outcome {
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
