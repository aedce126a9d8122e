//! Schemas and sample events that have no number: only their format and their names say where they belong.

use skew_model::{
    Choice, FormatId, Landing, Placement, Version,
    text::{code, list},
};

use super::{
    Input, NEW_REVIEW,
    history::{is_empty, is_same_text},
    imports,
};
use crate::{
    identity::Identity,
    order::{are_versions, natural_order},
    sniff::sniff,
};

const APPEND: &str = "Add it as the newest version";
const ON_ITS_OWN: &str = "Open it on its own instead";

pub fn place(input: Input) -> Placement {
    let [version] = &input.theirs().versions[..] else { return several(input) };
    let identity = Identity::of(&version.text);
    let resembles = |ours: &Version| Identity::of(&ours.text).resembles(&identity);
    let is_schema = !sniff(&version.text).formats.is_empty();
    if input.arrival.is_example
        && is_schema
        && (input.clash().is_some() || !input.ours().versions.iter().any(resembles))
    {
        return input.open();
    }
    if let Some(question) = input.ask_about_format() {
        return question;
    }
    if let Some(index) = input.arrival.over {
        let target = &input.ours().versions[index];
        if is_schema && target.registered && !is_empty(target) && !is_same_text(target, version) {
            return over_registered(input, index);
        }
        if imports::could_be_import(input) {
            return ask_about_unrelated(input, &identity);
        }
        return pasted_over(input, index, version);
    }
    let is_unrelated = |ours: &Version| Identity::of(&ours.text).is_unrelated_to(&identity);
    if !input.is_blank() && input.others().rev().all(is_unrelated) {
        return ask_about_unrelated(input, &identity);
    }
    let mut history = input.history();
    if let Some((name, index)) = version.name.as_ref().and_then(|name| Some((name, input.ours().index_of(name)?)))
        && !is_empty(history.version(index))
    {
        if is_same_text(history.version(index), version) {
            return input.edit(history);
        }
        // An unnamed version is only called after its position, which says nothing about the file.
        if history.position(name).is_some() {
            return Placement::new(
                Landing::Question,
                format!("The open review already has {}, with different text.", code(name)),
            )
            .offering(Choice::Append, APPEND)
            .offering(Choice::Replace, format!("Replace {name}"));
        }
    }
    if let Some(index) = place_by_name(input, version) {
        history.insert(index, version.clone());
    } else if let Some(index) = input.ours().versions.iter().position(is_empty) {
        history.replace(index, version.clone());
        return input.edit(history);
    } else if input.ours().versions.last().is_some_and(|newest| is_same_text(newest, version)) {
        return input.edit(history).offering(Choice::Append, "Add it again");
    } else {
        return after_newest(input);
    }
    input.edit(history).offering(Choice::NewReview, ON_ITS_OWN)
}

/// It may be the next version, or another try at the newest. Compared with the first try, that could look safe.
fn after_newest(input: Input) -> Placement {
    let (ours, end) = (input.ours(), input.history().end());
    let newest = ours.name_of(end - 1);
    if ours.versions[end - 1].registered || end == 1 {
        input.insert_at(end).offering(Choice::NewReview, ON_ITS_OWN)
    } else if ours.versions.iter().any(|it| it.registered) {
        Placement::new(Landing::Question, format!("The review already has a proposal, {}.", code(&newest)))
            .offering(Choice::ReplaceNewest, "Replace it")
            .offering(Choice::Append, "Add this one after it")
    } else {
        let placement = input.insert_at(end).offering(Choice::ReplaceNewest, format!("Replace {newest} instead"));
        placement.offering(Choice::NewReview, ON_ITS_OWN)
    }
}

/// Several versions are a history of their own.
fn several(input: Input) -> Placement {
    if input.is_blank() && input.ours().subject.is_none() {
        return input.insert_at(0);
    }
    let placement = input.open();
    let could_join = !input.arrival.is_example && input.clash().is_none();
    if could_join { placement.offering(Choice::Append, "Add them to the review I had open") } else { placement }
}

/// The registry's history can't change, so a schema pasted over its newest version is the proposal.
fn over_registered(input: Input, index: usize) -> Placement {
    let (name, end) = (input.ours().name_of(index), input.history().end());
    if index + 1 == end {
        return input.insert_at(end).offering(Choice::KeepHere, format!("Replace {name} instead"));
    }
    Placement::new(Landing::Question, format!("This replaces the text that the registry holds as {}.", code(name)))
        .offering(Choice::Append, APPEND)
        .offering(Choice::KeepHere, "Keep it here")
}

/// The user has said where it goes, so all that is left is to take off its wrapping, and to give it its imports.
fn pasted_over(input: Input, index: usize, version: &Version) -> Placement {
    let is_verbatim = matches!(&input.arrival.files[..], [file] if is_same_text(&Version::new(String::from_utf8_lossy(&file.bytes)), version));
    let fits = |format| format == FormatId::JsonSample || sniff(&version.text).formats.contains(&format);
    let with_its_files = Version { files: input.ours().versions[index].files.clone(), ..version.clone() };
    let is_complete = !input.arrival.at_cursor && imports::inherited(input.ours(), index, &with_its_files).is_empty();
    if is_verbatim && is_complete && (input.ours().format.is_none_or(fits) || input.others().next().is_some()) {
        return Placement::new(Landing::AsPasted, "");
    }
    input.fill_target()
}

/// `v2.avsc` goes between `v1` and `v3`, if every version is named so and they are in that order.
fn place_by_name(input: Input, version: &Version) -> Option<usize> {
    let name = version.name.as_deref()?;
    let filled = input.ours().versions.iter().take_while(|version| !is_empty(version));
    let names: Vec<&str> =
        filled.map(|it| it.name.as_deref().filter(|it| are_versions(it, name))).collect::<Option<_>>()?;
    let is_sorted = names.is_sorted_by(|a, b| natural_order(a, b).is_lt());
    names.iter().position(|other| natural_order(name, other).is_lt()).filter(|_| is_sorted)
}

fn ask_about_unrelated(input: Input, identity: &Identity) -> Placement {
    let message = if identity.names.is_empty() {
        "This has no field in common with the open review's versions.".into()
    } else {
        format!("This defines {}, which the open review's versions don't.", list(identity.names.iter().map(code)))
    };
    let mut question = Placement::new(Landing::Question, message);
    if let Some(name) = imports::only_missing(input.ours()) {
        question = question.offering(Choice::Import, format!("Use it as {name}"));
    }
    question = question.offering(Choice::NewReview, NEW_REVIEW);
    match input.arrival.over {
        Some(_) => question.offering(Choice::KeepHere, "Keep it here"),
        None => question.offering(Choice::Append, APPEND),
    }
}
