//! Which differences between two outlines the rules judge, and which only a person can.

mod likeness;
mod options;
mod reserved;

use rustc_hash::FxHashMap;
use skew_model::{
    Edit, Field as Entry,
    Scrutiny::{self, Judged, NotFollowed, Question},
    Settings,
    text::{code, list},
};

use crate::{
    outline::terms::{Coverage, Member, kind, traits},
    roots,
};

const SCALARS: [&str; 15] = [
    "int32", "int64", "uint32", "uint64", "sint32", "sint64", "fixed32", "fixed64", "sfixed32", "sfixed64", "bool",
    "float", "double", "string", "bytes",
];

pub(crate) fn of(edit: Edit, settings: &Settings) -> Scrutiny {
    let (old, new) = match edit {
        Edit::Added(entry) | Edit::Removed(entry) => (entry, entry),
        Edit::Renamed { old, new }
        | Edit::Retyped { old, new }
        | Edit::Members { old, new }
        | Edit::Trait { old, new, .. } => (old, new),
        _ => return Scrutiny::Unjudged,
    };
    let is_service = [kind::SERVICE, kind::RPC].contains(&new.kind.as_str());
    match (Coverage::of(old), Coverage::of(new)) {
        _ if is_service && roots::chosen(settings).is_some() => NotFollowed,
        (Coverage::Followed, Coverage::Followed) => followed(edit),
        // The rules have compared a type only if both versions use it.
        (was, now) if was != now && new.parent.is_none() && matches!(edit, Edit::Retyped { .. }) => Judged,
        (Coverage::Ignored, _) | (_, Coverage::Ignored) => NotFollowed,
        _ => unused(edit, new),
    }
}

fn followed(edit: Edit) -> Scrutiny {
    match edit {
        Edit::Added(new) => added(new),
        Edit::Trait { name: traits::RESERVED, old, new } => reserved::changed(old, new),
        Edit::Trait { name: traits::UTF8, old, new }
            if [old, new].iter().all(|it| it.trait_value(traits::UTF8).is_some()) =>
        {
            options::changed_utf8()
        }
        Edit::Trait { name: options::UTF8, new, .. } if new.trait_value(Entry::NUMBER).is_some() => {
            options::changed_utf8()
        }
        Edit::Removed(old) => removed(old),
        Edit::Renamed { old, new } if new.trait_value(Entry::NUMBER).is_some() => renamed_field(old, new),
        Edit::Renamed { old, .. } => removed(old),
        Edit::Retyped { old, new } => lost_presence(old, new),
        Edit::Members { old, new } => values(old, new),
        Edit::Trait { name: traits::ONEOF, old, new } if old.kind == new.kind => lost_presence(old, new),
        Edit::Trait {
            name:
                Entry::NAME
                | Entry::NUMBER
                | Entry::DEFAULT
                | traits::JSON_NAME
                | traits::ONEOF
                | traits::UTF8
                | traits::EXTENSIONS
                | traits::SYNTAX
                | traits::REQUEST
                | traits::RESPONSE,
            ..
        } => Judged,
        Edit::Trait { name, new, .. } => options::changed(name, &subject(new)),
        _ => Scrutiny::Unjudged,
    }
}

/// No rule has looked at it, so only what is harmless wherever the type is sent is vouched for.
fn unused(edit: Edit, entry: &Entry) -> Scrutiny {
    let is_plain_field = |it: &Entry| it.trait_value(Entry::NUMBER).is_some() && !it.kind.starts_with("required ");
    let is_harmless = match edit {
        Edit::Added(new) if added(new) != Judged => return added(new),
        Edit::Added(new) => new.parent.is_none() || is_plain_field(new) && new.trait_value(traits::ONEOF).is_none(),
        Edit::Removed(old) => is_plain_field(old),
        Edit::Trait { name: traits::RESERVED, old, new } => return reserved::changed(old, new),
        Edit::Trait { name: traits::EXTENSIONS, .. } => true,
        Edit::Trait { name, .. } => options::is_harmless(name),
        _ => false,
    };
    if is_harmless {
        return Judged;
    }
    Question(format!(
        "No message that Skew follows holds {} in both versions, so Skew can't check this change. Other files may \
         import it, or an `Any` may carry it. Is the change safe for them?",
        subject(entry)
    ))
}

fn subject(entry: &Entry) -> String {
    code(Some(entry.path.as_str()).filter(|it| !it.is_empty()).or(entry.trait_value(Entry::NAME)).unwrap_or_default())
}

fn name(entry: &Entry) -> &str {
    entry.path.rsplit('.').next().unwrap_or_default()
}

