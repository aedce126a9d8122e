//! An AsyncAPI or OpenAPI document holds several subjects, which are checked one by one.

use std::collections::BTreeSet;

use anyhow::Result;
use skew_documents::Syntax;
use skew_model::Review;

use super::{Subject, imports};

pub struct Parts {
    pub subjects: Vec<Subject>,
    /// The subjects that the newest document no longer has.
    pub removed: Vec<String>,
}

pub fn is_document(review: &Review) -> bool {
    review.versions.last().is_some_and(|version| skew_documents::syntax(&version.text) == Some(Syntax::Api))
}

pub fn has_parts(whole: &Subject) -> bool {
    is_document(&whole.review) && skew_documents::split(&whole.review).is_some()
}

/// `None` for anything but a document of several subjects, of which none is picked.
pub fn parts(whole: &Subject) -> Result<Option<Parts>> {
    if !is_document(&whole.review) {
        return Ok(None);
    }
    // A part lacks the versions that don't have its subject, and the others must keep their names.
    let mut named = whole.review.clone();
    (0..named.versions.len()).for_each(|index| named.versions[index].name = Some(named.name_of(index)));
    let Some(split) = skew_documents::split(&named) else { return Ok(None) };
    let (mut subjects, is_touched) = (Vec::new(), whole.first_new < whole.origins.len());
    for review in split.reviews {
        let indexes: Vec<usize> = review.versions.iter().filter_map(|it| named.index_of(it.name.as_ref()?)).collect();
        let mut part = Subject::new(review, indexes.iter().map(|&index| whole.origins[index].clone()).collect());
        part.first_new = indexes.partition_point(|&index| index < whole.first_new);
        (part.search, part.is_saved_review) = (whole.search.clone(), whole.is_saved_review);
        part.document = Some(whole.name());
        imports::load_with_imports(&mut part)?;
        subjects.push(part);
    }
    share_out_needs(&mut subjects);
    subjects.iter_mut().for_each(Subject::ignore_rewording);
    // The document's own warnings go with one subject, and are shown even if no subject has changed.
    let speaker = subjects.iter().position(|part| part.first_new < part.origins.len()).unwrap_or(0);
    if let Some(part) = subjects.get_mut(speaker) {
        (part.warnings, part.notices) = (whole.warnings.clone(), whole.notices.clone());
        part.is_edited = is_touched || whole.is_edited;
    }
    Ok(Some(Parts { subjects, removed: if is_touched { split.removed } else { Vec::new() } }))
}

/// The subject of a document that has this name.
pub fn part(whole: Subject, wanted: &str) -> Option<Subject> {
    let is_wanted = |part: &Subject| part.tidied().message.as_deref() == Some(wanted);
    parts(&whole).ok()?.map_or_else(|| vec![whole], |it| it.subjects).into_iter().find(is_wanted)
}

/// A consumer of the whole document lists its fields once, and each subject gets those that it has. One that no subject
/// has stays, and is reported as the mistake that it is.
fn share_out_needs(parts: &mut [Subject]) {
    let has = |part: &Subject, path: &str| part.engine().is_some_and(|engine| engine.any_version_has(path));
    let needs = |part: &Subject| Vec::from_iter(part.review.services.iter().flat_map(|it| it.needs.clone()));
    let known: BTreeSet<String> =
        parts.iter().flat_map(|part| needs(part).into_iter().filter(|path| has(part, path))).collect();
    for part in parts {
        let foreign: Vec<String> = needs(part).into_iter().filter(|it| known.contains(it) && !has(part, it)).collect();
        if !foreign.is_empty() {
            part.review.services.iter_mut().for_each(|it| it.needs.retain(|path| !foreign.contains(path)));
            part.load();
        }
    }
}
