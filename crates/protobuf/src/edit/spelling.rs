//! Writes a field's declaration in the syntax of the file that is being edited, and copies in the types that it needs.

use skew_model::{Side, Span};

use super::Draft;
use crate::schema::{Declaration, Field, Label, Origin, Schema, Syntax};

impl Draft<'_> {
    /// A field of `from` with another label, name or number, and its own type and options. Where the syntax has no
    /// such label, the nearest is taken.
    pub fn spell(&self, from: Side<Schema>, field: &Field, label: Label, name: &str, number: i32) -> String {
        let written = match (label, self.syntax) {
            _ if field.is_map => Label::None,
            (Label::Repeated, _) => label,
            (_, Syntax::Edition(_)) => Label::None,
            (Label::None, Syntax::Proto2) | (Label::Required, Syntax::Proto3) => Label::Optional,
            _ => label,
        };
        let declaration = format!("{}{}", written.prefix(), self.spell_in_oneof(from, field, name, number));
        if label == Label::Required { declaration } else { declaration.replace("LEGACY_REQUIRED", "EXPLICIT") }
    }

    pub fn spell_in_oneof(&self, from: Side<Schema>, field: &Field, name: &str, number: i32) -> String {
        let rest = from.source.slice(Span { start: field.spans.number.end, ..field.spans.whole });
        match field.is_group {
            true => format!("group {}{} = {number}{rest}", name[..1].to_ascii_uppercase(), &name[1..]),
            false => format!("{} {name} = {number}{rest}", field.type_name),
        }
    }

    /// One of this version's fields as a new field in the same place. Old messages lack it, so it is never required.
    pub fn spell_as_added(&self, field: &Field, name: &str, number: i32) -> String {
        match field.oneof {
            Some(_) => self.spell_in_oneof(self.side, field, name, number),
            None if field.required => self.spell(self.side, field, Label::Optional, name, number),
            None => self.spell(self.side, field, field.label, name, number),
        }
    }

    /// Another version's field, spelled to stand in this file. Its type is copied in if that is gone.
    pub fn bring_field(&mut self, from: Side<Schema>, field: &Field, in_oneof: bool) -> String {
        if let Some(head) = from.schema.head_of(field) {
            self.bring_type(from, head);
        }
        match in_oneof {
            true => self.spell_in_oneof(from, field, &field.name, field.number),
            false => self.spell(from, field, field.effective_label(), &field.name, field.number),
        }
    }

    /// Copies in a type that another version of this file declares and this one lacks, with the types that it uses.
    pub fn bring_type(&mut self, from: Side<Schema>, head: &Declaration) {
        let mut wanted = vec![head];
        while let Some(head) = wanted.pop() {
            if from.schema.is_built_in(head)
                || from.source.file_name(head.span.file) != self.side.source.file_name(self.file)
                || self.side.schema.has_type_like(head)
                || !self.copied.insert(head.short_name.clone())
            {
                continue;
            }
            let message = from.schema.message_like(head);
            let parent = head.parent.map(|id| &from.schema.messages[id].head);
            if message.is_none_or(|it| it.origin == Origin::Declared) {
                match parent.map(|parent| (parent, self.side.schema.message_like(parent))) {
                    None => self.append(from.source.slice(head.span)),
                    Some((_, Some(home))) => self.add_inside(home.head.span, [from.source.slice(head.span)]),
                    Some((parent, None)) => wanted.push(parent),
                }
            }
            wanted.extend(message.iter().flat_map(|it| &it.fields).filter_map(|field| from.schema.head_of(field)));
            wanted.extend(message.iter().flat_map(|it| &it.nested).map(|&id| &from.schema.messages[id].head));
        }
    }
}
