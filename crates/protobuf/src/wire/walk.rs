//! Pairs messages by structure, breadth first, and collects what the rules find. Each pair is judged once, at its
//! shortest path.

use rustc_hash::FxHashSet;
use skew_model::{Pair, Reading, Wire};

use super::{Link, Scope, trial::Trials};
use crate::{
    data::sample::MAX_DEPTH,
    roots,
    rules::{Issue, Judge, needs, unknown},
    schema::{Field, Kind, Schema, qualify},
};

/// Two recursive schemas can meet in as many ways as the product of their sizes.
pub(crate) const MAX_NODES: usize = 250_000;

pub(crate) struct Node<'a> {
    pub scope: Scope<'a>,
    /// The node and the field that lead here.
    pub from: Option<(usize, Link<'a>)>,
    pub depth: usize,
}

#[derive(Default)]
pub(crate) struct Walk<'a> {
    pub nodes: Vec<Node<'a>>,
    /// Each with its node, unless it is about the pair as a whole.
    pub issues: Vec<(Option<usize>, Issue<'a>)>,
    /// The reader's and the writer's message of each node that is judged in full.
    pub seen: FxHashSet<(usize, usize)>,
}

impl<'a> Walk<'a> {
    pub fn new(pair: &'a Pair<'a, Schema>, reading: Reading, trials: &'a Trials) -> Self {
        let (mut walk, mut judge) = (Walk::default(), Judge::new(trials, reading));
        let roots = roots::matched(pair);
        if roots.is_empty() {
            walk.issues.extend(unknown::no_root(pair).map(|issue| (None, issue)));
        }
        let mut queue = Vec::new();
        for (reader, writer) in roots {
            let root = Node { scope: Scope { pair, reader, writer }, from: None, depth: 0 };
            match reading {
                Reading::Path(path) => {
                    let steps = roots::steps(pair.reader.schema, reader, path);
                    queue.extend(steps.and_then(|steps| walk.follow(root, &steps, &mut judge)));
                }
                Reading::Whole | Reading::Strict => queue.push(root),
            }
        }
        let first = walk.nodes.len();
        queue.into_iter().for_each(|node| walk.enqueue(node));
        // A version reads its own data, whatever its missing imports hold.
        if !std::ptr::eq(pair.reader.schema, pair.writer.schema) {
            walk.explore(first, &mut judge);
        }
        walk
    }

    pub fn wire(&self) -> Wire {
        self.issues.iter().map(|(_, issue)| issue.wire).max().unwrap_or_default()
    }

    fn enqueue(&mut self, node: Node<'a>) {
        if self.seen.insert((node.scope.reader.id, node.scope.writer.id)) {
            self.nodes.push(node);
        }
    }

    fn below(&self, at: usize, link: Link<'a>) -> Option<Node<'a>> {
        Some(Node { scope: link.inner()?, from: Some((at, link)), depth: self.nodes[at].depth + 1 })
    }

    fn explore(&mut self, mut at: usize, judge: &mut Judge<'a>) {
        let mut is_too_deep = false;
        while let Some(&Node { scope, depth, .. }) = self.nodes.get(at) {
            if at == MAX_NODES {
                return self.issues.push((None, unknown::too_many()));
            }
            let issues = judge.message(scope, self.nodes[at].from.map(|(_, link)| link));
            if depth < MAX_DEPTH {
                self.issues.extend(issues.into_iter().map(|issue| (Some(at), issue)));
            } else if !is_too_deep && issues.iter().any(|issue| issue.wire > Wire::Safe) {
                is_too_deep = true;
                self.issues.push((None, unknown::too_deep(scope)));
            }
            for writer in scope.writer.fields.iter().filter(|field| field.kind.message().is_some()) {
                if let Some(node) = scope.link_from(writer).and_then(|link| self.below(at, link)) {
                    self.enqueue(node);
                }
            }
            at += 1;
        }
    }

    /// Judges the fields on the way along a reader's path, and returns the message at its end.
    fn follow(&mut self, mut node: Node<'a>, mut steps: &[&str], judge: &mut Judge<'a>) -> Option<Node<'a>> {
        while let Some((name, rest)) = steps.split_first() {
            let (at, scope, via) = (self.nodes.len(), node.scope, node.from.map(|(_, link)| link));
            if node.depth >= MAX_DEPTH {
                self.issues.push((None, unknown::too_deep(scope)));
                return None;
            }
            self.nodes.push(node);
            let (reader, issues) = if scope.reader.is_entry() {
                (&scope.reader.fields[1], judge.message(scope, via))
            } else {
                steps = rest;
                let reader = scope.reader.named(name)?;
                (reader, judge.needed(scope, reader))
            };
            self.issues.extend(issues.into_iter().map(|issue| (Some(at), issue)));
            let link = scope.link_to(reader);
            if link.is_none() && scope.reader.is_entry() {
                self.issues.push((Some(at), needs::never_written(scope, reader)));
            }
            node = self.below(at, link.filter(|_| !matches!(reader.kind, Kind::Missing))?)?;
        }
        Some(node)
    }

    /// The fields from the root down to a node.
    pub fn route(&self, at: usize) -> (Scope<'a>, Vec<Link<'a>>) {
        let steps = std::iter::successors(self.nodes[at].from, |&(parent, _)| self.nodes[parent].from);
        let mut route: Vec<Link> = steps.map(|(_, link)| link).collect();
        route.reverse();
        (route.first().map_or(self.nodes[at].scope, |link| link.scope), route)
    }

    /// The path of one of a node's fields, in the reader's names. `prefix` gives a root's part of it.
    pub fn path(&self, at: usize, field: Option<&Field>, prefix: impl Fn(Scope<'a>) -> &'a str) -> String {
        let (root, route) = self.route(at);
        let field = field.filter(|_| !self.nodes[at].scope.reader.is_entry());
        let fields = route.iter().map(|link| link.reader).filter(|it| !it.in_entry).chain(field);
        fields.fold(prefix(root).to_owned(), |path, field| qualify(&path, &field.name))
    }
}