/// The type without its label.
fn type_name(entry: &Entry) -> &str {
    entry.kind.rsplit(' ').next().unwrap_or_default().trim_end_matches('>')
}

/// Old messages lack a new field, so they fail a validation rule that its absence or its zero breaks.
fn added(new: &Entry) -> Scrutiny {
    let reads_as_zero = new.kind.starts_with("repeated ") || new.kind.starts_with("map<") || is_implicit_scalar(new);
    match options::rule_against_absence(&new.traits, reads_as_zero).filter(|_| new.trait_value(Entry::NUMBER).is_some())
    {
        Some(rule) => Question(format!(
            "Old messages have no {}, and Skew doesn't run validation rules such as {}. Does a message without the \
             field pass them?",
            subject(new),
            code(rule)
        )),
        None => Judged,
    }
}

/// Whether anyone still sends or calls it is in no schema.
fn removed(old: &Entry) -> Scrutiny {
    let name = subject(old);
    match old.kind.as_str() {
        kind::SERVICE | kind::RPC => Question(format!(
            "Clients that still call {name} will get the error `UNIMPLEMENTED`. Have all of them stopped calling it?"
        )),
        kind::ROOT => Question(format!(
            "The new version can't read or write the message {name}. Has everyone stopped using it and its old data?"
        )),
        _ => Judged,
    }
}

/// A field keeps its values under any name. That does harm if the new name says the opposite, and a boolean's name is
/// all that says what `true` means.
fn renamed_field(old: &Entry, new: &Entry) -> Scrutiny {
    if let Some((was, now)) = likeness::contrast(name(old), name(new)) {
        let (was, now) = (code(was), code(now));
        return Question(format!(
            "The name said {was} and now says {now}, but the number is the same, so old values are read under the new \
             name. If this is another field, give it a new number."
        ));
    }
    let is_boolean = |it: &Entry| matches!(type_name(it).rsplit('.').next(), Some("bool" | "BoolValue"));
    if !is_boolean(old) || !is_boolean(new) || likeness::of_booleans(name(old), name(new)) {
        return Judged;
    }
    Question(format!(
        "Every `true` written as {} now reads as {}. Do the two names mean the same?",
        code(name(old)),
        code(name(new))
    ))
}

/// Whether it is a single value that can't tell "not set" from zero.
fn is_implicit_scalar(entry: &Entry) -> bool {
    let is_scalar = SCALARS.contains(&type_name(entry)) || !entry.members.is_empty();
    is_scalar && !entry.kind.contains(' ') && entry.trait_value(traits::ONEOF).is_none()
}

fn lost_presence(old: &Entry, new: &Entry) -> Scrutiny {
    let had_presence = old.kind.starts_with("optional ") || old.trait_value(traits::ONEOF).is_some();
    if !(had_presence && is_implicit_scalar(new)) {
        return Judged;
    }
    Question(format!(
        "The field {} can no longer tell \"not set\" from zero, `false` or an empty string, and old consumers will see \
         those values as not set. Does all your code treat the two alike?",
        subject(new)
    ))
}

/// The rules judge numbers. A number that keeps its place under an unlike name may have a new meaning.
fn values(old: &Entry, new: &Entry) -> Scrutiny {
    let [before, after] = [old, new].map(|it| it.members.iter().filter_map(|it| Member::read(it)).collect::<Vec<_>>());
    let [old_names, new_names] = [(old, &before), (new, &after)]
        .map(|(entry, members)| likeness::ValueNames::new(type_name(entry), members.iter().map(|it| it.name)));
    let by_name: FxHashMap<&str, &Member> = after.iter().map(|it| (it.name, it)).collect();
    let by_number: FxHashMap<&str, &Member> = after.iter().rev().map(|it| (it.number, it)).collect();
    let (mut renames, mut of_options) = (Vec::new(), Judged);
    for was in &before {
        let Some(now) = by_name.get(was.name).or(by_number.get(was.number)) else { continue };
        if now.name != was.name && old_names.meaning(was.name) != new_names.meaning(now.name) {
            renames.push(format!("{} as {}", code(was.name), code(now.name)));
        }
        let only_in_one = |it: &&&str| was.options.contains(it) != now.options.contains(it);
        let mut names =
            was.options.iter().chain(&now.options).filter(only_in_one).filter_map(|it| it.split(' ').next());
        if let Some(name) = names.find(|name| !options::is_harmless(name)) {
            of_options = options::changed(name, &code(now.name));
        }
    }
    if renames.is_empty() {
        return of_options;
    }
    Question(format!("In {}, the new version reads {}. Is the meaning the same?", subject(new), list(renames)))
}
