//! Whether two names surely say the same. Names that are merely close, such as `VALID` and `INVALID`, do not.

use skew_format_kit::names;

/// Words that mark a name as going out of use, and leave its meaning alone.
const RETIREMENT_WORDS: [&str; 3] = ["deprecated", "obsolete", "legacy"];
const BOOLEAN_PREFIXES: [&str; 2] = ["is", "has"];
/// The usual names for an enum's zero.
const NO_VALUE: [&str; 4] = ["unspecified", "unknown", "unset", "undefined"];

/// Each group lists roles that a name can play, with the spellings of one role joined by `/`.
const CONTRASTS: [&str; 13] = [
    "min/minimum/lowest max/maximum/highest",
    "start/started/begin/opened end/ended/finish/finished/closed",
    "first last",
    "old/previous/prev/before new/next/after",
    "created/creation updated/modified deleted expires/expiry",
    "from/source/src/origin/sender to/target/destination/dest/dst/recipient/receiver",
    "buyer/customer/payer seller/merchant/payee",
    "gross net",
    "debit credit",
    "billing shipping/delivery",
    "parent child",
    "lat/latitude lon/lng/longitude",
    "width height",
];

fn words(name: &str) -> Vec<String> {
    names::words(name).into_iter().filter(|word| !RETIREMENT_WORDS.contains(&word.as_str())).collect()
}

/// Without doubled letters, so that `CANCELED` is `CANCELLED`.
fn spelling(words: &[String]) -> String {
    let mut letters: Vec<char> = words.concat().chars().collect();
    letters.dedup_by(|next, kept| next == kept && next.is_alphabetic());
    letters.into_iter().collect()
}

pub(super) fn of_booleans(one: &str, other: &str) -> bool {
    let meaning = |name| {
        let words = words(name);
        spelling(&words[usize::from(words.first().is_some_and(|it| BOOLEAN_PREFIXES.contains(&it.as_str())))..])
    };
    meaning(one) == meaning(other)
}

/// A word of each name that says the opposite of the other, as `min` and `max` do.
pub(super) fn contrast(one: &str, other: &str) -> Option<(String, String)> {
    let (one, other) = (words(one), words(other));
    CONTRASTS.into_iter().find_map(|group| {
        let role = |word: &String| group.split(' ').position(|role| role.split('/').any(|it| it == word));
        let own_word = |words: &[String], others: &[String]| {
            words.iter().find(|it| role(it).is_some() && others.iter().all(|other| role(other) != role(it))).cloned()
        };
        own_word(&one, &other).zip(own_word(&other, &one))
    })
}

/// The names of one enum's values, which by convention start with the enum's own.
pub(super) struct ValueNames {
    own_name: Vec<String>,
    /// The words that every value starts with, if they only label the enum: its name has them, or its zero does.
    shared: Vec<String>,
}

impl ValueNames {
    pub fn new<'a>(type_name: &str, names: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<Vec<String>> = names.map(words).collect();
        let is_shared =
            |(at, word): &(usize, &String)| names.len() > 1 && names.iter().all(|it| it.get(*at) == Some(word));
        let shared =
            Vec::from_iter(names.first().into_iter().flatten().enumerate().take_while(is_shared).map(|it| it.1));
        let is_on_zero =
            names.iter().any(|it| matches!(&it[shared.len()..], [word] if NO_VALUE.contains(&word.as_str())));
        let type_words = words(type_name);
        ValueNames {
            own_name: words(type_name.rsplit('.').next().unwrap_or_default()),
            shared: shared.into_iter().take_while(|word| is_on_zero || type_words.contains(word)).cloned().collect(),
        }
    }

    /// Equal for names that say the same.
    pub fn meaning(&self, name: &str) -> String {
        let words = words(name);
        let rests = [&self.shared, &self.own_name].map(|prefix| words.strip_prefix(prefix.as_slice()));
        match rests.into_iter().flatten().filter(|rest| !rest.is_empty()).min_by_key(|rest| rest.len()) {
            Some([word]) if NO_VALUE.contains(&word.as_str()) => String::new(),
            rest => spelling(rest.unwrap_or(&words)),
        }
    }
}
