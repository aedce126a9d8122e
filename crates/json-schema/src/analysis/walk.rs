//! Finds each place where the reader rejects what the writer sends.
//!
//! It goes down both schemas in step, wherever a question about that one place does not prove them safe. What it finds
//! at the bottom is then asked of the whole message. It only ever sharpens an answer: if it finds nothing beneath a
//! term that can fail, the term itself is the issue.

use rustc_hash::FxHashSet;
use skew_model::{Wire, limits};

use super::{Cause, Graphs, Issue, breaking, solver};
use crate::{
    base::{
        Name, Names,
        graph::Id,
        route::{self, Step},
        values::weight,
    },
    logic::{Kind, Members},
    schema::ROOT,
    solve::{Claim, Doubt, Goal, Outcome, Pending, Solver, State},
};

const DEPTH: usize = 72;
/// Witnesses stop early when they add up to so many values.
const WITNESS_WEIGHT: usize = 200_000;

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

struct Walk<'a, 'p> {
    pair: &'a Graphs<'a>,
    solver: Solver<'a>,
    issues: Vec<Issue>,
    failing: FxHashSet<(String, &'static str, Id)>,
    /// Rises whenever a failure is met, even one that is already listed.
    failures: usize,
    open: Vec<(Goal, Id, &'p str)>,
    visits: usize,
    witnesses: usize,
    weight: usize,
}

pub(super) fn is_same(pair: &Graphs) -> bool {
    let (written, read) = (pair.writer.source, pair.reader.source);
    let alike = || written.main() == read.main() && written.others().eq(read.others());
    pair.writer.schema.logic()[ROOT].print == pair.reader.schema.logic()[ROOT].print || alike()
}

pub(super) fn issues(pair: &Graphs, focus: &str) -> Vec<Issue> {
    if is_same(pair) {
        return Vec::new();
    }
    let solver = solver(pair);
    // Asked first, and just as `wire` asks it, so that the two agree.
    let whole = breaking(pair, &solver, Goal::of([!Claim::reader(ROOT)]));
    if whole == Ok(None) {
        return Vec::new();
    }
    let visits = 5_000 + 4 * pair.reader.schema.nodes.len() + 4 * pair.writer.schema.nodes.len();
    let (issues, failing, failures, open, witnesses, weight) = Default::default();
    let mut walk = Walk { pair, solver, issues, failing, failures, open, visits, witnesses, weight };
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
        let key = (spot.sent.clone(), term, spot.focus);
        if !self.can_fail(spot, term) || self.open.contains(&key) {
            return;
        }
        let cases = if self.open.len() < DEPTH && self.visits > 0 { self.cases(spot) } else { Err(Doubt::Effort) };
        self.visits = self.visits.saturating_sub(1);
        self.open.push(key);
        let conjuncts = self.pair.reader.schema.logic().conjuncts(term);
        match cases {
            Ok(cases) => cases.iter().for_each(|(spot, state)| self.visit_case(spot, state, &conjuncts)),
            Err(doubt) if !spot.focus.is_empty() || self.failures > 0 => {
                self.record(spot, term, Cause::Other, None, Err(doubt))
            }
            Err(_) => self.confirm(spot, term, Cause::Other),
        }
        self.open.pop();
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
            if !self.can_fail(spot, term) {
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
                    self.confirm(spot, term, cause)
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

    /// The cause, if the term has no inside to look at.
    fn look_inside(&mut self, spot: &Spot<'p>, state: &State, term: Id) -> Option<Cause> {
        let own = &self.pair.reader.schema.logic()[term];
        match &own.kind {
            Kind::Required(names) => self.required(spot, state, term, names),
            Kind::Members(members) => self.members(spot, state, term, members),
            Kind::Items { first, rest, .. } => {
                for position in 0..=first.len().max(self.solver.tuple_length(state)) {
                    let sent = self.solver.item_goal(state, position);
                    first
                        .get(position)
                        .or(rest.as_ref())
                        .into_iter()
                        .for_each(|&item| self.enter(spot, term, Step::Index(position), &sent, item));
                }
            }
            Kind::Any(_) | Kind::One(_) => return self.branches(spot, state, term),
            Kind::If { test, then, otherwise } if own.keyword != "maxContains" => {
                let condition = (own.keyword != "unevaluatedProperties").then_some((own.node, own.keyword));
                for (passed, &outcome) in [(true, then), (false, otherwise)] {
                    self.visit(&Spot { condition, ..spot.narrowed(Claim::reader(*test).signed(passed)) }, outcome);
                }
            }
            _ => return Some(Cause::of(own.keyword)),
        }
        None
    }

    fn required(&mut self, spot: &Spot<'p>, state: &State, term: Id, names: &Names) {
        let needed = |name: &&Name| spot.focus.is_empty() || route::below(spot.focus, name).is_some();
        let missing: Vec<&Name> = {
            let object = self.solver.object(state);
            names.iter().filter(|name| !object.requires(name)).filter(needed).collect()
        };
        missing.into_iter().for_each(|name| self.confirm_goal(spot, term, Cause::Missing, Some(name)));
    }

    fn members(&mut self, spot: &Spot<'p>, state: &State, term: Id, members: &Members) {
        match self.solver.ask(|| self.sent_members(state, term, members)) {
            Ok(sent) => sent.into_iter().for_each(|(step, sent, inner)| self.enter(spot, term, step, &sent, inner)),
            Err(doubt) if !spot.focus.is_empty() => self.record(spot, term, Cause::Other, None, Err(doubt)),
            Err(_) => {}
        }
    }

    /// Each name that the writer may send, with what it sends there and a term that the reader applies to that.
    fn sent_members(&self, state: &State, term: Id, members: &Members) -> Result<Vec<(Step, Goal, Id)>, Doubt> {
        let (object, side) = (self.solver.object(state), Claim::reader(term));
        let conditional = self.pair.writer.schema.logic().conditional();
        let undecided = self.has_any_of(state)
            || state.pending.iter().any(|it| matches!(it, Pending::Choice(claim) if claim.declares()));
        let (mut names, mut keys) = (members.listed.keys().cloned().collect::<Names>(), Vec::new());
        if self.solver.minds_unlisted(side, members) {
            names.extend(object.known_names());
            keys = object.unlisted_names(Some(side), &names)?;
        }
        let mut found = Vec::new();
        for (name, step) in
            names.iter().map(|it| (it, Step::Name(it.clone()))).chain(keys.iter().map(|it| (it, Step::Key(it.clone()))))
        {
            let in_a_branch = undecided && (conditional.any_name || conditional.names.contains(name));
            if object.declares(name) || in_a_branch || self.is_enumerated(state) {
                let sent = object.goal_for(name)?;
                found.extend(
                    self.solver
                        .terms_for(side, members, name)?
                        .into_iter()
                        .map(|it| (step.clone(), sent.clone(), it.id)),
                );
            }
        }
        Ok(found)
    }

    /// Whether an `enum` or a `const` spells out the value, and with it its properties.
    fn is_enumerated(&self, state: &State) -> bool {
        self.solver.values(state).is_some()
    }

    /// Whether the value may fit further branches, with properties of their own.
    fn has_any_of(&self, state: &State) -> bool {
        state.nodes.iter().any(|&id| self.pair.writer.schema[id].has("anyOf"))
    }

    fn enter(&mut self, spot: &Spot<'p>, container: Id, step: Step, sent: &Goal, term: Id) {
        let reader = self.pair.reader.schema;
        let by_name = step.name().and_then(|name| route::below(spot.focus, name));
        let is_element = || {
            reader.nodes.get(term).is_some_and(|node| node.property.is_none())
                && reader.find(term, spot.focus).is_some()
        };
        let Some(focus) = by_name.or_else(|| (spot.focus.is_empty() || is_element()).then_some(spot.focus)) else {
            return;
        };
        let inner = Spot {
            route: route::extended(&spot.route, step),
            above: spot.above.iter().chain([&spot.sent]).cloned().collect(),
            sent: sent.clone(),
            focus,
            holders: Some((reader.logic()[container].node, self.writer_node(spot))),
            ..*spot
        };
        self.visit(&inner, term);
    }

    fn branches(&mut self, spot: &Spot<'p>, state: &State, term: Id) -> Option<Cause> {
        let live = self.solver.ask(|| self.solver.live_branches(state, Claim::reader(term))).unwrap_or_default();
        match &live[..] {
            [(_, only)] => self.visit(spot, only.id),
            [_, ..] if !spot.focus.is_empty() => {
                // The path is safe if its values always suit one of the branches that have it.
                let (rejected, listed) = (spot.narrowed(!Claim::reader(term)), self.issues.len());
                for (_, branch) in live.iter().filter(|it| self.pair.reader.schema.find(it.1.id, spot.focus).is_some())
                {
                    let before = (self.issues.len(), self.failures);
                    self.visit(&rejected, branch.id);
                    if before == (self.issues.len(), self.failures) {
                        self.issues.truncate(listed);
                        self.failing.clear();
                        break;
                    }
                }
            }
            _ => return Some(Cause::NoBranch),
        }
        None
    }

    /// The innermost that was chosen.
    fn writer_node(&self, spot: &Spot) -> Option<Id> {
        let nodes =
            spot.sent.claims.iter().filter(|claim| claim.declares() && claim.id < self.pair.writer.schema.nodes.len());
        nodes.map(|claim| claim.id).max()
    }

    fn ask_whole(&self, spot: &Spot, here: Goal) -> Outcome {
        let levels = spot.above.iter().zip(&spot.route).rev();
        breaking(
            self.pair,
            &self.solver,
            levels.fold(here.and(&spot.sent), |goal, (sent, step)| goal.under(step).and(sent)),
        )
    }

    fn confirm(&mut self, spot: &Spot, term: Id, cause: Cause) {
        self.confirm_goal(spot, term, cause, None);
    }

    /// Asks for a whole message in which `term` fails here, or in which a name is `missing`.
    fn confirm_goal(&mut self, spot: &Spot, term: Id, cause: Cause, missing: Option<&Name>) {
        let goal = missing.map_or(Goal::of([!Claim::reader(term)]), |name| Goal::default().lacking(name.clone()));
        let issue = self.issue(spot, term, cause, missing);
        let has_enough = self.witnesses >= limits::WITNESSES_PER_PAIR || self.weight > WITNESS_WEIGHT;
        if self.failing.contains(&(issue.path(), issue.keyword, issue.reader)) {
            self.failures += 1;
        } else if has_enough && spot.exact {
            if matches!(self.solver.find(&goal.and(&spot.sent)), Ok(Some(_))) {
                self.list(issue);
            }
        } else {
            self.record(spot, term, cause, missing, self.ask_whole(spot, goal));
        }
    }

    fn issue(&self, spot: &Spot, term: Id, cause: Cause, missing: Option<&Name>) -> Issue {
        let own = &self.pair.reader.schema.logic()[term];
        let route = spot.route.iter().cloned().chain(missing.cloned().map(Step::Name)).collect();
        let cause = match cause {
            _ if spot.condition.is_some() => Cause::Condition,
            Cause::Forbidden if spot.route.last().is_none() => Cause::Type,
            Cause::Forbidden if matches!(spot.route.last(), Some(Step::Index(_))) => Cause::Items,
            cause => cause,
        };
        let issue = Issue::new(cause, Wire::Fails, route, own.keyword, own.node);
        Issue { writer: self.writer_node(spot), holders: spot.holders, condition: spot.condition, ..issue }
    }

    fn record(&mut self, spot: &Spot, term: Id, cause: Cause, missing: Option<&Name>, outcome: Outcome) {
        let mut issue = self.issue(spot, term, cause, missing);
        match outcome {
            Ok(None) => {}
            Ok(Some(message)) => {
                let overlaps = |value| self.solver.ask(|| self.fits_a_branch(term, value));
                if issue.cause == Cause::NoBranch && route::follow(&spot.route, &message).is_some_and(overlaps) {
                    issue.cause = Cause::Overlap;
                }
                (self.witnesses, self.weight) = (self.witnesses + 1, self.weight + weight(&message));
                self.list(Issue { message: Some(message), ..issue });
            }
            // Once the effort has run out, it runs out everywhere.
            Err(Doubt::Effort) if self.issues.iter().any(|it| it.doubt == Some(Doubt::Effort)) => {}
            Err(doubt) => {
                let is_alike = |it: &Issue| {
                    it.doubt.is_some()
                        && (it.reader, it.keyword, &it.route) == (issue.reader, issue.keyword, &issue.route)
                };
                if !self.issues.iter().rev().take(8).any(is_alike) {
                    self.issues.push(Issue {
                        cause: Cause::Unproven,
                        wire: Wire::Unknown,
                        doubt: Some(doubt),
                        ..issue
                    });
                }
            }
        }
    }

    fn fits_a_branch(&self, term: Id, value: &serde_json::Value) -> bool {
        let logic = self.pair.reader.schema.logic();
        let Kind::One(union) = &logic[term].kind else { return false };
        let fits = |at: usize| self.solver.check(Claim::reader(union.branches[at]), value) == Some(true);
        union.candidates(logic, value).into_iter().any(fits)
    }

    fn list(&mut self, issue: Issue) {
        self.failures += 1;
        if self.failing.insert((issue.path(), issue.keyword, issue.reader)) {
            self.issues.push(issue);
        }
    }
}
