//! A schema as a formula: each keyword is one term, and every draft comes out alike.
//!
//! The term of a node has the node's index, and is the conjunction of its keywords.

mod lower;
mod overlaps;
mod unevaluated;
mod union;

use std::{cell::OnceCell, rc::Rc};

pub use overlaps::Conditional;
use overlaps::Overlaps;
pub use union::Union;

use crate::{
    base::{
        ByName, Name, Names,
        decimal::Decimal,
        graph::{self, Id, Print, print},
        pattern::Pattern,
        types::Types,
        values::ValueSet,
    },
    schema::Graph,
    validator::Metaschema,
};

pub struct Logic {
    terms: Vec<Term>,
    overlaps: OnceCell<Overlaps>,
}

pub struct Term {
    pub kind: Kind,
    /// Where it comes from.
    pub node: Id,
    pub keyword: &'static str,
    /// Terms with equal prints accept the same values.
    pub print: Print,
    /// The types of which it may accept a value.
    pub may: Types,
    /// The types of which it surely accepts every value.
    pub must: Types,
}

/// Those that speak of one type accept all values of the others.
pub enum Kind {
    All(Vec<Id>),
    Any(Union),
    One(Union),
    Not(Id),
    If {
        test: Id,
        then: Id,
        otherwise: Id,
    },
    Types(Types),
    Values(Rc<ValueSet>),
    Bound(Bound),
    MultipleOf(Decimal),
    Pattern(Rc<Pattern>),
    Format(Name),
    Metaschema(Rc<Metaschema>),
    Required(Rc<Names>),
    Members(Members),
    Names(Id),
    Items {
        first: Vec<Id>,
        rest: Option<Id>,
        none_seen: bool,
    },
    Contains {
        item: Id,
        least: usize,
    },
    Unique,
    /// Not modelled. It means the same wherever `over` and `salt` are the same.
    Opaque {
        family: Types,
        over: Vec<Id>,
        salt: Print,
    },
}

/// On a number, or on the length of a string, an array or an object.
#[derive(Clone, Copy, Hash)]
pub struct Bound {
    pub family: Types,
    pub limit: Decimal,
    pub upper: bool,
    pub exclusive: bool,
}

impl Bound {
    pub fn admits<T: PartialOrd>(self, value: T, limit: T) -> bool {
        if value == limit { !self.exclusive } else { (value < limit) == self.upper }
    }

    pub fn negated(self) -> Bound {
        Bound { upper: !self.upper, exclusive: !self.exclusive, ..self }
    }
}

pub struct Members {
    pub listed: Rc<ByName<Id>>,
    /// A pattern's term, and the term for the values of names that match it.
    pub patterns: Vec<(Id, Id)>,
    pub others: Option<Id>,
    /// Whether a writer that lists a name or a pattern here thereby says that it sends it.
    pub declares_listed: bool,
    /// Whether `others` is a real schema, which makes the object a map.
    pub declares_others: bool,
}

impl Kind {
    /// The terms that are applied to the same value.
    fn in_place(&self) -> Vec<Id> {
        match self {
            Kind::All(parts) => parts.clone(),
            Kind::Any(union) | Kind::One(union) => union.branches.clone(),
            Kind::Not(inner) => vec![*inner],
            Kind::If { test, then, otherwise } => vec![*test, *then, *otherwise],
            _ => Vec::new(),
        }
    }

    /// Whether it is the term of a schema that asserts nothing.
    fn is_empty(&self) -> bool {
        matches!(self, Kind::All(parts) if parts.is_empty())
    }

    fn children(&self) -> Vec<Id> {
        match self {
            Kind::Members(members) => {
                let patterns = members.patterns.iter().flat_map(|&(pattern, value)| [pattern, value]);
                members.listed.values().copied().chain(patterns).chain(members.others).collect()
            }
            Kind::Items { first, rest, .. } => first.iter().copied().chain(*rest).collect(),
            Kind::Names(inner) | Kind::Contains { item: inner, .. } => vec![*inner],
            Kind::Opaque { over, .. } => over.clone(),
            other => other.in_place(),
        }
    }

