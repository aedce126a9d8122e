//! Seeded damage to every kind of input.

use fastrand::Rng;
use serde_json::json;
use skew_intake::{link, natural_order, place};
use skew_model::{Arrival, Choice};

use super::*;

fn samples() -> Vec<Vec<u8>> {
    let answer = json!({"subject": ":.é:a", "version": 1, "references": [{"name": "b", "subject": "a", "version": -1}], "schema": ORDER});
    let key = json!({"keytype": "SCHEMA", "subject": ":.é:a", "version": 1});
    let texts = [
        ORDER.into(),
        JSON_SCHEMA.replace(r#""type": "integer""#, r#""$ref": "b.json#/é""#),
        format!("import \"b.json\"; /* é */ {PROTO}"),
        format!("Größe\r\n```json\n{ORDER}\n```\n"),
        json!(ORDER).to_string(),
        format!("$ curl é \\\n -s\nHTTP/1.1 200\nDate: é\n\n{answer}é$ curl r\n{{\"compatibilityLevel\":\"FULL\"}}"),
        json!({"version": 0, "type": "AVRO", "data": ORDER, "properties": {"é": ORDER}}).to_string(),
        "{\"é\": 1}\n{\"é\": 2}".into(),
        json!([answer, answer]).to_string(),
        format!("{key}\t{answer}\n{key}\tnull\n{}", json!({"key": key.to_string(), "value": answer.to_string()})),
        json!(review_of(&[ORDER])).to_string(),
        format!("#review={}", link::encode(&review_of(&[ORDER]))),
    ];
    texts.map(String::into_bytes).into_iter().chain(["null", "deflate", "snappy"].map(containers::container)).collect()
}

fn damage(random: &mut Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    const PIECES: [&str; 14] = ["\"", "\\", "{", "}", "[", "]", ",", "\n", "/*", "//", "```", "é", "\u{a0}", "'"];
    for _ in 0..random.usize(0..4) {
        let start = random.usize(..=bytes.len());
        let end = (start + random.usize(..12)).min(bytes.len());
        match random.u8(..8) {
            0 => bytes.truncate(start),
            1 => drop(bytes.splice(start..end, [random.u8(..)])),
            2 | 3 => drop(bytes.drain(start..end)),
            _ => drop(bytes.splice(start..start, random.choice(PIECES).unwrap().bytes())),
        }
    }
    bytes
}

#[test]
fn damaged_input_gives_reviews_or_an_error() {
    let (mut random, samples) = (Rng::with_seed(7), samples());
    for _ in 0..6000 {
        let mut input = || {
            let path = random.choice(["", "a.avsc", "b.json", "v1/b.json", "v2/é.proto", "v2/b.json"]).unwrap();
            let sample = random.choice(&samples).unwrap().clone();
            file(path, damage(&mut random, sample))
        };
        let inputs = [input(), input(), input()];
        let opened = open(&inputs[..random.usize(1..=3)]);
        assert_eq!(opened.reviews.is_empty(), opened.problems.iter().any(Problem::is_error), "{inputs:?}");
        for review in opened.reviews.into_iter().chain([review_of(&[&String::from_utf8_lossy(&inputs[0].bytes)])]) {
            let (review, problems) = prepared(review);
            assert!(review.format.is_some() || problems.iter().any(Problem::is_error));
        }
    }
}

#[test]
fn damaged_input_can_be_placed_in_any_review() {
    let (mut random, samples) = (Rng::with_seed(7), samples());
    let choices = [
        Choice::NewReview,
        Choice::Append,
        Choice::Prepend,
        Choice::Replace,
        Choice::KeepHere,
        Choice::Import,
        Choice::Split,
    ];
    for _ in 0..3000 {
        let mut input = || {
            let sample = random.choice(&samples).unwrap().clone();
            file(random.choice(["", "", "v1.avsc", "b.json"]).unwrap(), damage(&mut random, sample))
        };
        let review = open(&[input(), input()]).reviews.pop().unwrap_or_else(|| review_of(&["", ""]));
        let mut arrival = Arrival::new(vec![input()], review);
        (arrival.over, arrival.is_example) = (random.bool().then(|| random.usize(..3)), random.u8(..5) == 0);
        arrival.choice = random.choice(choices).filter(|_| random.bool());
        let (before, placement) = (arrival.clone(), place(arrival));
        if let skew_model::Landing::Edit { review, version } = placement.landing {
            assert!(version < review.versions.len());
            let may_go = |index| before.over == Some(index) || before.choice == Some(Choice::Replace);
            for (index, old) in before.review.versions.iter().enumerate().filter(|it| !it.1.text.trim().is_empty()) {
                assert!(may_go(index) || review.versions.iter().any(|it| it.text == old.text), "{before:?}");
            }
        }
    }
}

/// A sort may panic on an order that contradicts itself.
#[test]
fn natural_order_is_a_total_order() {
    let mut random = Rng::with_seed(7);
    let pieces = ["0", "00", "1", "9", "10", " ", ".", "/", "a", "B", "é", "old", "new", ".json"];
    let mut name = || (0..random.usize(..5)).map(|_| random.choice(pieces).unwrap()).collect::<String>();
    let mut names: Vec<String> = (0..300).map(|_| name()).collect();
    names.sort_by(|a, b| natural_order(a, b));
    for (index, name) in names.iter().enumerate() {
        assert!(names[index..].iter().all(|later| natural_order(name, later).is_le()), "{name:?}");
    }
}
