//! An enum whose values changed their numbers goes back to what it was, and the new numbering becomes a second enum.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use skew_format_kit::names;
use skew_model::{Pair, Side};

use crate::{
    edit::Drafts,
    rules::Site,
    schema::{Enum, Field, Message, Schema},
};

/// By the full name of the new version's enum.
#[derive(Default)]
pub(super) struct SuccessorEnums<'a>(BTreeMap<&'a str, Successor<'a>>);

struct Successor<'a> {
    old: &'a Enum,
    new: &'a Enum,
    name: String,
    /// Such as `V2`.
    suffix: String,
}

impl<'a> SuccessorEnums<'a> {
    /// Does nothing if the field was pointed at another enum, since both then exist already.
    pub fn add(&mut self, pair: &Pair<'a, Schema>, old: Site<'a>, new: Site<'a>) -> Option<()> {
        let schema = pair.reader.schema;
        let old = pair.writer.schema.held_by(old.field?).kind.enumeration()?;
        let new = schema.held_by(new.field?).kind.enumeration().filter(|it| !schema.is_built_in(&it.head))?;
        if schema.enum_like(&old.head).is_none_or(|it| it.head.full_name == new.head.full_name) {
            let nth = (2..).find(|nth| !schema.types.contains_key(&format!("{}V{nth}", new.head.full_name)))?;
            let suffix = format!("V{nth}");
            self.0.insert(&new.head.full_name, Successor { old, new, name: new.head.name.clone() + &suffix, suffix });
        }
        Some(())
    }

    /// Points a field's declaration, and its default, at the successor of its enum.
    pub fn retype(&self, schema: &Schema, field: &Field, declaration: String) -> String {
        let Some(successor) = self.of(schema, field) else { return declaration };
        let Some((before, after)) = declaration.split_once(&field.type_name) else { return declaration };
        let (scope, rest) = field.type_name.rsplit_once(&successor.new.head.name).unwrap_or_default();
        let is_separator = |it: char| !it.is_alphanumeric() && it != '_';
        let (name_and_number, options) = after.split_at(after.find('[').unwrap_or(after.len()));
        let options = options.split_inclusive(is_separator).map(|piece| {
            let value = successor.new.named(piece.trim_end_matches(is_separator));
            value.map_or(piece.into(), |it| successor.value_name(&it.name) + &piece[it.name.len()..])
        });
        format!("{before}{scope}{}{rest}{name_and_number}{}", successor.name, options.collect::<String>())
    }

    fn of(&self, schema: &Schema, field: &Field) -> Option<&Successor<'a>> {
        self.0.get(schema.held_by(field).kind.enumeration()?.head.full_name.as_str())
    }

    /// The contract version keeps the old enum only for fields that have not moved.
    pub fn declare<'d>(
        &self,
        pair: &Pair<Schema>,
        expand: &mut Drafts<'d>,
        contract: &mut Drafts<'d>,
        is_moved: impl Fn(&Message, &Field) -> bool,
    ) {
        let schema = pair.reader.schema;
        let fields = schema.messages.iter().flat_map(|it| it.fields.iter().map(move |field| (it, field)));
        let staying = fields.filter(|(message, field)| !field.in_entry && !is_moved(message, field));
        let still_used: FxHashSet<_> = staying.filter_map(|(_, it)| Some(&self.of(schema, it)?.name)).collect();
        for successor in self.0.values() {
            let (span, text) = (successor.new.head.span, successor.text(pair.reader));
            // An old enum with a name of its own is copied in with the old field.
            let has_old_name = schema.has_type_like(&successor.old.head);
            for (draft, keeps_old) in
                [(expand.at(span), true), (contract.at(span), still_used.contains(&successor.name))]
            {
                if keeps_old && has_old_name {
                    draft.replace(span, pair.writer.source.slice(successor.old.head.span));
                    draft.add_after(span, &text);
                } else {
                    draft.replace(span, &text);
                }
            }
        }
    }
}

impl Successor<'_> {
    /// Two enums in one scope may not share a value's name, so each value starts with the new enum's.
    fn value_name(&self, name: &str) -> String {
        let prefix = names::words(&self.new.head.name).join("_").to_uppercase() + "_";
        format!("{prefix}{}_{}", self.suffix, name.strip_prefix(&prefix).unwrap_or(name))
    }

    fn text(&self, side: Side<Schema>) -> String {
        let (source, span) = (side.source.text(self.new.head.span.file), self.new.head.span.range());
        let values = self.new.values.iter().map(|it| (it.name_span.range(), self.value_name(&it.name)));
        let (mut text, mut at) = (String::new(), span.start);
        for (range, name) in [(self.new.head.name_span.range(), self.name.clone())].into_iter().chain(values) {
            text += &source[at..range.start];
            text += &name;
            at = range.end;
        }
        text + &source[at..span.end]
    }
}
