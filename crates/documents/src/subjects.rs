//! Which subject of an API document a review is about, and one review for each.

use indexmap::IndexMap;
use skew_model::{
    FormatId, Problem, Review, Source, Span, limits,
    text::{code, count},
};

use crate::{
    Syntax,
    api::{Api, REST, uncompared::Uncompared},
    files::Files,
    syntax,
    translate::{Draft, PICK, Translation, as_warning, names, no_such_subject},
};

/// One review for each subject of the newest document.
pub struct Split {
    pub reviews: Vec<Review>,
    /// The subjects that only the newest document has.
    pub added: Vec<String>,
    /// Those that only the one before it has.
    pub removed: Vec<String>,
}

impl Split {
    /// A warning for each of `removed` and `added` that lists any.
    pub fn warnings(&self) -> impl Iterator<Item = Problem> {
        warning("no longer has", &self.removed).into_iter().chain(warning("adds", &self.added))
    }
}

fn warning(verb: &str, subjects: &[String]) -> Option<Problem> {
    (!subjects.is_empty()).then(|| Problem::warning(format!("The newest document {verb} {}.", names(subjects))))
}

/// What one version's document holds.
struct Contents {
    subjects: IndexMap<String, Summary>,
    scope: &'static str,
    rest: Uncompared,
}

struct Summary {
    /// Absent if Skew doesn't read it.
    format: Option<FormatId>,
    /// Its plain texts, if they were asked for, or why it can't be read.
    texts: Option<Result<String, Problem>>,
    /// The rest of its message, if the texts were asked for.
    around: Uncompared,
    schema_span: Span,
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
            let texts = || match Draft::of_subject(&files, subject, None) {
                Ok(draft) => Ok(all_texts(&Translation::of(draft, &source).source)),
                Err(problem) => Err(problem.in_version(index)),
            };
            let format = subject.schema.as_ref().ok().map(|(_, language)| language.format());
            let around = if with_texts { api.around(&files, subject) } else { Uncompared::default() };
            let schema_span = subject.schema.as_ref().map(|(schema, _)| schema.span).unwrap_or_default();
            (subject.name.clone(), Summary { format, texts: with_texts.then(texts), around, schema_span })
        });
        let rest = Uncompared::of_document(&files, &api);
        Some(Ok(Contents { subjects: subjects.collect(), scope: api.scope(), rest }))
    }

    fn names(&self) -> Vec<String> {
        self.subjects.keys().cloned().collect()
    }

    /// The subject that the review names.
    fn picked(&self, review: &Review) -> Option<String> {
        review.message.clone().or_else(|| review.subject.clone().filter(|name| self.subjects.contains_key(name)))
    }

    fn not_in(&self, other: &Contents) -> Vec<String> {
        self.subjects.keys().filter(|&name| !other.subjects.contains_key(name)).cloned().collect()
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
    let picked = contents.picked(review);
    // Without such a file, a change in it would go unseen.
    for (index, version) in [(Some(newest), Some(&contents)), (previous, earlier.as_ref())] {
        let missing = version.and_then(|it| it.rest.missing.clone()).filter(|_| picked.is_none());
        problems.extend(missing.zip(index).map(|(problem, index)| as_warning(problem).in_version(index)));
    }
    problems.extend(earlier.iter().filter(|_| picked.is_none()).filter_map(|it| warning("adds", &contents.not_in(it))));
    match picked.map_or_else(|| only_changed(&contents, earlier.as_ref()), Ok) {
        Ok(name) if name == REST && !contents.subjects.contains_key(REST) => {
            (review.format, review.message) = (Some(FormatId::JsonSchema), Some(name));
        }
        Ok(name) if !contents.subjects.contains_key(&name) => {
            problems.insert(0, no_such_subject(&name, &contents.names()).in_version(newest));
        }
        Ok(name) => {
            let (now, was) =
                (&contents.subjects[&name], earlier.as_ref().and_then(|it| it.subjects.get(&name)?.format));
            if let Some((was, is)) = was.zip(now.format).filter(|(was, is)| was != is) {
                let (version, name, was, is) = (&review.versions[newest], code(&name), was.label(), is.label());
                let error = Problem::error(format!(
                    "The payload of {name} changed from {was} to {is}. Skew can't compare those."
                ));
                problems.insert(
                    0,
                    error.at(&Source::new(&version.text, &version.files), now.schema_span).in_version(newest),
                );
            }
            (review.format, review.message) = (now.format.or(review.format), Some(name));
        }
        Err(problem) => problems.insert(0, problem),
    }
    problems
}

