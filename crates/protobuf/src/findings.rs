//! Joins what the walk found with what the registry rejects, and gives both their words, places and example messages.

use rustc_hash::FxHashMap;
use skew_format_kit::findings::{Join, Ranked, add_examples};
use skew_model::{Finding, Location, Mark, MarkKind, Pair, Reading, Side, Span, Wire, Witness, text::code};

use crate::{
    data::sample::MAX_DEPTH,
    registry::{self, Cause, Rejection},
    roots,
    rules::{
        Check, Detail, Issue, Scene, Site, needs, oneofs, rejections,
        rpcs::{self, Call},
    },
    schema::{Field, Message, Schema, qualify},
    wire::{
        Scope,
        trial::Trials,
        walk::{Node, Walk},
        witness,
    },
};

/// A finding before it has words, with the declarations that a fix would edit.
pub(crate) struct Found<'a> {
    pub check: &'static Check,
    pub wire: Wire,
    pub path: String,
    pub reader: Site<'a>,
    pub writer: Site<'a>,
    /// The registry's name for it, if the registry rejects it.
    code: Option<&'static str>,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    /// By its index among the walk's issues.
    Issue(usize),
    Rejection(Cause, RealMessages),
}

/// What a rejection's sentence can say about real messages.
#[derive(Clone, Copy)]
enum RealMessages {
    NotFollowed,
    StillRead,
    /// They suffer from something else.
    UnharmedByThis,
    /// They may suffer from this, which has findings of its own.
    Harmed,
}

impl Ranked for Found<'_> {
    fn wire(&self) -> Wire {
        self.wire
    }

    fn is_rejected(&self) -> bool {
        self.code.is_some()
    }
}

pub(crate) fn findings<'a>(
    pair: &'a Pair<'a, Schema>,
    reading: Reading,
    trials: &'a Trials,
    with_examples: bool,
) -> Vec<Finding> {
    let walk = Walk::new(pair, reading, trials);
    let (found, paths) = (list(pair, &walk, reading), Paths::new(pair, &walk));
    let mut calls: FxHashMap<usize, Vec<Call>> = FxHashMap::default();
    for call in walk.calls.iter().filter(|it| it.keeps_its_type()) {
        calls.entry(call.bodies()[0].message.unwrap_or(usize::MAX)).or_default().push(*call);
    }
    let mut findings: Vec<_> = found.iter().map(|it| describe(pair, &paths, &calls, it)).collect();
    if with_examples {
        add_examples(&mut findings, |at, finding| match found[at].source {
            Source::Issue(issue) if !matches!(finding.wire, Wire::Safe | Wire::Unknown) => {
                prove(&walk, &walk.issues[issue], reading, &finding.path)
            }
            _ => None,
        });
    }
    findings
}

/// `calls` are by the reader's message that they send.
fn describe<'a>(
    pair: &'a Pair<'a, Schema>,
    paths: &Paths<'a, '_>,
    calls: &FxHashMap<usize, Vec<Call>>,
    found: &Found<'a>,
) -> Finding {
    let say = |reader, writer, detail: &Detail| {
        let (reading, writing, path) = (pair.reader.name, pair.writer.name, &code(&found.path));
        (found.check.say)(&Scene { pair, reading, writing, path, wire: found.wire, reader, writer, detail })
    };
    let (message, spans, guessed_from) = match found.source {
        Source::Issue(at) => {
            let (node, issue) = &paths.walk.issues[at];
            let scope = node.map(|node| paths.walk.nodes[node].scope);
            let reader = Site { message: scope.map(|it| it.reader).or(found.reader.message), field: issue.reader };
            let writer = Site { message: scope.map(|it| it.writer), field: issue.writer };
            let root = node.filter(|_| issue.wire > Wire::Safe).map(|node| paths.walk.route(node).0);
            let role = root.and_then(|root| calls.get(&root.reader.id)).map(|calls| role_in(calls)).unwrap_or_default();
            let guessed_from = node.zip(issue.writer).filter(|_| issue.is_guess());
            let guessed_from = guessed_from.map(|(node, field)| paths.in_writer(node, field));
            (say(reader, writer, &issue.detail) + &role, issue.spans, guessed_from)
        }
        Source::Rejection(cause, real_messages) => {
            let (change, registry) =
                (say(found.reader, found.writer, &Detail::Rejected(cause)), pair.settings.registry);
            let rest = match real_messages {
                RealMessages::NotFollowed => ". No message that Skew follows holds this field",
                RealMessages::StillRead => ", but real messages would still be read",
                RealMessages::UnharmedByThis => ", but by itself it does no harm to real messages",
                RealMessages::Harmed => "",
            };
            let package = |side: Side<Schema>| side.schema.main().package_span;
            let spans = (cause == Cause::Package).then(|| [pair.reader, pair.writer].map(package));
            (format!("{change} {} rejects this{rest}.", registry.label()), spans.unwrap_or_default(), None)
        }
    };
    Finding {
        code: found.code.map(String::from),
        refuses: found.code.is_some(),
        reader_at: locate(pair.reader, spans[0], found.reader),
        writer_at: locate(pair.writer, spans[1], found.writer),
        guessed_from,
        ..Finding::new(&found.check.rule, pair, found.wire, &found.path, message)
    }
}

