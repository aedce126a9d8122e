//! Joins what the walk found with what the registry refuses, and gives both their words, places and witnesses.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use skew_model::{
    Finding, Location, Mark, MarkKind, Pair, Reading, Registry, Side, Span, Wire, Witness, limits::WITNESSES_PER_PAIR,
    text::code,
};

use crate::{
    data::sample::MAX_DEPTH,
    registry::{self, Cause, Refusal},
    roots,
    rules::{Issue, needs, oneofs, refusals},
    schema::{Field, Message, Schema, qualify},
    wire::{
        Scope,
        trial::Trials,
        walk::{Node, Walk},
        witness,
    },
};

/// One side of a finding: a field, or the message that lacks it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Site<'a> {
    pub message: Option<&'a Message>,
    pub field: Option<&'a Field>,
}

/// A finding, with the declarations that a remedy would edit.
pub(crate) struct Found<'a> {
    pub finding: Finding,
    pub reader: Site<'a>,
    pub writer: Site<'a>,
    /// For a finding of harm, the path of the messages that hold the sites.
    pub base: String,
    /// Its index among the walk's issues, if it is one.
    issue: Option<usize>,
}

pub(crate) fn with_witnesses<'a>(pair: &'a Pair<'a, Schema>, reading: Reading, trials: &'a Trials) -> Vec<Finding> {
    let walk = Walk::new(pair, reading, trials);
    let finish = |(rank, Found { mut finding, issue, .. })| {
        if rank < WITNESSES_PER_PAIR && !matches!(finding.wire, Wire::Safe | Wire::Unknown) {
            finding.witness = issue.and_then(|at: usize| prove(&walk, &walk.issues[at], reading, &finding.path));
        }
        finding
    };
    list(pair, &walk, reading).into_iter().enumerate().map(finish).collect()
}

fn prove(walk: &Walk, (node, issue): &(Option<usize>, Issue), reading: Reading, path: &str) -> Option<Witness> {
    let (root, route) = walk.route((*node)?);
    let mut witness = witness::prove(root, &route, &issue.proof, reading)?;
    witness.notes.extend(issue.note.map(String::from));
    if issue.rule.id == needs::NEVER_WRITTEN.id && witness.error.is_none() {
        witness.marks.retain(|mark| mark.kind != MarkKind::Defaulted);
        let text = format!("{} is needed, and was never written", code(path));
        witness.marks.push(Mark { kind: MarkKind::Lost, written: None, read: None, text });
    }
    Some(witness)
}

/// The worst first, without witnesses.
pub(crate) fn list<'a>(pair: &'a Pair<'a, Schema>, walk: &Walk<'a>, reading: Reading) -> Vec<Found<'a>> {
    let [reader_roots, writer_roots] = [pair.reader, pair.writer].map(|side| roots::of(side.schema, pair.settings));
    let mut lister = Lister { pair, walk, reader_roots, writer_roots, found: Vec::new(), harms: FxHashMap::default() };
    (0..walk.issues.len()).for_each(|at| lister.issue(at));
    if reading == Reading::Whole {
        let nodes =
            walk.nodes.iter().enumerate().rev().map(|(at, node)| ((node.scope.reader.id, node.scope.writer.id), at));
        let (nodes, wire) = (nodes.collect(), walk.wire());
        registry::refusals(pair).unwrap_or_default().iter().for_each(|refusal| lister.refusal(refusal, &nodes, wire));
    }
    lister.found.sort_by_key(|it| Reverse((it.finding.wire, it.finding.refuses)));
    lister.found
}

/// The reader's message, the writer's, and what in them a finding is about.
type Subject = (usize, usize, Part);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Number(i32),
    /// Of the reader.
    Oneof(Option<usize>),
}

fn subject(reader: Site, writer: Site, is_oneof: bool) -> Option<Subject> {
    let part =
        if is_oneof { Part::Oneof(reader.field?.oneof) } else { Part::Number(writer.field.or(reader.field)?.number) };
    Some((reader.message?.id, writer.message?.id, part))
}

struct Lister<'a, 'w> {
    pair: &'a Pair<'a, Schema>,
    walk: &'w Walk<'a>,
    reader_roots: Vec<&'a Message>,
    writer_roots: Vec<&'a Message>,
    found: Vec<Found<'a>>,
    /// The findings of harm, for refusals to join.
    harms: FxHashMap<Subject, Vec<usize>>,
}

