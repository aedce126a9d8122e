//! A schema as a consumer applies it that drops unknown properties instead of rejecting them.

use rustc_hash::FxHashSet;

use super::{Graph, Node};
use crate::base::graph::{self, Id};

const CLOSING: [&str; 2] = ["additionalProperties", "unevaluatedProperties"];

/// The same nodes with every closed object opened. `None` if none is closed.
pub(super) fn opened(schema: &Graph) -> Option<Graph> {
    // Opening an object that is only tested for would change which messages the test lets through.
    let tests = schema.nodes.iter().flat_map(|node| ["not", "if", "contains"].map(|word| node.slot(word))).flatten();
    let tested: FxHashSet<Id> = graph::reach(tests, |id| schema[id].children()).into_iter().collect();
    let closes = |id: Id, word: &str| {
        CLOSING.contains(&word) && schema[id].slot(word).is_some_and(|it| schema[it].literal == Some(false))
    };
    let is_closed = |id: &Id| !tested.contains(id) && CLOSING.iter().any(|word| closes(*id, word));
    let closed: Vec<Id> = (0..schema.nodes.len()).filter(is_closed).collect();
    if closed.is_empty() {
        return None;
    }
    let mut nodes = schema.nodes.clone();
    for &id in &closed {
        nodes[id].slots.retain(|slot| !closes(id, slot.0));
        nodes[id].written.retain(|written| !closes(id, written.keyword.word));
    }
    let edges: Vec<Vec<Id>> = nodes.iter().map(Node::children).collect();
    // Being closed may be all that kept the branches of a `oneOf` apart.
    for id in graph::leading_to(closed, &edges) {
        nodes[id].branches_may_overlap = !tested.contains(&id) && !nodes[id].has("anyOf");
    }
    Graph::new(nodes, schema.inferred).ok()
}
