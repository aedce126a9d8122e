//! Reads the keywords of one schema object, and says what is wrong with them.

use std::rc::Rc;

use skew_json_text::{Kind, Member, Node as Json};
use skew_model::{
    Problem, Span,
    text::{clip, code},
};

use super::{
    Draft, Form, Keyword, Node, Written,
    dialect::Language,
    ignored,
    parse::Parser,
    resolve::{Place, Unresolved},
};
use crate::base::{
    Names,
    decimal::Decimal,
    graph::{Id, Print, print},
    pattern::Pattern,
    types::Types,
    values::key,
};
use crate::validator::Metaschema;

/// What a keyword's value should have been.
type Expected = &'static str;

impl<'a> Parser<'a> {
    /// The node, and a print of all that it says apart from what its subschemas say.
    pub fn read(&mut self, place: Place<'a>) -> (Node, Print) {
        let language = self.resolver.language(place);
        let is_openapi_30 = language == Language::OpenApi30;
        let mut node = Node { span: place.json.span, draft: language.draft(), is_openapi_30, ..Node::default() };
        let members = match &place.json.kind {
            Kind::Object(members) => members,
            Kind::Bool(literal) => return (Node { literal: Some(*literal), ..node }, print(literal)),
            other => {
                let hint = match other {
                    Kind::String(word) if Types::named(word).is_some() => format!(" Write `{{\"type\": \"{word}\"}}`."),
                    _ => String::new(),
                };
                let found = code(clip(self.source.slice(node.span), 40));
                self.error(node.span, format!("A schema is an object, `true` or `false`, not {found}.{hint}"));
                return (node, 0);
            }
        };
        node.bare = members.is_empty();
        let mut label = Vec::new();
        for (keyword, member) in self.keywords_that_count(&mut node, members, language) {
            if let Err(expected) = self.keyword(&mut node, keyword, self.resolver.inside(place, &member.value), place) {
                let found = code(clip(self.source.slice(member.value.span), 40));
                self.error(member.span, format!("The value of `{}` must be {expected}, not {found}.", keyword.word));
            }
            node.written.push(Written { keyword, span: member.span, value: member.value.span });
            label.extend(own_text(keyword, &member.value).map(|text| (keyword.word, text)));
        }
        if let Some(member) = place.json.member("nullable").filter(|it| it.value.kind == Kind::Bool(true)) {
            self.nullable(&mut node, member.span, language);
        }
        node.written.sort_by_key(|written| written.span.start);
        let label = print(&(node.draft, label, node.metaschema.as_ref().map(|it| &it.address)));
        (node, label)
    }

