//! Whether a given value meets a claim. `None` means that it could not be told.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Claim, Demand, Doubt, Goal, Solver};
use crate::{
    base::{decimal::Decimal, graph::Id, types::Types, values::ValueSet},
    logic::{Bound, Kind, Members, Union},
};

/// What each node has said of one value, so that a node that is reached in many ways is asked once.
type Answers = RefCell<FxHashMap<Id, Option<bool>>>;

/// False as soon as one is.
pub fn all(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(true);
    for answer in answers {
        match answer {
            Some(false) => return answer,
            Some(true) => {}
            None => result = None,
        }
    }
    result
}

fn at_least(least: usize, answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let (mut sure, mut unsure) = (0, 0);
    for answer in answers {
        sure += usize::from(answer == Some(true));
        unsure += usize::from(answer.is_none());
        if sure >= least {
            break;
        }
    }
    (sure >= least || sure + unsure < least).then_some(sure >= least)
}

impl Solver<'_> {
    pub fn check(&self, claim: Claim, value: &Value) -> Option<bool> {
        self.check_once(claim, value, &Answers::default())
    }

    fn check_once(&self, claim: Claim, value: &Value, answers: &Answers) -> Option<bool> {
        let (term, kind) = (self.term(claim), Types::of(value));
        let known = answers.borrow().get(&claim.id).copied();
        let fits = match known {
            _ if term.must.meets(kind) || !term.may.meets(kind) => term.must.meets(kind),
            Some(answer) => answer?,
            None => {
                let answer = self.deeper(|| Ok(self.fits(claim, value, answers))).ok().flatten();
                if matches!(term.kind, Kind::All(_)) {
                    answers.borrow_mut().insert(claim.id, answer);
                }
                answer?
            }
        };
        Some(fits == claim.holds)
    }

    pub(super) fn meets(&self, goal: &Goal, value: &Value) -> Option<bool> {
        let claims = goal.claims.iter().map(|&claim| self.check(claim, value));
        let demands = goal.demands.iter().map(|demand| self.grants(demand, value));
        all([Some(goal.types.meets(Types::of(value)))].into_iter().chain(demands).chain(claims))
    }

    pub(super) fn grants(&self, demand: &Demand, value: &Value) -> Option<bool> {
        match demand {
            Demand::Lacks(name) => Some(value.get(&**name).is_none()),
            Demand::Holds(step, goal) => step.take(value).map_or(Some(false), |inner| self.meets(goal, inner)),
            Demand::Except(values) => Some(!values.contains(value)),
        }
    }

    /// The terms that the value of `name` must fit.
    pub fn terms_for(&self, side: Claim, members: &Members, name: &str) -> Result<Vec<Claim>, Doubt> {
        let mut found = self.claims(side, members.listed.get(name).copied());
        for &(pattern, value) in &members.patterns {
            if self.check(side.to(pattern), &name.into()).ok_or(Doubt::Keyword("patternProperties"))? {
                found.push(side.to(value));
            }
        }
        Ok(if found.is_empty() { self.claims(side, members.others) } else { found })
    }

    fn fits(&self, claim: Claim, value: &Value, answers: &Answers) -> Option<bool> {
        let check = |id, value: &Value| self.check_once(claim.to(id), value, answers);
        match (&self.term(claim).kind, value) {
            (Kind::All(parts), _) => all(parts.iter().map(|&id| check(id, value))),
            (Kind::Any(union), _) => at_least(1, self.branch_answers(claim, union, value, answers)),
            (Kind::One(union), _) => {
                let answers: Vec<_> = self.branch_answers(claim, union, value, answers).collect();
                all([at_least(1, answers.clone()), at_least(2, answers).map(|two| !two)])
            }
            (Kind::Not(inner), _) => check(*inner, value).map(|fits| !fits),
            (Kind::If { test, then, otherwise }, _) => {
                check(if check(*test, value)? { *then } else { *otherwise }, value)
            }
            (Kind::Opaque { .. }, _) => None,
            (Kind::Metaschema(metaschema), _) => metaschema.accepts(value),
            (_, Value::Object(_) | Value::Array(_)) => self.container_fits(claim, value),
            _ => self.plainly_fits(claim, value),
        }
    }

    fn branch_answers(
        &self,
        side: Claim,
        union: &Union,
        value: &Value,
        answers: &Answers,
    ) -> impl Iterator<Item = Option<bool>> {
        let candidates = union.candidates(self.logic(side), value);
        let affordable = self.spend(candidates.len() / 16).is_ok();
        candidates
            .into_iter()
            .map(move |at| self.check_once(side.to(union.branches[at]), value, answers).filter(|_| affordable))
    }

    fn container_fits(&self, claim: Claim, value: &Value) -> Option<bool> {
        let check = |id, value: &Value| self.check(claim.to(id), value);
        match (&self.term(claim).kind, value) {
            (Kind::Members(members), Value::Object(object)) => all(object.iter().map(|(name, inner)| {
                all(self.terms_for(claim, members, name).ok()?.into_iter().map(|term| self.check(term, inner)))
            })),
            (Kind::Names(names), Value::Object(object)) => {
                all(object.keys().map(|name| check(*names, &name.as_str().into())))
            }
            (Kind::Items { first, rest, .. }, Value::Array(items)) => {
                all(first.iter().chain(rest.iter().cycle()).zip(items).map(|(&id, item)| check(id, item)))
            }
            (Kind::Contains { item, least }, Value::Array(items)) => {
                at_least(*least, items.iter().map(|it| check(*item, it)))
            }
            _ => self.plainly_fits(claim, value),
        }
    }

    /// For the terms that hold no others.
    fn plainly_fits(&self, claim: Claim, value: &Value) -> Option<bool> {
        let sized = |bound: &Bound, size| bound.admits(Decimal::count(size), bound.limit);
        Some(match (&self.term(claim).kind, value) {
            (Kind::Values(values), _) => values.contains(value),
            (Kind::Bound(bound), Value::Number(number)) => bound.admits(Decimal::of(number), bound.limit),
            (Kind::Bound(bound), Value::String(text)) => sized(bound, text.chars().count()),
            (Kind::Bound(bound), Value::Array(items)) => sized(bound, items.len()),
            (Kind::Bound(bound), Value::Object(object)) => sized(bound, object.len()),
            (Kind::MultipleOf(unit), Value::Number(number)) => Decimal::of(number).is_multiple_of(*unit),
            (Kind::Pattern(pattern), Value::String(text)) => {
                self.spend(if pattern.regular.is_some() { text.len() / 256 } else { 20 }).ok()?;
                pattern.matches(text)?
            }
            (Kind::Format(format), _) => self.formats.as_ref().is_none_or(|formats| formats.accept(format, value)),
            (Kind::Required(names), Value::Object(object)) => names.iter().all(|name| object.contains_key(&**name)),
            (Kind::Unique, Value::Array(items)) => {
                items.iter().cloned().collect::<ValueSet>().values().len() == items.len()
            }
            _ => return None,
        })
    }
}
