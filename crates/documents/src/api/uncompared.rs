//! The parts of an API document that no format compares, such as paths, channels and headers. They are outlined, so
//! that a change to one needs review.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use skew_format_kit::pointer;
use skew_json_text::{Kind, Member, Node};
use skew_model::{Edit, Field, Problem, Scrutiny, Span};

use super::{Api, members};
use crate::files::{Files, keys, reference_in};

/// How an entry's key starts, which no format's own does.
const KEY: &str = "\0";

/// Keys that only document the object that they are in.
const PROSE: &str = "description summary title example examples externalDocs tags deprecated operationId $comment";
/// Top-level keys that say nothing of messages, or whose contents count only where they are referred to.
const PREAMBLE: &str = "openapi asyncapi swagger info id jsonSchemaDialect components definitions";
/// A message's keys that name it or hold its subject.
const PAYLOAD: &str = "payload schemaFormat name messageId";
/// Keys whose own keys are names that the author chose.
const BY_NAME: &str = "properties patternProperties paths webhooks channels operations messages parameters servers \
    securitySchemes responses variables mapping scopes";
/// Keys whose value is data.
const DATA: &str = "const default enum";
const OPERATIONS: &str = "get put post delete options head patch trace publish subscribe";

/// The kind of whatever [`COLLECTIONS`] and the others below don't name.
const PART: &str = "part of the document";
const OPERATION: &str = "operation";
const PARAMETER: &str = "parameter";
/// What a `$ref` leads to. Its coming and going shows at that `$ref`.
const COMPONENT: &str = "component";
/// The keys that hold things which nobody has to use, with the kind of those things.
const COLLECTIONS: [(&str, &str); 7] = [
    ("paths", "path"),
    ("webhooks", "path"),
    ("channels", "channel"),
    ("operations", OPERATION),
    ("servers", "server"),
    ("parameters", PARAMETER),
    ("securitySchemes", "security scheme"),
];

fn among(key: &str, list: &str) -> bool {
    list.split(' ').any(|it| it == key)
}

#[derive(Clone, Default)]
pub(crate) struct Uncompared {
    pub entries: Vec<Field>,
    /// The first `$ref` to a file that is not here, whose changes can't be seen.
    pub missing: Option<Problem>,
}

impl Uncompared {
    /// All that belongs to no subject.
    pub fn of_document<'n, 'a>(files: &'n Files<'a>, api: &Api<'n, 'a>) -> Self {
        let schemes = api.root.get("components").and_then(|it| it.member("securitySchemes"));
        let parts = members(Some(api.root)).iter().filter(|it| !among(&it.key, PREAMBLE)).chain(schemes);
        Outliner::new(files, api).finish("document", api.root, parts)
    }

    /// All that an AsyncAPI message has besides its payload.
    pub fn of_message<'n, 'a>(files: &'n Files<'a>, api: &Api<'n, 'a>, message: &'n Node<'a>) -> Self {
        let parts = members(Some(message)).iter().filter(|it| !among(&it.key, PAYLOAD));
        Outliner::new(files, api).finish("message", message, parts)
    }

    /// Whether something that needs review differs from `old`.
    pub fn differs_from(&self, old: &Uncompared) -> bool {
        let [before, after] =
            [old, self].map(|it| it.entries.iter().map(|it| (it.key.as_str(), it)).collect::<FxHashMap<_, _>>());
        let is_outermost = |entry: &Field, own: &Uncompared, other: &FxHashMap<&str, &Field>| {
            entry.parent.is_none_or(|parent| other.contains_key(own.entries[parent].key.as_str()))
        };
        let is_lost = |it: &Field| match after.get(it.key.as_str()) {
            Some(now) => now.traits != it.traits,
            None => is_outermost(it, old, &after) && !is_harmless(Edit::Removed(it)),
        };
        let is_gained = |it: &Field| {
            !before.contains_key(it.key.as_str()) && is_outermost(it, self, &before) && !is_harmless(Edit::Added(it))
        };
        old.entries.iter().any(is_lost) || self.entries.iter().any(is_gained)
    }
}

fn is_harmless(edit: Edit) -> bool {
    match edit {
        Edit::Added(new) => new.kind != PART && !(new.kind == PARAMETER && new.trait_value("required") == Some("true")),
        Edit::Removed(old) => old.kind == COMPONENT,
        _ => false,
    }
}

