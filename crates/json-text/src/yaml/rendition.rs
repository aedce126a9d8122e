//! A version's YAML texts as JSON, and the way back. A format then needs to know only JSON.

use std::collections::{BTreeMap, HashMap};

use skew_model::{Location, Problem, Source, Span};

use super::{is_yaml, parse, rewrite::rewrite};
use crate::{Kind, Node, SyntaxError, edit::quote};

/// Work on [`Rendition::source`], and bring each place and each edited text back with the other methods.
/// Every method takes the source that the rendition was made of.
#[derive(Default)]
pub struct Rendition {
    /// `None` if no text is YAML.
    json: Option<Source>,
    files: HashMap<u32, Result<Rendered, SyntaxError>>,
}

#[derive(Default)]
struct Rendered {
    /// Each value and each member in the JSON and in the YAML, in the JSON's order and the outermost first.
    places: Vec<(Span, Span)>,
    line_starts: Vec<usize>,
}

impl Rendition {
    pub fn of(original: &Source) -> Rendition {
        if !is_yaml(original.main()) && !original.others().any(|(.., text)| is_yaml(text)) {
            return Rendition::default();
        }
        let mut files = HashMap::new();
        let mut as_json = |file: u32, text: &str| {
            let mut json = String::new();
            if is_yaml(text) {
                // A text that does not parse becomes an empty one, for which `problem` has the real error.
                files.insert(file, parse(text, file).map(|root| Rendered::of(&root, &mut json)));
            } else {
                json.push_str(text);
            }
            json
        };
        let main = as_json(0, original.main());
        let others: BTreeMap<_, _> =
            original.others().map(|(file, name, text)| (name.into(), as_json(file, text))).collect();
        Rendition { json: Some(Source::new(&main, &others)), files }
    }

    pub fn source<'a>(&'a self, original: &'a Source) -> &'a Source {
        self.json.as_ref().unwrap_or(original)
    }

    pub fn span(&self, span: Span) -> Span {
        match self.files.get(&span.file) {
            Some(Ok(rendered)) => rendered.original(span),
            Some(Err(error)) => error.span,
            None => span,
        }
    }

    fn file_of(original: &Source, name: Option<&str>) -> u32 {
        original.others().find(|it| Some(it.1) == name).map_or(0, |it| it.0)
    }

    pub fn location(&self, original: &Source, location: Location) -> Location {
        let file = Rendition::file_of(original, location.file.as_deref());
        let Some(Ok(rendered)) = self.files.get(&file) else { return location };
        let offset = |line, column| rendered.offset(self.source(original).text(file), line, column);
        let range = offset(location.line, location.column)..offset(location.end_line, location.end_column);
        original.locate(rendered.original(Span::new(file, range)))
    }

    pub fn problem(&self, original: &Source, problem: Problem) -> Problem {
        let Some(at) = problem.location() else { return problem };
        if let Some(Err(error)) = self.files.get(&Rendition::file_of(original, at.file.as_deref())) {
            return error.clone().into_problem(original);
        }
        let Location { line, column, end_line, end_column, .. } = self.location(original, at);
        Problem {
            line: Some(line),
            column: Some(column),
            end_line: Some(end_line),
            end_column: Some(end_column),
            ..problem
        }
    }

    /// The original text with the changes that `json` has. `None` if they cannot be made in place.
    pub fn text(&self, original: &Source, file: u32, json: String) -> Option<String> {
        match self.files.contains_key(&file) {
            true => rewrite(original.text(file), &crate::parse(&json, file).ok()?.root),
            false => Some(json),
        }
    }
}

impl Rendered {
    fn of(root: &Node, json: &mut String) -> Rendered {
        let mut rendered = Rendered::default();
        rendered.node(root, json);
        rendered.line_starts = [0].into_iter().chain(json.match_indices('\n').map(|it| it.0 + 1)).collect();
        rendered
    }

    fn placed(&mut self, original: Span, json: &mut String, write: impl FnOnce(&mut Self, &mut String)) {
        let index = self.places.len();
        self.places.push((Span::new(original.file, json.len()..json.len()), original));
        write(self, json);
        self.places[index].0.end = json.len() as u32;
    }

    /// A line break after each comma keeps the lines short, so that a column is quick to find.
    fn node(&mut self, node: &Node, json: &mut String) {
        let separator = |index| if index == 0 { "" } else { ",\n" };
        self.placed(node.span, json, |rendered, json| match &node.kind {
            Kind::Null => json.push_str("null"),
            Kind::Bool(value) => json.push_str(&value.to_string()),
            Kind::Number(number) => json.push_str(number),
            Kind::String(text) => json.push_str(&quote(text)),
            Kind::Array(items) => {
                json.push('[');
                for (index, item) in items.iter().enumerate() {
                    json.push_str(separator(index));
                    rendered.node(item, json);
                }
                json.push(']');
            }
            Kind::Object(members) => {
                json.push('{');
                for (index, member) in members.iter().enumerate() {
                    json.push_str(separator(index));
                    rendered.placed(member.span, json, |rendered, json| {
                        json.push_str(&format!("{}: ", quote(&member.key)));
                        rendered.node(&member.value, json);
                    });
                }
                json.push('}');
            }
        });
    }

    fn offset(&self, json: &str, line: u32, column: u32) -> usize {
        let start = self.line_starts.get(line.saturating_sub(1) as usize).copied().unwrap_or(json.len());
        json[start..].char_indices().nth(column.saturating_sub(1) as usize).map_or(json.len(), |it| start + it.0)
    }

    /// The YAML of the innermost value or member that holds `span`.
    fn original(&self, span: Span) -> Span {
        let begun = &self.places[..self.places.partition_point(|it| it.0.start <= span.start)];
        begun.iter().rfind(|it| it.0.end >= span.end).map_or(self.places[0].1, |it| it.1)
    }
}
