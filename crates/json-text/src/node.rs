use std::borrow::Cow;

use serde_json::Value;
use skew_model::Span;

/// A JSON value and where it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Node<'a> {
    pub kind: Kind<'a>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind<'a> {
    Null,
    Bool(bool),
    /// As it was spelled.
    Number(Cow<'a, str>),
    String(Cow<'a, str>),
    Array(Vec<Node<'a>>),
    /// In source order, repeated keys included.
    Object(Vec<Member<'a>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member<'a> {
    pub key: Cow<'a, str>,
    /// From the key to the end of the value.
    pub span: Span,
    pub value: Node<'a>,
}

impl<'a> Node<'a> {
    /// Of repeated keys, the last wins.
    pub fn member(&self, key: &str) -> Option<&Member<'a>> {
        self.as_object()?.iter().rfind(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.member(key).map(|member| &member.value)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Kind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Node<'a>]> {
        if let Kind::Array(items) = &self.kind { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&[Member<'a>]> {
        if let Kind::Object(members) = &self.kind { Some(members) } else { None }
    }

    /// The node with exactly this span: the way back from a parsed schema to its text.
    pub fn find(&self, span: Span) -> Option<&Node<'a>> {
        if self.span == span {
            return Some(self);
        }
        let is_before = |node: &Node| node.span.end < span.end;
        match &self.kind {
            Kind::Array(items) => items.get(items.partition_point(is_before))?.find(span),
            Kind::Object(members) => members.get(members.partition_point(|it| is_before(&it.value)))?.value.find(span),
            _ => None,
        }
    }

    /// A number beyond the range of a double becomes the largest double of its sign.
    pub fn to_value(&self) -> Value {
        match &self.kind {
            Kind::Null => Value::Null,
            Kind::Bool(value) => Value::Bool(*value),
            Kind::Number(text) => {
                let largest = if text.starts_with('-') { f64::MIN } else { f64::MAX };
                text.parse().map_or(largest.into(), Value::Number)
            }
            Kind::String(text) => Value::String(text.to_string()),
            Kind::Array(items) => items.iter().map(Node::to_value).collect(),
            Kind::Object(members) => members.iter().map(|it| (it.key.to_string(), it.value.to_value())).collect(),
        }
    }
}
