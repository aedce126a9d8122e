//! Finds a value that meets a goal, or proves that there is none.
//!
//! Invariants: `Ok(None)` is a proof, so a shortcut may give up but never skip a case. A value that is found is only a
//! candidate until the validator has seen it. Steps and depth are both bounded.

mod array;
mod check;
mod goal;
mod number;
mod object;
mod plausible;
mod search;
mod state;
mod string;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

pub use goal::{Claim, Demand, Doubt, Goal, Outcome, first_of};
use rustc_hash::FxHashMap;
use skew_model::Settings;
pub use state::{Pending, State};

use crate::{
    base::{graph::Id, values::weight},
    logic::{Logic, Term},
    schema::Graph,
    validator::Formats,
};

/// Nested searches and choices.
const DEPTH: usize = 220;
/// The bytes of stack that they may take. Only an unoptimised build gets here before it gets to [`DEPTH`].
const STACK: usize = 600 << 10;

fn stack_position() -> usize {
    std::ptr::from_ref(&std::hint::black_box(0u8)).addr()
}

/// All questions about a pair together get as many steps as so many of the hardest.
const QUESTIONS: usize = 4;
const VALIDATOR_STEPS: usize = 80_000;

pub struct Solver<'a> {
    pub writer: &'a Graph,
    pub reader: &'a Graph,
    /// Whether the writer may send properties that it does not declare.
    undeclared: bool,
    /// Present if `format` is asserted.
    formats: Option<Formats>,
    /// Whether to fill optional properties, as an example does.
    generous: bool,
    steps: Cell<usize>,
    /// The steps that are left for later questions.
    reserve: Cell<usize>,
    charged: Cell<usize>,
    depth: Cell<usize>,
    stack_start: usize,
    memory: RefCell<Memory>,
    /// Counts the times that a name was ruled out as undeclared although some branch of the writer declares it.
    /// A proof during which this rose holds only for the branches taken so far.
    leanings: Cell<usize>,
    /// Counts the times that an undeclared name was put into a free-form object. A value during whose search this rose
    /// holds only if no branch that is still to be taken declares properties for that object.
    liberties: Cell<usize>,
    novelties: RefCell<Novelties>,
}

/// For two unions, the positions of the branches that only the first has.
type Novelties = FxHashMap<(Claim, Claim), Rc<[usize]>>;

#[derive(Default)]
struct Memory {
    known: FxHashMap<Goal, Known>,
    /// Proofs made while some goal was assumed to have no value.
    provisional: Vec<Goal>,
    assumptions: usize,
}

enum Known {
    /// A smallest value never holds another for the same goal, so meeting the goal again finds nothing.
    Open {
        assumed: bool,
    },
    Done {
        outcome: Outcome,
        leaned: bool,
        took_liberty: bool,
    },
}

impl<'a> Solver<'a> {
    pub fn new(writer: &'a Graph, reader: &'a Graph, settings: &Settings) -> Self {
        let solver = Solver {
            writer,
            reader,
            undeclared: settings.undeclared_properties,
            formats: settings.enforce_format.then(Formats::default),
            generous: false,
            steps: Cell::new(0),
            reserve: Cell::new(0),
            charged: Cell::new(0),
            depth: Cell::new(0),
            stack_start: stack_position(),
            memory: RefCell::default(),
            leanings: Cell::new(0),
            liberties: Cell::new(0),
            novelties: RefCell::default(),
        };
        solver.reserve.set(QUESTIONS * solver.allowance());
        solver
    }

    pub fn generous(self) -> Self {
        Solver { generous: true, ..self }
    }

    pub fn sending_undeclared(self) -> Self {
        Solver { undeclared: true, ..self }
    }

    /// The steps for one question.
    fn allowance(&self) -> usize {
        20_000 + 20 * (self.writer.logic().size() + self.reader.logic().size())
    }

    /// Runs one question on its own share of the steps, so that a hard one does not starve the next.
    pub fn ask<T>(&self, question: impl FnOnce() -> T) -> T {
        let share = self.allowance().min(self.reserve.get());
        self.steps.set(share);
        let answer = question();
        self.reserve.set(self.reserve.get() - (share - self.steps.get()));
        answer
    }

    /// Takes the validator's steps out of those for later questions.
    pub fn charge(&self, steps: usize) {
        self.reserve.set(self.reserve.get().saturating_sub(steps));
        self.charged.set(self.charged.get() + steps);
    }

    /// Pays for work that is done outside any question.
    pub fn afford(&self, steps: usize) -> Result<(), Doubt> {
        self.ask(|| self.spend(steps))
    }

    /// Whether further witnesses would cost too much: each is as large as its schema.
    pub fn is_tiring(&self) -> bool {
        self.reserve.get() < QUESTIONS * self.allowance() / 2 || self.charged.get() > VALIDATOR_STEPS
    }

