//! Carries a change to a type that is declared in JSON: in a protocol, or in a schema that IDL imports.

use std::collections::BTreeSet;

use serde_json::Value;
use skew_json_text::{
    Node,
    edit::{self, Edit},
};

use super::carry::{Change, changed_keys};
use crate::{definitions::Definitions, tree};

/// A new type is defined where it is first used, and joins `declared`.
pub fn edits(change: &Change, new: &Definitions, declared: &mut BTreeSet<String>) -> Option<Vec<Edit>> {
    let declared = std::cell::RefCell::new(declared);
    let with_type = |field: &Value| {
        let mut field = field.clone();
        field["type"] = new.inline(field["type"].take(), &mut declared.borrow_mut(), 0).unwrap_or_default();
        field
    };
    let mut change_field = |node: &Node, old: &Value, field: &Value| {
        // A type that is defined inside the text being replaced must be defined again.
        if old["type"] != field["type"] {
            let namespace = change.old["namespace"].as_str()?;
            for inside in Definitions::within(node.get("type")?, namespace).all {
                declared.borrow_mut().remove(&inside.name);
            }
        }
        members(change.text, node, changed_keys(old, &with_type(field)))
    };
    let mut edits = members(
        change.text,
        change.node,
        changed_keys(change.old, change.new).filter(|it| !matches!(it.0, "fields" | "symbols")),
    )?;
    if change.new.get("fields").is_some() {
        edits.extend(change.list("fields", &mut |field| with_type(field).to_string(), &mut change_field)?);
    } else if change.new.get("symbols").is_some() {
        let mut replace =
            |node: &Node, _: &Value, symbol: &Value| Some(vec![edit::replace(node.span, symbol.to_string())]);
        edits.extend(change.list("symbols", &mut Value::to_string, &mut replace)?);
    }
    Some(edits)
}

fn members<'v>(
    text: &str,
    object: &Node,
    changes: impl Iterator<Item = (&'v str, Option<&'v Value>)>,
) -> Option<Vec<Edit>> {
    // A type takes its protocol's namespace, which is written elsewhere.
    let written = object.as_object()?.iter().filter(|it| object.span.range().contains(&(it.span.start as usize)));
    let object = &tree::object(written.cloned().collect(), object.span);
    let (mut edits, mut gone) = (Vec::new(), Vec::new());
    for (key, value) in changes {
        match value {
            Some(value) => edits.push(edit::set_member(text, object, key, &value.to_string())),
            None => gone.push(object.as_object()?.iter().position(|member| member.key == key)?),
        }
    }
    edits.extend(edit::remove(text, object, &gone));
    Some(edits)
}
