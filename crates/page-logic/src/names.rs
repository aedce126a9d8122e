//! Versions' names.

use std::collections::HashMap;

use skew_model::{Review, Version, text::clip};

/// The first free name that counts on from the newest: `v4` after `v3`, `orders-08` after `orders-07`.
pub fn next_name(review: &Review) -> String {
    let newest = review.versions.len().checked_sub(1).map(|it| review.name_of(it)).unwrap_or_default();
    let stem = newest.trim_end_matches(|it: char| it.is_ascii_digit());
    let (stem, width, mut number) = match newest[stem.len()..].parse::<u32>() {
        Ok(number) => (stem, newest.len() - stem.len(), u64::from(number)),
        Err(_) => ("v", 1, review.versions.len() as u64),
    };
    loop {
        number += 1;
        let name = format!("{stem}{number:0width$}");
        if review.index_of(&name).is_none() {
            return name;
        }
    }
}

/// A copy of a version to edit in its place, if it is the newest and the registry holds it.
pub fn proposal_after(review: &Review, index: usize) -> Option<Version> {
    let registered = review.versions.last().filter(|it| it.registered && index + 1 == review.versions.len())?;
    let name = if review.index_of("proposed").is_none() { "proposed".into() } else { next_name(review) };
    Some(Version { name: Some(name), files: registered.files.clone(), ..Version::new(&registered.text) })
}

/// The word beside a version's name: what it is to the change under review.
pub fn role_of(review: &Review, index: usize) -> Option<&'static str> {
    let (version, name) = (review.versions.get(index)?, review.name_of(index));
    let live: Vec<usize> = (0..review.versions.len()).filter(|&it| !review.versions[it].deleted).collect();
    let is_deployed = || review.services.iter().any(|it| it.version == name);
    match live[..] {
        _ if ["current", "proposed"].contains(&name.as_str()) => None,
        _ if version.registered => Some("registered"),
        [.., _, newest] if newest == index => Some("proposed"),
        // It may be a step that hasn't shipped either, such as the first half of a migration.
        [.., _, previous, _] if previous == index && !is_deployed() => Some("previous"),
        [.., previous, _] if previous == index => Some("current"),
        _ => None,
    }
}

/// Labels of at most `most` characters that still tell the versions apart. What the long names start with goes first.
pub fn short_names(names: &[String], most: usize) -> Vec<String> {
    let long = || names.iter().filter(|it| it.chars().count() > most);
    let shared = long().map(String::as_str).reduce(common_words).unwrap_or_default();
    let mut word_starts = shared.match_indices(|it: char| !it.is_alphanumeric()).map(|(at, it)| at + it.len());
    let dropped = word_starts.find(|&at| long().all(|it| it[at..].chars().count() < most)).unwrap_or(shared.len());
    let shorten = |name: &String| match name.chars().count() > most {
        false => name.clone(),
        true if dropped == 0 || dropped == name.len() => clip_middle(name, most),
        true => clip_middle(&format!("…{}", &name[dropped..]), most),
    };
    let labels: Vec<String> = names.iter().map(shorten).collect();
    let mut counts = HashMap::<&str, usize>::new();
    labels.iter().for_each(|label| *counts.entry(label).or_default() += 1);
    let distinct = |(index, label): (usize, &String)| match counts[label.as_str()] {
        1 => label.clone(),
        _ => clip(&format!("{}: {label}", index + 1), most - 1),
    };
    labels.iter().enumerate().map(distinct).collect()
}

fn clip_middle(text: &str, most: usize) -> String {
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= most {
        return text.into();
    }
    let (head, tail) = (&characters[..most / 2], &characters[characters.len() - (most - 1) / 2..]);
    format!("{}…{}", String::from_iter(head), String::from_iter(tail))
}

/// What two names start with, up to the last separator in it.
fn common_words<'a>(one: &'a str, other: &'a str) -> &'a str {
    let shared = one.char_indices().zip(other.chars()).take_while(|((_, a), b)| a == b);
    let last_separator = shared.map(|it| it.0).filter(|(_, it)| !it.is_alphanumeric()).last();
    &one[..last_separator.map_or(0, |(at, it)| at + it.len_utf8())]
}

#[cfg(test)]
mod tests {
    use skew_model::{Service, ServiceRole, Version};

    use super::*;

    fn short(names: &[&str]) -> Vec<String> {
        short_names(&names.iter().map(|it| it.to_string()).collect::<Vec<_>>(), 12)
    }

    #[test]
    fn long_names_keep_the_part_that_differs() {
        assert_eq!(short(&["order-picked-2024-09", "order-picked-2024-10", "new"]), ["…2024-09", "…2024-10", "new"]);
        assert_eq!(short(&["orders-v1-final-draft", "orders-v2-final-draft"]), ["…v1-fi…draft", "…v2-fi…draft"]);
        assert_eq!(short(&["OrderPickedEvent1", "OrderPickedEvent2"]), ["OrderP…vent1", "OrderP…vent2"]);
        assert_eq!(short(&["OrderPickedAEvents", "OrderPickedBEvents"]), ["1: OrderP…v…", "2: OrderP…v…"]);
    }

    #[test]
    fn only_a_version_that_has_shipped_is_called_current() {
        let roles = |review: &Review| (0..review.versions.len()).map(|it| role_of(review, it)).collect::<Vec<_>>();
        assert_eq!(roles(&Review::new(vec![Version::default(); 2])), [Some("current"), Some("proposed")]);
        let mut review = Review::new(vec![Version::default(); 3]);
        assert_eq!(roles(&review), [None, Some("previous"), Some("proposed")]);
        review.services.push(Service::new("orders", ServiceRole::Producer, "v2"));
        review.versions[0].registered = true;
        assert_eq!(roles(&review), [Some("registered"), Some("current"), Some("proposed")]);
    }

    #[test]
    fn a_new_version_counts_on_from_the_newest() {
        let review = Review::new(vec![Version { name: Some("orders-09".into()), ..Version::default() }]);
        assert_eq!(next_name(&review), "orders-10");
    }
}
