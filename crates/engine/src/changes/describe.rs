//! A difference in words.

use rustc_hash::FxHashSet;
use skew_model::{
    Edit, Field,
    text::{clip, code, list},
};

use super::matching::{Difference, Rename};

/// `None` if nothing differs.
pub(super) fn describe(difference: &Difference, edits: &[Edit]) -> Option<String> {
    let (old, new, rename) = match *difference {
        Difference::Added { new, .. } => return Some(format!("{} was added ({}).", subject(new), summary(new))),
        Difference::Removed(old) => return Some(format!("{} was removed ({}).", subject(old), summary(old))),
        Difference::Kept { old, new, rename } => (old, new, rename),
    };
    let details = Vec::from_iter(edits.iter().flat_map(detail).chain(doc_detail(old, new))).join("; ");
    let verb = match rename {
        None => return (!details.is_empty()).then(|| format!("{}: {details}.", subject(new))),
        Some(Rename::Guessed) => "may have been",
        Some(_) => "was",
    };
    let separator = if details.is_empty() { "" } else { "; " };
    Some(format!("{} {verb} renamed to {}{separator}{details}.", subject(old), subject(new)))
}

fn subject(field: &Field) -> String {
    match field.trait_value(Field::NAME) {
        _ if !field.path.is_empty() => code(&field.path),
        Some(name) => code(name),
        None => "The schema".into(),
    }
}

pub(super) fn value(text: &str) -> String {
    code(clip(text, 60))
}

/// Rewrapping a doc does not change it.
pub(super) fn doc(field: &Field) -> Option<String> {
    Some(field.doc.as_ref()?.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|doc| !doc.is_empty())
}

fn summary(field: &Field) -> String {
    let default = field.trait_value(Field::DEFAULT).map(|it| format!(", default {}", value(it)));
    field.kind.clone() + &default.unwrap_or_default()
}

fn is_optional_form(optional: &Field, plain: &Field) -> bool {
    optional.kind.strip_prefix("optional ") == Some(&plain.kind)
}

fn detail(edit: &Edit) -> Vec<String> {
    match *edit {
        Edit::Retyped { old, new } if is_optional_form(old, new) => vec!["it is no longer optional".into()],
        Edit::Retyped { old, new } if is_optional_form(new, old) => vec!["it became optional".into()],
        Edit::Retyped { old, new } => {
            vec![format!("the type changed from {} to {}", value(&old.kind), value(&new.kind))]
        }
        Edit::Members { old, new } => members(old, new),
        Edit::Trait { name, old, new } => vec![match (old.trait_value(name), new.trait_value(name)) {
            (Some(was), Some(now)) => format!("{name} changed from {} to {}", trait_value(was), trait_value(now)),
            (Some(was), None) => whole_trait(name, was, "removed"),
            (None, now) => whole_trait(name, now.unwrap_or_default(), "added"),
        }],
        _ => Vec::new(),
    }
}

/// An outline counts the schemas that a keyword holds, as in "2 schemas", and doesn't quote them.
fn is_count(text: &str) -> bool {
    let is_number = |word: &str| word == "a" || word.parse::<u32>().is_ok();
    text.split_once(' ').is_some_and(|(number, noun)| is_number(number) && matches!(noun, "schema" | "schemas"))
}

fn trait_value(text: &str) -> String {
    if is_count(text) { text.into() } else { value(text) }
}

fn whole_trait(name: &str, text: &str, what_happened: &str) -> String {
    match name {
        Field::ALIASES if text.contains(", ") => {
            format!("the aliases {} were {what_happened}", list(text.split(", ").map(value)))
        }
        Field::ALIASES => format!("the alias {} was {what_happened}", value(text)),
        _ if name.ends_with('`') => format!("{name} was {what_happened} ({})", value(text)),
        _ if is_count(text) => format!("{name} with {text} was {what_happened}"),
        _ => format!("{name} {} was {what_happened}", value(text)),
    }
}

fn members(old: &Field, new: &Field) -> Vec<String> {
    let only_in = |one: &Field, other: &Field, what_happened: &str| {
        let others: FxHashSet<&String> = other.members.iter().collect();
        let members: Vec<String> = one.members.iter().filter(|it| !others.contains(it)).map(|it| value(it)).collect();
        let verb = if members.len() == 1 { "was" } else { "were" };
        (!members.is_empty()).then(|| format!("{} {verb} {what_happened}", list(members)))
    };
    let moved = Vec::from_iter(only_in(new, old, "added").into_iter().chain(only_in(old, new, "removed")));
    if moved.is_empty() { vec!["its values were reordered".into()] } else { moved }
}

fn doc_detail(old: &Field, new: &Field) -> Option<String> {
    if old.doc == new.doc {
        return None;
    }
    match (doc(old), doc(new)) {
        (None, Some(_)) => Some("a doc was added".into()),
        (Some(_), None) => Some("the doc was removed".into()),
        (Some(was), Some(now)) if was != now => {
            Some(format!("the doc changed from {} to {}", value(&was), value(&now)))
        }
        _ => None,
    }
}
