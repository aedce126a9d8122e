//! Edits of a schema's text that keep its layout and comments. Nothing here is checked: the engine does that.

mod editor;
pub mod expand;
pub mod print;
pub mod variations;

use serde_json::Value;
use skew_format_kit::names;
use skew_json_text::{
    Node,
    edit::{self, Edit},
};
use skew_model::{Side, Span};

use crate::schema::{Field, Graph, Kind, Schema, Ty};
pub use editor::{Editor, End};
use print::Printer;

/// One text of one version, and the edits to make to it.
pub struct Draft<'a> {
    pub text: &'a str,
    file: u32,
    root: &'a Node<'a>,
    pub printer: Printer<'a>,
    pub edits: Vec<Edit>,
}

/// The text after `change`, or `None` if that is not possible or changes nothing.
fn draft(side: Side<Schema>, file: u32, change: &dyn Fn(&mut Draft) -> Option<()>) -> Option<String> {
    let text = side.source.text(file);
    let document = skew_json_text::parse(text, file).ok()?;
    draft_in(text, &document.root, &side.schema.graph, change)
}

fn draft_in(text: &str, root: &Node, graph: &Graph, change: &dyn Fn(&mut Draft) -> Option<()>) -> Option<String> {
    let mut draft = Draft::new(text, root, graph);
    change(&mut draft)?;
    draft.finish()
}

impl<'a> Draft<'a> {
    fn new(text: &'a str, root: &'a Node<'a>, graph: &'a Graph) -> Self {
        Draft { text, file: root.span.file, root, printer: Printer::new(graph), edits: Vec::new() }
    }

    /// The new text, or `None` if nothing changed.
    fn finish(self) -> Option<String> {
        Some(edit::apply(self.text, self.edits)).filter(|after| after != self.text)
    }

    pub fn node(&self, span: Span) -> Option<&'a Node<'a>> {
        (span.file == self.file).then(|| self.root.find(span))?
    }

    /// Where a field's type is written, or else the root.
    pub fn type_node(&self, field: Option<&Field>) -> Option<&'a Node<'a>> {
        field.map_or(Some(self.root), |field| self.node(field.span)?.get("type"))
    }

    pub fn source(&self, node: &Node) -> &'a str {
        &self.text[node.span.range()]
    }

    pub fn set(&mut self, object: Span, key: &str, json: &str) -> Option<()> {
        self.edits.push(edit::set_member(self.text, self.node(object)?, key, json));
        Some(())
    }

    pub fn unset(&mut self, object: Span, key: &str) -> Option<()> {
        let node = self.node(object)?;
        let members = node.as_object()?.iter().enumerate();
        let positions: Vec<usize> = members.filter(|(_, member)| member.key == key).map(|(at, _)| at).collect();
        self.edits.extend(edit::remove(self.text, node, &positions));
        Some(())
    }

    pub fn replace(&mut self, node: &Node, json: String) {
        self.edits.push(edit::replace(node.span, json));
    }

    /// Adds to the list under `key`, which is made if there is none.
    pub fn extend(&mut self, object: Span, key: &str, items: &[String]) -> Option<()> {
        match self.node(object)?.get(key) {
            Some(list) => self.edits.push(edit::append(self.text, list, items)),
            None => self.set(object, key, &format!("[{}]", items.join(", ")))?,
        }
        Some(())
    }

    /// Removes from the list under `key` the items for which `is_gone` holds.
    pub fn prune(&mut self, object: Span, key: &str, is_gone: &dyn Fn(&Node) -> bool) -> Option<()> {
        let list = self.node(object)?.get(key)?;
        let items = list.as_array()?;
        let gone: Vec<usize> = (0..items.len()).filter(|&at| is_gone(&items[at])).collect();
        if gone.len() == items.len() && key == "aliases" {
            return self.unset(object, key);
        }
        self.edits.extend(edit::remove(self.text, list, &gone));
        Some(())
    }

    pub fn remove_field(&mut self, record: Ty, field: &Field) -> Option<()> {
        self.prune(record.span, "fields", &|node| node.span == field.span)
    }

    /// Puts null first in a field's type, and makes it the default.
    pub fn make_optional(&mut self, ty: Ty, field: &Field) -> Option<()> {
        let node = self.type_node(Some(field))?;
        let null = ty.branches().position(|branch| matches!(branch.kind, Kind::Null));
        match null {
            Some(0) => {}
            Some(at) => {
                let branches = node.as_array()?;
                self.replace(&branches[0], format!("\"null\", {}", self.source(&branches[0])));
                self.edits.extend(edit::remove(self.text, node, &[at]));
            }
            None if ty.is_union() => self.edits.push(edit::insert(self.text, node, 0, "\"null\"")),
            None if matches!(ty.kind, Kind::Null) => {}
            None => self.replace(node, optional(self.source(node))),
        }
        self.set(field.span, "default", "null")
    }

    /// Another version's field, as this text can declare it inside `record`.
    pub fn foreign_field(
        &mut self,
        record: Ty,
        (owner, field): (Ty, &Field),
        default: Option<&Value>,
    ) -> Option<String> {
        let ty = self.printer.ty(owner.at(field.ty), namespace_of(record))?;
        Some(print::field(&field.declared, &ty, default))
    }
}

pub fn optional(ty: &str) -> String {
    format!("[\"null\", {ty}]")
}

pub fn namespace_of(record: Ty<'_>) -> Option<&str> {
    record.get().name.as_ref()?.namespace()
}

/// A name for a field that takes over from `name`, which neither record has.
pub fn successor_name(name: &str, records: [Ty; 2]) -> String {
    names::next_version(name, |name| records.iter().all(|record| record.position_of(name, 0).is_none()))
}

/// How the text of `owner` must spell an alias for a full name.
pub fn alias_for(full: &str, owner: Ty) -> String {
    if !full.contains('.') && namespace_of(owner).is_some() { format!(".{full}") } else { full.into() }
}
