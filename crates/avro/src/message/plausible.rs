//! Values that suit a field's name.

use super::{Datum, human};
use crate::{
    rules::enums,
    schema::{Kind, Logical, Ty, Type},
};

/// 17 May 2024, 09:30 UTC.
const MOMENT_SECONDS: i64 = 1_715_938_200;
const UUID: &str = "3f2b8c1e-7a4d-4e9b-9c55-0d6f1a2b3c4d";

const TEXTS: &[(&str, &str)] = &[
    ("email mail", "ada@example.com"),
    ("url uri link href referer referrer", "https://example.com/a"),
    ("uuid guid", UUID),
    ("currency", "EUR"),
    ("country", "NL"),
    ("city town", "Utrecht"),
    ("street address", "12 Canal Street"),
    ("zip postcode postal", "3511 AB"),
    ("phone mobile", "+31 20 555 0100"),
    ("language lang locale", "en"),
    ("ip host hostname", "192.0.2.7"),
    ("date day", "2024-05-17"),
    ("at time timestamp ts created updated", "2024-05-17T09:30:00Z"),
    ("price amount total cost balance fee", "12.50"),
    ("sku", "SKU-204"),
    ("id key ref reference number", "A1042"),
    ("code", "NL-04"),
    ("status state", "active"),
    ("type kind category plan tier", "standard"),
    ("channel source", "web"),
    ("version", "1.4.0"),
    ("note comment message description text reason", "Leave at the door"),
    ("tag tags label labels", "gift"),
    ("user customer author owner first", "Ada"),
    ("name title", "Aurora"),
];

const NUMBERS: &[(&str, i64)] = &[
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

/// `orderID` and `order_id` are both "order" and "id".
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut after_lower = false;
    for letter in name.chars() {
        if after_lower && letter.is_ascii_uppercase() {
            spaced.push('_');
        }
        after_lower = letter.is_ascii_lowercase();
        spaced.push(letter.to_ascii_lowercase());
    }
    spaced.split('_').map(str::to_owned).collect()
}

struct Vocabulary {
    by_word: rustc_hash::FxHashMap<&'static str, Suggestion>,
}

#[derive(Clone, Copy, Default)]
struct Suggestion {
    text: Option<&'static str>,
    number: Option<i64>,
    real: Option<f64>,
    is_moment: bool,
}

thread_local! {
    static VOCABULARY: Vocabulary = Vocabulary::new();
}

impl Vocabulary {
    fn new() -> Self {
        let mut by_word = rustc_hash::FxHashMap::<_, Suggestion>::default();
        let mut teach = |words: &'static str, lesson: &dyn Fn(&mut Suggestion)| {
            words.split(' ').for_each(|word| lesson(by_word.entry(word).or_default()));
        };
        TEXTS.iter().for_each(|&(words, text)| teach(words, &|it| it.text = Some(text)));
        NUMBERS.iter().for_each(|&(words, number)| teach(words, &|it| it.number = Some(number)));
        REALS.iter().for_each(|&(words, real)| teach(words, &|it| it.real = Some(real)));
        teach("at time timestamp ts created updated date", &|it| it.is_moment = true);
        Vocabulary { by_word }
    }
}

/// The last word of a name says most about it.
fn suggest<T>(name: &str, pick: fn(Suggestion) -> Option<T>) -> Option<T> {
    VOCABULARY.with(|it| words(name).iter().rev().find_map(|word| pick(*it.by_word.get(word.as_str())?)))
}

/// A value of a type that holds no other. `other` asks for a second one that differs from the first.
pub fn scalar(ty: &Type, name: &str, other: bool) -> Datum {
    let step = i64::from(other);
    match (ty.logical, &ty.kind) {
        (Some(Logical::Decimal { precision, scale }), _) => decimal(ty, precision, scale, other),
        (Some(Logical::BigDecimal), _) => Datum::Bytes(vec![4, 0x04, 0xE2 + u8::from(other), 4]),
        (Some(Logical::Uuid), Kind::String) => Datum::String(if other { UUID.replace('3', "4") } else { UUID.into() }),
        (Some(Logical::Date), _) => Datum::Integer(MOMENT_SECONDS / 86_400 + step),
        (Some(Logical::Time(unit)), _) => Datum::Integer((MOMENT_SECONDS % 86_400 + step) * unit.per_second()),
        (Some(Logical::Timestamp(unit) | Logical::LocalTimestamp(unit)), _) => {
            Datum::Integer((MOMENT_SECONDS + step) * unit.per_second())
        }
        (_, Kind::Boolean) => Datum::Boolean(!other),
        (_, Kind::Int) => Datum::Integer(suggest(name, |it| it.number).unwrap_or(7) + step),
        (_, Kind::Long) => {
            let number = suggest(name, |it| it.number.or(it.is_moment.then_some(MOMENT_SECONDS * 1000)));
            Datum::Integer(number.unwrap_or(7) + step)
        }
        (_, Kind::Float) => Datum::Float(12.5 + step as f32),
        (_, Kind::Double) => Datum::Double(suggest(name, |it| it.real).unwrap_or(12.5) + step as f64),
        (_, Kind::String) => Datum::String(format!(
            "{}{}",
            suggest(name, |it| it.text).unwrap_or("sample"),
            if other { "2" } else { "" }
        )),
        (_, Kind::Bytes) => Datum::Bytes(if other { b"more" } else { b"data" }.into()),
        (_, &Kind::Fixed(size)) => {
            Datum::Bytes(b"0123456789abcdef".iter().cycle().skip(other.into()).take(size).copied().collect())
        }
        (_, Kind::Enum(enumeration)) => Datum::Symbol(usize::from(other) % enumeration.symbols.len().max(1)),
        _ => Datum::Null,
    }
}

/// 12.50, or as much of it as fits.
fn decimal(ty: &Type, precision: u32, scale: u32, other: bool) -> Datum {
    let length = (scale + 2).min(precision).min(30) as usize;
    let digits = format!("{:0<length$}", if other { "375" } else { "125" });
    human::unscaled(ty, &digits[..length]).unwrap_or(Datum::Bytes(Vec::new()))
}

/// A value of the writer's that shows what this reader does to it, where an ordinary one would not.
pub fn telling(reader: Ty, writer: Ty) -> Option<Datum> {
    match (&writer.kind, &reader.kind, writer.logical, reader.logical) {
        (Kind::Int | Kind::Long, Kind::Float, None, _) => Some(Datum::Integer((1 << 24) + 1)),
        (Kind::Long, Kind::Double, None, _) => Some(Datum::Integer((1 << 53) + 1)),
        (Kind::Long, Kind::Int, None, _) => Some(Datum::Integer(3_000_000_000)),
        (Kind::Bytes, Kind::String, None, _) => Some(Datum::Bytes(vec![0xFF, 0xD8, 0xFF, 0xE0])),
        (Kind::String, _, None, Some(Logical::Uuid)) => Some(Datum::String("A1042".into())),
        (.., Some(Logical::Decimal { precision, scale }), Some(Logical::Decimal { scale: applied, .. }))
            if scale == applied =>
        {
            human::unscaled(
                &writer,
                &"1234567890".chars().cycle().take(precision.min(200) as usize).collect::<String>(),
            )
        }
        _ => enums::unknown(reader, writer).next().map(|(position, _)| Datum::Symbol(position)),
    }
}
