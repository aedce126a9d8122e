//! Remedies that edit fields.

use skew_model::{Span, text::code};

use super::View;
use crate::{
    edit::{
        draft::{Draft, spell},
        numbering::Numbering,
    },
    schema::{Field, Label, Message},
};

type Proposal<'a> = Option<(String, Draft<'a>)>;

/// The message to edit, the other side's, and their fields.
fn both<'a>(view: View<'a>) -> Option<(&'a Message, &'a Message, &'a Field, &'a Field)> {
    let has_text = |field: &&Field| !field.spans.whole.range().is_empty() && !field.is_extension;
    Some((
        view.here.message?,
        view.there.message?,
        view.here.field.filter(has_text)?,
        view.there.field.filter(has_text)?,
    ))
}

/// The message to edit, the other side's, and the field that only the other has.
fn absent<'a>(view: View<'a>) -> Option<(&'a Message, &'a Message, &'a Field)> {
    let home = view.here.message.filter(|it| view.here.field.is_none() && !it.head.span.range().is_empty())?;
    Some((home, view.there.message?, view.there.field.filter(|it| !it.is_extension)?))
}

fn plain_label(draft: &Draft, home: &Message) -> Label {
    if draft.is_proto3(home) { Label::None } else { Label::Optional }
}

/// Puts the other side's field in the place of this one.
fn put_back<'a>(view: View<'a>, draft: &mut Draft, home: &Message, field: &Field, theirs: &Field) -> String {
    let leaves_oneof = field.oneof.is_some() && (theirs.is_repeated() || theirs.is_required());
    let declaration = draft.bring_field(view.other, theirs, home, field.oneof.is_some() && !leaves_oneof);
    match leaves_oneof {
        true => draft.take_out(home, field, Some(&declaration)),
        false => draft.replace(field.spans.whole, &declaration),
    }
    draft.release(&home.head, &[theirs.number], &[&theirs.name]);
    declaration
}

pub(super) fn restore(view: View) -> Proposal {
    let ((home, _, field, theirs), mut draft) = (both(view)?, view.draft());
    let declaration = put_back(view, &mut draft, home, field, theirs);
    let shown = skew_model::text::clip(declaration.trim_end_matches(';'), 60);
    Some((format!("Declare it as {} does: {}", view.other.name, code(shown)), draft))
}

/// The changed field under a free name and number.
fn as_new_field(view: View, home: &Message, away: &Message, field: &Field, theirs: &Field) -> (String, i32, String) {
    let mut numbering = Numbering::across(view.pair, home, away);
    let name = if field.name == theirs.name { numbering.name(&field.name) } else { field.name.clone() };
    let (number, label) = (numbering.number(), if field.is_required() { Label::Optional } else { field.label });
    let declaration = spell(view.side, field, label, &name, number);
    (name, number, declaration)
}

pub(super) fn add_beside(view: View) -> Proposal {
    let ((home, away, field, theirs), mut draft) = (both(view)?, view.draft());
    let (name, number, declaration) = as_new_field(view, home, away, field, theirs);
    put_back(view, &mut draft, home, field, theirs);
    draft.add_after(field.spans.whole, &declaration);
    Some((format!("Keep {} as it was, and add {} as number {number}", code(&theirs.name), code(name)), draft))
}

fn move_and_reserve(view: View) -> Option<(String, i32, Draft)> {
    let ((home, away, field, theirs), mut draft) = (both(view)?, view.draft());
    let (name, number, declaration) = as_new_field(view, home, away, field, theirs);
    draft.replace(field.spans.whole, declaration);
    if home.reserved_numbers.holding(theirs.number).is_none() {
        draft.add_beside(home, field, &format!("reserved {};", theirs.number));
    }
    Some((name, number, draft))
}

pub(super) fn make_it_a_new_field(view: View) -> Proposal {
    let (name, number, draft) = move_and_reserve(view)?;
    let old = view.there.field?;
    Some((
        format!("Retire {}: reserve {}, and add {} as number {number}", code(&old.name), old.number, code(name)),
        draft,
    ))
}

pub(super) fn take_a_new_number(view: View) -> Proposal {
    let (name, number, draft) = move_and_reserve(view)?;
    Some((format!("Give {} the new number {number}, and reserve {}", code(name), view.there.field?.number), draft))
}

/// All of the message's fields at once, since fields that swapped numbers cannot be mended one by one.
pub(super) fn restore_numbers(view: View) -> Proposal {
    let (home, away, mut draft) = (view.here.message?, view.there.message?, view.draft());
    let former = |field: &Field| away.named(&field.name).map(|it| it.number).filter(|&number| number != field.number);
    let moved: Vec<(&Field, i32)> = home.fields.iter().filter_map(|field| Some((field, former(field)?))).collect();
    let mut numbering = Numbering::across(view.pair, home, away);
    for &(field, number) in &moved {
        draft.replace(field.spans.number, number.to_string());
        if let Some(squatter) = home.field(number).filter(|it| former(it).is_none()) {
            draft.replace(squatter.spans.number, numbering.number().to_string());
        }
    }
    draft.release(&home.head, &moved.iter().map(|(_, number)| *number).collect::<Vec<_>>(), &[]);
    let title = match moved[..] {
        [(field, number)] => format!("Give {} the number {number}, as {} does", code(&field.name), view.other.name),
        _ => format!("Number the fields of {} as {} does", code(&home.head.name), view.other.name),
    };
    Some((title, draft))
}

