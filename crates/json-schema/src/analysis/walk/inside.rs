//! The way into each kind of term: to the names, items and branches that the reader applies further terms to.

use super::{Spot, Walk};
use crate::{
    analysis::Cause,
    base::{
        Name, Names,
        graph::Id,
        route::{self, Step},
    },
    logic::{Kind, Members},
    solve::{Claim, Doubt, Goal, Pending, State},
};

impl<'p> Walk<'_, 'p> {
    /// The cause, if the term has no inside to look at.
    pub(super) fn look_inside(&mut self, spot: &Spot<'p>, state: &State, term: Id) -> Option<Cause> {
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
        missing.into_iter().for_each(|name| self.confirm(spot, term, Cause::Missing, Some(name)));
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
            let in_a_branch = undecided && object.is_declared_in_a_branch(name);
            if object.may_send(name) || in_a_branch || self.is_enumerated(state) {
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
    pub(super) fn is_enumerated(&self, state: &State) -> bool {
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
                    let before = (self.doubts, self.failures);
                    self.visit(&rejected, branch.id);
                    if before == (self.doubts, self.failures) {
                        self.issues.truncate(listed);
                        self.failing.clear();
                        self.repeats.clear();
                        break;
                    }
                }
            }
            // What the branch with the writer's own tag objects to says more than that no branch fits.
            _ if let Some(likely) = self.solver.branch_by_tag(state, Claim::reader(term)) => {
                self.visit(&Spot { exact: false, ..spot.narrowed(!Claim::reader(term)) }, likely.id);
            }
            _ => return Some(Cause::NoBranch),
        }
        None
    }
}
