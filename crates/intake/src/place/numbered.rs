//! A registry's versions, which say their own subject and number.

use skew_model::{
    Choice, Landing, Placement, Version,
    text::{code, list},
};

use super::{
    Input, NEW_REVIEW,
    history::{is_empty, is_same_text, number},
};
use crate::identity::Identity;

pub fn place(input: Input) -> Placement {
    let (ours, theirs) = (input.ours(), input.theirs());
    if input.arrival.is_example {
        return input.open();
    }
    let is_other_subject = match ours.subject.as_ref().zip(theirs.subject.as_ref()) {
        Some((ours, theirs)) => ours != theirs,
        None => is_unrelated(input),
    };
    if theirs.versions.len() > 1 && (is_other_subject || input.clash().is_some())
        || is_other_subject && input.is_blank()
    {
        return input.open();
    }
    if let Some(question) = input.ask_about_format() {
        return question;
    }
    if is_other_subject {
        return ask_about_subject(input);
    }
    let is_numbered = |version: &Version| number(version).is_some() && (version.registered || ours.subject.is_some());
    let is_known = |version: &Version| theirs.versions.iter().any(|it| is_same_text(it, version));
    let unplaced = input.others().filter(|version| !is_known(version)).count();
    // One version of the user's beside a registry's can only be the proposal.
    let is_one_proposal = unplaced == 1 && input.arrival.over.is_none_or(|index| is_empty(&ours.versions[index]));
    if ours.versions.iter().any(is_numbered) || is_one_proposal {
        merge(input)
    } else if input.arrival.over.is_some() && theirs.versions.len() == 1 && !input.is_blank() {
        input.fill_target()
    } else if unplaced == 0 {
        merge(input)
    } else {
        Placement::new(
            Landing::Question,
            format!("{} This review's versions have no numbers. Where does it go?", input.opened.understood),
        )
        .offering(Choice::Prepend, "Before my versions")
        .offering(Choice::Append, "After my versions")
        .offering(Choice::NewReview, NEW_REVIEW)
    }
}

fn is_unrelated(input: Input) -> bool {
    let newest = input.theirs().versions.last().map(|version| Identity::of(&version.text)).unwrap_or_default();
    input.others().next().is_some() && input.others().rev().all(|it| Identity::of(&it.text).is_unrelated_to(&newest))
}

fn ask_about_subject(input: Input) -> Placement {
    let message = match (&input.theirs().subject, &input.ours().subject) {
        (Some(theirs), Some(ours)) => {
            format!("This is a version of {}, but the open review is of {}.", code(theirs), code(ours))
        }
        _ => format!("{} It has no name in common with the open review's schemas.", input.opened.understood),
    };
    let question = Placement::new(Landing::Question, message).offering(Choice::NewReview, NEW_REVIEW);
    match input.arrival.over {
        Some(_) => question.offering(Choice::KeepHere, "Keep it here"),
        None => question.offering(Choice::Append, "Add it as the newest version"),
    }
}

/// Each version goes where its number says. One that is here already is not added again.
fn merge(input: Input) -> Placement {
    let (mut history, mut disputed) = (input.history(), Vec::new());
    let mut unnumbered: Vec<&Version> = input.others().filter(|it| number(it).is_none()).collect();
    for version in &input.theirs().versions {
        let namesake = version.name.as_ref().and_then(|name| history.position(name));
        let is_target =
            |index| input.arrival.over.is_some_and(|over| input.ours().versions[over] == *history.version(index));
        match namesake {
            Some(index) if is_same_text(history.version(index), version) => history.confirm(index, version),
            Some(index) if is_empty(history.version(index)) || is_target(index) => {
                history.replace(index, version.clone())
            }
            Some(_) => disputed.extend(version.name.as_ref().map(code)),
            None => {
                let place = history.place_by_number(version);
                // The user's own copy of this version gets its number, if it stands where that number belongs.
                let stands_here = |copy: &&Version| place < history.end() && *copy == history.version(place);
                if unnumbered.first().is_some_and(|copy| stands_here(copy) && is_same_text(copy, version)) {
                    unnumbered.remove(0);
                    history.confirm(place, version);
                } else {
                    history.insert(place, version.clone());
                }
            }
        }
    }
    if disputed.is_empty() {
        return input.edit(history);
    }
    Placement::new(Landing::Question, format!("The open review already has {}, with different text.", list(disputed)))
        .offering(Choice::Replace, "Use the registry's text")
        .offering(Choice::NewReview, NEW_REVIEW)
}
