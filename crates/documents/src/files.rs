//! A version's texts as trees, and the `$ref`s between them.

use std::{cell::OnceCell, collections::BTreeSet};

use percent_encoding::percent_decode_str;
use skew_format_kit::pointer;
use skew_json_text::{Node, SyntaxError};
use skew_model::{
    Problem, Source, Span,
    text::{clip, code},
};

use crate::{
    paths::{base_name, resolved},
    syntax::{is_json, referenced_files},
    yaml,
};

/// Past this many `$ref`s that lead straight to another, they are taken to go round in a circle.
const MOST_HOPS: usize = 64;

/// Each text is parsed when it is first needed.
pub(crate) struct Files<'a> {
    pub source: &'a Source,
    trees: Vec<OnceCell<Result<Node<'a>, SyntaxError>>>,
    /// The paths that `$ref`s are known to name.
    referenced: OnceCell<BTreeSet<String>>,
}

impl<'a> Files<'a> {
    pub fn new(source: &'a Source) -> Self {
        Files { source, trees: vec![OnceCell::new(); 1 + source.others().count()], referenced: OnceCell::new() }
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

    /// The file that a `$ref` names: by its path from the main text or, if that leaves no doubt, by its last part.
    pub fn file_of(&self, reference: &Node) -> Result<u32, Problem> {
        let written = reference.as_str().unwrap_or_default().split('#').next().unwrap_or_default();
        if written.is_empty() {
            return Ok(reference.span.file);
        }
        let path = resolved(self.source.file_name(reference.span.file).unwrap_or_default(), written);
        let namesakes = Vec::from_iter(self.source.others().filter(|(_, it, _)| base_name(it) == base_name(&path)));
        match (namesakes.iter().find(|(_, it, _)| resolved("", it) == path), &namesakes[..]) {
            (Some(&(file, ..)), _) => Ok(file),
            (None, &[(file, ..)]) if self.is_only_one_so_named(&path) => Ok(file),
            _ => {
                let message =
                    format!("This refers to {}, which Skew doesn't have. Add that file.", code(clip(&path, 200)));
                Err(self.error(message, reference.span).asking_for(&path))
            }
        }
    }

    fn is_only_one_so_named(&self, path: &str) -> bool {
        let referenced = self.referenced.get_or_init(|| {
            let named_in = |holder, text| referenced_files(text).map(move |it| resolved(holder, it));
            let mut paths = BTreeSet::from_iter(named_in("", self.source.main()));
            let mut waiting = Vec::from_iter(self.source.others());
            // Where a file was given by its last part alone, nothing says where its own `$ref`s start.
            while let Some(at) = waiting.iter().position(|(_, name, _)| paths.contains(&resolved("", name))) {
                let (_, holder, text) = waiting.swap_remove(at);
                paths.extend(named_in(holder, text));
            }
            paths
        });
        referenced.iter().filter(|it| base_name(it) == base_name(path)).count() <= 1
    }

    /// What the text of a `$ref` points at.
    pub fn target(&self, reference: &Node) -> Result<&Node<'a>, Problem> {
        let found = below(self.tree(self.file_of(reference)?)?, reference);
        let written = code(clip(reference.as_str().unwrap_or_default(), 200));
        found.ok_or_else(|| self.error(format!("There is nothing at {written}."), reference.span))
    }

    /// The object itself or, if it is a `$ref`, what that leads to.
    pub fn followed<'n>(&'n self, node: &'n Node<'a>) -> Result<&'n Node<'a>, Problem> {
        self.followed_while(node, |_| true)
    }

    pub fn followed_while<'n>(
        &'n self,
        mut node: &'n Node<'a>,
        may_leave: fn(&Node) -> bool,
    ) -> Result<&'n Node<'a>, Problem> {
        for _ in 0..MOST_HOPS {
            let Some(reference) = reference_in(node).filter(|_| may_leave(node)) else { return Ok(node) };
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
