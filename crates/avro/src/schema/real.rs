//! Floating-point numbers from text.

/// The numbers that JSON cannot hold, as Java spells them.
pub fn special(text: &str) -> Option<f64> {
    let (sign, word) = signed(text);
    match word {
        "NaN" => Some(f64::NAN),
        "Infinity" => Some(sign * f64::INFINITY),
        _ => None,
    }
}

/// A finite number as Java reads it, which also takes `+1`, `.5`, `5.` and `007`.
///
/// It goes by way of JSON because `str::parse` would add a table of 10 KB, which does not compress, to the first download.
pub fn finite(text: &str) -> Option<f64> {
    let (sign, digits) = signed(text);
    let (mantissa, exponent) = digits.split_at(digits.find(['e', 'E']).unwrap_or(digits.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty() && fraction.is_empty() || !whole.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let json = format!("{:0>1}.{fraction}0{exponent}", whole.trim_start_matches('0'));
    Some(sign * json.parse::<serde_json::Number>().ok()?.as_f64()?)
}

fn signed(text: &str) -> (f64, &str) {
    text.strip_prefix('-').map_or((1.0, text.strip_prefix('+').unwrap_or(text)), |rest| (-1.0, rest))
}

#[cfg(test)]
mod tests {
    #[test]
    fn finite_numbers_are_those_that_the_standard_library_reads() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: String =
                (0..random.usize(..9)).filter_map(|_| random.choice(*b"00123789..+-eE x").map(char::from)).collect();
            let expected = text.parse::<f64>().ok().filter(|number| number.is_finite());
            assert_eq!(super::finite(&text).map(f64::to_bits), expected.map(f64::to_bits), "{text}");
        }
    }
}
