//! Remedies that edit enums, messages and the package.

use skew_model::{Side, Span, text::code};

use super::View;
use crate::{
    edit::{draft::Draft, numbering::free_values},
    findings::Site,
    schema::{Enum, Message, Origin, Schema},
};

type Proposal<'a> = Option<(String, Draft<'a>)>;

fn enum_at<'a>(side: Side<'a, Schema>, site: Site<'a>) -> Option<&'a Enum> {
    let field = site.field?;
    side.schema
        .entry_of(field)
        .map_or(field, |(_, value)| value)
        .kind
        .enumeration()
        .filter(|it| !it.head.span.range().is_empty())
}

/// Gives every value of the other side's enum its name and its number here. Values that are in the way move up.
pub(super) fn restore_values(view: View) -> Proposal {
    let (ours, theirs) = (enum_at(view.side, view.here)?, enum_at(view.other, view.there)?);
    let mut draft = Draft::new(view.side, ours.head.span.file);
    let both = [ours, theirs];
    let mut free = free_values(&both);
    let mut added = Vec::new();
    for value in &theirs.values {
        let holder = ours.value(value.number.into()).filter(|it| theirs.named(&it.name).is_none());
        match (ours.named(&value.name), holder) {
            (Some(namesake), _) if namesake.number == value.number => {}
            (Some(namesake), squatter) => {
                if value.number == 0 && !ours.closed {
                    // proto3 wants the zero first.
                    let rest = view.side.source.slice(Span { start: namesake.number_span.end, ..namesake.span });
                    draft.remove(namesake.span);
                    draft.add_before(ours.values[0].span, &format!("{} = 0{rest}", value.name));
                } else {
                    draft.replace(namesake.number_span, value.number.to_string());
                }
                if let Some(squatter) = squatter {
                    draft.replace(squatter.number_span, free.next()?.to_string());
                }
            }
            (None, Some(renamed)) => draft.replace(renamed.name_span, &value.name),
            (None, None) => added.push(value),
        }
    }
    for value in &added {
        draft.add_inside(ours.head.span, view.other.source.slice(value.span));
    }
    let (numbers, names): (Vec<_>, Vec<_>) = theirs.values.iter().map(|it| (it.number, it.name.as_str())).unzip();
    draft.release(&ours.head, &numbers, &names);
    let title = match added[..] {
        [value] => format!("Keep {} in {}", code(&value.name), code(&ours.head.name)),
        _ => format!("Give {} the values that it has in {}", code(&ours.head.name), view.other.name),
    };
    Some((title, draft))
}

pub(super) fn take_new_values(view: View) -> Proposal {
    let (ours, theirs) = (enum_at(view.side, view.here)?, enum_at(view.other, view.there)?);
    let mut draft = Draft::new(view.side, ours.head.span.file);
    let between: Vec<&Enum> = view.pair.between.iter().filter_map(|side| side.schema.enum_like(&ours.head)).collect();
    let all = [&[ours, theirs], &between[..]].concat();
    let mut free = free_values(&all);
    for value in &ours.values {
        let number = value.number.into();
        if theirs.value(number).is_some_and(|it| it.name != value.name)
            && between.iter().any(|it| it.value(number).is_none())
        {
            draft.replace(value.number_span, free.next()?.to_string());
            draft.add_after(value.span, &format!("reserved {number};"));
        }
    }
    Some((format!("Give the new values of {} new numbers, and reserve the old ones", code(&ours.head.name)), draft))
}

pub(super) fn restore_package(view: View) -> Proposal {
    let (ours, package) = (view.side.schema.main(), &view.other.schema.main().package);
    let (mut draft, statement) = (Draft::new(view.side, 0), format!("package {package};"));
    match (ours.package.is_empty(), package.is_empty()) {
        (false, true) => draft.remove(ours.package_span),
        (false, false) => draft.replace(ours.package_span, statement),
        (true, _) if ours.syntax_span.range().is_empty() => draft.append(&statement),
        (true, _) => draft.add_after(ours.syntax_span, &statement),
    }
    let title =
        if package.is_empty() { "Remove the package".into() } else { format!("Keep the package {}", code(package)) };
    Some((title, draft))
}

pub(super) fn bring_back_message(view: View) -> Proposal {
    let (theirs, mut draft) = (view.there.message?, Draft::new(view.side, 0));
    draft.bring_type(view.other, &theirs.head);
    Some((format!("Keep the message {}, as {} has it", code(&theirs.head.short_name), view.other.name), draft))
}

/// Undoes the renaming of a message, in its declaration and wherever a field names it.
pub(super) fn rename_back(view: View) -> Proposal {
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
        it.head.file == 0
            && it.origin == Origin::Declared
            && !other.has_type_like(&it.head)
            && parent_name(schema, it.head.parent) == old_parent
    });
    let by_field = view.here.field.and_then(|field| schema.message_of(field));
    let twin = new_here.clone().find(|it| by_field.map_or(it.signature == old.signature, |used| used.id == it.id));
    let new = twin.or_else(|| new_here.next().filter(|_| new_here.next().is_none()))?;
    let mut draft = Draft::new(view.side, 0);
    draft.replace(new.head.name_span, &old.head.name);
    let is_inside = |full_name: &str| {
        full_name.strip_prefix(&new.head.full_name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    for field in schema.messages.iter().flat_map(|it| &it.fields) {
        if schema.head_of(field).is_some_and(|it| is_inside(&it.full_name)) && !field.is_map {
            let Span { file, start, .. } = field.spans.kind;
            let words =
                view.side.source.slice(field.spans.kind).split_inclusive(|it: char| !it.is_alphanumeric() && it != '_');
            words.fold(start as usize, |at, word| {
                if word.trim_end_matches(|it: char| !it.is_alphanumeric() && it != '_') == new.head.name {
                    draft.replace(Span::new(file, at..at + new.head.name.len()), &old.head.name);
                }
                at + word.len()
            });
        }
    }
    Some((format!("Rename {} to {}, as {} has it", code(&new.head.name), code(&old.head.name), view.other.name), draft))
}
