//! Builds JSON nodes whose spans point into IDL.

use std::borrow::Cow;

use skew_json_text::{Kind, Member, Node};
use skew_model::Span;

pub fn string<'a>(text: impl Into<Cow<'a, str>>, span: Span) -> Node<'a> {
    Node { kind: Kind::String(text.into()), span }
}

pub fn array(items: Vec<Node<'_>>, span: Span) -> Node<'_> {
    Node { kind: Kind::Array(items), span }
}

pub fn object(members: Vec<Member<'_>>, span: Span) -> Node<'_> {
    Node { kind: Kind::Object(members), span }
}

pub fn member<'a>(key: impl Into<Cow<'a, str>>, value: Node<'a>) -> Member<'a> {
    Member { key: key.into(), span: value.span, value }
}

pub fn text_of<'n>(node: &'n Node, key: &str) -> Option<&'n str> {
    node.get(key)?.as_str()
}

pub fn items_of<'n, 'a>(node: &'n Node<'a>, key: &str) -> &'n [Node<'a>] {
    node.get(key).and_then(Node::as_array).unwrap_or_default()
}
