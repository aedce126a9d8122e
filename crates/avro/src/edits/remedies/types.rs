//! Remedies for a field whose type has changed.

use serde_json::Value;
use skew_json_text::{
    Node,
    edit::{self, quote},
};
use skew_model::text::code;

use super::{End, Ideas};
use crate::{
    edits::{namespace_of, optional, print, successor_name},
    schema::{Kind, LOGICAL_KEYS, Ty},
};

impl Ideas<'_> {
    /// Lets the reader take the writer's type as well.
    pub(super) fn widen(&mut self) -> Option<()> {
        let (End { ty, holder, .. }, written) = (self.reader, self.writer.ty);
        let subject = holder.map_or("the message".into(), |(_, field)| code(&field.name));
        let title = match written.kind {
            Kind::Null => format!("Let {subject} be null"),
            _ => format!("Widen {subject} to take {} too", code(written.words())),
        };
        let (field, namespace) = (holder.map(|it| it.1), holder.and_then(|it| namespace_of(it.0)));
        let outer = field.map_or(ty.graph.root(), |field| ty.at(field.ty));
        self.offer(self.reader, field.map_or(outer.span, |field| field.span), title, &|draft| {
            let (node, is_branch) = locate(outer, draft.type_node(field)?, ty)?;
            let added = draft.printer.ty(written, namespace)?;
            // The first branch stays first where a default depends on it.
            let goes_first = matches!(written.kind, Kind::Null) && field.is_none_or(|it| it.default.is_none());
            match () {
                _ if ty.is_union() && goes_first => draft.edits.push(edit::insert(draft.text, node, 0, &added)),
                _ if ty.is_union() => draft.edits.push(edit::append(draft.text, node, &[added])),
                _ if is_branch => draft.replace(node, format!("{}, {added}", draft.source(node))),
                _ if goes_first => draft.replace(node, optional(draft.source(node))),
                _ => draft.replace(node, format!("[{}, {added}]", draft.source(node))),
            }
            Some(())
        })
    }

    /// In the newer version: gives the field its old type back, and moves its own type to a new optional field.
    pub(super) fn add_beside(&mut self) -> Option<()> {
        let (end, other) =
            if self.is_newer(self.reader) { (self.reader, self.writer) } else { (self.writer, self.reader) };
        let ((record, field), (other_record, other_field)) = (end.holder?, other.holder?);
        let name = successor_name(&field.name, [record, other_record]);
        let title = format!("Keep {} as it was, and add {} beside it", code(&field.name), code(&name));
        self.offer(end, field.span, title, &|draft| {
            let node = draft.type_node(Some(field))?;
            let restored = draft.printer.ty(other_record.at(other_field.ty), namespace_of(record))?;
            let branches = node.as_array().unwrap_or(std::slice::from_ref(node));
            let kept: Vec<&str> = branches.iter().map(|it| draft.source(it)).filter(|it| *it != "\"null\"").collect();
            let added =
                (!kept.is_empty()).then(|| print::field(&name, &optional(&kept.join(", ")), Some(&Value::Null)))?;
            draft.replace(node, restored);
            match &other_field.default {
                Some(default) => draft.set(field.span, "default", &default.to_string())?,
                None => draft.unset(field.span, "default")?,
            }
            let fields = draft.node(record.span)?.get("fields")?;
            let position = record.position_of(&field.name, 0)?;
            draft.edits.push(edit::insert(draft.text, fields, position + 1, &added));
            Some(())
        })
    }

    /// On either side: takes over the other's size or logical type.
    pub(super) fn match_type(&mut self) -> Option<()> {
        for (End { ty, .. }, end, other) in
            [(self.reader, self.reader, self.writer.ty), (self.writer, self.writer, self.reader.ty)]
        {
            let wanted = match other.kind {
                Kind::Fixed(size) if other.logical.is_none() => skew_model::text::count(size, "byte"),
                _ => code(other.words()),
            };
            let subject = end.holder.map_or("the message".into(), |(_, field)| code(&field.name));
            self.offer(end, ty.span, format!("Declare {subject} as {wanted}"), &|draft| {
                if ty.name.is_none() {
                    let json = draft.printer.ty(other, None)?;
                    draft.replace(draft.node(ty.span)?, json);
                    return Some(());
                }
                let Kind::Fixed(size) = other.kind else { return None };
                let logical = other.props.iter().filter(|(key, _)| LOGICAL_KEYS.contains(&key.as_str()));
                let logical: String = logical.map(|(key, value)| format!(", {}: {value}", quote(key))).collect();
                let members = draft.node(ty.span)?.as_object()?;
                let (gone, size_node) = (members.iter().enumerate(), draft.node(ty.span)?.get("size")?);
                let gone: Vec<usize> =
                    gone.filter(|(_, it)| LOGICAL_KEYS.contains(&&*it.key)).map(|(at, _)| at).collect();
                draft.replace(size_node, format!("{size}{logical}"));
                draft.edits.extend(edit::remove(draft.text, draft.node(ty.span)?, &gone));
                Some(())
            });
        }
        Some(())
    }
}

/// The node for `wanted` within the text of `ty`, short of any record, and whether it is a branch of a union.
fn locate<'n>(ty: Ty, node: &'n Node<'n>, wanted: Ty) -> Option<(&'n Node<'n>, bool)> {
    match ty.kind {
        _ if ty.id == wanted.id => Some((node, false)),
        Kind::Array(items) => locate(ty.at(items), node.get("items")?, wanted),
        Kind::Map(values) => locate(ty.at(values), node.get("values")?, wanted),
        _ => ty.branches().zip(node.as_array()?).find_map(|(branch, node)| {
            locate(branch, node, wanted).map(|(found, is_branch)| (found, is_branch || branch.id == wanted.id))
        }),
    }
}
