//! What a file defines and what it needs from other files: just enough to tell a version from a reference.

use std::collections::BTreeSet;

use skew_json_text::{Kind, Node};
use skew_model::FormatId;

use crate::{
    scan::{self, among},
    sniff::sniff,
};

#[derive(Default)]
pub struct Needs {
    /// Imports and `$ref` targets, as written.
    pub paths: BTreeSet<String>,
    /// Avro types that it uses and does not define, without their namespaces.
    pub types: BTreeSet<String>,
    /// Its Avro types without their namespaces, or its JSON Schema `$id`.
    pub defines: BTreeSet<String>,
}

impl Needs {
    pub fn of(text: &str) -> Needs {
        let mut needs = Needs::default();
        if !scan::is_container(text) {
            needs.note_imports(text);
            needs.paths.extend(skew_documents::referenced_files(text).map(str::to_owned));
        } else if let Ok(document) = skew_json_text::parse(text, 0) {
            let root = &document.root;
            if sniff(text).formats.first() == Some(&FormatId::Avro) {
                needs.note_types(root);
                needs.types.retain(|name| !needs.defines.contains(name));
            } else {
                needs.defines.extend(root.get("$id").and_then(Node::as_str).map(str::to_owned));
                needs.note_refs(root);
                needs.paths.retain(|path| !needs.defines.contains(path));
            }
        }
        needs
    }

    /// Protobuf and Avro IDL both write `import`, perhaps one more word, and a string.
    fn note_imports(&mut self, mut text: &str) {
        let mut recent = ["", ""];
        loop {
            text = scan::skip_blank(text);
            let Some(first) = text.chars().next() else { return };
            let (word, rest) = match (first, scan::word(text)) {
                ('"' | '\'', _) => {
                    let rest = scan::after_string(text);
                    if recent.contains(&"import") {
                        self.paths.insert(text[..text.len() - rest.len()].trim_matches(first).into());
                    }
                    ("", rest)
                }
                (_, ("", _)) => ("", &text[first.len_utf8()..]),
                (_, word_and_rest) => word_and_rest,
            };
            recent = if word.is_empty() { ["", ""] } else { [recent[1], word] };
            text = rest;
        }
    }

    fn note_types(&mut self, node: &Node) {
        let simple = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
        match &node.kind {
            Kind::String(name) if !among(name, "null boolean int long float double bytes string array map") => {
                self.types.insert(simple(name));
            }
            Kind::Array(items) => items.iter().for_each(|item| self.note_types(item)),
            Kind::Object(members) => {
                let is_definition =
                    node.get("type").and_then(Node::as_str).is_some_and(|it| among(it, "record error enum fixed"));
                self.defines.extend(node.get("name").and_then(Node::as_str).filter(|_| is_definition).map(simple));
                let inside = if is_definition { "fields" } else { "type items values types" };
                members.iter().filter(|it| among(&it.key, inside)).for_each(|it| self.note_types(&it.value));
            }
            _ => {}
        }
    }

    fn note_refs(&mut self, node: &Node) {
        let target = node.get("$ref").and_then(Node::as_str).and_then(|it| it.split('#').next());
        self.paths.extend(target.filter(|it| !it.is_empty()).map(str::to_owned));
        node.as_array().into_iter().flatten().for_each(|item| self.note_refs(item));
        node.as_object().into_iter().flatten().for_each(|member| self.note_refs(&member.value));
    }
}
