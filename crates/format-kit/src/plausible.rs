//! Values that suit a field's name, so that an example message reads like a real one.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::names;

/// 17 May 2024, 09:30 UTC, in seconds since 1970.
pub const MOMENT_SECONDS: i64 = 1_715_938_200;
pub const UUIDS: [&str; 2] = ["3f2b8c1e-7a4d-4e9b-9c55-0d6f1a2b3c4d", "8a1d5e72-40bc-4f36-b7e9-52c3d9f0a618"];
pub const MOMENTS: [&str; 2] = ["2024-05-17T09:30:00Z", "2024-06-03T14:05:00Z"];
pub const DATES: [&str; 2] = ["2024-05-17", "2024-06-03"];
pub const EMAILS: [&str; 2] = ["ada@example.com", "lin@example.com"];
pub const URLS: [&str; 2] = ["https://example.com/a", "https://example.com/b"];
/// For a name that suggests nothing.
pub const ANY_TEXTS: [&str; 2] = ["sample", "other"];

const MOMENT_WORDS: &str = "at time timestamp ts created updated";

const TEXTS: &[(&str, [&str; 2])] = &[
    ("email mail", EMAILS),
    ("url uri link href referer referrer", URLS),
    ("uuid guid", UUIDS),
    ("date day", DATES),
    (MOMENT_WORDS, MOMENTS),
    ("currency", ["EUR", "USD"]),
    ("country region", ["NL", "PT"]),
    ("city town", ["Utrecht", "Lisbon"]),
    ("street address", ["12 Canal Street", "4 Mill Lane"]),
    ("zip postcode postal", ["3511 AB", "1100-148"]),
    ("phone mobile", ["+31 20 555 0100", "+31 20 555 0199"]),
    ("language lang locale", ["en", "pt"]),
    ("ip host hostname", ["192.0.2.7", "192.0.2.8"]),
    ("price amount total cost balance fee", ["12.50", "37.50"]),
    ("sku", ["SKU-204", "SKU-311"]),
    ("id ids key ref reference number token", ["A1042", "B2077"]),
    ("code", ["NL-04", "PT-11"]),
    ("status state", ["active", "paused"]),
    ("type kind category plan tier", ["standard", "premium"]),
    ("channel source", ["web", "store"]),
    ("version", ["1.4.0", "2.0.1"]),
    ("note comment message description text reason", ["Leave at the door", "Ring twice"]),
    ("tag tags label labels", ["gift", "rush"]),
    ("user customer author owner first", ["Ada", "Lin"]),
    ("name title", ["Aurora", "Borealis"]),
];

const INTEGERS: &[(&str, i64)] = &[
    ("id key number", 1042),
    ("cents price amount total cost balance fee", 1250),
    ("count quantity qty attempts retries version", 3),
    ("age", 34),
    ("year", 2024),
    ("days", 30),
    ("ms millis duration timeout", 1500),
    ("size bytes length", 2048),
    ("port", 8080),
];

const REALS: &[(&str, f64)] = &[("lat latitude", 52.09), ("lon lng longitude", 5.12), ("rate ratio score", 0.75)];

/// What one word suggests for each type.
#[derive(Default)]
struct Suggestion {
    texts: Option<[&'static str; 2]>,
    integer: Option<i64>,
    real: Option<f64>,
    is_moment: bool,
}

static BY_WORD: LazyLock<FxHashMap<&str, Suggestion>> = LazyLock::new(|| {
    let mut by_word = FxHashMap::<_, Suggestion>::default();
    let mut add = |words: &'static str, set: &dyn Fn(&mut Suggestion)| {
        words.split(' ').for_each(|word| set(by_word.entry(word).or_default()));
    };
    TEXTS.iter().for_each(|&(words, texts)| add(words, &|it| it.texts = Some(texts)));
    INTEGERS.iter().for_each(|&(words, integer)| add(words, &|it| it.integer = Some(integer)));
    REALS.iter().for_each(|&(words, real)| add(words, &|it| it.real = Some(real)));
    [MOMENT_WORDS, "date"].into_iter().for_each(|words| add(words, &|it| it.is_moment = true));
    by_word
});

/// The last word of a name says most about it.
fn suggest<T>(name: &str, pick: fn(&Suggestion) -> Option<T>) -> Option<T> {
    names::words(name).iter().rev().find_map(|word| pick(BY_WORD.get(word.as_str())?))
}

/// Two different texts.
pub fn texts(name: &str) -> [&'static str; 2] {
    suggest(name, |it| it.texts).unwrap_or(ANY_TEXTS)
}

/// Positive, and small enough for any integer type of 16 bits or more.
pub fn integer(name: &str) -> i64 {
    suggest(name, |it| it.integer).unwrap_or(7)
}

/// For a 64-bit type, which can also hold a moment in milliseconds.
pub fn long(name: &str) -> i64 {
    suggest(name, |it| it.integer.or(it.is_moment.then_some(MOMENT_SECONDS * 1000))).unwrap_or(7)
}

pub fn real(name: &str) -> f64 {
    suggest(name, |it| it.real).unwrap_or(12.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_that_suggests_a_value_decides() {
        assert_eq!([texts("customerEmail"), texts("EMAIL_BACKUP"), texts("crop")], [EMAILS, EMAILS, ANY_TEXTS]);
        assert_eq!([long("created_at"), integer("created_at"), long("time_ms")], [MOMENT_SECONDS * 1000, 7, 1500]);
    }

    #[test]
    fn the_second_text_differs_from_the_first() {
        assert!(TEXTS.iter().all(|(_, [first, second])| first != second));
    }
}
