//! Fixes that edit an enum.

use skew_model::{Remedy, Side, Span, text::code};

use crate::{
    edit::{Draft, View, free_values},
    rules::Site,
    schema::{Enum, Schema},
};

fn enum_at<'a>(side: Side<'a, Schema>, site: Site<'a>) -> Option<&'a Enum> {
    side.schema.held_by(site.field?).kind.enumeration().filter(|it| !side.schema.is_built_in(&it.head))
}

/// Gives every value of the other side's enum its name and its number here. Values that are in the way move up.
pub(in crate::rules) fn restore_values(view: &View) -> Option<Remedy> {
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
                    // An open enum must start with its zero.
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
    draft.add_inside(ours.head.span, added.iter().map(|value| view.other.source.slice(value.span)));
    let (numbers, names): (Vec<_>, Vec<_>) = theirs.values.iter().map(|it| (it.number, it.name.as_str())).unzip();
    draft.release(&ours.head, &numbers, &names);
    let title = match added[..] {
        [value] => format!("Keep {} in {}", code(&value.name), code(&ours.head.name)),
        _ => format!("Give {} the values that it has in {}", code(&ours.head.name), view.other.name),
    };
    view.remedy(title, draft)
}

pub(super) fn take_new_values(view: &View) -> Option<Remedy> {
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
    view.remedy(
        format!("Give the new values of {} new numbers, and reserve the old ones", code(&ours.head.name)),
        draft,
    )
}
