//! A difference in words.

use rustc_hash::FxHashSet;
use skew_model::{
    Field,
    text::{clip, code, list},
};

use super::{
    matching::{Difference, Rename, name},
    units,
};

pub(super) struct Description {
    pub message: String,
    /// Present if the meaning may have changed.
    pub question: Option<String>,
}

/// `None` if nothing differs.
pub(super) fn describe(difference: &Difference) -> Option<Description> {
    let plain = |message| Some(Description { message, question: None });
    match *difference {
        Difference::Added(field) => plain(format!("{} was added ({}).", subject(field), summary(field))),
        Difference::Removed(field) => plain(format!("{} was removed ({}).", subject(field), summary(field))),
        Difference::Kept { old, new, rename } => {
            let edits = edits(old, new);
            let message = match (rename, edits.join("; ")) {
                (None, _) if edits.is_empty() => return None,
                (None, edits) => format!("{}: {edits}.", subject(new)),
                (Some(rename), edits) => {
                    let verb = if rename == Rename::Guessed { "seems to be" } else { "was" };
                    let rest = if edits.is_empty() { edits } else { format!("; {edits}") };
                    format!("{} {verb} renamed to {}{rest}.", subject(old), subject(new))
                }
            };
            Some(Description { message, question: question(old, new) })
        }
    }
}

fn subject(field: &Field) -> String {
    match field.traits.iter().find(|(key, _)| key == "the name") {
        _ if !field.path.is_empty() => code(&field.path),
        Some((_, name)) => code(name),
        None => "The schema".into(),
    }
}

fn value(text: &str) -> String {
    code(clip(text, 60))
}

fn summary(field: &Field) -> String {
    let default = field.traits.iter().find(|(key, _)| key == "default");
    field.kind.clone() + &default.map(|(_, it)| format!(", default {}", value(it))).unwrap_or_default()
}

fn edits(old: &Field, new: &Field) -> Vec<String> {
    let mut edits = Vec::new();
    if old.kind != new.kind {
        edits.push(format!("the type went from {} to {}", value(&old.kind), value(&new.kind)));
    }
    let only_in = |one: &Field, other: &Field| {
        let others: FxHashSet<&String> = other.members.iter().collect();
        list(one.members.iter().filter(|it| !others.contains(it)).map(|it| value(it)))
    };
    let (gained, lost) = (only_in(new, old), only_in(old, new));
    if gained.is_empty() && lost.is_empty() && old.members != new.members {
        edits.push("its values were reordered".into());
    }
    let moved = [("gained", gained), ("lost", lost)].into_iter().filter(|(_, members)| !members.is_empty());
    edits.extend(moved.map(|(verb, members)| format!("{verb} {members}")));
    let said =
        |field: &'_ Field, key: &str| field.traits.iter().find(|(name, _)| name == key).map(|(_, it)| it.clone());
    for (key, now) in &new.traits {
        match said(old, key) {
            None => edits.push(format!("{key} {} was added", value(now))),
            Some(was) if was != *now => edits.push(format!("{key} went from {} to {}", value(&was), value(now))),
            Some(_) => {}
        }
    }
    let dropped = old.traits.iter().filter(|(key, _)| said(new, key).is_none());
    edits.extend(dropped.map(|(key, was)| format!("{key} {} was removed", value(was))));
    match (doc(old), doc(new)) {
        (None, Some(_)) => edits.push("a doc was added".into()),
        (Some(_), None) => edits.push("the doc was removed".into()),
        (Some(was), Some(now)) if was != now => {
            edits.push(format!("the doc went from {} to {}", value(&was), value(&now)))
        }
        _ => {}
    }
    edits
}

/// Rewrapping a doc does not change it.
fn doc(field: &Field) -> Option<String> {
    Some(field.doc.as_ref()?.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|doc| !doc.is_empty())
}

fn question(old: &Field, new: &Field) -> Option<String> {
    let subject = if new.path.is_empty() { "the message".into() } else { code(&new.path) };
    match (units::unit(name(old)), units::unit(name(new))) {
        (was, now) if was != now => Some(format!("The unit in the name changed. Does {subject} still mean the same?")),
        (Some(unit), _) if old.kind != new.kind => Some(format!("Is {subject} still in {}?", code(unit))),
        _ if doc(old) != doc(new) => Some(format!("The doc changed. Does {subject} still mean the same?")),
        _ => None,
    }
}
