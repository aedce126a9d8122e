//! The fixes that several files of rules offer.

use skew_format_kit::check::Fix;
use skew_model::{
    Remedy,
    text::{clip, code},
};

use super::{Draft, Numbering, View};
use crate::{
    rules::Checks,
    schema::{Field, Message},
};

pub(crate) const FOR_A_CHANGED_TYPE: &[Fix<Checks>] = &[add_beside, restore, make_it_a_new_field];

/// Puts the other side's field in the place of this one.
fn put_back(view: &View, draft: &mut Draft, home: &Message, field: &Field, theirs: &Field) -> String {
    let leaves_oneof = field.oneof.is_some() && (theirs.is_repeated() || theirs.required);
    let declaration = draft.bring_field(view.other, theirs, field.oneof.is_some() && !leaves_oneof);
    match leaves_oneof {
        true => draft.take_out(home, field, Some(&declaration)),
        false => draft.replace(field.spans.whole, &declaration),
    }
    draft.release(&home.head, &[theirs.number], &[&theirs.name]);
    declaration
}

pub(crate) fn restore(view: &View) -> Option<Remedy> {
    let ((home, _, field, theirs), mut draft) = (view.both()?, view.draft());
    let declaration = put_back(view, &mut draft, home, field, theirs);
    let shown = clip(declaration.trim_end_matches(';'), 60);
    view.remedy(format!("Declare it as {} does: {}", view.other.name, code(shown)), draft)
}

/// The changed field under a free name and number.
fn as_new_field(view: &View, draft: &Draft) -> Option<(String, i32, String)> {
    let (home, away, field, theirs) = view.both()?;
    let mut numbering = Numbering::across(view.pair, home, away);
    let name = if field.name == theirs.name { numbering.name(&field.name) } else { field.name.clone() };
    let number = numbering.number();
    let declaration = draft.spell_as_added(field, &name, number);
    Some((name, number, declaration))
}

pub(crate) fn add_beside(view: &View) -> Option<Remedy> {
    let ((home, _, field, theirs), mut draft) = (view.both()?, view.draft());
    let (name, number, declaration) = as_new_field(view, &draft)?;
    put_back(view, &mut draft, home, field, theirs);
    draft.add_after(field.spans.whole, &declaration);
    view.remedy(format!("Keep {} as it was, and add {} as number {number}", code(&theirs.name), code(name)), draft)
}

pub(crate) fn move_and_reserve<'a>(view: &View<'a>) -> Option<(String, i32, Draft<'a>)> {
    let ((home, _, field, theirs), mut draft) = (view.both()?, view.draft());
    let (name, number, declaration) = as_new_field(view, &draft)?;
    draft.replace(field.spans.whole, declaration);
    if home.reserved_numbers.holding(theirs.number).is_none() {
        draft.add_beside(home, field, &format!("reserved {};", theirs.number));
    }
    Some((name, number, draft))
}

pub(crate) fn make_it_a_new_field(view: &View) -> Option<Remedy> {
    let (name, number, draft) = move_and_reserve(view)?;
    let old = view.there.field?;
    view.remedy(
        format!("Retire {}: reserve {}, and add {} as number {number}", code(&old.name), old.number, code(name)),
        draft,
    )
}

pub(crate) fn bring_back(view: &View) -> Option<Remedy> {
    let ((home, away, theirs), mut draft) = (view.absent()?, view.draft());
    let oneof = away.oneof_of(theirs).and_then(|theirs| {
        let by_member = || theirs.numbers.iter().find_map(|&number| home.oneof_of(home.field(number)?));
        home.oneofs.iter().find(|it| it.name == theirs.name).or_else(by_member)
    });
    let declaration = draft.bring_field(view.other, theirs, oneof.is_some());
    let is_neighbour = |it: &&Field| it.number < theirs.number && !it.is_extension;
    match (oneof, home.fields.iter().rfind(is_neighbour)) {
        (Some(oneof), _) => draft.add_inside(oneof.span, [declaration]),
        (None, Some(before)) => draft.add_beside(home, before, &declaration),
        (None, None) => draft.add_inside(home.head.span, [declaration]),
    }
    draft.release(&home.head, &[theirs.number], &[&theirs.name]);
    view.remedy(format!("Keep {}, as in {}", code(&theirs.name), view.other.name), draft)
}

pub(crate) fn bring_back_message(view: &View) -> Option<Remedy> {
    let theirs = view.there.message.filter(|_| view.there.field.is_none())?;
    let name = view.other.source.file_name(theirs.head.span.file);
    let file = view.side.source.others().find(|it| Some(it.1) == name).map_or(0, |(file, ..)| file);
    let mut draft = Draft::new(view.side, file);
    draft.bring_type(view.other, &theirs.head);
    view.remedy(format!("Keep the message {}, as in {}", code(&theirs.head.short_name), view.other.name), draft)
}

pub(crate) fn restore_package(view: &View) -> Option<Remedy> {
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
    view.remedy(title, draft)
}