    pub fn find(&self, goal: &Goal) -> Outcome {
        self.ask(|| self.solve(goal))
    }

    /// Like [`Solver::find`], for a goal that leaves out some of the writer's branches: `Ok(None)` holds for them all.
    pub fn find_in_any_branch(&self, goal: &Goal) -> Outcome {
        match self.leaning(|| self.find(goal)) {
            (Ok(None), true) => Err(Doubt::Keyword("anyOf")),
            (outcome, _) => outcome,
        }
    }

    pub fn logic(&self, claim: Claim) -> &'a Logic {
        if claim.of_writer { self.writer.logic() } else { self.reader.logic() }
    }

    pub fn term(&self, claim: Claim) -> &'a Term {
        &self.logic(claim)[claim.id]
    }

    fn claims(&self, side: Claim, ids: impl IntoIterator<Item = Id>) -> Vec<Claim> {
        ids.into_iter().map(|id| side.to(id)).collect()
    }

    fn spend(&self, steps: usize) -> Result<(), Doubt> {
        let left = self.steps.get().checked_sub(steps);
        self.steps.set(left.unwrap_or(0));
        left.map(drop).ok_or(Doubt::Effort)
    }

    fn deeper<T>(&self, work: impl FnOnce() -> Result<T, Doubt>) -> Result<T, Doubt> {
        self.spend(1)?;
        if self.depth.get() >= DEPTH || self.stack_start.abs_diff(stack_position()) > STACK {
            return Err(Doubt::Effort);
        }
        self.depth.set(self.depth.get() + 1);
        let result = work();
        self.depth.set(self.depth.get() - 1);
        result
    }

    fn lean(&self) {
        self.leanings.set(self.leanings.get() + 1);
    }

    fn leaning<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let before = self.leanings.get();
        (work(), self.leanings.get() != before)
    }

    fn take_liberty(&self) {
        self.liberties.set(self.liberties.get() + 1);
    }

    fn solve(&self, goal: &Goal) -> Outcome {
        self.spend(1)?;
        if self.contradicts_itself(goal) {
            return Ok(None);
        }
        if let Some(outcome) = self.recall(goal) {
            return outcome;
        }
        let since = self.memory.borrow().provisional.len();
        let liberties = self.liberties.get();
        let (outcome, leaned) = self.leaning(|| self.solve_by_type(goal));
        self.remember(goal, since, &outcome, leaned, self.liberties.get() != liberties)?;
        outcome
    }

    /// The usual case by far: both sides say the same here.
    fn contradicts_itself(&self, goal: &Goal) -> bool {
        let opposed = |a: &Claim, b: &Claim| a.holds && !b.holds && self.term(*a).print == self.term(*b).print;
        goal.claims.len() <= 8 && goal.claims.iter().any(|a| goal.claims.iter().any(|b| opposed(a, b)))
    }

    fn recall(&self, goal: &Goal) -> Option<Outcome> {
        let memory = &mut *self.memory.borrow_mut();
        match memory.known.get_mut(goal) {
            Some(Known::Done { outcome, leaned, took_liberty }) => {
                if *took_liberty {
                    self.take_liberty();
                }
                if *leaned {
                    self.lean();
                }
                Some(self.pay_for(outcome).and_then(|()| outcome.clone()))
            }
            Some(Known::Open { assumed }) => {
                memory.assumptions += usize::from(!std::mem::replace(assumed, true));
                Some(Ok(None))
            }
            None => {
                memory.known.insert(goal.clone(), Known::Open { assumed: false });
                None
            }
        }
    }

    fn pay_for(&self, outcome: &Outcome) -> Result<(), Doubt> {
        self.spend(outcome.iter().flatten().map(weight).sum::<usize>() / 2)
    }

    fn remember(
        &self,
        goal: &Goal,
        since: usize,
        outcome: &Outcome,
        leaned: bool,
        took_liberty: bool,
    ) -> Result<(), Doubt> {
        let memory = &mut *self.memory.borrow_mut();
        let is_proof = *outcome == Ok(None);
        if let Some((goal, Known::Open { assumed })) = memory.known.remove_entry(goal) {
            memory.assumptions -= usize::from(assumed);
            if assumed && (!is_proof || leaned) {
                memory.provisional.drain(since..).for_each(|goal| _ = memory.known.remove(&goal));
            }
            if is_proof && memory.assumptions > 0 {
                memory.provisional.push(goal.clone());
            }
            // A later question has steps of its own.
            if *outcome != Err(Doubt::Effort) {
                let (leaned, took_liberty) = (leaned && is_proof, took_liberty && !is_proof);
                memory.known.insert(goal, Known::Done { outcome: outcome.clone(), leaned, took_liberty });
            }
        }
        self.pay_for(outcome)
    }
}
