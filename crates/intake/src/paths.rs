//! What file names say: their order, their format, and whether they are versions of one thing.

use std::cmp::Ordering;

use skew_model::{FormatId, InputFile};

use crate::scan::among;

/// The order in which people count: `v2` before `v10`. Also `old` before `new`, and `before` before `after`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    natord::compare(&sort_key(a), &sort_key(b)).then_with(|| natord::compare(a, b)).then_with(|| a.cmp(b))
}

/// Sorts a folder's files, or dropped ones, oldest first. [`open`](crate::open) keeps the order that it is given.
pub fn sort_files(files: &mut [InputFile]) {
    skew_model::sort::by(files, |a, b| natural_order(&a.path, &b.path));
}

/// The extension goes, so that `v1` comes before `v1.1`. Leading zeros go, since natord reads them as a fraction.
fn sort_key(path: &str) -> String {
    let path =
        if format_by_extension(path).is_some() || path.ends_with(".json") { without_extension(path) } else { path };
    let mut key = String::new();
    let lower = path.to_ascii_lowercase();
    for run in lower.as_bytes().chunk_by(|a, b| class(*a) == class(*b)) {
        key.push_str(match str::from_utf8(run).unwrap_or_default() {
            "old" | "before" => "\u{2}",
            "new" | "after" => "\u{3}",
            "/" => "\u{1}",
            digits if class(run[0]) == 0 => {
                &digits[(digits.len() - digits.trim_start_matches('0').len()).min(digits.len() - 1)..]
            }
            other => other,
        });
    }
    key
}

fn class(byte: u8) -> u8 {
    match byte {
        b'0'..=b'9' => 0,
        b'a'..=b'z' => 1,
        _ => 2,
    }
}

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

pub fn without_extension(path: &str) -> &str {
    let is_extension = |end: &str| end.starts_with(|it: char| it.is_ascii_alphabetic()) && !end.contains('/');
    path.rsplit_once('.').filter(|(_, end)| is_extension(end)).map_or(path, |(stem, _)| stem)
}

pub fn extension(path: &str) -> String {
    path[without_extension(path).len()..].trim_start_matches('.').to_ascii_lowercase()
}

pub fn format_by_extension(path: &str) -> Option<FormatId> {
    match extension(path).as_str() {
        "avsc" | "avdl" | "avpr" | "avro" => Some(FormatId::Avro),
        "proto" => Some(FormatId::Protobuf),
        _ => None,
    }
}

/// Whether two names differ only as versions of one thing do: `v1` and `v2`, `order-old` and `order-new`.
pub fn are_versions(a: &str, b: &str) -> bool {
    let family = |name: &str| {
        let name = name.to_ascii_lowercase();
        let words = name.split(|it: char| !it.is_alphabetic()).filter(|word| !among(word, "v old new before after"));
        words.collect::<String>()
    };
    a != b && family(a) == family(b)
}

/// The length of the leading folders that two paths share.
pub fn shared_folders(a: &str, b: &str) -> usize {
    let same = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    a.as_bytes()[..same].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1)
}

/// What lies beside schemas in a folder and cannot be one.
pub fn is_clutter(path: &str) -> bool {
    const EXTENSIONS: &str = "java kt scala py go rs js ts cs class jar xml yaml yml toml gradle properties lock sh html \
        png jpg svg pdf db ini bazel";
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_hidden = name.starts_with('.') && !name.ends_with(".json") && format_by_extension(name).is_none();
    let is_about =
        among(name.split('.').next().unwrap_or_default(), "README LICENSE NOTICE CHANGELOG CODEOWNERS Makefile BUILD");
    is_hidden
        || is_about
        || name.starts_with("._")
        || path.split('/').any(|it| it == ".git")
        || among(&extension(name), EXTENSIONS)
}
