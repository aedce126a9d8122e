//! An AsyncAPI or OpenAPI document holds several subjects, which are checked one by one.

use anyhow::Result;
use skew_documents::Syntax;
use skew_model::{Review, Status};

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
    let mut subjects = Vec::new();
    for review in split.reviews {
        let indexes: Vec<usize> = review.versions.iter().filter_map(|it| named.index_of(it.name.as_ref()?)).collect();
        let mut part = Subject::new(review, indexes.iter().map(|&index| whole.origins[index].clone()).collect());
        part.first_new = indexes.partition_point(|&index| index < whole.first_new);
        (part.search, part.is_saved_review) = (whole.search.clone(), whole.is_saved_review);
        part.document = Some(whole.name());
        if subjects.is_empty() {
            part.warnings.clone_from(&whole.warnings);
        }
        imports::load_with_imports(&mut part)?;
        if is_unchanged(&part) {
            part.first_new = indexes.len();
        }
        subjects.push(part);
    }
    let is_touched = whole.first_new < whole.origins.len();
    Ok(Some(Parts { subjects, removed: if is_touched { split.removed } else { Vec::new() } }))
}

fn is_unchanged(part: &Subject) -> bool {
    let count = part.origins.len();
    let first_new = if part.first_new == 0 { count.saturating_sub(1) } else { part.first_new };
    part.engine().filter(|_| count > 1).is_some_and(|engine| {
        (first_new..count).all(|new| engine.changes(new - 1, new).is_empty())
            && engine.assessment().status == Status::Safe
    })
}
