//! A parsed schema: a graph of nodes, with the root first.

pub mod definitions;
mod dialect;
mod ignored;
mod keywords;
mod node;
pub mod outline;
pub mod parse;
mod read;
mod resolve;
pub mod scrutiny;
mod tolerant;
mod view;

use std::cell::OnceCell;

pub use dialect::Dialect;
pub use keywords::{Draft, Form, Keyword};
pub use node::{Node, Written};
use skew_model::Span;

use crate::{
    base::graph::{self, Id},
    logic::Logic,
    validator::Validator,
};

pub const ROOT: Id = 0;

pub struct Graph {
    pub nodes: Vec<Node>,
    /// Whether it was inferred from samples, which are then the root's examples.
    pub inferred: bool,
    /// For each node, the end of the chain of nodes that only pass the value on.
    pub meant: Vec<Id>,
    /// Lower for a node than for those that apply it to their own value.
    ranks: Vec<usize>,
    logic: OnceCell<Logic>,
    tolerant: OnceCell<Option<Box<Graph>>>,
    validators: [OnceCell<Option<Validator>>; 2],
}

impl Graph {
    /// The error is the place of a schema that leads back to itself for the same value, which no validator can finish.
    pub fn new(nodes: Vec<Node>, inferred: bool) -> Result<Graph, Span> {
        let edges: Vec<Vec<Id>> = nodes.iter().map(|node| node.in_place().collect()).collect();
        let mut meant: Vec<Id> = (0..nodes.len()).collect();
        let mut ranks = vec![0; nodes.len()];
        for (rank, component) in graph::components(&edges).into_iter().enumerate() {
            let (id, node) = (component[0], &nodes[component[0]]);
            if graph::is_cycle(&component, &edges) {
                return Err(component.iter().find_map(|&id| nodes[id].keyword("$ref")).map_or(node.span, |it| it.span));
            }
            ranks[id] = rank;
            let passes_on = |keyword: &Keyword| match keyword.word {
                "oneOf" => node.list("oneOf").is_some_and(|branches| branches.len() == 1),
                word => matches!(word, "$ref" | "allOf" | "anyOf"),
            };
            if let Some(&first) = edges[id].first()
                && node.assertions().all(passes_on)
                && edges[id].iter().all(|&other| meant[other] == meant[first])
            {
                meant[id] = meant[first];
            }
        }
        let (logic, tolerant, validators) = Default::default();
        Ok(Graph { nodes, inferred, meant, ranks, logic, tolerant, validators })
    }

    pub fn logic(&self) -> &Logic {
        self.logic.get_or_init(|| Logic::of(self))
    }

    /// The same nodes, with every closed object opened.
    pub fn tolerant(&self) -> &Graph {
        self.tolerant.get_or_init(|| tolerant::opened(self).map(Box::new)).as_deref().unwrap_or(self)
    }

    /// Puts each schema before those that apply it to their own value.
    pub fn sort_innermost_first(&self, ids: &mut [Id]) {
        ids.sort_unstable_by_key(|&id| self.ranks[id]);
    }

    /// Compiled when first needed: a pair that is proved safe needs none.
    pub fn validator(&self, enforce_format: bool, compile: impl FnOnce() -> Option<Validator>) -> Option<&Validator> {
        self.validators[usize::from(enforce_format)].get_or_init(compile).as_ref()
    }

    /// What `ids` mean, each once.
    pub fn distinct(&self, ids: impl IntoIterator<Item = Id>) -> Vec<Id> {
        graph::reach(ids.into_iter().map(|id| self.meant[id]), |_| None)
    }
}

impl std::ops::Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}
