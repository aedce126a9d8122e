//! Exact decimals. A double cannot tell 2^63 from 2^63 - 1, nor that 0.07 is a multiple of 0.01.
//!
//! rust_decimal stops below 10^29, and schemas have bounds such as 1e308. bigdecimal would add num-bigint, whose code
//! weighs 23 KB in the Avro engine, to the largest download.

use std::{cmp::Ordering, fmt};

use serde_json::Number;

/// `digits` × 10^`exponent`, with no trailing zero in `digits`, so that equal numbers are equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decimal {
    digits: i128,
    exponent: i32,
}

/// What fits an `i128`. Further digits are dropped.
const PRECISION: usize = 37;

impl Decimal {
    pub const ZERO: Decimal = Decimal { digits: 0, exponent: 0 };
    pub const ONE: Decimal = Decimal { digits: 1, exponent: 0 };

    pub fn new(mut digits: i128, mut exponent: i32) -> Decimal {
        while digits != 0 && digits % 10 == 0 {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        if digits == 0 { Decimal::ZERO } else { Decimal { digits, exponent } }
    }

    /// `text` is a JSON number.
    pub fn parse(text: &str) -> Decimal {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent = exponent.parse::<f64>().unwrap_or_default().clamp(-1e8, 1e8) as i32;
        let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let mut significant = mantissa.bytes().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0');
        let digits = significant.by_ref().take(PRECISION).fold(0, |sum, digit| sum * 10 + i128::from(digit - b'0'));
        let sign = if text.starts_with('-') { -1 } else { 1 };
        Decimal::new(sign * digits, exponent + significant.count() as i32 - decimals as i32)
    }

    pub fn of(number: &Number) -> Decimal {
        number.as_i128().map_or_else(|| Decimal::parse(&number.to_string()), |whole| Decimal::new(whole, 0))
    }

    pub fn count(count: usize) -> Decimal {
        Decimal::new(count as i128, 0)
    }

    /// As a length or a count, for which anything huge is as good as endless.
    pub fn to_count(self) -> usize {
        (self.to_f64() as usize).min(usize::MAX - 1)
    }

    /// `None` if no JSON library would read it back as the same number.
    pub fn to_number(self) -> Option<Number> {
        let whole = self.scaled_to(0).and_then(Number::from_i128);
        whole.or_else(|| Number::from_f64(self.to_f64())).filter(|number| Decimal::of(number) == self)
    }

    pub fn to_f64(self) -> f64 {
        self.to_string().parse().unwrap_or_default()
    }

    pub fn is_whole(self) -> bool {
        self.exponent >= 0
    }

    /// The place of the last digit.
    pub fn exponent(self) -> i32 {
        self.exponent
    }

    /// The least power of ten above the absolute value.
    pub fn magnitude(self) -> i32 {
        self.exponent + self.digits.unsigned_abs().checked_ilog10().map_or(0, |log| log as i32 + 1)
    }

    fn scaled_to(self, exponent: i32) -> Option<i128> {
        if self.digits == 0 {
            return Some(0);
        }
        self.digits.checked_mul(10i128.checked_pow((self.exponent - exponent).try_into().ok()?)?)
    }

    fn aligned(self, other: Decimal) -> Option<(i128, i128, i32)> {
        let exponent = self.exponent.min(other.exponent);
        Some((self.scaled_to(exponent)?, other.scaled_to(exponent)?, exponent))
    }

    pub fn times(self, factor: i128) -> Option<Decimal> {
        Some(Decimal::new(self.digits.checked_mul(factor)?, self.exponent))
    }

    /// `unit` is positive, here and below.
    pub fn floor_div(self, unit: Decimal) -> Option<i128> {
        self.aligned(unit).map(|(value, unit, _)| value.div_euclid(unit))
    }

    pub fn is_multiple_of(self, unit: Decimal) -> bool {
        if self.digits == 0 || self.exponent < unit.exponent {
            return self.digits == 0;
        }
        let mut rest = unit.digits / gcd(unit.digits, self.digits.abs());
        for _ in 0..(self.exponent - unit.exponent).min(128) {
            rest /= gcd(rest, 10);
        }
        rest == 1
    }

    pub fn common_multiple(self, unit: Decimal) -> Option<Decimal> {
        let (a, b, exponent) = self.aligned(unit)?;
        Some(Decimal::new((a / gcd(a, b)).checked_mul(b)?, exponent))
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Decimal) -> Ordering {
        let sign = self.digits.signum();
        let by_size = |order: Ordering| if sign < 0 { order.reverse() } else { order };
        sign.cmp(&other.digits.signum()).then_with(|| match self.aligned(*other) {
            Some((a, b, _)) => a.cmp(&b),
            // The one with the larger exponent overflowed, so it is the larger.
            None => by_size(self.exponent.cmp(&other.exponent)),
        })
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Decimal) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (sign, digits) = (if self.digits < 0 { "-" } else { "" }, self.digits.unsigned_abs());
        let places = self.exponent.unsigned_abs() as usize;
        match self.exponent {
            0..=20 => write!(out, "{sign}{digits}{}", "0".repeat(places)),
            -20..0 => {
                let padded = format!("{digits:0width$}", width = places + 1);
                let (whole, fraction) = padded.split_at(padded.len() - places);
                write!(out, "{sign}{whole}.{fraction}")
            }
            exponent => write!(out, "{sign}{digits}e{exponent}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_is_exact() {
        let rising = ["-1e308", "-2", "-0.5", "0", "1e-300", "9223372036854775806", "9223372036854775807", "1e999"];
        for (a, b) in rising.iter().zip(&rising[1..]) {
            assert!(Decimal::parse(a) < Decimal::parse(b), "{a} < {b}");
        }
        assert_eq!(Decimal::parse("2.50e1"), Decimal::count(25));
    }

    #[test]
    fn multiples_are_exact() {
        let is_multiple = |value, unit| Decimal::parse(value).is_multiple_of(Decimal::parse(unit));
        assert!(is_multiple("0.07", "0.01") && is_multiple("1e300", "0.25") && is_multiple("-6", "1.5"));
        assert!(!is_multiple("0.075", "0.01") && !is_multiple("1e300", "3") && !is_multiple("10", "4"));
    }
}
