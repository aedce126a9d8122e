//! Finds what a `$ref` points at, among the texts at hand. Nothing is ever fetched.

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use skew_format_kit::pointer;
use skew_json_text::{Kind, Node as Json};
use skew_model::{Source, Span};
use url::Url;

use super::{Draft, Form, Keyword, dialect::Language};

/// A text, or a part of one with an `$id` of its own: the base for the references inside.
struct Resource<'a> {
    json: &'a Json<'a>,
    address: Option<Url>,
    language: Language,
    /// The resource that is the whole text.
    document: usize,
}

/// A piece of schema text and the resource that it lies in.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub json: &'a Json<'a>,
    pub resource: usize,
}

pub enum Unresolved {
    File(String),
    Fragment,
}

#[derive(Default)]
pub struct Resolver<'a> {
    resources: Vec<Resource<'a>>,
    by_span: FxHashMap<Span, usize>,
    by_address: FxHashMap<String, usize>,
    by_file_name: FxHashMap<&'a str, usize>,
    anchors: FxHashMap<(usize, &'a str), Place<'a>>,
    /// By name; the empty name is `$recursiveAnchor`.
    dynamic_anchors: FxHashMap<&'a str, Vec<Place<'a>>>,
    members: FxHashMap<Span, FxHashMap<&'a str, &'a Json<'a>>>,
}

impl<'a> Resolver<'a> {
    /// The main text comes first. A file that names no draft has the main text's.
    pub fn new(source: &'a Source, documents: &'a [Json<'a>], forced: Option<Draft>) -> Self {
        let mut resolver = Resolver::default();
        let main_language = Language::of(&documents[0]).unwrap_or_default();
        let folder = Url::parse("file:///").ok();
        for json in documents {
            let (document, name) = (resolver.resources.len(), source.file_name(json.span.file));
            let address = folder.as_ref().and_then(|folder| folder.join(name.unwrap_or_default()).ok());
            let language = forced.map(Language::Named).or(Language::of(json)).unwrap_or(main_language);
            resolver.by_address.extend(address.as_ref().map(|address| (address.to_string(), document)));
            resolver.by_file_name.extend(name.map(|name| (name, document)));
            resolver.resources.push(Resource { json, address, language, document });
            resolver.scan(json, document);
        }
        resolver
    }

    pub fn language(&self, place: Place) -> Language {
        self.resources[place.resource].language
    }

    /// The place of `json`, which lies inside `outer`.
    pub fn inside(&self, outer: Place, json: &'a Json<'a>) -> Place<'a> {
        Place { json, resource: self.by_span.get(&json.span).copied().unwrap_or(outer.resource) }
    }

    fn scan(&mut self, json: &'a Json<'a>, mut resource: usize) {
        json.as_array().into_iter().flatten().for_each(|item| self.scan(item, resource));
        let Some(members) = json.as_object() else { return };
        let Resource { language, document, .. } = self.resources[resource];
        let draft = language.draft();
        let is_document = self.resources[document].json.span == json.span;
        let text = |word| json.get(word).and_then(Json::as_str);
        let id = text(draft.id_keyword()).filter(|_| is_document || draft.is_modern() || json.get("$ref").is_none());
        let (address, anchor) = id.map_or(("", ""), split_fragment);
        if let Some(address) = self.absolute(resource, address).filter(|_| !address.is_empty()) {
            if !is_document {
                resource = self.resources.len();
                self.resources.push(Resource { json, address: None, language, document });
                self.by_span.insert(json.span, resource);
            }
            self.by_address.entry(address.to_string()).or_insert(resource);
            self.resources[resource].address = Some(address);
        }
        let place = Place { json, resource };
        for name in [Some(anchor), text("$anchor"), text("$dynamicAnchor")].into_iter().flatten() {
            self.anchors.entry((resource, name)).or_insert(place);
        }
        let recursive = json.get("$recursiveAnchor").filter(|it| it.kind == Kind::Bool(true)).map(|_| "");
        if let Some(name) = text("$dynamicAnchor").or(recursive) {
            self.dynamic_anchors.entry(name).or_default().push(place);
        }
        for member in members {
            match Keyword::named(&member.key).map(|keyword| keyword.form) {
                Some(Form::SchemasByName | Form::Dependencies | Form::Definitions) => {
                    member.value.as_object().into_iter().flatten().for_each(|it| self.scan(&it.value, resource));
                }
                Some(Form::Schema | Form::Schemas) => self.scan(&member.value, resource),
                // OpenAPI and AsyncAPI keep their schemas here. An `$id` under any other unknown key is only data.
                None if is_document && member.key == "components" => {
                    let schemas = member.value.get("schemas").and_then(Json::as_object);
                    schemas.into_iter().flatten().for_each(|it| self.scan(&it.value, resource));
                }
                _ => {}
            }
        }
    }

