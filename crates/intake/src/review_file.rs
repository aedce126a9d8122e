//! A saved review.

use serde::de::{self, Deserialize, Deserializer, Visitor};
use skew_model::{
    Problem, Review, Service, Version, limits,
    text::{clip, code},
};

use crate::scan;

/// An event may have a field named `skew` or `versions`, but hardly both, nor versions that each hold a `text`.
pub fn is_review(text: &str) -> bool {
    // Searching is many times quicker than stepping over every member of a large schema.
    if !text.contains("\"skew\"") && !text.contains("\"versions\"") {
        return false;
    }
    let text = scan::skip_blank(text);
    match (scan::get(text, "skew"), scan::get(text, "versions")) {
        (Some(_), Some(_)) => true,
        (None, Some(versions)) => scan::items(versions)
            .take(1)
            .any(|version| scan::get(version, "text").and_then(scan::string).is_some_and(|it| it.contains("\\\""))),
        (Some(format), None) => {
            scan::word(format).0 == "1"
                && !format.starts_with("1.")
                && scan::members(text).all(|it| it.0.starts_with("version") || keys_of::<Review>().contains(&it.0))
        }
        (None, None) => false,
    }
}

pub fn too_new(format: u64) -> Option<Problem> {
    (format > Review::FILE_FORMAT.into()).then(|| {
        Problem::error(format!(
            "This review was saved by a newer Skew, in format {format}. This one reads format {}. Update Skew to open it.",
            Review::FILE_FORMAT
        ))
    })
}

/// The review, and a warning for each key that means nothing to it.
pub fn read(text: &str) -> Result<(Review, Vec<Problem>), Problem> {
    let root = scan::skip_blank(text);
    if let Some(problem) = scan::get(root, "skew").and_then(|it| scan::word(it).0.parse().ok()).and_then(too_new) {
        return Err(problem);
    }
    let review: Review = serde_json::from_str(text).map_err(|error| unreadable(text, &error))?;
    if let Some(problem) = limits::exceeded_by(&review) {
        return Err(problem);
    }
    let mut warnings = Vec::new();
    let members: Vec<_> = scan::members(root).collect();
    unknown_keys(&members, keys_of::<Review>(), "the review", &mut warnings);
    let objects = |key| {
        let list = members.iter().find(|member| member.0 == key).map_or("", |member| member.1);
        scan::items(list).map(|object| scan::members(object).collect::<Vec<_>>())
    };
    for (index, version) in objects("versions").take(review.versions.len()).enumerate() {
        unknown_keys(&version, keys_of::<Version>(), &code(review.name_of(index)), &mut warnings);
    }
    for (written, service) in objects("services").zip(&review.services) {
        unknown_keys(&written, keys_of::<Service>(), &format!("the service {}", code(&service.name)), &mut warnings);
    }
    Ok((review, warnings))
}

fn unreadable(text: &str, error: &serde_json::Error) -> Problem {
    let (cause, line) = match skew_json_text::parse(text, 0) {
        Err(syntax) => (syntax.message, scan::line_after(&text.as_bytes()[..syntax.span.start as usize])),
        Ok(_) if error.is_syntax() => {
            ("A review file must be plain JSON, with no comments.".into(), error.line() as u32)
        }
        Ok(_) => {
            let message = error.to_string();
            let position = format!(" at line {} column {}", error.line(), error.column());
            let cause = message.strip_suffix(&position).unwrap_or(&message);
            (format!("{}.", clip(&cause.replace("u32", "a whole number, 0 or more"), 300)), error.line() as u32)
        }
    };
    Problem { line: Some(line), ..Problem::error(format!("This review can't be read at line {line}: {cause}")) }
}

fn unknown_keys(members: &[(&str, &str)], known: &[&str], owner: &str, warnings: &mut Vec<Problem>) {
    const MOST_WARNINGS: usize = 50;
    for &(key, _) in members {
        if warnings.len() < MOST_WARNINGS && !known.contains(&key) && key != "$schema" {
            let shared =
                |name: &str| name.bytes().zip(key.bytes()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
            let nearest = known.iter().filter(|name| shared(name) >= 3).max_by_key(|name| shared(name));
            let hint = nearest.map(|name| format!(" Did you mean {}?", code(name))).unwrap_or_default();
            let key = code(clip(key, 60));
            warnings.push(Problem::warning(format!("The key {key} in {owner} is unknown, so Skew ignores it.{hint}")));
        }
    }
}

/// The keys that `T`'s derived reader knows. Asking it keeps the list true as the model grows, and gives the names
/// to suggest for a misspelt key.
fn keys_of<T: for<'de> Deserialize<'de>>() -> &'static [&'static str] {
    struct Ask<'a>(&'a mut &'static [&'static str]);

    impl<'de> Deserializer<'de> for Ask<'_> {
        type Error = serde_json::Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(de::Error::custom("only the keys are wanted"))
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &'static str,
            keys: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = keys;
            self.deserialize_any(visitor)
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
            newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut keys: &[&str] = &[];
    drop(T::deserialize(Ask(&mut keys)));
    keys
}
