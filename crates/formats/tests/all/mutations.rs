//! No edit goes unnoticed: each word and number of a busy schema is changed in turn, and each line is removed.

use std::ops::Range;

use serde_json::json;
use skew_model::{Report, Status, Version};

use crate::support::{load, review};

/// The runs of letters and digits.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs = text.as_bytes().chunk_by(|one, other| is_word(one) == is_word(other));
    let placed = runs.scan(0, |end, run| {
        *end += run.len();
        Some((*end - run.len()..*end, is_word(&run[0])))
    });
    placed.filter(|(_, is_word)| *is_word).map(|(range, _)| range).collect()
}

/// A typing mistake, and the next word of the token's family.
fn replacements(token: &str, families: &[&[&str]]) -> Vec<String> {
    let mistyped = token.parse::<u64>().map_or_else(|_| format!("{token}x"), |number| (number + 17).to_string());
    let next = |family: &&[&str]| Some(family[(family.iter().position(|&it| it == token)? + 1) % family.len()].into());
    [mistyped].into_iter().chain(families.iter().filter_map(next)).collect()
}

/// Each mutant, with the line that it changes.
fn mutants<'a>(text: &'a str, families: &[&[&str]]) -> Vec<(&'a str, String)> {
    let (mut mutants, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let edited = |range: Range<usize>, with: &str| {
            (line.trim(), format!("{}{with}{}", &text[..start + range.start], &text[start + range.end..]))
        };
        mutants.extend((!line.trim().is_empty()).then(|| edited(0..line.len(), "")));
        for token in tokens(line) {
            mutants.extend(replacements(&line[token.clone()], families).iter().map(|it| edited(token.clone(), it)));
        }
        start += line.len();
    }
    mutants
}

/// `harmless` holds a piece of each line whose edits may pass in silence.
fn every_edit_is_noticed(format: &str, text: &str, families: &[&[&str]], harmless: &[&str]) {
    let unchanged = review(&[text, text], json!({"format": format, "mode": "NONE"}));
    let mut engine = load(unchanged.clone());
    let baseline = engine.overview(0);
    assert_eq!((baseline.assessment.status, &baseline.changes[..]), (Status::Safe, &[][..]), "{:?}", baseline.problems);
    let is_noticed = |report: &Report| {
        !report.changes.is_empty()
            || report.assessment.status != Status::Safe
            || report.problems.len() > baseline.problems.len()
    };
    let (mut silent, mut parsed) = (Vec::new(), 0);
    for (line, mutant) in mutants(text, families) {
        let mut review = unchanged.clone();
        review.versions[1] = Version::new(&mutant);
        engine.load(review);
        let report = engine.overview(0);
        parsed += usize::from(report.assessment.status != Status::Invalid);
        let edited = mutant.lines().zip(text.lines()).find(|(new, old)| new != old).map(|it| it.0.trim().to_owned());
        if !is_noticed(&report) && !harmless.iter().any(|piece| line.contains(piece)) {
            silent.push(format!("{line}  ->  {}", edited.unwrap_or_default()));
        }
    }
    assert_eq!(silent, [""; 0]);
    assert!(parsed > 50, "only {parsed} mutants parse");
}

#[test]
fn in_avro() {
    let families: &[&[&str]] = &[
        &["int", "long", "float", "double", "string", "bytes", "boolean"],
        &["millis", "micros"],
        &["ascending", "descending", "ignore"],
        &["Timestamp", "MicroTimestamp"],
        &["true", "false"],
    ];
    every_edit_is_noticed("avro", include_str!("../schemas/busy.avsc"), families, &[]);
}

#[test]
fn in_protobuf() {
    let families: &[&[&str]] = &[
        &["int32", "uint32", "sint32", "int64", "fixed64", "double", "string", "bytes", "bool"],
        &["optional", "repeated", ""],
        &["stream", ""],
        &["Order", "Receipt"],
        &["Any", "Timestamp"],
        &["true", "false"],
    ];
    every_edit_is_noticed("protobuf", include_str!("../schemas/busy.proto"), families, &[]);
}

#[test]
fn in_json_schema() {
    let families: &[&[&str]] = &[
        &["integer", "number", "string", "boolean", "object", "array"],
        &["oneOf", "anyOf", "allOf"],
        &["minimum", "exclusiveMinimum"],
        &["date", "uuid", "email"],
        &["true", "false"],
    ];
    every_edit_is_noticed("json-schema", include_str!("../schemas/busy.json"), families, &["$id", "$comment"]);
}