/// Who writes and who reads a message that these calls send.
fn role_in(calls: &[Call]) -> String {
    let role = |(is_request, writers, readers)| {
        let call = calls.iter().find(|it| it.is_request == is_request)?;
        Some(format!(" In the {}, {writers} write it and {readers} read it.", call.part()))
    };
    [(true, "clients", "servers"), (false, "servers", "clients")].into_iter().filter_map(role).collect()
}

fn locate(side: Side<Schema>, span: Span, site: Site) -> Option<Location> {
    let of_site = site.field.map(|it| it.spans.whole).or(site.message.map(|it| it.head.name_span));
    [Some(span), of_site].into_iter().flatten().find(|it| !it.range().is_empty()).map(|span| side.locate(span))
}

fn prove(walk: &Walk, (node, issue): &(Option<usize>, Issue), reading: Reading, path: &str) -> Option<Witness> {
    let mut witness = witness::prove(node.map(|node| walk.route(node)), &issue.proof, reading)?;
    witness.notes.extend(issue.note.map(String::from));
    if issue.check == &needs::NEVER_WRITTEN && witness.error.is_none() {
        witness.marks.retain(|mark| mark.kind != MarkKind::Defaulted);
        let text = format!("{}: the consumer depends on it, and it was never written", code(path));
        witness.marks.push(Mark { kind: MarkKind::Lost, written: None, read: None, text });
    }
    Some(witness)
}

/// The worst first.
pub(crate) fn list<'a>(pair: &'a Pair<'a, Schema>, walk: &Walk<'a>, reading: Reading) -> Vec<Found<'a>> {
    let mut lister = Lister { paths: Paths::new(pair, walk), join: Join::default() };
    (0..walk.issues.len()).for_each(|at| lister.issue(at));
    if reading == Reading::Whole {
        let nodes = walk.nodes.iter().enumerate().rev().map(|(at, it)| ((it.scope.reader.id, it.scope.writer.id), at));
        let (nodes, wire) = (nodes.collect(), walk.wire());
        registry::rejections(pair).unwrap_or_default().iter().for_each(|it| lister.rejection(it, &nodes, wire));
    }
    lister.join.finish()
}

/// What a finding is about. Messages are the reader's and the writer's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Number((usize, usize), i32),
    /// Of the reader.
    Oneof((usize, usize), Option<usize>),
    Package,
}

fn subject(reader: Site, writer: Site, is_oneof: bool) -> Option<Subject> {
    let messages = (reader.message?.id, writer.message?.id);
    match is_oneof {
        true => Some(Subject::Oneof(messages, reader.field?.oneof)),
        false => Some(Subject::Number(messages, writer.field.or(reader.field)?.number)),
    }
}

struct Paths<'a, 'w> {
    walk: &'w Walk<'a>,
    reader_roots: Vec<&'a Message>,
    writer_roots: Vec<&'a Message>,
}

impl<'a, 'w> Paths<'a, 'w> {
    fn new(pair: &Pair<'a, Schema>, walk: &'w Walk<'a>) -> Self {
        let [reader_roots, writer_roots] = [pair.reader, pair.writer].map(|side| roots::of(side.schema, pair.settings));
        Paths { walk, reader_roots, writer_roots }
    }

    /// In the reader's names. A field that only the writer has starts its path as the writer's outline does.
    fn of(&self, node: usize, reader: Option<&Field>, writer: Option<&Field>) -> String {
        let (root, route) = self.walk.route(node);
        let prefix = match (reader, writer) {
            (None, Some(_)) => roots::prefix(&self.writer_roots, root.writer),
            _ => roots::prefix(&self.reader_roots, root.reader),
        };
        let last = reader.or(writer).filter(|_| !self.walk.nodes[node].scope.reader.is_entry());
        joined(prefix, route.iter().map(|link| link.reader).chain(last))
    }

