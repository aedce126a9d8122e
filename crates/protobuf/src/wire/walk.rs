//! Pairs messages by structure, breadth first, and collects what the rules find. Each pair is judged once, at its
//! shortest path.

use rustc_hash::FxHashSet;
use skew_model::{Pair, Reading, Wire};

use super::{Link, Scope, trial::Trials};
use crate::{
    data::sample::MAX_DEPTH,
    roots,
    rules::{
        Issue, Judge, needs,
        rpcs::{self, Call},
        unknown::{self, Doubt},
    },
    schema::{Kind, Schema},
};

/// Two recursive schemas can meet in as many ways as the product of their sizes.
pub(crate) const MAX_NODES: usize = 250_000;

pub(crate) struct Node<'a> {
    pub scope: Scope<'a>,
    /// The node and the field that lead here.
    pub from: Option<(usize, Link<'a>)>,
    pub depth: usize,
}

impl<'a> Node<'a> {
    fn root(scope: Scope<'a>) -> Self {
        Node { scope, from: None, depth: 0 }
    }
}

#[derive(Default)]
pub(crate) struct Walk<'a> {
    pub nodes: Vec<Node<'a>>,
    /// Each with its node, unless it is about the pair as a whole.
    pub issues: Vec<(Option<usize>, Issue<'a>)>,
    /// The reader's and the writer's message of each node that is judged in full.
    pub seen: FxHashSet<(usize, usize)>,
    pub calls: Vec<Call<'a>>,
    has_met_any: bool,
}

impl<'a> Walk<'a> {
    pub fn new(pair: &'a Pair<'a, Schema>, reading: Reading, trials: &'a Trials) -> Self {
        let (mut walk, mut judge) = (Walk::default(), Judge::new(trials, reading));
        let roots = roots::matched(pair);
        if roots.is_empty() {
            walk.issues.extend(unknown::no_root(pair).map(|issue| (None, issue)));
        }
        let roots = roots.into_iter().map(|(reader, writer)| Node::root(Scope { pair, reader, writer }));
        let queue: Vec<Node> = match reading {
            Reading::Path(path) => walk.follow_from(roots, pair, path, &mut judge),
            Reading::Whole | Reading::Strict => roots.collect(),
        };
        // A version reads its own data, whatever its missing imports hold.
        if std::ptr::eq(pair.reader.schema, pair.writer.schema) {
            return walk;
        }
        walk.explore(queue, &mut judge);
        let calls = if matches!(reading, Reading::Path(_)) { Vec::new() } else { rpcs::calls(pair) };
        // These are roots already, unless some other message holds them too.
        let sent = calls.iter().filter(|it| it.keeps_its_type()).filter_map(|it| it.scope(pair));
        walk.explore(sent.map(Node::root), &mut judge);
        if reading == Reading::Whole && !calls.is_empty() {
            let issues = rpcs::check(pair, &calls, &walk, trials);
            walk.issues.extend(issues.into_iter().map(|issue| (None, issue)));
        }
        Walk { calls, ..walk }
    }

    /// Judges these messages alone, with all that they hold.
    pub fn below(roots: impl IntoIterator<Item = Scope<'a>>, trials: &'a Trials) -> Self {
        let mut walk = Walk::default();
        walk.explore(roots.into_iter().map(Node::root), &mut Judge::new(trials, Reading::Whole));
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

    fn child(&self, at: usize, link: Link<'a>) -> Option<Node<'a>> {
        Some(Node { scope: link.inner()?, from: Some((at, link)), depth: self.nodes[at].depth + 1 })
    }

    fn explore(&mut self, starts: impl IntoIterator<Item = Node<'a>>, judge: &mut Judge<'a>) {
        let (mut at, mut is_too_deep) = (self.nodes.len(), false);
        starts.into_iter().for_each(|node| self.enqueue(node));
        while let Some(&Node { scope, depth, .. }) = self.nodes.get(at) {
            if at >= MAX_NODES {
                return self.issues.push((None, Doubt::TooMany.issue()));
            }
            let issues = judge.message(scope, self.nodes[at].from.map(|(_, link)| link));
            if depth < MAX_DEPTH {
                self.issues.extend(issues.into_iter().map(|issue| (Some(at), issue)));
            } else if !is_too_deep && issues.iter().any(|issue| issue.wire > Wire::Safe) {
                is_too_deep = true;
                self.issues.push((None, Doubt::TooDeep(scope.reader).issue()));
            }
            let holders = scope.writer.fields.iter().filter(|field| field.kind.message().is_some());
            for link in holders.filter_map(|writer| scope.link_from(writer)) {
                if !self.has_met_any && !judge.is_strict && depth < MAX_DEPTH && unknown::are_any(link) {
                    self.has_met_any = true;
                    self.issues.extend(unknown::packed_type_renamed(link).map(|issue| (Some(at), issue)));
                }
                if let Some(node) = self.child(at, link) {
                    self.enqueue(node);
                }
            }
            at += 1;
        }
    }

    /// Follows a reader's path from each root that has it.
    fn follow_from(
        &mut self,
        roots: impl Iterator<Item = Node<'a>>,
        pair: &Pair<'a, Schema>,
        path: &str,
        judge: &mut Judge<'a>,
    ) -> Vec<Node<'a>> {
        let schema = pair.reader.schema;
        let starts: Vec<_> = roots.filter_map(|it| Some((roots::steps(schema, it.scope.reader, path)?, it))).collect();
        if starts.is_empty() && !path.is_empty() {
            let unwritten = roots::holding(schema, pair.settings, path);
            self.issues.extend(unwritten.map(|(root, _)| (None, needs::message_never_written(root, path))));
        }
        starts.into_iter().filter_map(|(steps, root)| self.follow(root, &steps, judge)).collect()
    }

    /// Judges the fields on the way along a reader's path, and returns the message at its end.
    fn follow(&mut self, mut node: Node<'a>, mut steps: &[&str], judge: &mut Judge<'a>) -> Option<Node<'a>> {
        while let Some((name, rest)) = steps.split_first() {
            let (at, scope, via) = (self.nodes.len(), node.scope, node.from.map(|(_, link)| link));
            if node.depth >= MAX_DEPTH {
                self.issues.push((None, Doubt::TooDeep(scope.reader).issue()));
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
                self.issues.push((Some(at), needs::never_written(reader)));
            }
            node = self.child(at, link.filter(|_| !matches!(reader.kind, Kind::Missing))?)?;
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
}
