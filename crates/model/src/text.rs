//! Sentences. Names and values sit between backticks; each renderer decides what that looks like.

use std::fmt::Display;

/// Marks `value` as code. A backtick inside would end the span early, so it becomes a look-alike, and a line break
/// would end the sentence's line, so it becomes a space.
pub fn code(value: impl Display) -> String {
    format!("`{}`", value.to_string().replace('`', "ˋ").replace(char::is_control, " "))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment<'a> {
    Plain(&'a str),
    Code(&'a str),
}

pub fn segments(sentence: &str) -> impl Iterator<Item = Segment<'_>> {
    let parts = sentence.split('`').enumerate().filter(|(_, part)| !part.is_empty());
    parts.map(|(index, part)| if index % 2 == 1 { Segment::Code(part) } else { Segment::Plain(part) })
}

/// "a", "a and b", "a, b and c". A long list ends in "and 7 more".
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 5;
    let mut words: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if words.len() > SHOWN + 1 {
        let more = words.len() - SHOWN;
        words.truncate(SHOWN);
        words.push(format!("{more} more"));
    }
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} and {last}", words.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// "1 day", "2 days".
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// "10,000".
pub fn thousands(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", thousands(number / 1000), number % 1000) }
}

/// For the start of a sentence.
pub fn capitalized(words: &str) -> String {
    let mut words = words.to_owned();
    words.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    words
}

/// A share from 0 to 1 as a percentage, to two places.
pub fn percent(share: f64) -> f64 {
    (share * 10_000.0).round() / 100.0
}

/// Cuts `value` to `most` characters, with an ellipsis.
pub fn clip(value: &str, most: usize) -> String {
    value.char_indices().nth(most).map_or_else(|| value.to_owned(), |(end, _)| format!("{}…", &value[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_prose() {
        assert_eq!(list(["a"]), "a");
        assert_eq!(list(["a", "b", "c"]), "a, b and c");
        assert_eq!(list(1..=9), "1, 2, 3, 4, 5 and 4 more");
    }

    #[test]
    fn a_percentage_shows_no_float_noise() {
        assert_eq!([0.07, 0.1 + 0.2, 0.123456].map(|share| percent(share).to_string()), ["7", "30", "12.35"]);
    }

    #[test]
    fn a_backtick_or_a_line_break_in_a_name_stays_inside_its_span() {
        let sentence = format!("{} is gone", code("a`b\nc"));
        assert_eq!(segments(&sentence).collect::<Vec<_>>(), [Segment::Code("aˋb c"), Segment::Plain(" is gone")]);
    }
}
