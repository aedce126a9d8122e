use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::json;
use skew_intake::link;
use skew_model::{Mode, limits};

use super::*;

fn saved() -> Review {
    Review { subject: Some("bestellungen-größe-注文".into()), mode: Mode::Full, ..review_of(&[ORDER, ORDER]) }
}

#[test]
fn a_review_file_opens_as_it_was_saved() {
    let opened = paste(format!("\u{feff}{:#}", json!(saved())).replace("FULL", "full"));
    assert!(opened.is_review);
    assert_eq!(only(opened), saved());
    assert!(
        refusal(open_files(&[("a.json", &json!(saved()).to_string()), ("b.avsc", ORDER)])).message.contains("alone")
    );
}

#[test]
fn a_misspelt_key_is_warned_of() {
    let review = json!({"skew": 1, "retention": 3, "versions": [{"text": ORDER, "delete": true}],
        "services": [{"name": "billing", "role": "consumer", "version": "v1", "replay_day": 30}]});
    let messages: Vec<String> = paste(review.to_string()).problems.into_iter().map(|it| it.message).collect();
    assert_eq!(
        messages,
        [
            "The key `retention` in the review is unknown, so Skew ignores it. Did you mean `retention_days`?",
            "The key `delete` in `v1` is unknown, so Skew ignores it. Did you mean `deleted`?",
            "The key `replay_day` in the service `billing` is unknown, so Skew ignores it. Did you mean `replay_days`?",
        ]
    );
}

#[test]
fn a_bad_review_names_the_cause() {
    for (text, cause) in [
        ("{\"skew\": 1,\n\"versions\": [],\n}", "line 2: JSON allows no trailing comma"),
        ("{\"skew\": 1, \"versions\": [],\n\"mode\": \"up\"}", "line 2: `up` is not a mode"),
        (r#"{"skew": 1, "versions": [], "retention_days": -1}"#, "a whole number"),
        (r#"{"skew": 1, "version": []}"#, "missing field `versions`"),
        (r#"{"versions": [{"text": "\"int\""}]}"#, "missing field `skew`"),
        (r#"{"skew": 2, "versions": {"a new": "shape"}}"#, "newer Skew"),
    ] {
        let message = refusal(paste(text)).message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn limits_are_named() {
    assert!(prepared(review_of(&[ORDER; 501])).1[0].message.contains("the limit is 500"));
    assert!(prepared(review_of(&[&" ".repeat(limits::VERSION_BYTES + 1)])).1[0].message.contains("2 MB"));
    assert!(prepared(Review { skew: 2, ..saved() }).1[0].message.contains("newer Skew"));
}

#[test]
fn a_link_round_trips() {
    let payload = link::encode(&saved());
    let whole = format!("https://example.org/skew/?embed#review={payload}");
    let wrapped = format!("<{}\n{}>.", &whole[..70], &whole[70..]);
    for text in [&payload, &format!("#review={payload}&tab=plan"), &whole, &wrapped] {
        assert_eq!(link::decode(text), Ok(saved()));
    }
    assert_eq!(only(paste(whole)), saved());
}

#[test]
fn a_link_cut_anywhere_says_so() {
    let payload = link::encode(&saved());
    for end in 0..payload.len() {
        assert!(link::decode(&payload[..end]).unwrap_err().message.contains("cut off"), "{end}");
    }
}

#[test]
fn a_link_that_inflates_past_the_limit_is_refused() {
    let deflated = miniz_oxide::deflate::compress_to_vec(&vec![b' '; limits::REVIEW_BYTES + 1], 1);
    assert!(link::decode(&BASE64_URL_SAFE_NO_PAD.encode(deflated)).unwrap_err().message.contains("64 MB"));
}