    fn absolute(&self, resource: usize, address: &str) -> Option<Url> {
        Url::options().base_url(self.resources[resource].address.as_ref()).parse(address).ok()
    }

    pub fn resolve(&mut self, from: Place<'a>, reference: &str) -> Result<Place<'a>, Unresolved> {
        let (address, fragment) = split_fragment(reference);
        let resource = self.resource_at(from.resource, address).ok_or_else(|| Unresolved::File(address.into()))?;
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        // Generators put an `$id` on every property and still mean `#/…` from the top of the text.
        let document = self.resources[resource].document;
        self.find(resource, &fragment).or_else(|| self.find(document, &fragment)).ok_or(Unresolved::Fragment)
    }

    /// By address, else as a registry names a reference, else by a file name that only one file ends in.
    fn resource_at(&self, from: usize, address: &str) -> Option<usize> {
        if address.is_empty() {
            return Some(from);
        }
        let by_address = self.absolute(from, address).and_then(|it| self.by_address.get(it.as_str()));
        by_address.or(self.by_file_name.get(address)).copied().or_else(|| {
            let tail = address.trim_start_matches(['.', '/']);
            let ends_in =
                |long: &str, short: &str| long.strip_suffix(short).is_some_and(|it| it.is_empty() || it.ends_with('/'));
            let mut alike = self.by_file_name.iter().filter(|(name, _)| ends_in(name, tail) || ends_in(tail, name));
            // `other/money.json` inside `money.json` is another file.
            alike.next().filter(|it| alike.next().is_none() && *it.1 != self.resources[from].document).map(|it| *it.1)
        })
    }

    fn find(&mut self, resource: usize, fragment: &str) -> Option<Place<'a>> {
        if !fragment.is_empty() && !fragment.starts_with('/') {
            return self.anchors.get(&(resource, fragment)).copied();
        }
        let mut place = Place { json: self.resources[resource].json, resource };
        for token in pointer::keys(fragment) {
            let json = match &place.json.kind {
                Kind::Array(items) => items.get(token.parse::<usize>().ok()?)?,
                Kind::Object(members) => {
                    let index = || members.iter().map(|it| (&*it.key, &it.value)).collect();
                    let members = self.members.entry(place.json.span).or_insert_with(index);
                    *members.get(&*token).or(members.get("definitions").filter(|_| token == "$defs"))?
                }
                _ => return None,
            };
            place = self.inside(place, json);
        }
        Some(place)
    }

    /// Where a dynamic reference leads, given where a plain one would. `None` if that depends on the way there.
    pub fn dynamic_target(&self, plain: Place<'a>, reference: &str) -> Option<Place<'a>> {
        let anchors = self.dynamic_anchors.get(split_fragment(reference).1).map_or(&[][..], Vec::as_slice);
        if anchors.len() < 2 || anchors.iter().all(|anchor| anchor.json.span != plain.json.span) {
            return Some(plain);
        }
        // The outermost anchor wins, and every way starts in the main text.
        anchors.iter().find(|anchor| anchor.resource == 0).copied()
    }
}

fn split_fragment(reference: &str) -> (&str, &str) {
    reference.split_once('#').unwrap_or((reference, ""))
}
