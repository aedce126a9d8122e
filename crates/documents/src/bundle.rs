//! Lifts one schema out of its document, with all that it refers to.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use skew_format_kit::names;
use skew_json_text::{Kind, Member, Node};
use skew_model::{Problem, Span, limits};

use crate::files::{Files, below, keys, reference_in};

/// Keywords whose value is data, in which a `$ref` is only text.
const DATA: [&str; 5] = ["const", "default", "enum", "example", "examples"];
/// Keywords whose value maps names to schemas.
const SCHEMAS_BY_NAME: [&str; 4] = ["properties", "patternProperties", "dependencies", "dependentSchemas"];
/// In a document a `$ref` starts from the file, so an `$id` would only mislead. Definitions are reached by `$ref`.
const LEFT_OUT: [&str; 3] = ["$id", "definitions", "$defs"];

/// A JSON Schema that stands by itself. What was added to make it so has an empty span.
pub(crate) struct Bundle<'a> {
    pub root: Node<'a>,
    /// Each of its `$ref`s, with the text that the document has for it.
    pub references: FxHashMap<String, String>,
}

pub(crate) fn json_schema<'n, 'a>(
    files: &'n Files<'a>,
    schema: &'n Node<'a>,
    (key, value): (&'static str, &'static str),
) -> Result<Bundle<'a>, Problem> {
    // Keywords beside a `$ref` may count, so only one that stands alone is passed through.
    let schema = files.followed_while(schema, |it| it.as_object().is_some_and(|members| members.len() == 1))?;
    let (targets, names, references) = Default::default();
    let mut bundler = Bundler { files, subject: schema, targets, names, references };
    let mut root = bundler.schema(schema)?;
    let mut definitions = Vec::new();
    while let Some((_, (name, target))) = bundler.targets.get_index(definitions.len()) {
        let (key, target) = (name.clone().into(), *target);
        definitions.push(Member { key, span: target.span, value: bundler.schema(target)? });
    }
    if let Kind::Object(members) = &mut root.kind {
        let added = |key: &'static str, kind| Member {
            key: key.into(),
            span: Span::default(),
            value: Node { kind, span: Span::default() },
        };
        members.extend(schema.get("$schema").is_none().then(|| added(key, Kind::String(value.into()))));
        members.extend((!definitions.is_empty()).then(|| added("definitions", Kind::Object(definitions))));
    }
    Ok(Bundle { root, references: bundler.references })
}

struct Bundler<'n, 'a> {
    files: &'n Files<'a>,
    subject: &'n Node<'a>,
    /// What is referred to, by its place, with its name among the definitions.
    targets: IndexMap<Span, (String, &'n Node<'a>)>,
    names: FxHashSet<String>,
    references: FxHashMap<String, String>,
}

