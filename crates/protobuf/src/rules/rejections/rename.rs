//! Undoes the renaming of a message, in its declaration and wherever a field or an RPC names it.

use skew_model::{Remedy, Span, text::code};

use crate::{
    edit::{Drafts, View},
    schema::{Message, Origin, Schema},
};

pub(super) fn rename_back(view: &View) -> Option<Remedy> {
    let (schema, (old, new)) = (view.side.schema, renamed(view)?);
    let mut drafts = Drafts::new(view.side);
    drafts.at(new.head.name_span).replace(new.head.name_span, &old.head.name);
    let fields = schema.messages.iter().flat_map(|it| &it.fields).filter(|it| !it.is_map);
    let in_fields = fields.filter_map(|field| Some((schema.head_of(field)?, field.spans.kind)));
    let bodies = schema.methods().flat_map(|it| [&it.request, &it.response]);
    let in_rpcs = bodies.filter_map(|body| Some((&schema.messages[body.message?].head, body.span)));
    let is_inside = |full_name: &str| {
        full_name.strip_prefix(&new.head.full_name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let is_separator = |it: char| !it.is_alphanumeric() && it != '_';
    for (_, span) in in_fields.chain(in_rpcs).filter(|(used, _)| is_inside(&used.full_name)) {
        let mut at = span.start as usize;
        for word in view.side.source.slice(span).split_inclusive(is_separator) {
            if word.trim_end_matches(is_separator) == new.head.name {
                drafts.at(span).replace(Span::new(span.file, at..at + new.head.name.len()), &old.head.name);
            }
            at += word.len();
        }
    }
    let title = format!("Rename {} to {}, as in {}", code(&new.head.name), code(&old.head.name), view.other.name);
    view.remedy(title, drafts)
}

/// The other side's message that this side lacks, and the one here that has taken its place.
fn renamed<'a>(view: &View<'a>) -> Option<(&'a Message, &'a Message)> {
    let (schema, other) = (view.side.schema, view.other.schema);
    let is_gone = |it: &&Message| it.origin == Origin::Declared && !schema.has_type_like(&it.head);
    let named = view.there.field.map_or(view.there.message, |field| other.message_of(field)).filter(is_gone);
    let old = named.or_else(|| {
        other.messages.iter().filter(is_gone).find(|it| Some(it.signature) == view.here.message.map(|it| it.signature))
    })?;
    let parent_name =
        |schema: &Schema, parent: Option<usize>| parent.map(|id| schema.messages[id].head.short_name.clone());
    let old_parent = parent_name(other, old.head.parent);
    let mut new_here = schema.messages.iter().filter(|it| {
        view.side.source.file_name(it.head.span.file) == view.other.source.file_name(old.head.span.file)
            && !schema.is_built_in(&it.head)
            && it.origin == Origin::Declared
            && !other.has_type_like(&it.head)
            && parent_name(schema, it.head.parent) == old_parent
    });
    let by_field = view.here.field.and_then(|field| schema.message_of(field));
    let twin = new_here.clone().find(|it| by_field.map_or(it.signature == old.signature, |used| used.id == it.id));
    let new = twin.or_else(|| new_here.next().filter(|_| new_here.next().is_none()))?;
    Some((old, new))
}
