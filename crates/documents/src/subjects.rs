//! Which subject of an API document a review is about, and one review for each.

use indexmap::IndexMap;
use skew_model::{
    FormatId, Problem, Review, Source, limits,
    text::{code, count},
};

use crate::{
    Syntax,
    api::Api,
    files::Files,
    syntax,
    translate::{Draft, Translation, names, no_such_subject},
};

/// One review for each subject of the newest document.
pub struct Split {
    pub reviews: Vec<Review>,
    /// The subjects that were added or removed.
    pub problems: Vec<Problem>,
}

/// What one version's document holds.
struct Contents {
    /// Each subject's format and plain text. Either is absent if the subject can't be read.
    subjects: IndexMap<String, (Option<FormatId>, Option<String>)>,
    scope: &'static str,
}

impl Contents {
    /// `None` for a version that is no API document.
    fn of(review: &Review, index: usize, with_texts: bool) -> Option<Result<Contents, Problem>> {
        let version = &review.versions[index];
        let is_document = syntax(&version.text) == Some(Syntax::Api) && review.format != Some(FormatId::JsonSample);
        let source = is_document.then(|| Source::new(&version.text, &version.files))?;
        let files = Files::new(&source);
        let api = match Api::read(&files) {
            Ok(api) => api,
            Err(problem) => return Some(Err(problem.in_version(index))),
        };
        let subjects = api.subjects.iter().map(|subject| {
            let draft = with_texts.then(|| Draft::of_subject(&files, subject, None).ok()).flatten();
            let text = draft.map(|draft| all_texts(&Translation::of(draft, &source).source));
            (subject.name.clone(), (subject.schema.as_ref().ok().map(|it| it.1.format()), text))
        });
        Some(Ok(Contents { subjects: subjects.collect(), scope: api.scope }))
    }

    fn names(&self) -> Vec<String> {
        self.subjects.keys().cloned().collect()
    }

    /// The subject that the review names.
    fn picked(&self, review: &Review) -> Option<String> {
        review.message.clone().or_else(|| review.subject.clone().filter(|name| self.subjects.contains_key(name)))
    }

    fn added_and_removed(&self, previous: &Contents) -> Vec<Problem> {
        let only_in = |one: &Contents, other: &Contents, what: &str| {
            let only: Vec<String> = one.names().into_iter().filter(|it| !other.subjects.contains_key(it)).collect();
            (!only.is_empty()).then(|| Problem::warning(format!("The newest document {what} {}.", names(&only))))
        };
        only_in(previous, self, "no longer has").into_iter().chain(only_in(self, previous, "adds")).collect()
    }
}

fn all_texts(source: &Source) -> String {
    [source.main()].into_iter().chain(source.others().map(|(_, _, text)| text)).collect()
}

/// The last two versions that hold anything, the newest first.
fn last_two(review: &Review) -> (Option<usize>, Option<usize>) {
    let mut filled = (0..review.versions.len()).rev().filter(|&it| !review.versions[it].text.trim().is_empty());
    (filled.next(), filled.next())
}

/// For a review of API documents, fills in `message` with the subject to check, and `format` with that subject's.
/// Unless the review names a subject, it is the only one that changed. With an error, the review can't be checked.
pub fn settle(review: &mut Review) -> Vec<Problem> {
    let (Some(newest), previous) = last_two(review) else { return Vec::new() };
    let must_compare = review.message.is_none();
    let contents = match Contents::of(review, newest, must_compare) {
        None => return Vec::new(),
        Some(Err(problem)) => return vec![problem],
        Some(Ok(contents)) => contents,
    };
    let earlier = previous.and_then(|index| Contents::of(review, index, must_compare)?.ok());
    let mut problems = vec![Problem::warning(contents.scope)];
    let subject = contents.picked(review).map_or_else(
        || {
            problems.extend(earlier.iter().flat_map(|earlier| contents.added_and_removed(earlier)));
            only_changed(&contents, earlier.as_ref())
        },
        Ok,
    );
    match subject.and_then(|name| match contents.subjects.get(&name) {
        Some((format, _)) => Ok((name, *format)),
        None => Err(no_such_subject(&name, &contents.names()).in_version(newest)),
    }) {
        Ok((name, format)) => (review.message, review.format) = (Some(name), format.or(review.format)),
        Err(problem) => problems.insert(0, problem),
    }
    problems
}

/// A subject that can't be read may have changed.
fn only_changed(newest: &Contents, previous: Option<&Contents>) -> Result<String, Problem> {
    let kept = || newest.subjects.iter().filter_map(|(name, now)| Some((name, now, previous?.subjects.get(name)?)));
    let changed: Vec<String> =
        kept().filter(|(_, now, was)| now != was || now.1.is_none()).map(|it| it.0.clone()).collect();
    let is_any_removed = previous.is_some_and(|it| it.subjects.keys().any(|name| !newest.subjects.contains_key(name)));
    let first = kept().map(|it| it.0).chain(newest.subjects.keys()).next();
    match (&changed[..], first) {
        ([only], _) => Ok(only.clone()),
        ([], Some(first)) if !is_any_removed || kept().next().is_none() => Ok(first.clone()),
        ([], _) => Err(Problem::error("A subject was removed, and the others are unchanged. Check who still uses it.")),
        _ => Err(Problem::error(format!(
            "{} changed: {}. Pick one with {}.",
            count(changed.len(), "subject"),
            names(&changed),
            code("message")
        ))),
    }
}

/// `None` unless the review holds API documents with several subjects, and names none of them.
pub fn split(review: &Review) -> Option<Split> {
    let (newest, previous) = last_two(review);
    let all: Vec<Option<Contents>> =
        (0..review.versions.len()).map(|it| Contents::of(review, it, false)?.ok()).collect();
    let contents = all[newest?].as_ref().filter(|it| it.picked(review).is_none())?;
    let earlier = previous.and_then(|index| all[index].as_ref());
    let problems = earlier.map(|earlier| contents.added_and_removed(earlier)).unwrap_or_default();
    let bytes: usize = review.versions.iter().map(|version| version.bytes()).sum();
    // Each review has its own copy of the documents.
    if contents.subjects.len() == 1 || bytes.saturating_mul(contents.subjects.len()) > 4 * limits::REVIEW_BYTES {
        return None;
    }
    let review_of = |(name, (format, _)): (&String, &(Option<FormatId>, _))| {
        let mut review =
            Review { subject: Some(name.clone()), message: Some(name.clone()), format: *format, ..review.clone() };
        let mut has_it = all.iter().map(|contents| contents.as_ref().is_none_or(|it| it.subjects.contains_key(name)));
        review.versions.retain(|_| has_it.next().unwrap_or(true));
        review
    };
    Some(Split { reviews: contents.subjects.iter().map(review_of).collect(), problems })
}
