//! Objects: which names one may hold, and what each one's value must be.

mod build;

use serde_json::Value;

use super::{Claim, Doubt, Goal, Pending, Solver, State};
use crate::{
    base::{Name, Names, types::Types},
    logic::{Conditional, Kind, Members},
};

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
    /// Whether the writer declares no properties, so that it may send any.
    free_form: bool,
}

impl<'a> Solver<'a> {
    pub fn minds_unlisted(&self, side: Claim, members: &Members) -> bool {
        !members.patterns.is_empty() || members.others.is_some_and(|id| self.term(side.to(id)).must != Types::ALL)
    }

    pub fn object<'s>(&'s self, state: &'s State) -> Object<'s, 'a> {
        let (members, required, name_rules, broken) = Default::default();
        let (open, free_form) = (self.undeclared, false);
        let mut object = Object { solver: self, state, members, required, name_rules, broken, open, free_form };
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
        let lists = |(claim, members): &(Claim, &Members)| {
            claim.of_writer && members.declares_listed && !members.listed.is_empty()
        };
        object.free_form = !self.writer.inferred && !object.is_map() && !object.members.iter().any(lists);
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

    /// What branches of the writer that are not taken yet may declare for this object.
    fn conditional(&self) -> impl Iterator<Item = &'a Conditional> {
        let (own, logic) = (self.members.iter().filter(|it| it.0.of_writer), self.solver.writer.logic());
        own.filter_map(|(claim, _)| logic.overlaps().beside(claim.id))
    }

    pub fn is_declared_in_a_branch(&self, name: &str) -> bool {
        self.conditional().any(|it| it.any_name || it.names.contains(name))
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

    pub fn may_send(&self, name: &str) -> bool {
        self.free_form || self.declares(name)
    }

    fn declares(&self, name: &str) -> bool {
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

    /// One name for each way in which a name that nothing mentions can match the patterns, that of `also` included.
    pub fn unlisted_names(&self, also: Option<Claim>, taken: &Names) -> Result<Vec<Name>, Doubt> {
        let solver = self.solver;
        if !self.open && !self.free_form {
            let has_more =
                |branches: &Conditional| branches.any_name || branches.names.iter().any(|it| !taken.contains(it));
            let is_closed = |&(side, members): &(Claim, &Members)| {
                members.patterns.is_empty()
                    && members.others.is_some_and(|id| solver.term(side.to(id)).may == Types::NONE)
            };
            if !self.members.iter().any(is_closed) && self.conditional().any(has_more) {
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
}