    /// In a fixed order, so that the order of writing changes neither the print nor the order of children.
    /// The other keys go into `node.ignored`.
    fn keywords_that_count(
        &mut self,
        node: &mut Node,
        members: &'a [Member<'a>],
        language: Language,
    ) -> Vec<(&'static Keyword, &'a Member<'a>)> {
        let mut known: Vec<(&'static Keyword, &'a Member<'a>)> = Vec::new();
        for member in members {
            if let Some(keyword) = Keyword::named(&member.key) {
                // Of repeated keys, the last wins.
                known.retain(|earlier| earlier.0.word != keyword.word);
                known.push((keyword, member));
            } else {
                node.ignored.push((Rc::from(&*member.key), member.value.span));
                ignored::slip(member).into_iter().for_each(|warning| self.warn(member.span, warning));
            }
        }
        known.sort_by_key(|it| it.0.word);
        let (draft, has_ref) = (language.draft(), known.iter().any(|it| it.0.word == "$ref"));
        known.retain(|&(keyword, member)| {
            let word = keyword.word;
            let is_hidden = has_ref && !draft.is_modern() && word != "$ref" && keyword.form != Form::Annotation;
            let is_validated = !is_hidden && keyword.is_in(draft) && (word, draft) != ("prefixItems", Draft::V2019);
            if is_validated || !keyword.asserts() {
                return is_validated;
            }
            let what = if is_hidden { "keywords beside `$ref`".into() } else { code(word) };
            if self.dialect.follows_keywords && language == Language::Unnamed {
                (node.draft, self.departs_from_draft) = (Draft::V2020, true);
                let message = format!(
                    "This schema names no draft, so registries read it as draft 7 and ignore {what}. Skew checks \
                     real messages against every keyword. Add `$schema` to say which draft you mean."
                );
                self.warn(member.span, message);
                return true;
            }
            node.ignored.push((word.into(), member.value.span));
            self.warn(member.span, format!("In {}, validators ignore {what}.", draft.label()));
            !is_hidden && (keyword.is_in(draft) || self.dialect.extra_keywords.contains(&word))
        });
        known
    }

    fn nullable(&mut self, node: &mut Node, span: Span, language: Language) {
        if let Language::Named(draft) = language {
            let draft = draft.label();
            self.warn(span, format!("In {draft}, validators ignore `nullable`. Add `\"null\"` to `type` instead."));
        } else if self.dialect.follows_keywords && !node.types.is_empty() {
            node.types.push(Types::NULL);
            self.departs_from_draft = true;
        }
    }

    fn keyword(
        &mut self,
        node: &mut Node,
        keyword: &'static Keyword,
        at: Place<'a>,
        owner: Place<'a>,
    ) -> Result<(), Expected> {
        let (word, json) = (keyword.word, at.json);
        match (word, keyword.form, &json.kind) {
            ("description", _, Kind::String(text)) => node.description = Some(text.to_string()),
            ("default", ..) => node.default = Some(json.to_value()),
            ("examples", _, Kind::Array(items)) => node.examples = items.iter().take(3).map(Json::to_value).collect(),
            (_, Form::Definitions, Kind::Object(members)) if self.dialect.reads_unused_definitions => {
                let schemas = members.iter().filter(|it| it.value.as_object().is_some());
                schemas.for_each(|member| _ = self.enqueue(self.resolver.inside(at, &member.value)));
            }
            (_, Form::Annotation | Form::Definitions, _) => {}
            (_, Form::Reference, _) => self.reference(node, word, json, owner)?,
            ("type", ..) => (node.types, node.lists_types) = (types(json)?, json.as_array().is_some()),
            ("enum", ..) => {
                node.values = Some(Rc::new(json.as_array().ok_or("a list")?.iter().map(Json::to_value).collect()))
            }
            ("const", ..) => node.constant = Some(Rc::new([json.to_value()].into_iter().collect())),
            ("required", ..) => node.required = names(json).ok_or("a list of names, in the object that holds them")?,
            ("format", ..) => node.format = Some(json.as_str().ok_or("a string")?.into()),
            ("pattern", ..) => node.pattern = Some(self.pattern(json.as_str().ok_or("a string")?, json.span)),
            ("uniqueItems", _, Kind::Bool(set)) => node.flags.extend(set.then_some(word)),
            ("uniqueItems", ..) => return Err("`true` or `false`"),
            ("exclusiveMinimum" | "exclusiveMaximum", _, Kind::Bool(set)) => {
                if node.draft != Draft::V4 {
                    let draft = self.resolver.language(owner).draft().label();
                    self.tolerate(
                        json.span,
                        format!("In {draft}, `{word}` holds the limit itself. Only draft 4 allows `true` or `false`."),
                    );
                }
                node.flags.extend(set.then_some(word));
            }
            (_, Form::Number | Form::Count, _) => node.numbers.push((keyword, number(keyword, json)?)),
            ("items", _, Kind::Array(items)) => {
                if self.resolver.language(owner).draft() == Draft::V2020 {
                    self.tolerate(
                        json.span,
                        "In draft 2020-12, `items` is one schema. Use `prefixItems` for a list of them.".into(),
                    );
                }
                node.lists.push((word, self.schemas(at, items)));
            }
            (_, Form::Schemas, Kind::Array(items)) if !items.is_empty() => {
                node.lists.push((word, self.schemas(at, items)))
            }
            (_, Form::Schemas, _) => return Err("a list of one or more schemas"),
            (_, Form::Schema, _) => node.slots.push((word, self.enqueue(at))),
            (.., Kind::Object(members)) => self.entries(node, word, at, members)?,
            _ => return Err("an object"),
        }
        Ok(())
    }

    fn schemas(&mut self, at: Place<'a>, items: &'a [Json<'a>]) -> Vec<Id> {
        items.iter().map(|item| self.enqueue(self.resolver.inside(at, item))).collect()
    }

    fn entries(
        &mut self,
        node: &mut Node,
        word: &str,
        at: Place<'a>,
        members: &'a [Member<'a>],
    ) -> Result<(), Expected> {
        for member in members {
            let name = || Rc::from(&*member.key);
            if word == "dependentRequired" || (word == "dependencies" && member.value.as_array().is_some()) {
                node.dependent_names.insert(name(), names(&member.value).ok_or("an object that holds lists of names")?);
                continue;
            }
            let id = self.enqueue(self.resolver.inside(at, &member.value));
            match word {
                "properties" => {
                    self.nodes[id].property = Some((name(), member.span));
                    if Rc::make_mut(&mut node.properties).insert(name(), id).is_some() {
                        self.warn(
                            member.span,
                            format!(
                                "The property {} is declared twice. The last one counts.",
                                code(clip(&member.key, 60))
                            ),
                        );
                    }
                }
                "patternProperties" => node.patterns.push((self.pattern(&member.key, member.span), id)),
                _ => _ = node.dependent_schemas.insert(name(), id),
            }
        }
        Ok(())
    }

    fn pattern(&mut self, source: &'a str, span: Span) -> Rc<Pattern> {
        let pattern = self.patterns.entry(source).or_insert_with(|| Rc::new(Pattern::new(source))).clone();
        let shown = || code(clip(source, 60));
        if let Some(reason) = &pattern.malformed {
            self.error(span, format!("The pattern {} is not a regular expression: {reason}.", shown()));
        } else if !pattern.can_run() {
            self.warn(span, format!("Skew can't run the pattern {}, so it can't check what depends on it.", shown()));
        }
        pattern
    }

    fn metaschema(&mut self, address: &'a str) -> Option<Rc<Metaschema>> {
        self.metaschemas.entry(address).or_insert_with(|| Metaschema::at(address).map(Rc::new)).clone()
    }

    fn reference(
        &mut self,
        node: &mut Node,
        word: &'static str,
        json: &'a Json<'a>,
        owner: Place<'a>,
    ) -> Result<(), Expected> {
        let reference = json.as_str().ok_or("a string")?;
        match self.resolver.resolve(owner, reference) {
            Ok(plain) => {
                self.refers_to_other_files |= plain.json.span.file != 0;
                match if word == "$ref" { Some(plain) } else { self.resolver.dynamic_target(plain, reference) } {
                    Some(target) => node.slots.push((word, self.enqueue(target))),
                    None => node.unresolved = Some(word),
                }
            }
            Err(Unresolved::Fragment) => {
                let message = format!("This refers to {}, but there is nothing there.", code(clip(reference, 200)));
                self.report(Problem::error(message).at(self.source, json.span));
            }
            Err(Unresolved::File(_)) if let Some(metaschema) = self.metaschema(reference) => {
                (node.metaschema, self.refers_to_other_files) = (Some(metaschema), true);
            }
            Err(Unresolved::File(name)) => {
                let is_named =
                    |it: &&Problem| it.file.as_ref().is_some_and(|file| name.ends_with(file) || file.ends_with(&name));
                let problem = self.broken_files.iter().find(is_named).cloned().unwrap_or_else(|| {
                    let message = format!(
                        "This refers to {}. Skew doesn't download files, so add that one to this version.",
                        code(clip(&name, 200))
                    );
                    Problem::error(message).at(self.source, json.span).asking_for(&name)
                });
                self.report(problem);
            }
        }
        Ok(())
    }
}

