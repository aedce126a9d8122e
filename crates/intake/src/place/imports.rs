//! An input that is not a version, but a file that the open review's versions ask for.

use std::collections::{BTreeMap, BTreeSet};

use skew_model::{
    Landing, Placement, Problem, Review, SubjectVersion, Version,
    text::{code, list},
};

use super::{
    Input,
    history::{is_empty, number},
};
use crate::{
    identity::Identity,
    needs::Needs,
    paths::{base_name, without_extension},
    registry::{is_built_in, request_for},
    tidy,
};

/// One schema of the input, with all that it can be known by.
struct Candidate<'a> {
    version: Version,
    subject: Option<&'a str>,
    /// Empty unless it is a plain file.
    path: &'a str,
    defines: BTreeSet<String>,
}

/// The review with the input as its missing imports, provided that each subject or file of the input is one.
pub fn supply(input: Input) -> Option<Placement> {
    let has_our_subject =
        input.opened.reviews.iter().any(|it| it.subject.is_some() && it.subject == input.ours().subject);
    // Plain text over a version is that version's, whatever it defines.
    let is_typed_in = input.arrival.over.is_some() && input.theirs().subject.is_none() && !could_be_import(input);
    if has_our_subject || is_typed_in || input.ours().versions.iter().all(|version| missing(version).is_empty()) {
        return None;
    }
    let (candidates, mut used) = (candidates(input), BTreeSet::new());
    let placement = fill(input.ours(), |name, source| {
        let index = candidates.iter().rposition(|candidate| candidate.answers_to(name, source))?;
        used.insert(index);
        Some(&candidates[index].version)
    })?;
    let is_left_over = |(index, it): (usize, &Candidate)| it.subject.is_none() && !used.contains(&index);
    (!candidates.iter().enumerate().any(is_left_over)).then_some(placement)
}

/// Whether what was pasted into an empty editor is more likely the file that Skew asked for than the next version.
pub fn could_be_import(input: Input) -> bool {
    let identity = Identity::of(&input.theirs().versions[0].text);
    input.arrival.over.is_some_and(|index| is_empty(&input.ours().versions[index]))
        && input.others().any(|it| !missing(it).is_empty())
        && input.others().all(|it| Identity::of(&it.text).is_unrelated_to(&identity))
}

/// The files that a version at `index` lacks, from the nearest version that has some of what it asks for.
pub fn inherited(review: &Review, index: usize, version: &Version) -> BTreeMap<String, String> {
    let lacking = missing(version);
    let (before, after) = (review.versions.iter().take(index).rev(), review.versions.iter().skip(index + 1));
    let helps = |donor: &&Version| {
        let files = donor.files.clone().into_iter().chain(version.files.clone()).collect();
        let still = missing(&Version { files, ..version.clone() });
        lacking.keys().any(|name| !still.contains_key(name))
    };
    // A registry says itself which version of each reference it means.
    let may_inherit = !version.registered && !lacking.is_empty();
    let donor = may_inherit.then(|| before.chain(after).filter(|it| !it.files.is_empty()).find(helps)).flatten();
    let mut files = donor.map(|it| it.files.clone()).unwrap_or_default();
    files.retain(|name, _| !version.files.contains_key(name));
    files
}

/// The one name that the review's versions ask for, if there is just one.
pub fn only_missing(review: &Review) -> Option<String> {
    let mut names: BTreeSet<String> = review.versions.iter().flat_map(|it| missing(it).into_keys()).collect();
    names.retain(|name| !only_defines_options(name));
    names.pop_first().filter(|_| names.is_empty())
}

pub fn as_only_import(input: Input) -> Option<Placement> {
    let wanted = only_missing(input.ours())?;
    fill(input.ours(), |name, _| input.theirs().versions.last().filter(|_| name == wanted))
}

