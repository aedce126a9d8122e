//! A main file with all that it imports.

use std::collections::BTreeMap;

use skew_json_text::{Kind, Member, Node};
use skew_model::{Problem, Source, text::code};

use crate::document::{Document, Item, Syntax};

/// Each file's number and path, by the last part of that path.
type Namesakes<'a> = BTreeMap<&'a str, Vec<(u32, &'a str)>>;

pub struct Linked<'a> {
    pub main: Document<'a>,
    /// Every file's top-level types, each import's in the place of its statement.
    pub types: Vec<Node<'a>>,
    pub messages: Vec<Member<'a>>,
}

impl<'a> Linked<'a> {
    pub fn new(source: &'a Source) -> Result<Self, Problem> {
        let read = |file| Document::parse(source.text(file), file).map_err(|error| error.into_problem(source));
        let mut linked = Linked { main: read(0)?, types: Vec::new(), messages: Vec::new() };
        let mut seen = vec![false; source.others().count() + 1];
        let mut namesakes = Namesakes::new();
        for (file, name, _) in source.others() {
            namesakes.entry(base_name(name)).or_default().push((file, name));
        }
        // Still to do, last first. JSON has no import statement, so there every file counts.
        let mut pending: Vec<Result<Item, u32>> = linked.main.items.drain(..).rev().map(Ok).collect();
        if Syntax::of(source.main()) != Syntax::Idl {
            pending.extend(source.others().map(|(file, ..)| Err(file)));
        }
        while let Some(next) = pending.pop() {
            let file = match next {
                Ok(Item::Type(node)) => {
                    linked.types.push(node);
                    continue;
                }
                Ok(Item::Import(path)) => find(source, &namesakes, &path)?,
                Err(file) => file,
            };
            // A file may import the main one back.
            if std::mem::replace(&mut seen[file as usize], true) || source.text(file) == source.main() {
                continue;
            }
            let mut document = read(file)?;
            linked.messages.append(&mut document.messages);
            pending.extend(document.items.into_iter().rev().map(Ok));
            match document.main.filter(|_| Syntax::of(source.text(file)) == Syntax::Schema) {
                Some(Node { kind: Kind::Array(types), .. }) => linked.types.extend(types),
                schema => linked.types.extend(schema),
            }
        }
        // A plain schema's definitions must be known even when another record is chosen.
        linked.types.extend(linked.main.main.clone().filter(|_| Syntax::of(source.main()) == Syntax::Schema));
        linked.messages.append(&mut linked.main.messages);
        Ok(linked)
    }
}

/// Beside the importing file, or else wherever a class path might have put it.
fn find(source: &Source, namesakes: &Namesakes, import: &Node) -> Result<u32, Problem> {
    let written = import.as_str().unwrap_or_default();
    let folder = source.file_name(import.span.file).and_then(|name| name.rsplit_once('/')).map_or("", |it| it.0);
    let beside = normal(&format!("{folder}/{written}"));
    let candidates = namesakes.get(base_name(written)).map_or(&[][..], Vec::as_slice);
    let named = |wanted: &str| candidates.iter().find(|(_, name)| normal(name) == wanted);
    // Two folders may each hold a file of this name, so the name alone counts only if one side gives no folder.
    let by_name =
        candidates.first().filter(|(_, name)| candidates.len() == 1 && !(name.contains('/') && written.contains('/')));
    let missing = || {
        let message = format!("This imports {}, which is not here. Add that file.", code(written));
        Problem::error(message).at(source, import.span).asking_for(&beside)
    };
    named(&beside).or_else(|| named(&normal(written))).or(by_name).map(|found| found.0).ok_or_else(missing)
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

fn normal(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}
