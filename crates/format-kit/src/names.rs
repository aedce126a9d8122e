//! The words and units in a name, and new names.

const UNITS: &str = "ns nanos nanoseconds us micros microseconds ms millis milliseconds s sec secs seconds min mins \
    minutes h hours days weeks months years cents pence dollars euros eur usd gbp minor bytes kb kib mb mib gb gib mm cm m \
    km metres meters miles ft mg g grams kg lb lbs pct percent bps celsius fahrenheit utc";

/// The name's words in lower case, split at separators and capitals.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for character in name.chars() {
        if character.is_uppercase() && after_lower {
            spaced.push('_');
        }
        after_lower = character.is_alphanumeric() && !character.is_uppercase();
        spaced.extend(character.to_lowercase());
    }
    spaced.split(['_', '-', ' ', '.']).filter(|word| !word.is_empty()).map(Into::into).collect()
}

/// The name without regard to case or separators.
pub fn spelling(name: &str) -> String {
    words(name).concat()
}

/// The unit at the end of a name, as in `total_cents` or `timeoutMs`.
pub fn unit(name: &str) -> Option<String> {
    let mut words = words(name);
    words.pop().filter(|last| !words.is_empty() && UNITS.split(' ').any(|unit| unit == last))
}

/// The name's [`spelling`] without its unit.
pub fn stem(name: &str) -> String {
    let words = words(name);
    words[..words.len() - usize::from(unit(name).is_some())].concat()
}

/// `name_v2`, or the first later such name that is free.
pub fn next_version(name: &str, is_free: impl Fn(&str) -> bool) -> String {
    (2..).map(|number| format!("{name}_v{number}")).find(|name| is_free(name)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn a_new_name_skips_those_in_use() {
        assert_eq!(next_version("price", |name| name != "price_v2"), "price_v3");
    }
}