impl<'a> Lister<'a, '_> {
    /// A field that only the writer has starts its path as the writer's outline does.
    fn path(&self, node: usize, reader: Option<&Field>, writer: Option<&Field>) -> String {
        let prefix = |root: Scope<'a>| match (reader, writer) {
            (None, Some(_)) => roots::prefix(&self.writer_roots, root.writer),
            _ => roots::prefix(&self.reader_roots, root.reader),
        };
        self.walk.path(node, reader.or(writer), prefix)
    }

    fn push(&mut self, mut found: Found<'a>) {
        let Finding { reader_at, writer_at, .. } = &mut found.finding;
        *reader_at = reader_at.take().or_else(|| locate(self.pair.reader, found.reader));
        *writer_at = writer_at.take().or_else(|| locate(self.pair.writer, found.writer));
        self.found.push(found);
    }

    fn issue(&mut self, at: usize) {
        let (node, issue) = &self.walk.issues[at];
        let path = node.map(|node| self.path(node, issue.reader, issue.writer)).unwrap_or_default();
        let mut finding = Finding::new(issue.rule, self.pair, issue.wire, &path, (issue.say)(&code(&path)));
        (finding.reader_at, finding.writer_at) =
            (place(self.pair.reader, issue.spans[0]), place(self.pair.writer, issue.spans[1]));
        let (holder, reader, writer) = node.map(|node| self.sites(node, issue)).unwrap_or_default();
        if let Some(subject) =
            subject(reader, writer, issue.rule.id == oneofs::MERGED.id).filter(|_| issue.wire > Wire::Safe)
        {
            self.harms.entry(subject).or_default().push(self.found.len());
        }
        let base = node.map(|_| self.path(holder, None, None)).unwrap_or_default();
        self.push(Found { finding, reader, writer, base, issue: Some(at) });
    }

    /// An issue lies at the field that holds its message if that message has no text, as a map's entry and a
    /// built-in type have none, or if it is that field which changed. Also returns the node of the sites.
    fn sites(&self, mut at: usize, issue: &Issue<'a>) -> (usize, Site<'a>, Site<'a>) {
        let mut fields = (issue.reader, issue.writer);
        let has_no_text = |message: &Message| message.head.span.range().is_empty();
        loop {
            let Node { scope, from, .. } = self.walk.nodes[at];
            match from.filter(|_| has_no_text(scope.reader) || has_no_text(scope.writer) || scope.is_retargeted()) {
                Some((parent, link)) => (at, fields) = (parent, (Some(link.reader), Some(link.writer))),
                None => {
                    let site = |message, field| Site { message: Some(message), field };
                    return (at, site(scope.reader, fields.0), site(scope.writer, fields.1));
                }
            }
        }
    }

    fn refusal(&mut self, refusal: &Refusal<'a>, nodes: &FxHashMap<(usize, usize), usize>, wire: Wire) {
        let reader = Site { message: refusal.reader, field: refusal.reader_field };
        let writer = Site { message: refusal.writer, field: refusal.writer_field };
        let subject = subject(reader, writer, refusal.cause == Cause::GatheredInOneof);
        let harms = subject.and_then(|it| self.harms.get(&it)).map_or(&[][..], Vec::as_slice);
        let unclaimed = harms.iter().copied().filter(|&at| !self.found[at].finding.refuses);
        if let Some(at) = unclaimed.max_by_key(|&at| (self.found[at].finding.wire, Reverse(at))) {
            let finding = &mut self.found[at].finding;
            (finding.code, finding.refuses) = (Some(refusal.code.into()), true);
            return;
        }
        let node = subject.and_then(|(reader, writer, _)| nodes.get(&(reader, writer))).copied();
        let field = reader.field.or(writer.field);
        let path = match (node.filter(|&at| self.walk.nodes[at].depth < MAX_DEPTH), writer.message) {
            (Some(node), _) => self.path(node, reader.field, writer.field),
            (None, Some(message)) => qualify(&message.head.short_name, field.map_or("", |it| &it.name)),
            (None, None) => "package".into(),
        };
        let (change, why_harmless) = refusals::describe(self.pair, refusal, &path);
        let is_about_contents = matches!(refusal.cause, Cause::TypeName | Cause::ImportedType | Cause::GatheredInOneof);
        let on_the_wire = if subject.is_some() && node.is_none() {
            " No message that Skew follows holds this field.".into()
        } else if !harms.is_empty() || is_about_contents && wire > Wire::Safe {
            String::new()
        } else {
            let extent = if wire == Wire::Safe { "It is" } else { "By itself it is" };
            format!(" {extent} harmless on the wire: {why_harmless}.")
        };
        let registry = match self.pair.settings.registry {
            Registry::Confluent => "Confluent",
            Registry::Karapace => "Karapace",
        };
        let message = format!("{change}. {registry} refuses that.{on_the_wire}");
        let mut finding = Finding::new(refusals::rule(refusal.cause), self.pair, Wire::Safe, path, message);
        (finding.code, finding.refuses) = (Some(refusal.code.into()), true);
        if refusal.cause == Cause::Package {
            let package = |side: Side<Schema>| place(side, side.schema.main().package_span);
            (finding.reader_at, finding.writer_at) = (package(self.pair.reader), package(self.pair.writer));
        }
        self.push(Found { finding, reader, writer, base: String::new(), issue: None });
    }
}

fn place(side: Side<Schema>, span: Span) -> Option<Location> {
    (!span.range().is_empty()).then(|| side.locate(span))
}

fn locate(side: Side<Schema>, site: Site) -> Option<Location> {
    place(side, site.field.map(|it| it.spans.whole).or(site.message.map(|it| it.head.name_span))?)
}
