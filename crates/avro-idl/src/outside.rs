//! What a file declares outside the type that is followed: a protocol's messages, and the types that it doesn't hold.
//! No rule reads them, so they are outlined only to notice a change.

use serde_json::Value;
use skew_json_text::{Member, Node};
use skew_model::{Edit, Field, Scrutiny, text::code};

use crate::{
    definitions::{Definition, Definitions, split},
    linked::Linked,
    tree::{items_of, text_of},
};

/// How an entry's key starts, which no field's can. The second is for a file whose root the user chose.
const UNCHECKED: &str = "?";
const NOT_FOLLOWED: &str = "!";
const MESSAGE: &str = "protocol message";

pub fn outline(linked: &Linked, definitions: &Definitions, root: &Node, is_chosen: bool) -> Vec<Field> {
    let namespace = linked.main.namespace.as_ref().and_then(Node::as_str).unwrap_or_default();
    let followed = definitions.reached([root], namespace);
    let signatures = linked.messages.iter().flat_map(|Member { value, .. }| {
        items_of(value, "request").iter().chain(value.get("response")).chain(value.get("errors"))
    });
    let called = definitions.reached(signatures, namespace);
    let unused = definitions.all.iter().enumerate();
    let unused = unused.filter(|&(at, it)| !followed[at] && (called[at] || it.node.span.file == 0));
    let types = unused.map(|(_, it)| unused_type(it, definitions));
    let start = if is_chosen || linked.main.main.is_some() { NOT_FOLLOWED } else { UNCHECKED };
    let entries = linked.messages.iter().map(|it| message(it, definitions, namespace)).chain(types);
    entries.map(|it| Field { key: format!("{start}{}", it.key), ..it }).collect()
}

fn spelled(value: Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// A field's or a parameter's type and default, under its name.
fn typed(field: &Node, noun: &str, definitions: &Definitions, namespace: &str) -> Option<(String, String)> {
    let default = field.get("default").map(|it| format!(" = {}", it.to_value())).unwrap_or_default();
    let name = format!("the {noun} {}", code(text_of(field, "name")?));
    Some((name, spelled(definitions.mention(field.get("type")?, namespace)) + &default))
}

fn message(Member { key, span, value }: &Member, definitions: &Definitions, namespace: &str) -> Field {
    let parameters = items_of(value, "request").iter().filter_map(|it| typed(it, "parameter", definitions, namespace));
    let parts = [("response", "the response"), ("errors", "the list of errors"), ("one-way", "one-way")].into_iter();
    let parts =
        parts.filter_map(|(key, name)| Some((name.into(), spelled(definitions.mention(value.get(key)?, namespace)))));
    Field {
        path: format!("{key}()"),
        key: format!("{key}()"),
        kind: MESSAGE.into(),
        traits: parameters.chain(parts).collect(),
        span: *span,
        ..Field::default()
    }
}

fn unused_type(definition: &Definition, definitions: &Definitions) -> Field {
    let node = definition.node;
    let fields =
        items_of(node, "fields").iter().filter_map(|it| typed(it, "field", definitions, definition.namespace()));
    let own = ["size", "default", "logicalType", "precision", "scale"].into_iter();
    let own = own.filter_map(|key| Some((format!("the {key}"), spelled(node.get(key)?.to_value()))));
    Field {
        path: split(&definition.name).1.into(),
        key: definition.name.clone(),
        kind: format!("unused {}", definition.kind()),
        traits: fields.chain(own).collect(),
        members: items_of(node, "symbols").iter().filter_map(Node::as_str).map(Into::into).collect(),
        span: node.span,
        ..Field::default()
    }
}

/// `None` for an edit to the followed type.
pub fn scrutiny(edit: Edit) -> Option<Scrutiny> {
    let (Edit::Added(entry)
    | Edit::Removed(entry)
    | Edit::Retyped { new: entry, .. }
    | Edit::Members { new: entry, .. }
    | Edit::Trait { new: entry, .. }) = edit
    else {
        return None;
    };
    let name = code(&entry.path);
    Some(match edit {
        _ if entry.is_field || !entry.key.starts_with(UNCHECKED) && !entry.key.starts_with(NOT_FOLLOWED) => {
            return None;
        }
        Edit::Added(_) => Scrutiny::Judged,
        _ if entry.key.starts_with(NOT_FOLLOWED) => Scrutiny::NotFollowed,
        _ if entry.kind == MESSAGE => Scrutiny::Question(format!(
            "Skew doesn't check a protocol's messages. Can the clients and servers of {name} still understand each other?"
        )),
        // It may only have left this list, because the followed type now holds it.
        Edit::Removed(_) => Scrutiny::NotFollowed,
        _ => Scrutiny::Question(format!(
            "No record that Skew follows holds {name}, so Skew can't check this change. A protocol's message or another \
             file may use it. Is the change safe for them?"
        )),
    })
}