impl<'a> Bundler<'_, 'a> {
    fn schema(&mut self, node: &Node<'a>) -> Result<Node<'a>, Problem> {
        let kind = match &node.kind {
            Kind::Array(items) => Kind::Array(items.iter().map(|item| self.schema(item)).collect::<Result<_, _>>()?),
            Kind::Object(members) => {
                let kept = members.iter().filter(|member| !LEFT_OUT.contains(&&*member.key));
                Kind::Object(kept.map(|it| Ok(with_value(it, self.keyword(it)?))).collect::<Result<_, Problem>>()?)
            }
            scalar => scalar.clone(),
        };
        Ok(Node { kind, span: node.span })
    }

    fn keyword(&mut self, Member { key, value, .. }: &Member<'a>) -> Result<Node<'a>, Problem> {
        let kind = match &value.kind {
            _ if DATA.contains(&&**key) || key.starts_with("x-") => value.kind.clone(),
            Kind::String(_) if key == "$ref" => Kind::String(self.reference(value)?.into()),
            Kind::Object(members) if SCHEMAS_BY_NAME.contains(&&**key) => Kind::Object(
                members.iter().map(|it| Ok(with_value(it, self.schema(&it.value)?))).collect::<Result<_, Problem>>()?,
            ),
            _ => return self.schema(value),
        };
        Ok(Node { kind, span: value.span })
    }

    /// What a `$ref` becomes in the bundle.
    fn reference(&mut self, reference: &Node) -> Result<String, Problem> {
        let written = reference.as_str().unwrap_or_default();
        // A schema that was pasted into a document still counts from its own root.
        let own = || below(self.subject, reference).filter(|_| written.starts_with('#'));
        let mut target = match written {
            "#" if reference.span.file == self.subject.span.file => self.subject,
            _ => self.files.target(reference).or_else(|problem| own().ok_or(problem))?,
        };
        if target.get("schemaFormat").is_some() {
            target = target.get("schema").unwrap_or(target);
        }
        let bundled = if target.span == self.subject.span {
            "#".into()
        } else {
            let (name, _) = self.targets.entry(target.span).or_insert_with(|| {
                let last =
                    keys(reference).pop().unwrap_or_else(|| written.rsplit('/').next().unwrap_or_default().into());
                let mut name = last.replace(|it: char| !it.is_alphanumeric(), "_");
                if self.names.contains(&name) {
                    name = names::next_version(&name, |name| !self.names.contains(name));
                }
                self.names.insert(name.clone());
                (name, target)
            });
            format!("#/definitions/{name}")
        };
        self.references.entry(bundled.clone()).or_insert_with(|| written.into());
        Ok(bundled)
    }
}

fn with_value<'a>(member: &Member<'a>, value: Node<'a>) -> Member<'a> {
    Member { key: member.key.clone(), span: member.span, value }
}

/// Avro has no `$ref`, so each is replaced by what it points at or, once a type is defined, by that type's name.
pub(crate) fn avro<'a>(files: &Files<'a>, schema: &Node<'a>) -> Result<Node<'a>, Problem> {
    Inliner { files, defined: FxHashSet::default(), room: limits::VERSION_BYTES / 4 }.node(schema, 1)
}

struct Inliner<'n, 'a> {
    files: &'n Files<'a>,
    defined: FxHashSet<Span>,
    /// How many more values there may be.
    room: usize,
}

impl<'a> Inliner<'_, 'a> {
    fn node(&mut self, written: &Node<'a>, depth: usize) -> Result<Node<'a>, Problem> {
        if depth > limits::JSON_DEPTH || self.room == 0 {
            return Err(self
                .files
                .error("These `$ref`s make a schema that is too large, or that holds itself.", written.span));
        }
        self.room -= 1;
        let mut node = self.files.followed(written)?;
        if node.get("schemaFormat").is_some() {
            node = self.files.followed(node.get("schema").unwrap_or(node))?;
        }
        if let Some(name) =
            type_name(node).filter(|_| !self.defined.insert(node.span) && reference_in(written).is_some())
        {
            return Ok(Node { kind: Kind::String(Cow::Owned(name)), span: written.span });
        }
        let kind = match &node.kind {
            Kind::Array(items) => {
                Kind::Array(items.iter().map(|it| self.node(it, depth + 1)).collect::<Result<_, _>>()?)
            }
            Kind::Object(members) => {
                let member = |it: &Member<'a>| match &*it.key {
                    "default" => Ok(it.clone()),
                    _ => Ok(with_value(it, self.node(&it.value, depth + 1)?)),
                };
                Kind::Object(members.iter().map(member).collect::<Result<_, Problem>>()?)
            }
            scalar => scalar.clone(),
        };
        Ok(Node { kind, span: node.span })
    }
}

fn type_name(node: &Node) -> Option<String> {
    let text = |key| node.get(key).and_then(Node::as_str);
    let name = text("name").filter(|_| matches!(text("type"), Some("record" | "error" | "enum" | "fixed")))?;
    Some(
        text("namespace")
            .filter(|_| !name.contains('.'))
            .map_or_else(|| name.into(), |space| format!("{space}.{name}")),
    )
}
