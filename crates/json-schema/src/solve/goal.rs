//! What the solver is asked for.

use std::rc::Rc;

use serde_json::Value;

use crate::base::{Name, graph::Id, route::Step, types::Types, values::ValueSet};

/// That a value fits a term of one side, or that it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Claim {
    pub of_writer: bool,
    pub id: Id,
    pub holds: bool,
}

impl Claim {
    pub fn writer(id: Id) -> Claim {
        Claim { of_writer: true, id, holds: true }
    }

    pub fn reader(id: Id) -> Claim {
        Claim { of_writer: false, id, holds: true }
    }

    /// That another term of the same side holds.
    pub fn to(self, id: Id) -> Claim {
        Claim { id, holds: true, ..self }
    }

    pub fn signed(self, holds: bool) -> Claim {
        Claim { holds, ..self }
    }

    /// Only what the writer affirms says what it sends.
    pub fn declares(self) -> bool {
        self.of_writer && self.holds
    }
}

impl std::ops::Not for Claim {
    type Output = Claim;

    fn not(self) -> Claim {
        self.signed(!self.holds)
    }
}

/// A wish that no term states.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Demand {
    Lacks(Name),
    Holds(Step, Rc<Goal>),
    Except(Rc<ValueSet>),
}

/// A value that meets all of these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Goal {
    pub types: Types,
    pub claims: Vec<Claim>,
    pub demands: Vec<Demand>,
}

impl Default for Goal {
    fn default() -> Goal {
        Goal::typed(Types::ALL)
    }
}

impl Goal {
    pub fn typed(types: Types) -> Goal {
        Goal { types, claims: Vec::new(), demands: Vec::new() }
    }

    pub fn of(claims: impl IntoIterator<Item = Claim>) -> Goal {
        Goal::default().with(claims)
    }

    pub fn with(mut self, claims: impl IntoIterator<Item = Claim>) -> Goal {
        self.claims.extend(claims);
        self.claims.sort_unstable();
        self.claims.dedup();
        self
    }

    pub fn and(mut self, other: &Goal) -> Goal {
        self.types = self.types & other.types;
        self.demands.extend(other.demands.iter().cloned());
        self.with(other.claims.iter().copied())
    }

    pub fn except(mut self, values: impl IntoIterator<Item = Value>) -> Goal {
        self.demands.push(Demand::Except(Rc::new(values.into_iter().collect())));
        self
    }

    pub fn lacking(mut self, name: Name) -> Goal {
        self.types = self.types & Types::OBJECT;
        self.demands.push(Demand::Lacks(name));
        self
    }

    /// An object or an array that holds such a value at `step`.
    pub fn under(self, step: &Step) -> Goal {
        Goal { demands: vec![Demand::Holds(step.clone(), Rc::new(self))], ..Goal::typed(step.container()) }
    }

    pub fn at(self, route: &[Step]) -> Goal {
        route.iter().rev().fold(self, Goal::under)
    }
}

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Keyword(&'static str),
    /// The search, or the message, would be too large or too deep.
    Effort,
    /// The validator did not agree with the message that was found.
    Unconfirmed,
}

/// `Ok(None)` is a proof that no value exists.
pub type Outcome<T = Value> = Result<Option<T>, Doubt>;

/// The first value that any attempt finds. There is none only if every attempt proves that.
pub fn first_of<T, I: IntoIterator>(attempts: I, mut attempt: impl FnMut(I::Item) -> Outcome<T>) -> Outcome<T> {
    let mut outcome = Ok(None);
    for item in attempts {
        match attempt(item) {
            Ok(None) => {}
            Ok(found) => return Ok(found),
            Err(Doubt::Effort) => return Err(Doubt::Effort),
            Err(doubt) => outcome = outcome.and(Err(doubt)),
        }
    }
    outcome
}
