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

fn detail(edit: &Edit) -> Vec<String> {
    match *edit {
        Edit::Retyped { old, new } => {
            vec![format!("the type changed from {} to {}", value(&old.kind), value(&new.kind))]
        }
        Edit::Members { old, new } => members(old, new),
        Edit::Trait { name, old, new } => vec![match (old.trait_value(name), new.trait_value(name)) {
            (Some(was), Some(now)) => format!("{name} changed from {} to {}", value(was), value(now)),
            (Some(was), None) => format!("{name} {} was removed", value(was)),
            (None, now) => format!("{name} {} was added", value(now.unwrap_or_default())),
        }],
        _ => Vec::new(),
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