/// One subject can stand for the document only if all the others are known to be as they were.
fn only_changed(newest: &Contents, previous: Option<&Contents>) -> Result<String, Problem> {
    let first = newest.subjects.keys().next().cloned().unwrap_or_default();
    let is_rest_changed = previous.is_some_and(|it| newest.rest.differs_from(&it.rest));
    let has_choice = |it: &&Contents| is_rest_changed || it.subjects.len() + newest.subjects.len() > 2;
    let Some(previous) = previous.filter(has_choice) else { return Ok(first) };
    let (mut kept, mut changed) = (Vec::new(), Vec::new());
    for (name, was) in &previous.subjects {
        let Some(now) = newest.subjects.get(name) else {
            let advice = format!("Check who still uses it, and pick another subject with {PICK}.");
            return Err(Problem::error(format!("The subject {} was removed. {advice}", code(name))));
        };
        let is_same =
            was.texts.clone().transpose()? == now.texts.clone().transpose()? && !now.around.differs_from(&was.around);
        if is_same { &mut kept } else { &mut changed }.push(name.clone());
    }
    changed.extend(is_rest_changed.then(|| REST.into()));
    if changed.len() > 1 {
        let (subjects, names) = (count(changed.len(), "subject"), names(&changed));
        return Err(Problem::error(format!("{subjects} changed: {names}. Pick one with {PICK}.")));
    }
    Ok(changed.into_iter().chain(kept).next().unwrap_or(first))
}

/// `None` unless the review holds API documents with more to report than one subject, and names none.
pub fn split(review: &Review) -> Option<Split> {
    let (newest, previous) = last_two(review);
    let all: Vec<Option<Contents>> =
        (0..review.versions.len()).map(|it| Contents::of(review, it, false)?.ok()).collect();
    let contents = all[newest?].as_ref().filter(|it| it.picked(review).is_none())?;
    let earlier = previous.and_then(|index| all[index].as_ref());
    let (added, removed) = earlier.map(|it| (contents.not_in(it), it.not_in(contents))).unwrap_or_default();
    let bytes: usize = review.versions.iter().map(|version| version.bytes()).sum();
    let rest = earlier.filter(|it| contents.rest.differs_from(&it.rest)).map(|_| Review {
        subject: Some(REST.into()),
        message: Some(REST.into()),
        format: Some(FormatId::JsonSchema),
        services: Vec::new(),
        ..review.clone()
    });
    let is_single = contents.subjects.len() == 1 && removed.is_empty() && rest.is_none();
    // Each review has its own copy of the documents.
    if is_single || bytes.saturating_mul(contents.subjects.len()) > 4 * limits::REVIEW_BYTES {
        return None;
    }
    let review_of = |(name, Summary { format, .. }): (&String, &Summary)| {
        let mut review =
            Review { subject: Some(name.clone()), message: Some(name.clone()), format: *format, ..review.clone() };
        let mut has_it = all.iter().map(|contents| contents.as_ref().is_none_or(|it| it.subjects.contains_key(name)));
        review.versions.retain(|_| has_it.next().unwrap_or(true));
        review
    };
    Some(Split { reviews: contents.subjects.iter().map(review_of).chain(rest).collect(), added, removed })
}