pub(super) fn reserve(view: View) -> Proposal {
    let ((home, _, theirs), mut draft) = (absent(view)?, view.draft());
    draft.add_inside(home.head.span, &format!("reserved {};", theirs.number));
    if Numbering::new(vec![home]).name(&theirs.name) == theirs.name {
        draft.add_inside(home.head.span, &format!("reserved \"{}\";", theirs.name));
    }
    Some((format!("Reserve the number {} and the name {}", theirs.number, code(&theirs.name)), draft))
}

pub(super) fn bring_back(view: View) -> Proposal {
    let ((home, away, theirs), mut draft) = (absent(view)?, view.draft());
    let oneof = away.oneof_of(theirs).and_then(|theirs| {
        let by_member = || theirs.numbers.iter().find_map(|&number| home.oneof_of(home.field(number)?));
        home.oneofs.iter().find(|it| it.name == theirs.name).or_else(by_member)
    });
    let declaration = draft.bring_field(view.other, theirs, home, oneof.is_some());
    let is_neighbour = |it: &&Field| it.number < theirs.number && !it.is_extension;
    match (oneof, home.fields.iter().rfind(is_neighbour)) {
        (Some(oneof), _) => draft.add_inside(oneof.span, &declaration),
        (None, Some(before)) => draft.add_beside(home, before, &declaration),
        (None, None) => draft.add_inside(home.head.span, &declaration),
    }
    draft.release(&home.head, &[theirs.number], &[&theirs.name]);
    Some((format!("Keep {}, as {} has it", code(&theirs.name), view.other.name), draft))
}

pub(super) fn make_optional(view: View) -> Proposal {
    let (field, mut draft) = (view.here.field.filter(|it| it.is_required())?, view.draft());
    let whole = field.spans.whole;
    draft.replace(Span { end: whole.start + "required".len() as u32, ..whole }, "optional");
    Some((format!("Make {} optional", code(&field.name)), draft))
}

/// Takes out the members that the other side keeps apart from the oneof's own, or does not have at all.
pub(super) fn leave_oneof(view: View) -> Proposal {
    let (home, away, field, mut draft) = (view.here.message?, view.there.message?, view.here.field?, view.draft());
    let oneof = home.oneof_of(field)?;
    let origin = |member: &Field| away.field(member.number).map(|it| away.oneof_of(it).map(|it| it.name.as_str()));
    let mut leaving: Vec<&Field> = match view.there.field {
        Some(_) => home.members(oneof).filter(|it| origin(it).is_some_and(|name| name != Some(&oneof.name))).collect(),
        None => vec![field],
    };
    if leaving.len() == oneof.numbers.len() {
        leaving.pop();
    }
    for member in &leaving {
        let label = away.field(member.number).map(|it| it.label).filter(|it| *it == Label::Optional);
        let declaration =
            spell(view.side, member, label.unwrap_or(plain_label(&draft, home)), &member.name, member.number);
        draft.take_out(home, member, Some(&declaration));
    }
    let names = skew_model::text::list(leaving.iter().map(|it| code(&it.name)));
    Some((format!("Move {names} out of the oneof {}", code(&oneof.name)), draft))
}

pub(super) fn rejoin_oneof(view: View) -> Proposal {
    let ((home, away, field, theirs), mut draft) = (both(view)?, view.draft());
    let name = &away.oneof_of(theirs)?.name;
    let oneof = home.oneofs.iter().find(|it| it.name == *name && !it.numbers.contains(&field.number))?;
    draft.take_out(home, field, None);
    draft.add_inside(oneof.span, &spell(view.side, field, Label::None, &field.name, field.number));
    Some((format!("Move {} into the oneof {}", code(&field.name), code(name)), draft))
}

pub(super) fn keep_json_name(view: View) -> Proposal {
    let ((_, _, field, theirs), mut draft) = (both(view)?, view.draft());
    let option = format!("json_name = {}", serde_json::Value::from(theirs.json_name.as_str()));
    let rest = view.side.source.slice(Span { start: field.spans.number.end, ..field.spans.whole });
    match rest.find('[') {
        _ if rest.contains("json_name") => return None,
        Some(bracket) => draft.insert(field.spans.number.end as usize + bracket + 1, &format!("{option}, ")),
        None => draft.insert(field.spans.number.end as usize, &format!(" [{option}]")),
    }
    Some((format!("Keep the key {} with `json_name`", code(&theirs.json_name)), draft))
}