    fn print(&self, children: &[Print]) -> Print {
        // Sums do not depend on order.
        let sum = |prints: &mut dyn Iterator<Item = Print>| prints.fold(0, Print::wrapping_add);
        let own = match self {
            Kind::All(_) | Kind::Any(_) if children.len() == 1 => return children[0],
            Kind::All(_) | Kind::Any(_) | Kind::One(_) => sum(&mut children.iter().map(print)),
            Kind::Types(types) => print(types),
            Kind::Values(values) => print(values),
            Kind::Bound(bound) => print(bound),
            Kind::MultipleOf(unit) => print(unit),
            Kind::Pattern(pattern) => print(&pattern.source),
            Kind::Format(format) => print(format),
            Kind::Metaschema(metaschema) => print(&metaschema.address),
            Kind::Required(names) => sum(&mut names.iter().map(print)),
            Kind::Members(Members { listed, .. }) => {
                print(&(sum(&mut listed.keys().zip(children).map(|it| print(&it))), &children[listed.len()..]))
            }
            Kind::Items { first, .. } => print(&(first.len(), children)),
            Kind::Contains { least, .. } => print(&(least, children)),
            Kind::Opaque { family, salt, .. } => print(&(family, salt, children)),
            Kind::Not(_) | Kind::If { .. } | Kind::Names(_) | Kind::Unique => print(children),
        };
        print(&(std::mem::discriminant(self), own))
    }

    /// `may` and `must`, given those of the terms in place.
    fn types(&self, terms: &[Term]) -> (Types, Types) {
        let may = |ids: &[Id]| Types::union(ids.iter().map(|&id| terms[id].may));
        let about = |family: Types| (Types::ALL, !family);
        match self {
            Kind::All(parts) => {
                parts.iter().fold((Types::ALL, Types::ALL), |all, &id| (all.0 & terms[id].may, all.1 & terms[id].must))
            }
            Kind::Any(union) => (may(&union.branches), Types::union(union.branches.iter().map(|&id| terms[id].must))),
            Kind::One(union) => (may(&union.branches), Types::NONE),
            Kind::Not(inner) => (!terms[*inner].must, !terms[*inner].may),
            Kind::If { test, then, otherwise } => {
                let (test, then, otherwise) = (&terms[*test], &terms[*then], &terms[*otherwise]);
                (
                    (test.may & then.may) | (!test.must & otherwise.may),
                    (!test.may | then.must) & (test.must | otherwise.must),
                )
            }
            Kind::Types(types) => (*types, *types),
            Kind::Values(values) => (Types::union(values.values().iter().map(Types::of)), Types::NONE),
            Kind::Bound(Bound { family, .. }) | Kind::Opaque { family, .. } => about(*family),
            Kind::Metaschema(metaschema) => (metaschema.types(), Types::NONE),
            Kind::MultipleOf(_) => about(Types::NUMBER),
            Kind::Pattern(_) | Kind::Format(_) => about(Types::STRING),
            Kind::Members(_) if self.children().iter().all(|&id| terms[id].kind.is_empty()) => (Types::ALL, Types::ALL),
            Kind::Required(_) | Kind::Members(_) | Kind::Names(_) => about(Types::OBJECT),
            Kind::Items { .. } | Kind::Contains { .. } | Kind::Unique => about(Types::ARRAY),
        }
    }
}

impl Logic {
    pub fn of(schema: &Graph) -> Logic {
        let mut terms = lower::lower(schema);
        let in_place: Vec<Vec<Id>> = terms.iter().map(|term| term.kind.in_place()).collect();
        for id in graph::components(&in_place).into_iter().flatten() {
            (terms[id].may, terms[id].must) = terms[id].kind.types(&terms);
        }
        let children: Vec<Vec<Id>> = terms.iter().map(|term| term.kind.children()).collect();
        let prints = graph::prints(&children, |id, children| terms[id].kind.print(children));
        terms.iter_mut().zip(prints).for_each(|(term, print)| term.print = print);
        Logic { terms, overlaps: OnceCell::new() }
    }

    pub fn size(&self) -> usize {
        self.terms.len()
    }

    /// The terms whose conjunction this is, none of them a conjunction itself.
    pub fn conjuncts(&self, id: Id) -> Vec<Id> {
        let parts = |id: Id| if let Kind::All(parts) = &self[id].kind { Some(parts) } else { None };
        let mut found = graph::reach([id], |id| parts(id).into_iter().flatten().copied());
        found.retain(|&id| parts(id).is_none());
        found
    }

    /// The `enum` or `const` that every value is in.
    pub fn values(&self, id: Id) -> Option<&ValueSet> {
        self.conjuncts(id)
            .into_iter()
            .find_map(|id| if let Kind::Values(set) = &self[id].kind { Some(&**set) } else { None })
    }

    pub fn overlaps(&self) -> &Overlaps {
        self.overlaps.get_or_init(|| Overlaps::of(self))
    }
}

impl std::ops::Index<Id> for Logic {
    type Output = Term;

    fn index(&self, id: Id) -> &Term {
        &self.terms[id]
    }
}
