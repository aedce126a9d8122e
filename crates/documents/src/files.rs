//! A version's texts as trees, and the `$ref`s between them.

use std::cell::OnceCell;

use percent_encoding::percent_decode_str;
use skew_format_kit::pointer;
use skew_json_text::{Node, SyntaxError};
use skew_model::{
    Problem, Source, Span,
    text::{clip, code},
};

use crate::{syntax::is_json, yaml};

/// Past this many `$ref`s that lead straight to another, they are taken to go round in a circle.
const MOST_HOPS: usize = 64;

/// Each text is parsed when it is first needed.
pub(crate) struct Files<'a> {
    pub source: &'a Source,
    trees: Vec<OnceCell<Result<Node<'a>, SyntaxError>>>,
}

impl<'a> Files<'a> {
    pub fn new(source: &'a Source) -> Self {
        Files { source, trees: vec![OnceCell::new(); 1 + source.others().count()] }
    }

    pub fn error(&self, message: impl Into<String>, at: Span) -> Problem {
        Problem::error(message).at(self.source, at)
    }

    pub fn tree(&self, file: u32) -> Result<&Node<'a>, Problem> {
        let text = self.source.text(file);
        let parse = || {
            if is_json(text) { skew_json_text::parse(text, file).map(|it| it.root) } else { yaml::parse(text, file) }
        };
        self.trees[file as usize].get_or_init(parse).as_ref().map_err(|error| error.clone().into_problem(self.source))
    }

    /// The file that a `$ref` names: by the name as it is written or, if that leaves no doubt, by its last part.
    pub fn file_of(&self, reference: &Node) -> Result<u32, Problem> {
        let name = reference.as_str().unwrap_or_default().split('#').next().unwrap_or_default();
        let base_name = |path| str::rsplit(path, '/').next();
        let namesakes: Vec<_> =
            self.source.others().filter(|(_, other, _)| base_name(*other) == base_name(name)).collect();
        match (namesakes.iter().find(|(_, other, _)| *other == name), &namesakes[..]) {
            _ if name.is_empty() => Ok(reference.span.file),
            (Some(&(file, ..)), _) | (None, &[(file, ..)]) => Ok(file),
            _ => {
                let message =
                    format!("This refers to {}, which Skew doesn't have. Add that file.", code(clip(name, 200)));
                Err(self.error(message, reference.span).asking_for(name))
            }
        }
    }

    /// What the text of a `$ref` points at.
    pub fn target(&self, reference: &Node) -> Result<&Node<'a>, Problem> {
        let found = below(self.tree(self.file_of(reference)?)?, reference);
        let written = code(clip(reference.as_str().unwrap_or_default(), 200));
        found.ok_or_else(|| self.error(format!("There is nothing at {written}."), reference.span))
    }

    /// The object itself or, if it is a `$ref`, what that leads to.
    pub fn followed<'n>(&'n self, mut node: &'n Node<'a>) -> Result<&'n Node<'a>, Problem> {
        for _ in 0..MOST_HOPS {
            let Some(reference) = reference_in(node) else { return Ok(node) };
            node = self.target(reference)?;
        }
        Err(self.error("These `$ref`s go round in a circle.", node.span))
    }
}

/// The text of an object's `$ref`.
pub(crate) fn reference_in<'n, 'a>(node: &'n Node<'a>) -> Option<&'n Node<'a>> {
    node.get("$ref").filter(|reference| reference.as_str().is_some())
}

/// The keys in a `$ref`'s fragment.
pub(crate) fn keys(reference: &Node) -> Vec<String> {
    let fragment = reference.as_str().and_then(|text| text.split_once('#')).map_or("", |(_, fragment)| fragment);
    pointer::keys(&percent_decode_str(fragment).decode_utf8_lossy()).map(Into::into).collect()
}

/// What a `$ref`'s fragment points at, starting from `root`.
pub(crate) fn below<'n, 'a>(root: &'n Node<'a>, reference: &Node) -> Option<&'n Node<'a>> {
    let is_anchor = reference.as_str()?.split_once('#').is_some_and(|(_, it)| !it.is_empty() && !it.starts_with('/'));
    let step =
        |node: &'n Node<'a>, key: &String| node.get(key).or_else(|| node.as_array()?.get(key.parse::<usize>().ok()?));
    keys(reference).iter().try_fold(root, step).filter(|_| !is_anchor)
}
