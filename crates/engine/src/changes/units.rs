//! Units at the end of a field's name, as in `total_cents` or `timeoutMs`.

const UNITS: &str = "ns nanos nanoseconds us micros microseconds ms millis milliseconds s sec secs seconds min mins \
    minutes h hours days weeks months years cents pence dollars euros eur usd gbp minor bytes kb kib mb mib gb gib mm cm m \
    km metres meters miles ft mg g grams kg lb lbs pct percent bps celsius fahrenheit utc";

/// The name's words in lower case, split at `_`, `-` and capitals.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for character in name.chars() {
        if character.is_ascii_uppercase() && after_lower {
            spaced.push('_');
        }
        after_lower = character.is_alphanumeric() && !character.is_ascii_uppercase();
        spaced.push(character.to_ascii_lowercase());
    }
    spaced.split(['_', '-']).filter(|word| !word.is_empty()).map(Into::into).collect()
}

pub(super) fn unit(name: &str) -> Option<String> {
    let mut words = words(name);
    words.pop().filter(|last| !words.is_empty() && UNITS.split(' ').any(|unit| unit == last))
}

/// The name without its unit, and without regard to its casing style.
pub(super) fn stem(name: &str) -> String {
    let words = words(name);
    words[..words.len() - usize::from(unit(name).is_some())].join("_")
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
}
