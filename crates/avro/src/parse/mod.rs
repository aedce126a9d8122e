//! Reads schemas as Java 1.12.1 does with validation off, and notes what stricter parsers would reject.

mod fields;
mod hints;
pub mod link;
mod names;
mod types;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use skew_json_text::Node;
use skew_model::{Parsed, Problem, Source, Span};

use crate::schema::{
    Graph, Schema, Type, TypeId,
    quirks::{Quirk, QuirkAt},
    shape::Shapes,
};
use hints::Syntax;

/// More than this many warnings of one schema would bury each other.
const MOST_WARNINGS: usize = 20;

/// Boxed to keep the frames of the recursive descent small.
type Parse<T> = Result<T, Box<Problem>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// JSON that goes to the registry as it stands.
    Json,
    /// Another syntax, from which a tool will write the JSON with every definition before its uses.
    Translated,
}

pub fn json(source: &Source, shapes: &Shapes) -> Parsed<Schema> {
    let mut parser = Parser::new(source, Origin::Json);
    let root = parser.read_files();
    parser.finish(root, shapes)
}

pub fn trees(source: &Source, main: &Node, references: &[Node], idl_files: &[u32], shapes: &Shapes) -> Parsed<Schema> {
    let mut parser = Parser { idl_files, ..Parser::new(source, Origin::Translated) };
    let root = references.iter().try_for_each(|node| parser.ty(node, None).map(drop));
    let root = root.and_then(|()| parser.ty(main, None));
    parser.finish(root, shapes)
}

struct Parser<'a> {
    source: &'a Source,
    origin: Origin,
    idl_files: &'a [u32],
    types: Vec<Type>,
    /// Finished definitions, by full name.
    defined: FxHashMap<Rc<str>, TypeId>,
    /// The records whose definitions enclose the current place.
    open: Vec<Rc<str>>,
    /// The types that have `"namespace": ""` inside a namespace, with the name that Python's `avro` gives each: it
    /// leaves them in that namespace.
    emptied: FxHashMap<Rc<str>, Rc<str>>,
    mentions: Vec<link::Mention>,
    /// Second definitions, each with the first.
    repeats: Vec<(TypeId, TypeId)>,
    /// The fields whose defaults did not fit their types as far as those were known at that point.
    early_defaults: FxHashSet<Span>,
    warnings: Vec<Problem>,
    quirks: Vec<QuirkAt>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source, origin: Origin) -> Self {
        Parser {
            source,
            origin,
            idl_files: &[],
            types: Vec::new(),
            defined: FxHashMap::default(),
            open: Vec::new(),
            emptied: FxHashMap::default(),
            mentions: Vec::new(),
            repeats: Vec::new(),
            early_defaults: Default::default(),
            warnings: Vec::new(),
            quirks: Vec::new(),
        }
    }

    fn read_files(&mut self) -> Parse<TypeId> {
        for (file, _, _) in self.source.others() {
            self.read_file(file)?;
        }
        self.read_file(0)
    }

    fn read_file(&mut self, file: u32) -> Parse<TypeId> {
        let source = self.source;
        let document = skew_json_text::parse(source.text(file), file).map_err(|error| error.into_problem(source))?;
        if let Some(&comment) = document.comments.iter().find(|comment| comment.start >= document.root.span.end) {
            return self.fail(comment, "Nothing may follow the schema, not even a comment. Move this above it.");
        }
        if let Some(&comment) = document.comments.first() {
            self.note(Quirk::Comment, comment);
        }
        self.ty(&document.root, None)
    }

    fn finish(mut self, root: Parse<TypeId>, shapes: &Shapes) -> Parsed<Schema> {
        let root = match root.and_then(|root| self.link(root)) {
            Ok(root) => root,
            Err(problem) => return Parsed::failed(*problem),
        };
        let schema = Schema::new(Graph::new(self.types, root, shapes), self.quirks);
        Parsed { schema: Some(schema), problems: self.warnings }
    }

    fn error(&self, span: Span, message: &str) -> Box<Problem> {
        Box::new(Problem::error(message).at(self.source, span))
    }

    fn fail<T>(&self, span: Span, message: &str) -> Parse<T> {
        Err(self.error(span, message))
    }

    fn warn(&mut self, span: Span, message: &str) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(Problem::warning(message).at(self.source, span));
        }
    }

    /// Returns whether this is the first of its kind.
    fn note(&mut self, quirk: Quirk, span: Span) -> bool {
        let is_first = self.quirks.iter().all(|known| known.quirk != quirk);
        if is_first {
            self.quirks.push(QuirkAt { quirk, span });
        }
        is_first
    }

    /// For what depends on how the JSON is laid out, which a translation does afresh.
    fn note_layout(&mut self, quirk: Quirk, span: Span) {
        if self.origin == Origin::Json {
            self.note(quirk, span);
        }
    }

    /// For one of [`Quirk::INVALID`]. The first of each kind is never left out, as it explains a rejection.
    fn warn_invalid(&mut self, quirk: Quirk, span: Span, message: &str) {
        if self.note(quirk, span) || self.warnings.len() < MOST_WARNINGS {
            let message =
                format!("{message} A strict registry, such as Confluent from 8.0.4, rejects a new schema for this.");
            self.warnings.push(Problem::warning(message).at(self.source, span));
        }
    }

    fn syntax(&self, span: Span) -> Syntax {
        if self.idl_files.contains(&span.file) { Syntax::Idl } else { Syntax::Json }
    }

    fn add(&mut self, ty: Type) -> TypeId {
        self.types.push(ty);
        self.types.len() - 1
    }
}
