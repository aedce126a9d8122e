//! One type from its JSON.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use skew_json_text::{Kind as Json, Node};
use skew_model::{Span, text::code};

use super::{Parse, Parser, hints};
use crate::schema::{Enum, Kind, Logical, Name, Props, Record, Type, TypeId, Union, connect, quirks::Quirk};

const RESERVED: &[&str] =
    &["type", "name", "namespace", "doc", "aliases", "fields", "items", "values", "symbols", "size"];

/// Where to point at an object that lacks something.
pub fn head(node: &Node) -> Span {
    node.member("type").filter(|it| it.value.as_str().is_some()).map_or(node.span, |member| member.span)
}

pub fn props(node: &Node, is_reserved: &dyn Fn(&str) -> bool) -> Props {
    let members = node.as_object().unwrap_or_default().iter().rev().filter(|member| !is_reserved(&member.key));
    let mut props: Props = members.map(|member| (member.key.to_string(), member.value.to_value())).collect();
    props.sort_by(|a, b| a.0.cmp(&b.0));
    props.dedup_by(|a, b| a.0 == b.0);
    props
}

impl Parser<'_> {
    pub(super) fn ty(&mut self, node: &Node, namespace: Option<&str>) -> Parse<TypeId> {
        match &node.kind {
            Json::String(name) => Ok(self.by_name(name, node.span, namespace)),
            Json::Array(branches) => self.union(branches, node.span, namespace),
            Json::Object(_) => self.object_type(node, namespace),
            Json::Null => self.fail(node.span, "The null type goes in quotes: `\"null\"`."),
            _ => self.fail(node.span, "A type is a name in quotes, an object, or a list of branches."),
        }
    }

    fn object_type(&mut self, node: &Node, namespace: Option<&str>) -> Parse<TypeId> {
        let Some((word, span)) = node.get("type").and_then(|word| Some((word.as_str()?, word.span))) else {
            return self.fail(node.get("type").map_or(node.span, |it| it.span), hints::no_type(node));
        };
        let is_named = matches!(word, "record" | "error" | "enum" | "fixed");
        let name = if is_named { Some(self.name(node, word, namespace)?) } else { None };
        let kind = match (word, &name) {
            ("record" | "error", Some(name)) => self.record(node, name, word == "error")?,
            ("enum", _) => self.enumeration(node)?,
            ("fixed", _) => self.fixed(node)?,
            ("array", _) => Kind::Array(self.element(node, "An array", "items", namespace)?),
            ("map", _) => Kind::Map(self.element(node, "A map", "values", namespace)?),
            _ => match Kind::primitive(word) {
                Some(kind) => kind,
                None => {
                    self.note_layout(Quirk::NameInObject, span);
                    return Ok(self.by_name(word, span, namespace));
                }
            },
        };
        Ok(self.define(node, kind, name))
    }

    fn define(&mut self, node: &Node, kind: Kind, name: Option<Rc<Name>>) -> TypeId {
        let is_enum = matches!(kind, Kind::Enum(_));
        let props = props(node, &|key| RESERVED.contains(&key) || is_enum && key == "default");
        let logical = Logical::of(&kind, &props).unwrap_or_else(|why| {
            let span = node.get("logicalType").map_or(node.span, |it| it.span);
            self.warn(span, &format!("Readers ignore this logical type: {why}."));
            None
        });
        let of_connect = connect::meaning(&kind, &props).filter(|_| logical.is_none());
        let (logical, is_connect_only) = (logical.or(of_connect), of_connect.is_some());
        let id = self.add(Type { kind, name: name.clone(), logical, is_connect_only, props, span: node.span });
        let Some(name) = name else { return id };
        let first = *self.defined.entry(name.full.clone()).or_insert(id);
        if first != id {
            self.repeats.push((id, first));
        }
        first
    }

    fn element(&mut self, node: &Node, what: &str, key: &str, namespace: Option<&str>) -> Parse<TypeId> {
        match node.get(key) {
            Some(element) => self.ty(element, namespace),
            None => self.fail(head(node), &format!("{what} needs `{key}`, the type of what it holds.")),
        }
    }

    fn union(&mut self, nodes: &[Node], span: Span, namespace: Option<&str>) -> Parse<TypeId> {
        let mut branches = Vec::with_capacity(nodes.len());
        for node in nodes {
            if node.as_array().is_some() {
                return self.fail(node.span, "A union can't hold another union. List all the branches in one.");
            }
            branches.push(self.ty(node, namespace)?);
        }
        Ok(self.add(Type::plain(Kind::Union(Rc::new(Union::new(branches))), span)))
    }

    fn record(&mut self, node: &Node, name: &Name, is_error: bool) -> Parse<Kind> {
        let Some(nodes) = node.get("fields").and_then(Node::as_array) else {
            return self.fail(node.get("fields").map_or(name.span, |it| it.span), "A record needs a list of `fields`.");
        };
        if is_error {
            self.note(Quirk::ErrorRecord, name.span);
        }
        self.open.push(name.full.clone());
        let fields = self.fields(nodes, name)?;
        self.open.pop();
        Ok(Kind::Record(Rc::new(Record::new(fields, is_error))))
    }

    fn enumeration(&mut self, node: &Node) -> Parse<Kind> {
        let Some(nodes) = node.get("symbols").and_then(Node::as_array) else {
            return self.fail(head(node), "An enum needs a list of `symbols`.");
        };
        let (mut symbols, mut positions) = (Vec::new(), FxHashMap::default());
        for node in nodes {
            let symbol: Rc<str> =
                node.as_str().ok_or_else(|| self.error(node.span, "A symbol goes in quotes."))?.into();
            self.identifier("symbol", &symbol, node.span, Quirk::InvalidName)?;
            if positions.insert(symbol.clone(), symbols.len()).is_some() {
                return self.fail(node.span, &format!("The symbol {} is listed twice.", code(symbol)));
            }
            symbols.push(symbol);
        }
        let default = match node.get("default").map(|default| (default.as_str(), default.span)) {
            Some((Some(symbol), span)) => {
                let unknown = || self.error(span, &format!("The default {} is not one of the symbols.", code(symbol)));
                Some(*positions.get(symbol).ok_or_else(unknown)?)
            }
            Some((None, span)) => {
                self.note(Quirk::EnumDefaultNotText, span);
                None
            }
            None => None,
        };
        Ok(Kind::Enum(Rc::new(Enum { symbols, positions, default })))
    }

    fn fixed(&self, node: &Node) -> Parse<Kind> {
        let size = node.get("size");
        let bytes = size.and_then(|size| size.to_value().as_u64()).filter(|&bytes| bytes <= i32::MAX as u64);
        let wrong = "A fixed type needs a `size`: a whole number of bytes, without quotes.";
        let bytes = bytes.ok_or_else(|| self.error(size.map_or(head(node), |size| size.span), wrong))?;
        Ok(Kind::Fixed(bytes as usize))
    }
}
