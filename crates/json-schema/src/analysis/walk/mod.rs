//! Finds each place where the reader rejects what the writer sends.
//!
//! It goes down both schemas in step, wherever a question about that one place does not prove them safe. What it finds
//! at the bottom is then asked of the whole message. It only ever sharpens an answer: if it finds nothing beneath a
//! term that can fail, the term itself is the issue.

mod confirm;
mod inside;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cause, Graphs, Issue};
use crate::{
    base::{graph::Id, route::Step},
    logic::Kind,
    schema::ROOT,
    solve::{Claim, Doubt, Goal, Outcome, Pending, Solver, State},
};

const DEPTH: usize = 72;
/// A reused schema's failures are listed for so many of its uses.
const MOST_REPEATS: usize = 8;

/// A value in the writer's messages.
#[derive(Clone)]
struct Spot<'p> {
    route: Vec<Step>,
    /// What is asked of the value before each step of the route.
    above: Vec<Goal>,
    /// All that the writer can send here meets this.
    sent: Goal,
    /// Whether no choice above was left open, so that all that meets `sent` can really be sent.
    exact: bool,
    /// What is left of the one path that is looked at. Empty at that path and below it.
    focus: &'p str,
    holders: Option<(Id, Option<Id>)>,
    condition: Option<(Id, &'static str)>,
}

impl Spot<'_> {
    fn narrowed(&self, claim: Claim) -> Self {
        Spot { sent: self.sent.clone().with([claim]), ..self.clone() }
    }
}

/// What is sent, the reader's term for it, and the focus.
type Visit<'p> = (Goal, Id, &'p str);

struct Walk<'a, 'p> {
    pair: &'a Graphs<'a>,
    solver: Solver<'a>,
    issues: Vec<Issue>,
    failing: FxHashSet<(String, &'static str, Id)>,
    /// Rises whenever a failure is met, even one that is already listed.
    failures: usize,
    doubts: usize,
    open: Vec<Visit<'p>>,
    /// How often each visit has met a failure or a doubt, and whether it has met a failure.
    repeats: FxHashMap<Visit<'p>, (usize, bool)>,
    visits: usize,
    witnesses: usize,
    /// Whether it has been said that the effort ran out.
    is_spent: bool,
}

/// `whole` is the answer for the pair as a whole. With a `focus`, only that path is looked at.
pub(super) fn issues<'a>(pair: &'a Graphs<'a>, solver: Solver<'a>, whole: Outcome, focus: &str) -> Vec<Issue> {
    if whole == Ok(None) {
        return Vec::new();
    }
    let visits = 2_000 + 4 * (pair.reader.schema.nodes.len() + pair.writer.schema.nodes.len());
    let (issues, failing, failures, doubts, open, repeats, witnesses, is_spent) = Default::default();
    let mut walk = Walk { pair, solver, issues, failing, failures, doubts, open, repeats, visits, witnesses, is_spent };
    let sent = Goal::of([Claim::writer(ROOT)]);
    let root = Spot { route: Vec::new(), above: Vec::new(), sent, exact: true, focus, holders: None, condition: None };
    walk.visit(&root, ROOT);
    if focus.is_empty() && walk.failures == 0 && (whole.is_ok() || walk.issues.is_empty()) {
        walk.record(&root, ROOT, Cause::Other, None, whole);
    }
    walk.issues
}

impl<'a, 'p> Walk<'a, 'p> {
    fn can_fail(&self, spot: &Spot, term: Id) -> bool {
        self.solver.find_in_any_branch(&spot.sent.clone().with([!Claim::reader(term)])) != Ok(None)
    }

