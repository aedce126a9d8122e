//! Whether two names surely say the same. Names that are merely close, such as `VALID` and `INVALID`, do not.

use skew_format_kit::names;

/// Words that mark a name as going out of use, and leave its meaning alone.
const RETIREMENT_WORDS: [&str; 3] = ["deprecated", "obsolete", "legacy"];
const BOOLEAN_PREFIXES: [&str; 2] = ["is", "has"];
/// The usual names for an enum's zero.
const NO_VALUE: [&str; 4] = ["unspecified", "unknown", "unset", "undefined"];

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

/// The names of one enum's values, which by convention start with the enum's own.
pub(super) struct ValueNames {
    own_name: Vec<String>,
    /// The words that every value starts with.
    shared: Vec<String>,
}

impl ValueNames {
    pub fn new<'a>(type_name: &str, names: impl ExactSizeIterator<Item = &'a str>) -> Self {
        let has_several = names.len() > 1;
        let shared = names.map(words).reduce(|one, other| {
            one.into_iter().zip(other).take_while(|(one, other)| one == other).map(|(word, _)| word).collect()
        });
        let own_name = words(type_name.rsplit('.').next().unwrap_or_default());
        ValueNames { own_name, shared: shared.filter(|_| has_several).unwrap_or_default() }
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