    fn in_writer(&self, node: usize, field: &Field) -> String {
        let (root, route) = self.walk.route(node);
        joined(roots::prefix(&self.writer_roots, root.writer), route.iter().map(|link| link.writer).chain([field]))
    }
}

fn joined<'a>(prefix: &str, fields: impl Iterator<Item = &'a Field>) -> String {
    fields.filter(|it| !it.in_entry).fold(prefix.to_owned(), |path, field| qualify(&path, &field.name))
}

struct Lister<'a, 'w> {
    paths: Paths<'a, 'w>,
    join: Join<Subject, Found<'a>>,
}

impl<'a> Lister<'a, '_> {
    fn issue(&mut self, at: usize) {
        let (node, issue) = &self.paths.walk.issues[at];
        let path = issue.path.clone().or_else(|| Some(self.paths.of((*node)?, issue.reader, issue.writer)));
        let (reader, writer) = match (node, &issue.detail) {
            (Some(node), _) => self.sites(*node, issue),
            (None, Detail::Message(message)) => (Site { message: Some(message), field: None }, Site::default()),
            (None, _) => Default::default(),
        };
        let subject = match issue.check == &rpcs::PATH_CHANGED {
            true => Some(Subject::Package),
            false => subject(reader, writer, issue.check == &oneofs::MERGED),
        };
        let (check, wire, path) = (issue.check, issue.wire, path.unwrap_or_default());
        let found = Found { check, wire, path, reader, writer, code: None, source: Source::Issue(at) };
        // The user may deny a guess, and the rejection must outlive that.
        self.join.push(found, subject.filter(|_| wire > Wire::Safe && !issue.is_guess()));
    }

    /// An issue lies at the field that holds its message if that message has no text, as a map's entry and a
    /// built-in type have none, or if it is that field which changed.
    fn sites(&self, mut at: usize, issue: &Issue<'a>) -> (Site<'a>, Site<'a>) {
        let mut fields = (issue.reader, issue.writer);
        let has_no_text = |schema: &Schema, message: &Message| message.is_entry() || schema.is_built_in(&message.head);
        let lies_above = |Scope { pair, reader, writer }: Scope| {
            has_no_text(pair.reader.schema, reader) || has_no_text(pair.writer.schema, writer)
        };
        loop {
            let Node { scope, from, .. } = self.paths.walk.nodes[at];
            match from.filter(|_| lies_above(scope) || scope.is_retargeted()) {
                Some((parent, link)) => (at, fields) = (parent, (Some(link.reader), Some(link.writer))),
                None => {
                    let site = |message, field| Site { message: Some(message), field };
                    return (site(scope.reader, fields.0), site(scope.writer, fields.1));
                }
            }
        }
    }

    /// `nodes` are by their messages, and `wire` is the worst of all issues.
    fn rejection(&mut self, rejection: &Rejection<'a>, nodes: &FxHashMap<(usize, usize), usize>, wire: Wire) {
        let &Rejection { code, cause, reader, writer } = rejection;
        let of_field = subject(reader, writer, cause == Cause::GatheredInOneof);
        let subject = of_field.or((cause == Cause::Package).then_some(Subject::Package));
        if let Some(harm) = subject.and_then(|it| self.join.claim(&it, |_| true)) {
            harm.code = Some(code);
            return;
        }
        let messages = reader.message.zip(writer.message).filter(|_| of_field.is_some());
        let node = messages.and_then(|(reader, writer)| nodes.get(&(reader.id, writer.id))).copied();
        let path = match (node.filter(|&at| self.paths.walk.nodes[at].depth < MAX_DEPTH), writer.message) {
            (Some(node), _) => self.paths.of(node, reader.field, writer.field),
            (None, Some(message)) => joined(&message.head.short_name, reader.field.or(writer.field).into_iter()),
            (None, None) => "package".into(),
        };
        let is_about_contents = matches!(cause, Cause::TypeName | Cause::ImportedType | Cause::GatheredInOneof);
        let has_harm = subject.is_some_and(|it| self.join.first(&it).is_some());
        let real_messages = match wire {
            _ if of_field.is_some() && node.is_none() => RealMessages::NotFollowed,
            Wire::Safe => RealMessages::StillRead,
            Wire::Unknown => RealMessages::Harmed,
            _ if has_harm || is_about_contents => RealMessages::Harmed,
            _ => RealMessages::UnharmedByThis,
        };
        let (check, source) = (rejections::check(cause), Source::Rejection(cause, real_messages));
        self.join.push(Found { check, wire: Wire::Safe, path, reader, writer, code: Some(code), source }, None);
    }
}
