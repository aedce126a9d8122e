//! The subjects of AsyncAPI and OpenAPI documents. Only what calls into this file links a YAML parser.

use skew_documents::Syntax;
use skew_model::{Arrival, InputFile, Landing, Opened, Placement, Review, text::count};

/// Whether [`split_subjects`] or [`place_subjects`] could have anything to do.
pub fn holds_api_document(files: &[InputFile]) -> bool {
    let is_api = |text: &str| skew_documents::syntax(text.trim_start_matches('\u{feff}')) == Some(Syntax::Api);
    files.iter().any(|file| str::from_utf8(&file.bytes).is_ok_and(is_api))
}

/// Turns each review of API documents that names no subject into one review for each.
pub fn split_subjects(mut opened: Opened) -> Opened {
    if opened.is_review {
        return opened;
    }
    for review in std::mem::take(&mut opened.reviews) {
        let Some(split) = skew_documents::split(&review) else {
            opened.reviews.push(review);
            continue;
        };
        let subjects = count(split.reviews.len(), "subject");
        opened.understood = format!("{} The newest document has {subjects}.", opened.understood).trim_start().into();
        opened.problems.extend(split.warnings());
        opened.reviews.extend(split.reviews);
    }
    opened
}

/// [`place`](crate::place), but an input that leaves API documents to compare leads to their subjects.
pub fn place_subjects(arrival: Arrival) -> Placement {
    if !holds_api_document(&arrival.files) {
        return crate::place(arrival);
    }
    let placement = crate::place(arrival.clone());
    let review = match &placement.landing {
        Landing::Edit { review, .. } | Landing::Open { review, .. } => Some(Review::clone(review)),
        Landing::AsPasted => as_pasted(arrival),
        _ => None,
    };
    let has_two = |review: &Review| review.versions.iter().filter(|it| !it.text.trim().is_empty()).count() > 1;
    let reviews = Vec::from_iter(review.filter(has_two));
    let opened = split_subjects(Opened { reviews, ..Opened::default() });
    if opened.reviews.len() < 2 && opened.problems.is_empty() {
        return placement;
    }
    let (message, problems) = (opened.understood.clone(), opened.problems.clone());
    let mut subjects = Placement::new(Landing::Subjects(Box::new(opened)), message);
    subjects.problems = [placement.problems, problems].concat();
    subjects
}

fn as_pasted(Arrival { mut review, mut files, over, .. }: Arrival) -> Option<Review> {
    review.versions.get_mut(over?)?.text = String::from_utf8(files.pop()?.bytes).ok()?;
    Some(review)
}