/// `None` for an edit to a schema.
pub(crate) fn scrutiny(edit: Edit) -> Option<Scrutiny> {
    let (Edit::Added(entry) | Edit::Removed(entry) | Edit::Retyped { new: entry, .. } | Edit::Trait { new: entry, .. }) =
        edit
    else {
        return None;
    };
    let question = "Skew doesn't judge this part of an API document. Check that the programs which use it still work.";
    let verdict = || if is_harmless(edit) { Scrutiny::Judged } else { Scrutiny::Question(question.into()) };
    (!entry.is_field && entry.key.starts_with(KEY)).then(verdict)
}

struct Outliner<'n, 'a> {
    files: &'n Files<'a>,
    is_openapi: bool,
    /// The name of the subject that each of these messages and schemas is.
    subjects: FxHashMap<Span, String>,
    outlined: FxHashSet<Span>,
    keys: FxHashSet<String>,
    /// What is referred to, with the text of the `$ref`.
    targets: VecDeque<(&'n str, &'n Node<'a>)>,
    found: Uncompared,
}

impl<'n, 'a> Outliner<'n, 'a> {
    fn new(files: &'n Files<'a>, api: &Api<'n, 'a>) -> Self {
        let nodes = api.subjects.iter().filter_map(|subject| {
            Some((subject.message.or(subject.schema.as_ref().ok().map(|it| it.0))?, &subject.name))
        });
        // A subject that is only a `$ref` stands for its target too, unless that is a subject of its own.
        let is_bare = |node: &Node| members(Some(node)).iter().all(|it| it.key == "$ref" || among(&it.key, PROSE));
        let targets = nodes.clone().filter_map(|(node, name)| Some((files.followed_while(node, is_bare).ok()?, name)));
        let subjects = targets.chain(nodes).map(|(node, name)| (node.span, name.clone()));
        let (outlined, keys, targets, found) = Default::default();
        Outliner { files, is_openapi: api.is_openapi, subjects: subjects.collect(), outlined, keys, targets, found }
    }

    fn finish(mut self, name: &str, node: &Node, parts: impl Iterator<Item = &'n Member<'a>>) -> Uncompared {
        let top = self.entry(None, name, PART, node.span);
        parts.for_each(|part| self.member(top, part, false));
        // Each is outlined once, however many places refer to it, so neither cycles nor sharing make this grow.
        while let Some((reference, target)) = self.targets.pop_front() {
            if !self.outlined.contains(&target.span) {
                let entry = self.entry(None, reference, COMPONENT, target.span);
                self.fill(entry, target, false);
            }
        }
        for index in 0..self.found.entries.len() {
            if self.overrides_a_parameter(&self.found.entries[index]) {
                self.found.entries[index].kind = PART.into();
            }
            self.found.entries[index].traits.sort();
        }
        self.found
    }

    /// Whether an operation declares again what its path declares, which is then no new parameter.
    fn overrides_a_parameter(&self, entry: &Field) -> bool {
        let above = |it: &Field| it.parent.map(|parent| &self.found.entries[parent]);
        let inherited = above(entry).filter(|_| entry.kind == PARAMETER).and_then(|operation| {
            Some(format!("{}{}", above(operation)?.key, entry.key.strip_prefix(&operation.key)?))
        });
        inherited.is_some_and(|key| self.keys.contains(&key))
    }

    fn entry(&mut self, parent: Option<usize>, name: &str, kind: &str, span: Span) -> usize {
        let above = parent.map(|it| &self.found.entries[it]);
        let mut key = pointer::child(above.map_or(KEY, |it| &it.key), name);
        if self.keys.contains(&key) {
            key = format!("{key}~{}", self.keys.len());
        }
        self.keys.insert(key.clone());
        let path =
            above.filter(|it| it.path != "document").map_or_else(|| name.into(), |it| format!("{}.{name}", it.path));
        self.found.entries.push(Field { path, key, parent, kind: kind.into(), span, ..Field::default() });
        self.found.entries.len() - 1
    }

    fn note(&mut self, entry: usize, name: &str, value: String) {
        self.found.entries[entry].traits.push((name.into(), value));
    }