fn candidates(input: Input<'_>) -> Vec<Candidate<'_>> {
    let candidate = |version: Version, subject, path| Candidate {
        defines: Needs::of(&version.text).defines,
        version,
        subject,
        path,
    };
    let has_answers = input.opened.reviews.iter().flat_map(|it| &it.versions).any(|it| it.registered);
    if has_answers || input.arrival.files.iter().all(|file| file.path.is_empty()) {
        let subjects = input.opened.reviews.iter();
        return subjects
            .flat_map(|it| it.versions.iter().map(|version| candidate(version.clone(), it.subject.as_deref(), "")))
            .collect();
    }
    let files = input.arrival.files.iter().filter_map(|file| {
        let mut text = str::from_utf8(&file.bytes).ok()?.to_owned();
        tidy::characters(&mut text);
        Some(candidate(Version::new(text), None, &file.path))
    });
    files.collect()
}

impl Candidate<'_> {
    fn answers_to(&self, name: &str, source: Option<&SubjectVersion>) -> bool {
        let stem = without_extension(base_name(name));
        // An Avro reference is named after its type, with or without a namespace and an extension.
        let type_name = name.trim_end_matches(".avsc").rsplit('.').next().unwrap_or_default();
        let by_content = self.defines.contains(name) || self.defines.contains(type_name);
        match (self.subject, source) {
            (Some(subject), Some(source)) => {
                subject == source.subject && source.version.is_none_or(|it| Some(it) == number(&self.version))
            }
            (Some(subject), None) => by_content || [name, stem].contains(&subject.trim_end_matches("-value")),
            (None, _) => by_content || !self.path.is_empty() && base_name(self.path) == base_name(name),
        }
    }
}

/// Protobuf imports that only define options, which the parser does not ask for.
fn only_defines_options(path: &str) -> bool {
    ["buf/validate/", "validate/", "gogoproto/"].iter().any(|folder| path.starts_with(folder))
}

/// The names that a version asks for and lacks, each with its place in the registry if that is known.
fn missing(version: &Version) -> BTreeMap<String, Option<SubjectVersion>> {
    let files = || version.files.iter().filter(|(_, text)| !text.trim().is_empty());
    let needs: Vec<Needs> = [&version.text].into_iter().chain(files().map(|it| it.1)).map(|it| Needs::of(it)).collect();
    let is_defined = |name: &String| needs.iter().any(|it| it.defines.contains(name));
    let is_here = |name: &String| is_defined(name) || files().any(|(file, _)| base_name(file) == base_name(name));
    let referred = version.missing_references.iter().filter(|(name, _)| !is_here(name));
    let mut missing: BTreeMap<_, _> = referred.map(|(name, source)| (name.clone(), Some(source.clone()))).collect();
    let is_referred =
        |simple: &String| version.missing_references.keys().any(|it| it.split('.').any(|part| part == simple));
    let paths = needs.iter().flat_map(|it| &it.paths).filter(|path| !is_here(path) && !is_built_in(path)).cloned();
    let types = needs.iter().flat_map(|it| &it.types).filter(|name| !is_defined(name) && !is_referred(name));
    for name in paths.chain(types.map(|name| format!("{name}.avsc"))) {
        missing.entry(name).or_default();
    }
    missing
}

/// Gives every version what `find` has for it, and then what those files ask for in turn.
fn fill<'a>(
    review: &Review,
    mut find: impl FnMut(&str, Option<&SubjectVersion>) -> Option<&'a Version>,
) -> Option<Placement> {
    let (mut review, mut names, mut receivers) = (review.clone(), BTreeSet::new(), BTreeSet::new());
    for (index, version) in review.versions.iter_mut().enumerate() {
        let mut wanted = Vec::from_iter(missing(version));
        while let Some((name, source)) = wanted.pop() {
            let is_here = version.files.get(&name).is_some_and(|text| !text.trim().is_empty());
            let Some(import) = (!is_here).then(|| find(&name, source.as_ref())).flatten() else { continue };
            for (name, text) in &import.files {
                version.files.entry(name.clone()).or_insert_with(|| text.clone());
            }
            version.files.insert(name.clone(), import.text.clone());
            version.missing_references.extend(import.missing_references.clone());
            wanted.extend(missing(import));
            names.insert(code(&name));
            receivers.insert(index);
        }
        version.missing_references.retain(|name, _| !version.files.contains_key(name));
    }
    let version = review.versions.len().checked_sub(1).filter(|_| !receivers.is_empty())?;
    let receivers = list(receivers.into_iter().map(|index| code(review.name_of(index))));
    let still_missing = review.versions.iter().flat_map(|it| &it.missing_references).next().map(|(name, source)| {
        Problem::warning(format!("To get {}, add the answer to {}.", code(name), code(request_for(source))))
    });
    let landing = Landing::Edit { review: Box::new(review), version };
    let mut placement = Placement::new(landing, format!("Added {} as an import of {receivers}.", list(names)));
    placement.problems.extend(still_missing);
    Some(placement)
}