    fn visit(&mut self, spot: &Spot<'p>, term: Id) {
        let visit = (spot.sent.clone(), term, spot.focus);
        // A doubt is only worth raising once.
        if let Some(&(_, failed)) =
            self.repeats.get(&visit).filter(|&&(count, failed)| count >= MOST_REPEATS || !failed)
        {
            self.failures += usize::from(failed);
            self.doubts += usize::from(!failed);
            return;
        }
        if !self.can_fail(spot, term) || self.open.contains(&visit) {
            return;
        }
        let cases = if self.open.len() < DEPTH && self.visits > 0 { self.cases(spot) } else { Err(Doubt::Effort) };
        let (conjuncts, before) = (self.pair.reader.schema.logic().conjuncts(term), (self.failures, self.doubts));
        self.visits = self.visits.saturating_sub(1);
        self.open.push(visit);
        match cases {
            Ok(cases) => cases.iter().for_each(|(spot, state)| self.visit_case(spot, state, &conjuncts)),
            Err(doubt) if !spot.focus.is_empty() || self.failures > 0 => {
                self.record(spot, term, Cause::Other, None, Err(doubt))
            }
            Err(_) => self.confirm(spot, term, Cause::Other, None),
        }
        if let Some(visit) = self.open.pop().filter(|_| (self.failures, self.doubts) != before) {
            let (count, failed) = self.repeats.entry(visit).or_default();
            (*count, *failed) = (*count + 1, *failed || self.failures > before.0);
        }
    }

    /// The writer's values here, by type and by the branch that it takes in each union.
    fn cases(&self, spot: &Spot<'p>) -> Result<Vec<(Spot<'p>, State)>, Doubt> {
        self.solver.ask(|| {
            let mut found = Vec::new();
            let mut todo = Vec::new();
            for types in self.solver.types_in_order(&spot.sent).into_iter().rev() {
                todo.extend(
                    self.solver.start(&spot.sent, types)?.map(|state| (Goal { types, ..spot.sent.clone() }, state)),
                );
            }
            while let Some((sent, mut state)) = todo.pop() {
                let is_union = |claim: Claim| {
                    claim.declares() && matches!(self.solver.term(claim).kind, Kind::Any(_) | Kind::One(_))
                };
                let choice = |(at, pending): (usize, &Pending)| {
                    if let Pending::Choice(claim) = *pending { Some((at, claim)) } else { None }
                };
                let Some((at, union)) = state.pending.iter().enumerate().filter_map(choice).find(|it| is_union(it.1))
                else {
                    let exact = spot.exact
                        && !self.is_enumerated(&state)
                        && state.pending.iter().all(|it| !matches!(it, Pending::Choice(_)));
                    found.push((Spot { sent, exact, ..spot.clone() }, state));
                    continue;
                };
                state.pending.remove(at);
                for case in self.solver.cases(&state, union)?.collect::<Vec<_>>().into_iter().rev() {
                    let sent = sent.clone().with(case.claims.clone());
                    todo.extend(self.solver.take(state.clone(), case)?.map(|state| (sent, state)));
                }
            }
            Ok(found)
        })
    }

    fn visit_case(&mut self, spot: &Spot<'p>, state: &State, conjuncts: &[Id]) {
        let logic = self.pair.reader.schema.logic();
        // Where the type is wrong, nothing else is worth saying.
        let wrong_type = conjuncts.iter().find(|&&id| !logic[id].may.meets(state.kind));
        for &term in wrong_type.map_or(conjuncts, std::slice::from_ref) {
            if self.solver.is_refuted(state, !Claim::reader(term)) || !self.can_fail(spot, term) {
                continue;
            }
            let (listed, failures) = (self.issues.len(), self.failures);
            let cause = match wrong_type {
                Some(_) if matches!(logic[term].keyword, "anyOf" | "oneOf") => Some(Cause::Type),
                Some(_) => Some(Cause::of(logic[term].keyword)),
                None => self.look_inside(spot, state, term),
            };
            match cause {
                Some(cause)
                    if spot.focus.is_empty()
                        || wrong_type.is_some()
                        || matches!(cause, Cause::NoBranch | Cause::Value) =>
                {
                    self.confirm(spot, term, cause, None)
                }
                None if spot.focus.is_empty() && self.failures == failures => {
                    let outcome = self.ask_whole(spot, Goal::of([!Claim::reader(term)]));
                    if outcome.is_ok() || self.issues.len() == listed {
                        self.record(spot, term, Cause::of(logic[term].keyword), None, outcome);
                    }
                }
                _ => {}
            }
        }
    }
}