    fn fill(&mut self, entry: usize, node: &'n Node<'a>, is_by_name: bool) {
        self.outlined.insert(node.span);
        let followed = self.files.followed(node).unwrap_or(node);
        let target = reference_in(node).map(|it| (it.as_str().unwrap_or_default(), self.files.target(it)));
        let direct = target.as_ref().and_then(|it| it.1.as_ref().ok()).map_or(node.span, |it| it.span);
        let subject = [direct, followed.span].iter().find_map(|span| self.subjects.get(span)).cloned();
        match (subject, target) {
            (Some(subject), None) => return self.note(entry, "the subject", subject),
            (Some(subject), _) => self.note(entry, "the subject", subject),
            (None, Some((written, target))) => {
                self.note(entry, "$ref", written.into());
                match target {
                    Ok(target) => self.targets.push_back((written, target)),
                    Err(problem) => {
                        self.note(entry, "a broken reference to", written.into());
                        if problem.missing_file.is_some() {
                            self.found.missing.get_or_insert(problem);
                        }
                    }
                }
                let is_required = followed.get("required").is_some_and(|it| it.kind == Kind::Bool(true));
                is_required.then(|| self.note(entry, "required", true.to_string()));
            }
            (None, None) => {}
        }
        match &node.kind {
            Kind::Object(members) => {
                let own = members.iter().filter(|it| it.key != "$ref" || it.value.as_str().is_none());
                own.for_each(|member| self.member(entry, member, is_by_name));
            }
            Kind::Array(_) => self.children(entry, "", PART, node),
            _ => self.note(entry, "the value", spelled(node)),
        }
    }

    fn member(&mut self, entry: usize, Member { key, span, value }: &'n Member<'a>, is_name: bool) {
        let is = |list| !is_name && among(key, list);
        // Servers below the top take the place of the document's own.
        let is_override = is("servers") && self.found.entries[entry].parent.is_some();
        let collection = COLLECTIONS.iter().find(|it| is(it.0));
        let collection = collection.filter(|_| reference_in(value).is_none() && !is_override);
        let holds_objects = |items: &[Node]| items.iter().any(|it| it.as_object().is_some());
        match (&value.kind, collection) {
            _ if is(PROSE) => {}
            (Kind::Array(items), _) if items.is_empty() && is("parameters required") => {}
            (Kind::Bool(false), _) if is("required") => {}
            (Kind::Array(items), _) if !holds_objects(items) => self.note(entry, key, spelled(value)),
            (Kind::Object(_) | Kind::Array(_), Some((_, kind))) => {
                self.children(entry, &format!("{key}."), kind, value)
            }
            (Kind::Object(_) | Kind::Array(_), None) if !is(DATA) => {
                let child = self.entry(Some(entry), key, if is(OPERATIONS) { OPERATION } else { PART }, *span);
                self.fill(child, value, is(BY_NAME) || self.is_openapi && is("headers"));
            }
            _ => self.note(entry, key, spelled(value)),
        }
    }

    /// An item goes by its name where it has one, so that the order of a list is no change.
    fn children(&mut self, entry: usize, prefix: &str, kind: &str, container: &'n Node<'a>) {
        let named = members(Some(container)).iter().map(|it| (it.key.to_string(), it.span, &it.value));
        let items = container.as_array().unwrap_or_default().iter().enumerate().map(|(index, item)| {
            let own = ["name", "url"].into_iter().find_map(|key| item.get(key)?.as_str()).map(String::from);
            let name = own.or_else(|| keys(reference_in(item)?).pop()).unwrap_or_else(|| index.to_string());
            let place = item.get("in").and_then(Node::as_str).map(|it| format!("{it}.")).unwrap_or_default();
            (place + &name, item.span, item)
        });
        for (name, span, node) in named.chain(items) {
            let child = self.entry(Some(entry), &format!("{prefix}{name}"), kind, span);
            self.fill(child, node, false);
        }
    }
}

/// The lists here, such as `required` and `enum`, are sets.
fn spelled(node: &Node) -> String {
    let mut value = node.to_value();
    value.sort_all_objects();
    if let Some(items) = value.as_array_mut() {
        items.sort_by_cached_key(ToString::to_string);
    }
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
