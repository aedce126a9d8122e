//! What a schema is about, to tell its next version from an unrelated schema.

use std::collections::BTreeSet;

use skew_json_text::Node;
use skew_model::FormatId;

use crate::{
    scan::{self, among},
    sniff::sniff,
};

#[derive(Default)]
pub struct Identity {
    /// The names of its top-level record, its messages, or its title.
    pub names: BTreeSet<String>,
    fields: BTreeSet<String>,
}

impl Identity {
    pub fn of(text: &str) -> Identity {
        if !scan::is_container(text) {
            return Identity::of_source(text);
        }
        let Ok(document) = skew_json_text::parse(text, 0) else { return Identity::default() };
        let root = &document.root;
        let text_at = |node: &Node, key| node.get(key).and_then(Node::as_str).map(str::to_owned);
        let keys = |node: Option<&Node>| {
            node.and_then(Node::as_object).into_iter().flatten().map(|it| it.key.to_string()).collect()
        };
        match sniff(text).formats.first() {
            Some(FormatId::Avro) => {
                let fields = root.get("fields").and_then(Node::as_array).into_iter().flatten();
                let name = text_at(root, "name").and_then(|name| name.rsplit('.').next().map(str::to_owned));
                Identity {
                    names: name.into_iter().collect(),
                    fields: fields.filter_map(|it| text_at(it, "name")).collect(),
                }
            }
            Some(FormatId::JsonSchema) => {
                Identity { names: text_at(root, "title").into_iter().collect(), fields: keys(root.get("properties")) }
            }
            _ => Identity { names: BTreeSet::new(), fields: keys(Some(root)) },
        }
    }

    /// Protobuf and Avro IDL both name a type after a keyword, and a field before `=` or `;`.
    fn of_source(mut text: &str) -> Identity {
        let (mut identity, mut previous) = (Identity::default(), "");
        loop {
            text = scan::skip_blank(text);
            let Some(first) = text.chars().next() else { return identity };
            let (word, rest) = scan::word(text);
            if among(previous, "message record") && !word.is_empty() {
                identity.names.insert(word.into());
            } else if matches!(first, '=' | ';') && previous.starts_with(char::is_alphabetic) && previous != "syntax" {
                identity.fields.insert(previous.into());
            }
            previous = word;
            text = match first {
                '"' | '\'' => scan::after_string(text),
                _ if word.is_empty() => &text[first.len_utf8()..],
                _ => rest,
            };
        }
    }

    /// Whether they plainly describe different things: by their names, or without names, by all of their fields.
    pub fn is_unrelated_to(&self, other: &Identity) -> bool {
        let differ =
            |a: &BTreeSet<String>, b: &BTreeSet<String>| (!a.is_empty() && !b.is_empty()).then(|| a.is_disjoint(b));
        differ(&self.names, &other.names).or_else(|| differ(&self.fields, &other.fields)).unwrap_or(false)
    }

    /// Whether one is plainly an edit of the other: they have a name in common, and most of their fields.
    pub fn resembles(&self, other: &Identity) -> bool {
        let shared = self.fields.intersection(&other.fields).count();
        !self.is_unrelated_to(other) && 2 * shared > self.fields.len().max(other.fields.len())
    }
}
