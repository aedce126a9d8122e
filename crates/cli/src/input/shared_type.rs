//! A registry's export with a proposal for a type that other subjects refer to. Each of them gets the new text too.

use std::path::Path;

use skew_intake::Options;
use skew_model::{InputFile, Review, Version};

use super::{Origin, Subject, Tree, declared, open, paths};

/// The proposal's own subject, and then each subject whose newest version refers to it. `None` if the inputs are not
/// an export and one schema, or if nothing refers to that schema's subject.
pub fn subjects(files: &open::Files, wanted: Option<&str>) -> Option<Vec<Subject>> {
    let [export @ .., proposal] = &files.files[..] else { return None };
    if !export.first().is_some_and(has_references) {
        return None;
    }
    let export = skew_intake::open_with(export, &Options::default().subject(wanted));
    let alone = skew_intake::open(std::slice::from_ref(proposal));
    let ([Review { subject: None, versions, .. }], true) = (&alone.reviews[..], export.is_export) else { return None };
    let [proposed] = &versions[..] else { return None };
    let is_target = |review: &&Review| match wanted {
        Some(_) => review.subject.as_deref() == wanted,
        None => newest(review).is_some_and(|version| is_same_type(version, proposed)),
    };
    let target = export.reviews.iter().find(is_target)?;
    let path = Some(Path::new(&proposal.path).to_owned()).filter(|_| !proposal.path.is_empty());
    let name = path.as_deref().map_or_else(|| "proposed".into(), paths::stem);

    let mut subjects = Vec::new();
    for user in export.reviews.iter().filter(|review| review.subject != target.subject) {
        let Some(current) = newest(user) else { continue };
        let is_shared = |text: &String| target.versions.iter().any(|version| version.text == *text);
        let names: Vec<_> = current.files.iter().filter(|(_, text)| is_shared(text)).map(|(name, _)| name).collect();
        if names.is_empty() {
            continue;
        }
        let (mut version, mut origin) = (proposal_like(current, "proposed"), Origin::nowhere(&Tree::Working));
        for name in names {
            version.files.insert(name.clone(), proposed.text.clone());
            origin.files.extend(path.clone().map(|path| (name.clone(), path)));
        }
        subjects.push(followed_by(user, version, origin));
    }
    if subjects.is_empty() {
        return None;
    }
    let inherited = newest(target).map(|version| version.files.clone()).unwrap_or_default();
    let version = Version { name: Some(name), files: inherited, ..proposed.clone() };
    let origin =
        Origin { is_verbatim: open::holds(proposal, &proposed.text), main: path, ..Origin::nowhere(&Tree::Working) };
    let mut own = followed_by(target, version, origin);
    own.warnings = export.problems;
    subjects.insert(0, own);
    Some(subjects)
}

/// A quick test that spares plain schemas from being opened twice.
fn has_references(file: &InputFile) -> bool {
    str::from_utf8(&file.bytes).is_ok_and(|text| text.contains("references"))
}

fn newest(review: &Review) -> Option<&Version> {
    review.versions.iter().rfind(|version| !version.deleted)
}

fn is_same_type(one: &Version, other: &Version) -> bool {
    let name = |version: &Version| {
        declared::names(&version.text).top.into_iter().next().or_else(|| declared::short_name(&version.text))
    };
    name(one).is_some_and(|it| Some(it) == name(other))
}

fn proposal_like(current: &Version, name: &str) -> Version {
    Version { name: Some(name.into()), files: current.files.clone(), ..Version::new(&current.text) }
}

fn followed_by(review: &Review, version: Version, origin: Origin) -> Subject {
    let mut subject = Subject::new(review.clone(), vec![Origin::nowhere(&Tree::Working); review.versions.len()]);
    subject.push(version, origin);
    subject
}
