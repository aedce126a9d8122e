//! Edits of a review's newest version.

use std::cmp::Ordering;

use skew_model::{Review, Version};

/// Pairs of a text to find and what takes its place, applied in order.
pub type Replacements = Vec<(String, String)>;

pub fn newest_text(review: &Review) -> &str {
    review.versions.last().map_or("", |it| &it.text)
}

pub(crate) fn copy_newest(review: &mut Review) {
    review.versions.push(Version::new(newest_text(review)));
}

pub(crate) fn replace(review: &mut Review, replacements: &Replacements) {
    if let Some(Version { text, .. }) = review.versions.last_mut() {
        for (old, new) in replacements {
            *text = text.replace(old, new);
        }
    }
}

/// The lines of `text` that `other` lacks, without their indentation.
pub fn changed_lines<'a>(text: &'a str, other: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && other.lines().all(|it| it.trim() != *line))
}

/// Whether two texts differ only in layout, punctuation and the order of their parts, as two people's typing would.
pub(crate) fn same_words(text: &str, other: &str) -> bool {
    words(text).chain(words(other)).all(|word| count(text, word) == count(other, word))
}

/// Whether `text` has gained and lost at least the words that `goal` has, compared with `start`.
pub(crate) fn is_made(text: &str, start: &str, goal: &str) -> bool {
    words(start).chain(words(goal)).all(|word| match count(goal, word).cmp(&count(start, word)) {
        Ordering::Greater => count(text, word) >= count(goal, word),
        Ordering::Less => count(text, word) <= count(goal, word),
        Ordering::Equal => true,
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').filter(|it| !it.is_empty())
}

fn count(text: &str, word: &str) -> usize {
    words(text).filter(|it| *it == word).count()
}
