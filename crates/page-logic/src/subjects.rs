//! The subjects of an API document each hold a copy of it, and an edit to one copy is an edit to the document.

use skew_model::{Review, Version};

/// The documents to list the subjects of anew, if `open` is one of the `listed` subjects and its texts have changed.
pub fn edited_documents(listed: &[Review], open: &Review) -> Option<Review> {
    let as_listed = listed
        .iter()
        .find(|it| it.message.is_some() && (&it.subject, &it.message) == (&open.subject, &open.message))?;
    let texts = |review: &Review| Vec::from_iter(review.versions.iter().map(texts_of));
    let edited = texts(open);
    if texts(as_listed) == edited {
        return None;
    }
    // A subject lacks the documents from before it was added.
    let whole = listed.iter().max_by_key(|it| it.versions.len())?;
    let earlier = &whole.versions[..whole.versions.len() - as_listed.versions.len()];
    let mut versions: Vec<Version> = earlier.iter().map(texts_of).chain(edited).collect();
    if !earlier.is_empty() {
        versions.iter_mut().for_each(|it| it.name = None);
    }
    Some(Review { versions, subject: None, message: None, format: None, ..whole.clone() })
}

/// Without the answers that were given about one subject.
fn texts_of(version: &Version) -> Version {
    Version { name: version.name.clone(), files: version.files.clone(), ..Version::new(&version.text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subject(name: &str, texts: &[&str]) -> Review {
        Review { message: Some(name.into()), ..Review::new(texts.iter().copied().map(Version::new).collect()) }
    }

    #[test]
    fn an_edit_to_one_subject_gives_the_whole_history_with_that_edit() {
        let listed = [subject("Order", &["old", "new"]), subject("Gift", &["new"])];
        let expected = Some(Review::new(["old", "newer"].map(Version::new).into()));
        assert_eq!(edited_documents(&listed, &subject("Order", &["old", "newer"])), expected);
        assert_eq!(edited_documents(&listed, &subject("Gift", &["newer"])), expected);
    }

    #[test]
    fn an_answer_or_another_review_leaves_the_list_alone() {
        let listed = [subject("Order", &["old", "new"])];
        let mut answered = listed[0].clone();
        answered.versions[1].reviewed.push("id".into());
        assert_eq!(edited_documents(&listed, &answered), None);
        assert_eq!(edited_documents(&listed, &subject("Refund", &["old", "newer"])), None);
    }
}
