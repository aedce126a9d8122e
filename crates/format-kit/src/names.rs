//! The words and units in a name, and new names.

use std::{cell::OnceCell, sync::LazyLock};

use rustc_hash::FxHashSet;

const UNITS: &str = "ns nanos nanoseconds us micros microseconds ms millis milliseconds s sec secs seconds min mins \
    minutes h hours days weeks months years cents pence dollars euros eur usd gbp minor bytes kb kib mb mib gb gib mm cm m \
    km metres meters miles ft mg g grams kg lb lbs pct percent bps celsius fahrenheit utc";

const ALSO_NOUNS: [&str; 2] = ["bytes", "minor"];

const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

/// Each word of one name is compared with each of the other, so only the last few count.
const MOST_WORDS: usize = 16;

/// Two letters start too many words: `id` is not short for `idle`.
const SHORTEST_ABBREVIATION: usize = 3;

static IS_UNIT: LazyLock<FxHashSet<&str>> = LazyLock::new(|| UNITS.split(' ').collect());

fn starts_word(before: char, character: char) -> bool {
    SEPARATORS.contains(&before) || character.is_uppercase() && before.is_alphanumeric() && !before.is_uppercase()
}

/// The name's words as they are written, the last first.
fn words_backwards(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        let text = rest.trim_end_matches(SEPARATORS);
        let mut neighbours = text.chars().rev().skip(1).zip(text.char_indices().rev());
        let start = neighbours.find(|&(before, (_, character))| starts_word(before, character));
        let word;
        (rest, word) = text.split_at(start.map_or(0, |(_, (at, _))| at));
        Some(word).filter(|word| !word.is_empty())
    })
}

/// The name's words in lower case, split at separators and capitals.
pub fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = words_backwards(name).map(str::to_lowercase).collect();
    words.reverse();
    words
}

/// The name without regard to case or separators.
pub fn spelling(name: &str) -> String {
    let mut spelling = if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase() };
    spelling.retain(|character| !SEPARATORS.contains(&character));
    spelling
}

/// The unit at the end of a name, as in `total_cents` or `timeoutMs`.
fn unit(name: &str) -> Option<String> {
    let mut words = words_backwards(name);
    words.next().map(str::to_lowercase).filter(|last| IS_UNIT.contains(last.as_str()) && words.next().is_some())
}

/// The unit at the end of a name, or the whole name if it can be little but a unit, as `cents` is and `min` or `bytes` is not.
pub fn stated_unit(name: &str) -> Option<String> {
    let is_plain_unit =
        |it: &String| it.len() > 3 && IS_UNIT.contains(it.as_str()) && !ALSO_NOUNS.contains(&it.as_str());
    unit(name).or_else(|| Some(name.to_lowercase()).filter(is_plain_unit))
}

/// A name, and the looser forms that it may share with another name for the same field.
pub struct Spelled<'a> {
    name: &'a str,
    spelling: String,
    words: OnceCell<Vec<Spelled<'a>>>,
}

impl<'a> Spelled<'a> {
    pub fn new(name: &'a str) -> Self {
        Spelled { name, spelling: spelling(name), words: OnceCell::new() }
    }

    pub fn spelling(&self) -> &str {
        &self.spelling
    }

    /// The spelling without its unit.
    pub fn stem(&self) -> &str {
        unit(self.name).and_then(|unit| self.spelling.strip_suffix(&unit)).unwrap_or(&self.spelling)
    }

    fn words(&self) -> &[Spelled<'a>] {
        self.words.get_or_init(|| words_backwards(self.name).take(MOST_WORDS).map(Spelled::new).collect())
    }

    fn has_word(&self, word: &Spelled) -> bool {
        self.words().iter().any(|own| own.singular() == word.singular() || own.shortens(word) || word.shortens(own))
    }

    /// Whether this word is the start of the other (`addr`), or leaves out its vowels (`qty`, `amt`).
    fn shortens(&self, full: &Spelled) -> bool {
        let (short, full) = (self.spelling(), full.spelling());
        let is_long_enough = short.len() >= SHORTEST_ABBREVIATION && short.chars().all(char::is_alphabetic);
        if !is_long_enough || short.chars().next() != full.chars().next() {
            return false;
        }
        let mut letters = full.chars().skip(1);
        let is_later_consonant = |letter| !"aeiou".contains(letter) && letters.any(|it| it == letter);
        full.starts_with(short) || short.chars().skip(1).all(is_later_consonant)
    }

    pub fn shares_a_word(&self, other: &Spelled) -> bool {
        other.words().iter().any(|word| self.has_word(word))
    }

    /// Whether one name has all the words of the other, as `email_address` has those of `email`.
    pub fn nests_with(&self, other: &Spelled) -> bool {
        other.words().iter().all(|word| self.has_word(word)) || self.words().iter().all(|word| other.has_word(word))
    }

    /// The same for a name and its regular plural, as in `tag`, `tags` and `tag_list`. It need not be a word.
    pub fn singular(&self) -> &str {
        let stem = self.spelling.strip_suffix("list").filter(|it| !it.is_empty()).unwrap_or(&self.spelling);
        let short = stem.trim_end_matches(['s', 'e', 'i', 'y']);
        if short.len() < 2 { stem } else { short }
    }
}

/// `name_v2`, or the first later such name that is free.
pub fn next_version(name: &str, is_free: impl Fn(&str) -> bool) -> String {
    (2..).map(|number| format!("{name}_v{number}")).find(|name| is_free(name)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stem(name: &str) -> String {
        Spelled::new(name).stem().into()
    }

    #[test]
    fn a_unit_is_a_last_word_of_its_own() {
        assert_eq!(unit("timeoutMs").as_deref(), Some("ms"));
        assert_eq!(unit("TOTAL_CENTS").as_deref(), Some("cents"));
        assert_eq!((unit("items"), unit("days")), (None, None));
        assert_eq!(stem("timeoutMs"), stem("timeout_seconds"));
    }

    #[test]
    fn letters_outside_ascii_have_a_case_too() {
        assert_eq!(stem("DURÉE_MS"), stem("durée_seconds"));
        assert_eq!(words("tempsÉcoulé"), ["temps", "écoulé"]);
    }

    #[test]
    fn an_abbreviation_counts_as_its_word() {
        let share = |(one, other)| Spelled::new(one).shares_a_word(&Spelled::new(other));
        assert_eq!([("qty", "quantity"), ("amount", "netAmt"), ("ship_addr", "address")].map(share), [true; 3]);
        assert_eq!([("id", "idle"), ("age", "average"), ("sms", "status"), ("a_100", "b_1000")].map(share), [false; 4]);
    }

    #[test]
    fn a_new_name_skips_those_in_use() {
        assert_eq!(next_version("price", |name| name != "price_v2"), "price_v3");
    }
}
