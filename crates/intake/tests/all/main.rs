mod containers;
mod damage;
mod descriptors;
mod detection;
mod folders;
mod lookalikes;
mod pasted;
mod placing;
mod registries;
mod reviews;

use skew_intake::{Options, open, open_with, prepare};
use skew_model::{InputFile, Opened, Problem, Review, Version};

const ORDER: &str = r#"{"type": "record", "name": "Order", "fields": [{"name": "id", "type": "long"}]}"#;
const PROTO: &str = "syntax = \"proto3\";\nmessage Order { int64 id = 1; }\n";
const JSON_SCHEMA: &str = r#"{"type": "object", "properties": {"id": {"type": "integer"}}}"#;

fn file(path: &str, bytes: impl AsRef<[u8]>) -> InputFile {
    InputFile { path: path.into(), bytes: bytes.as_ref().into() }
}

fn paste(text: impl AsRef<[u8]>) -> Opened {
    open(&[file("", text)])
}

fn open_files(files: &[(&str, &str)]) -> Opened {
    open(&files.iter().map(|(path, text)| file(path, text)).collect::<Vec<_>>())
}

#[track_caller]
fn only(opened: Opened) -> Review {
    assert_eq!((opened.reviews.len(), &opened.problems), (1, &vec![]));
    opened.reviews[0].clone()
}

#[track_caller]
fn refusal(opened: Opened) -> Problem {
    assert!(opened.reviews.is_empty() && opened.problems[0].is_error(), "{opened:?}");
    opened.problems[0].clone()
}

fn names(review: &Review) -> Vec<String> {
    (0..review.versions.len()).map(|index| review.name_of(index)).collect()
}

fn review_of(texts: &[&str]) -> Review {
    Review::new(texts.iter().copied().map(Version::new).collect())
}

fn prepared(mut review: Review) -> (Review, Vec<Problem>) {
    let problems = prepare(&mut review).problems;
    (review, problems)
}

#[track_caller]
fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}
