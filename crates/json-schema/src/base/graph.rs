//! Cycles and fingerprints, without recursion: a chain of references can be as long as its text allows.

use std::hash::{DefaultHasher, Hash, Hasher};

/// An index into a graph.
pub type Id = usize;

/// Wide enough that equal prints can be taken for equal things.
pub type Print = u128;

pub fn print(value: &(impl Hash + ?Sized)) -> Print {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    let low = hasher.finish();
    hasher.write_u8(1);
    Print::from(hasher.finish()) << 64 | Print::from(low)
}

/// Strongly connected components (Tarjan's), each after all those that it leads to.
///
/// petgraph's `tarjan_scc` recurses, and its `kosaraju_scc` gives a component's members in no stated order. [`prints`]
/// needs them in the order of discovery, or equal cycles in two versions would not be recognised.
pub fn components(edges: &[Vec<Id>]) -> Vec<Vec<Id>> {
    const UNSEEN: usize = 0;
    const DONE: usize = usize::MAX;
    // Each node's height on `open`, lowered to the least that it reaches.
    let mut low = vec![UNSEEN; edges.len()];
    let (mut found, mut open, mut calls) = (Vec::new(), Vec::new(), Vec::new());
    for start in 0..edges.len() {
        if low[start] == UNSEEN {
            calls.push((start, open.len(), 0));
        }
        while let Some((node, height, next)) = calls.pop() {
            if next == 0 {
                open.push(node);
                low[node] = open.len();
            } else {
                low[node] = low[node].min(low[edges[node][next - 1]]);
            }
            if let Some(&child) = edges[node].get(next) {
                calls.push((node, height, next + 1));
                if low[child] == UNSEEN {
                    calls.push((child, open.len(), 0));
                }
            } else if low[node] == height + 1 {
                let component = open.split_off(height);
                component.iter().for_each(|&member| low[member] = DONE);
                found.push(component);
            }
        }
    }
    found
}

pub fn is_cycle(component: &[Id], edges: &[Vec<Id>]) -> bool {
    component.len() > 1 || edges[component[0]].contains(&component[0])
}

/// A print of all that each node leads to. `seal` makes one from a node and its children's.
pub fn prints(edges: &[Vec<Id>], seal: impl Fn(Id, &[Print]) -> Print) -> Vec<Print> {
    let mut prints = vec![0; edges.len()];
    for component in components(edges) {
        let sealed =
            |prints: &[Print], id: Id| seal(id, &edges[id].iter().map(|&child| prints[child]).collect::<Vec<_>>());
        if is_cycle(&component, edges) {
            // Within a cycle, members know each other by position.
            component.iter().zip(0..).for_each(|(&id, position)| prints[id] = position);
            let whole = print(&component.iter().map(|&id| sealed(&prints, id)).collect::<Vec<_>>());
            component.iter().enumerate().for_each(|(position, &id)| prints[id] = print(&(whole, position)));
        } else {
            prints[component[0]] = sealed(&prints, component[0]);
        }
    }
    prints
}

/// `starts` and all that they lead to, each once, depth first.
pub fn reach<I: IntoIterator<Item = Id>>(starts: impl IntoIterator<Item = Id>, next: impl Fn(Id) -> I) -> Vec<Id> {
    let (mut found, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    let mut todo: Vec<Id> = starts.into_iter().collect();
    todo.reverse();
    while let Some(id) = todo.pop() {
        if seen.insert(id) {
            found.push(id);
            let first = todo.len();
            todo.extend(next(id));
            todo[first..].reverse();
        }
    }
    found
}

/// `ends` and all that lead to them.
pub fn leading_to(ends: impl IntoIterator<Item = Id>, edges: &[Vec<Id>]) -> Vec<Id> {
    let mut parents = vec![Vec::new(); edges.len()];
    for (id, children) in edges.iter().enumerate() {
        children.iter().for_each(|&child| parents[child].push(id));
    }
    reach(ends, |id| parents[id].iter().copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_come_children_first() {
        let edges = [vec![1, 4], vec![2], vec![3, 1], vec![], vec![3, 4]];
        assert_eq!(components(&edges), [vec![3], vec![1, 2], vec![4], vec![0]]);
    }
}
