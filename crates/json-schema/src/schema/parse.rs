//! From a version's texts to its graph.

use std::{collections::VecDeque, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};
use skew_json_text::{Kind, Node as Json};
use skew_model::{
    Problem, Source, Span, sort,
    text::{clip, code, list},
};

use super::{
    Draft, Graph, Keyword, Node,
    resolve::{Place, Resolver, declared_draft},
};
use crate::base::{
    graph::{self, Id, Print, print},
    pattern::Pattern,
};

/// Whose reading of the text is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// The draft that the text names.
    Declared,
    /// Draft 7 whatever the text says, with `dependentSchemas`, and with every definition, used or not.
    Karapace,
}

/// A graph, and what registries ask about its text.
pub struct Loaded {
    pub graph: Graph,
    /// Equal for nodes that are written alike, titles and all.
    pub prints: Vec<Print>,
    /// The warnings for what only lenient parsers take.
    pub leniencies: Vec<Problem>,
    /// A reference into another file, if there is one.
    pub outward_reference: Option<Span>,
}

/// More would only bury the first.
const MOST_PROBLEMS: usize = 50;

pub(super) struct Parser<'a> {
    pub source: &'a Source,
    pub dialect: Dialect,
    pub resolver: Resolver<'a>,
    pub patterns: FxHashMap<&'a str, Rc<Pattern>>,
    pub nodes: Vec<Node>,
    pub outward_reference: Option<Span>,
    /// The syntax errors of other files, which matter only if something refers to them.
    pub broken_files: Vec<Problem>,
    ids: FxHashMap<Span, Id>,
    queue: VecDeque<Place<'a>>,
    problems: Vec<Problem>,
    leniencies: Vec<Problem>,
    said: FxHashSet<String>,
}

/// The graph is `None` exactly when one of the problems is an error.
pub fn parse(source: &Source, dialect: Dialect) -> (Option<Loaded>, Vec<Problem>) {
    let main = match skew_json_text::parse(source.main(), 0) {
        Ok(main) => main,
        Err(error) => return (None, vec![error.into_problem(source)]),
    };
    let (mut documents, mut comments, mut broken_files) = (vec![main.root], main.comments, Vec::new());
    for (file, _, text) in source.others() {
        match skew_json_text::parse(text, file) {
            Ok(document) => {
                documents.push(document.root);
                comments.extend(document.comments);
            }
            Err(error) => broken_files.push(error.into_problem(source)),
        }
    }
    let mut parser = Parser {
        source,
        dialect,
        resolver: Resolver::new(source, &documents, (dialect == Dialect::Karapace).then_some(Draft::V7)),
        patterns: FxHashMap::default(),
        nodes: Vec::new(),
        outward_reference: None,
        broken_files,
        ids: FxHashMap::default(),
        queue: VecDeque::new(),
        problems: Vec::new(),
        leniencies: Vec::new(),
        said: FxHashSet::default(),
    };
    if let Some(&comment) = comments.first() {
        parser.tolerate(comment, "JSON has no comments, so a registry refuses this text. Use `$comment`.".into());
    }
    parser.check_root(&documents[0]);
    parser.enqueue(Place { json: &documents[0], resource: 0 });
    let mut labels = Vec::new();
    while let Some(place) = parser.queue.pop_front() {
        let id = labels.len();
        let (node, label) = parser.read(place);
        parser.nodes[id] = Node { property: parser.nodes[id].property.take(), ..node };
        labels.push(label);
    }
    parser.finish(&labels)
}

impl<'a> Parser<'a> {
    /// Nodes are read from a queue, so that neither nesting nor a chain of references takes stack.
    pub fn enqueue(&mut self, place: Place<'a>) -> Id {
        *self.ids.entry(place.json.span).or_insert_with(|| {
            self.queue.push_back(place);
            self.nodes.push(Node::default());
            self.nodes.len() - 1
        })
    }

    pub fn report(&mut self, problem: Problem) {
        let alike = self.problems.iter().filter(|other| other.severity == problem.severity).count();
        if alike < MOST_PROBLEMS && self.said.insert(problem.message.clone()) {
            self.problems.push(problem);
        }
    }

    pub fn error(&mut self, span: Span, message: String) {
        self.report(Problem::error(message).at(self.source, span));
    }

    pub fn warn(&mut self, span: Span, message: String) {
        self.report(Problem::warning(message).at(self.source, span));
    }

    /// Warns of something that Skew can read and a strict parser refuses.
    pub fn tolerate(&mut self, span: Span, message: String) {
        if self.leniencies.len() < MOST_PROBLEMS {
            self.leniencies.push(Problem::warning(message.clone()).at(self.source, span));
        }
        self.warn(span, message);
    }

    fn check_root(&mut self, root: &Json) {
        if let Some(named) = root.get("$schema").filter(|_| declared_draft(root).is_none()) {
            let name = code(clip(named.as_str().unwrap_or(self.source.slice(named.span)), 100));
            self.warn(
                named.span,
                format!("{name} is not a known draft, so this is read as draft 7, as registries do."),
            );
        }
        let Kind::Object(members) = &root.kind else { return };
        let known = || members.iter().filter_map(|member| Keyword::named(&member.key));
        let strangers: Vec<_> =
            members.iter().filter(|it| it.key == "id" || Keyword::named(&it.key).is_none()).collect();
        if strangers.is_empty()
            || known().any(|it| it.asserts() || it.word.starts_with('$') || it.word == "definitions")
        {
            return;
        }
        let names = list(strangers.iter().map(|member| code(clip(&member.key, 40))));
        let message = format!(
            "This looks like an event, not a JSON Schema: a validator would ignore {names} and accept every message. \
             If it is an event, choose the format \"Sample events\" (`json-sample`)."
        );
        let only_an_id = strangers.iter().all(|it| it.key == "id");
        self.report(
            if only_an_id { Problem::warning(message) } else { Problem::error(message) }
                .at(self.source, strangers[0].span),
        );
    }

    fn finish(self, labels: &[Print]) -> (Option<Loaded>, Vec<Problem>) {
        let Parser { source, nodes, mut problems, leniencies, outward_reference, .. } = self;
        if problems.iter().any(Problem::is_error) {
            sort::by_key(&mut problems, |problem| !problem.is_error());
            return (None, problems);
        }
        let edges: Vec<Vec<Id>> = nodes.iter().map(Node::children).collect();
        let prints = graph::prints(&edges, |id, children| print(&(labels[id], children)));
        match Graph::new(nodes, false) {
            Ok(graph) => (Some(Loaded { graph, prints, leniencies, outward_reference }), problems),
            Err(span) => {
                let message = "This reference leads back to itself without entering a property or an item, \
                               so a validator would never finish.";
                (None, vec![Problem::error(message).at(source, span)])
            }
        }
    }
}