/// What a keyword says, leaving out its subschemas.
fn own_text(keyword: &Keyword, json: &Json) -> Option<String> {
    let count = || json.as_array().map(|items| items.len().to_string()).unwrap_or_default();
    let entry = |it: &Member| format!("{:?}{:?}", it.key, it.value.as_array().map(|_| key(&it.value.to_value())));
    match (keyword.form, &json.kind) {
        (Form::Definitions, _) => None,
        (Form::Reference | Form::Schema | Form::Schemas, _) => Some(count()),
        (Form::SchemasByName | Form::Dependencies, Kind::Object(members)) => Some(members.iter().map(entry).collect()),
        (_, Kind::Number(text)) => Some(Decimal::parse(text).to_string()),
        _ => Some(key(&json.to_value())),
    }
}

fn types(json: &Json) -> Result<Vec<Types>, Expected> {
    let listed = json.as_array().filter(|items| !items.is_empty()).unwrap_or(std::slice::from_ref(json));
    let types: Option<Vec<Types>> = listed.iter().map(|item| Types::named(item.as_str()?)).collect();
    types.ok_or("`string`, `number`, `integer`, `boolean`, `object`, `array` or `null` in quotes, or a list of them")
}

fn names(json: &Json) -> Option<Rc<Names>> {
    json.as_array()?.iter().map(|item| item.as_str().map(Rc::from)).collect::<Option<Names>>().map(Rc::new)
}

fn number(keyword: &Keyword, json: &Json) -> Result<Decimal, Expected> {
    let number = if let Kind::Number(text) = &json.kind { Some(Decimal::parse(text)) } else { None };
    match (keyword.word, keyword.form) {
        ("multipleOf", _) => number.filter(|it| *it > Decimal::ZERO).ok_or("a number above 0"),
        (_, Form::Count) => {
            number.filter(|it| it.is_whole() && *it >= Decimal::ZERO).ok_or("a whole number, 0 or more")
        }
        _ => number.ok_or("a number"),
    }
}
