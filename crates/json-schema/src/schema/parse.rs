//! From a version's texts to its graph.

use std::{collections::VecDeque, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};
use skew_json_text::{Kind, Node as Json};
use skew_model::{
    Problem, Source, Span,
    text::{clip, code, list},
};

use super::{
    Dialect, Graph, Keyword, Node,
    definitions::{definitions, is_library},
    dialect::{Language, is_snowplow},
    resolve::{Place, Resolver},
};
use crate::{
    base::{
        graph::{self, Id, Print, print},
        pattern::Pattern,
    },
    validator::Metaschema,
};

/// A graph, and what registries ask about its text.
pub struct Loaded {
    pub graph: Graph,
    /// Equal for nodes that are written alike, titles and all.
    pub prints: Vec<Print>,
    /// The warning for the first thing that only lenient parsers accept.
    pub first_leniency: Option<Problem>,
    pub refers_to_other_files: bool,
    /// Whether a keyword counts that [`Dialect::DECLARED`] would ignore.
    pub departs_from_draft: bool,
    /// The definitions to pick from, in a text that holds nothing else.
    pub roots: Vec<String>,
}

pub struct Outcome {
    /// `None` exactly when one of the problems is an error.
    pub loaded: Option<Loaded>,
    pub problems: Vec<Problem>,
    /// The first error that is not just a reference that leads nowhere.
    pub first_invalid: Option<Problem>,
}

impl Outcome {
    fn invalid(error: Problem) -> Outcome {
        Outcome { loaded: None, problems: vec![error.clone()], first_invalid: Some(error) }
    }
}

/// More would only bury the first.
const MOST_PROBLEMS: usize = 50;

pub(super) struct Parser<'a> {
    pub source: &'a Source,
    pub dialect: Dialect,
    pub resolver: Resolver<'a>,
    pub patterns: FxHashMap<&'a str, Rc<Pattern>>,
    pub metaschemas: FxHashMap<&'a str, Option<Rc<Metaschema>>>,
    pub nodes: Vec<Node>,
    pub refers_to_other_files: bool,
    pub departs_from_draft: bool,
    /// The syntax errors of other files, which matter only if something refers to them.
    pub broken_files: Vec<Problem>,
    ids: FxHashMap<Span, Id>,
    queue: VecDeque<Place<'a>>,
    problems: Vec<Problem>,
    first_leniency: Option<Problem>,
    first_invalid: Option<Problem>,
    said: FxHashSet<String>,
}

/// `message` picks the schema to follow: a definition of a text that holds nothing else, or `#` and a JSON pointer.
pub fn parse(source: &Source, dialect: Dialect, message: Option<&str>) -> Outcome {
    let main = match skew_json_text::parse(source.main(), 0) {
        Ok(main) => main,
        Err(error) => return Outcome::invalid(error.into_problem(source)),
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
        resolver: Resolver::new(source, &documents, dialect.fixed_draft),
        patterns: FxHashMap::default(),
        nodes: Vec::new(),
        metaschemas: FxHashMap::default(),
        refers_to_other_files: false,
        departs_from_draft: false,
        broken_files,
        ids: FxHashMap::default(),
        queue: VecDeque::new(),
        problems: Vec::new(),
        first_leniency: None,
        first_invalid: None,
        said: FxHashSet::default(),
    };
    if let Some(&comment) = comments.first() {
        parser.tolerate(comment, "JSON has no comments, so a registry rejects this text. Use `$comment`.".into());
    }
    let top = Place { json: &documents[0], resource: 0 };
    let library = definitions(top.json).filter(|_| is_library(top.json));
    let roots: Vec<String> = library.map(|it| it.key.to_string()).collect();
    match parser.root(top, &roots, message) {
        Ok(root) => parser.enqueue(root),
        Err(error) => return Outcome::invalid(error),
    };
    let mut labels = Vec::new();
    while let Some(place) = parser.queue.pop_front() {
        let id = labels.len();
        let (node, label) = parser.read(place);
        parser.nodes[id] = Node { property: parser.nodes[id].property.take(), ..node };
        labels.push(label);
    }
    parser.finish(&labels, roots)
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
        let error = Problem::error(message).at(self.source, span);
        self.first_invalid.get_or_insert_with(|| error.clone());
        self.report(error);
    }

    pub fn warn(&mut self, span: Span, message: String) {
        self.report(Problem::warning(message).at(self.source, span));
    }

    /// Warns of something that Skew can read and a strict parser rejects.
    pub fn tolerate(&mut self, span: Span, message: String) {
        self.first_leniency.get_or_insert_with(|| Problem::warning(message.clone()).at(self.source, span));
        self.warn(span, message);
    }

    fn root(&mut self, top: Place<'a>, roots: &[String], message: Option<&str>) -> Result<Place<'a>, Problem> {
        let choices = || list(roots.iter().map(|name| code(clip(name, 60))));
        match message {
            Some(pointer) if pointer.starts_with("#/") => self.resolver.resolve(top, pointer).map_err(|_| {
                Problem::error(format!("The setting `message` is {}, but there is nothing there.", code(pointer)))
            }),
            Some(name) if !roots.is_empty() => {
                let picked = definitions(top.json).find(|it| it.key == name).ok_or_else(|| {
                    Problem::error(format!("This file has no definition {}. It has {}.", code(name), choices()))
                })?;
                Ok(self.resolver.inside(top, &picked.value))
            }
            _ => {
                if let Some(first) = definitions(top.json).next().filter(|_| !roots.is_empty()) {
                    let message = format!(
                        "This file holds only definitions ({}), so no message is checked. Pick one with `message`.",
                        choices()
                    );
                    self.warn(first.span, message);
                }
                self.check_draft(top.json);
                self.check_is_schema(top.json);
                Ok(top)
            }
        }
    }

    fn check_draft(&mut self, root: &Json) {
        let Some(named) = root.get("$schema").filter(|_| Language::of(root).is_none()) else { return };
        let address = named.as_str().unwrap_or(self.source.slice(named.span));
        if !is_snowplow(address) {
            let address = code(clip(address, 100));
            self.warn(named.span, format!("Skew doesn't know the draft {address}. Registries read this as draft 7."));
        }
    }

    fn check_is_schema(&mut self, root: &Json) {
        let Kind::Object(members) = &root.kind else { return };
        // An OpenAPI document has said that this is a schema.
        if root.get("openapi").is_some() && Language::of(root).is_some() {
            return;
        }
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
        if strangers.iter().all(|it| it.key == "id") {
            self.warn(strangers[0].span, message);
        } else {
            self.error(strangers[0].span, message);
        }
    }

    fn finish(self, labels: &[Print], roots: Vec<String>) -> Outcome {
        let Parser { source, nodes, mut problems, first_invalid, .. } = self;
        let Parser { first_leniency, refers_to_other_files, departs_from_draft, .. } = self;
        if problems.iter().any(Problem::is_error) {
            problems.sort_by_key(|problem| !problem.is_error());
            return Outcome { loaded: None, problems, first_invalid };
        }
        let edges: Vec<Vec<Id>> = nodes.iter().map(Node::children).collect();
        let prints = graph::prints(&edges, |id, children| print(&(labels[id], children)));
        match Graph::new(nodes, false) {
            Ok(graph) => {
                let loaded = Loaded { graph, prints, first_leniency, refers_to_other_files, departs_from_draft, roots };
                Outcome { loaded: Some(loaded), problems, first_invalid }
            }
            Err(span) => {
                let message = "This reference leads back to itself without entering a property or an item, \
                               so a validator would never finish.";
                Outcome::invalid(Problem::error(message).at(source, span))
            }
        }
    }
}
